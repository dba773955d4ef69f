import { InputError } from "./errors.js";

/** Every option of the library's functions. They share one list, so that one object can serve several of them. */
const OPTIONS = [
  ...["data", "feeds", "params", "nodes", "strategy", "from", "to"],
  ...["pip", "spread", "slippage", "commission", "fee", "fill", "side", "cash", "size", "lot", "pointValue"],
  ...["rank", "top", "minTrades", "where", "sample", "seed", "pbo", "pboBlocks", "train", "test", "anchored"],
  ...["workers", "pool", "redis", "patience", "timeout", "batchSize", "blockSize", "store", "signal"],
  ...["onProgress", "onNote", "onRows", "onRecord", "onReport"],
] as const;

/** An option that is added to a type and not to the list does not compile. */
export function checkOptionNames<T extends object>(
  options: keyof T extends (typeof OPTIONS)[number] ? T | undefined : never,
): void {
  refuseStrays(
    options ?? {},
    OPTIONS,
    "option",
    "docs/library.md lists them; a strategy's own go under params, and a file's beside its path",
  );
}

/** Ignoring a misspelt name, such as that of a cost, would give a wrong result that looks right. */
export function refuseStrays(given: object, known: readonly string[], noun: string, remedy?: string): void {
  const stray = Object.entries(given).find(([name, value]) => value !== undefined && !known.includes(name))?.[0];
  if (stray === undefined) return;
  const meant = known.find((name) => skeletonOf(name) === skeletonOf(stray));
  throw new InputError(
    `there is no ${noun} ${stray}; ${meant ? `write ${meant}` : (remedy ?? `use ${known.join(", ")}`)}`,
  );
}

/** What is left of a name without its case, its punctuation, its doubled letters and its plural. */
function skeletonOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z]|(.)(?=\1)|s$/g, "");
}
