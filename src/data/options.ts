import { InputError } from "../core/errors.js";
import { refuseUnknownKeys } from "../core/keys.js";
import { checkValue } from "../options/check.js";
import type { ValueOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import { READING } from "../options/table.js";

type Declared = { readonly [Name in keyof typeof READING]?: ValueOf<(typeof READING)[Name]> };

/** How to read a file, where that is not plain from the file. All of it is plain JSON. docs/options.md has the meanings. */
export interface ReadOptions extends Declared {
  /** Columns of your own to load beside the prices. A run loads those that its strategy reads. */
  readonly extraColumns?: readonly string[];
  /** @internal Reads as Aura's first release did, so that its records find the prices that they were made from. */
  readonly edition?: 1;
  /** @internal For a file of rates: what to read in place of the sign in `5%`, which is otherwise no number. */
  readonly percentSignAs?: string;
  /** @internal For a universe: several sheets of prices need no choice. */
  readonly allSheets?: true;
}

export interface LoadOptions {
  readonly signal?: AbortSignal;
  /** Is called with what is worth knowing but is no error, such as rows that were skipped. */
  readonly onNote?: (note: string) => void;
}

export type SourceOptions = LoadOptions & Pick<ReadOptions, "extraColumns">;

export function checkReadOptions(options: ReadOptions): void {
  refuseUnknownKeys(
    options,
    ["path", ...Object.keys(READING), "edition", "percentSignAs", "signal", "extraColumns"],
    "setting of data",
  );
  for (const [name, declaration] of Object.entries(READING)) {
    const value = options[name as keyof Declared];
    if (value !== undefined) checkValue(name, declaration, value);
  }
  if (options.raw && options.adjusted)
    throw new InputError(`${optionText("raw")} and ${optionText("adjusted")} contradict each other; drop one`);
}
