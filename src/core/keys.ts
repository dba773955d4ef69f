import { InputError } from "./errors.js";

/** Whether a value is an object with keys, as opposed to an array or a plain value. */
export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Ignoring a misspelt name, such as that of a cost, would give a wrong result that looks right. */
export function refuseUnknownKeys(given: object, known: readonly string[], noun: string, remedy?: string): void {
  const unknown = Object.entries(given).find(([name, value]) => value !== undefined && !known.includes(name))?.[0];
  if (unknown === undefined) return;
  const meant = known.find((name) => skeletonOf(name) === skeletonOf(unknown));
  throw new InputError(
    `there is no ${noun} ${unknown}; ${meant ? `write ${meant}` : (remedy ?? `use ${known.join(", ")}`)}`,
  );
}

/** What is left of a name without its case, its punctuation, its doubled letters and its plural. */
function skeletonOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z]|(.)(?=\1)|s$/g, "");
}
