import { dirname, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, messageOf } from "../core/errors.js";
import { lineInFile } from "./operators/modules.js";

/** dist/, or src/ when run from source. */
const OWN_FOLDER = dirname(fileURLToPath(import.meta.url)).replace(/(?<=src)[/\\]strategy$/, "") + sep;
const NOT_EXPORTED = /^\(0 , import_aura_sim\d*\.(\w+)\) is not a function$/;
const FRAME = /^\s+at (?:.*\()?((?:file:\/\/|\/|[A-Z]:\\).*?)(?:\?[^:]*)?:(\d+):(\d+)\)?$/gm;

/** An error from a user's code as one line: what was being done, the cause, and the user's file and line if known. */
export function userCodeError(doing: string, thrown: unknown): InputError {
  const message = messageOf(thrown).replace(
    NOT_EXPORTED,
    '"aura-sim" has no $1 for a strategy; docs/nodes.md lists its nodes',
  );
  return new InputError(`${doing}: ${message}${placeOf(thrown)}`, { cause: thrown });
}

/** Where in a user's code something was thrown, as the end of a message. Empty if that is unknown. */
export function placeOf(thrown: unknown): string {
  const stack = thrown instanceof Error ? (thrown.stack ?? "") : "";
  const frames = Array.from(stack.matchAll(FRAME), ([, file, line, column]) => ({
    file: file.startsWith("file:") ? fileURLToPath(file) : file,
    line: Number(line),
    column: Number(column),
  }));
  const at = frames.find(({ file }) => !file.startsWith(OWN_FOLDER) && !file.includes("node_modules"));
  return at ? ` (in ${relative(".", at.file)}:${lineInFile(at.file, at.line, at.column)})` : "";
}
