import { InputError } from "../core/errors.js";
import { isRecord, refuseUnknownKeys } from "../core/keys.js";
import type { Declaration, Declarations } from "./declaration.js";
import { optionText } from "./spelling.js";
import { type OptionName, SHARED } from "./table.js";

/**
 * The first step of every public function: refuses an unknown option or a bad value. `own` declares options that only
 * this function has. An option that is in the function's type and not in the table does not compile.
 */
export function checkOptions<T extends object, Own extends Declarations = Record<never, never>>(
  options: T & Record<Exclude<keyof T, keyof typeof SHARED | keyof Own>, never>,
  own?: Own,
): void {
  const given = options ?? {};
  if (typeof given !== "object" || Array.isArray(given))
    throw new InputError(`the options must be an object, not ${describe(given)}`);
  const known: Declarations = { ...SHARED, ...own };
  refuseUnknownKeys(
    given,
    Object.keys(known),
    "option",
    "docs/library.md lists them; a strategy's own go under params, and a file's beside its path",
  );
  for (const [name, declaration] of Object.entries(known)) {
    const value = Reflect.get(given, name);
    const isBySource = declaration.perSource && isRecord(value);
    for (const each of isBySource ? Object.values(value) : [value])
      if (each !== undefined || (own && name in own && declaration.required)) checkValue(name, declaration, each);
  }
}

export function checkValue(name: string, { type }: Declaration, value: unknown): void {
  const expected = type.expected(value);
  if (expected) throw new InputError(`${optionText(name as OptionName)} must be ${expected}, not ${describe(value)}`);
}

/** Refuses an option of the group that lacks the one it needs. Only code that uses the group asks, as others ignore it. */
export function checkNeeds(options: object, group: Declarations): void {
  for (const [name, { needs }] of Object.entries(group)) {
    if (!needs || Reflect.get(options, name) === undefined) continue;
    const needed = Reflect.get(options, needs.option);
    if (needed !== undefined && needed !== false) continue;
    const problem = needs.provides ? `needs ${needs.provides}` : "does nothing alone";
    throw new InputError(`${optionText(name as OptionName)} ${problem}; add ${optionText(needs.option as OptionName)}`);
  }
}

/** An object's contents are left out, since a URL may hold a password. */
function describe(value: unknown): string {
  if (typeof value === "string")
    return Number.isFinite(Number(value)) || /^(true|false)$/.test(value) ? `the text "${value}"` : value;
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "this array" : "an object";
}
