import { InputError } from "../core/errors.js";
import { optionText } from "../options/spelling.js";
import type { NotedFunction } from "../search/rank-function.js";
import type { RankOptions } from "../search/ranking.js";
import type { RankedRow } from "../search/standing.js";

type Options = Readonly<Record<string, unknown>>;

/** An option as a record keeps it. A function is only noted. */
export function noted(value: unknown): unknown {
  return typeof value === "function" ? { function: String(value) } : value;
}

export function isNoted(value: unknown): value is NotedFunction {
  return typeof value === "object" && value !== null && "function" in value;
}

/** How a finished sweep was ranked. Its recorded top stands in for a function. */
export function recordedRanking(options: Options, top: readonly RankedRow[]): RankOptions {
  return isNoted(options.rank) ? { ...options, rank: { ...options.rank, top } } : options;
}

/** Refuses to do a record's work again without the function that ranked it. `purpose` is a verb, such as "resume". */
export function checkRankGiven(id: string, { rank }: Options, given: unknown, purpose: string): void {
  if (!isNoted(rank)) {
    if (typeof given !== "function") return;
    throw new InputError(`${id} was not ranked by a function; leave out ${optionText("rank")}, or start anew with it`);
  }
  // Under another function a search would choose other sets, and take the stored rows for theirs.
  if (typeof given === "function" && String(given) === rank.function) return;
  const problem = given === undefined ? "a function, which cannot be stored" : "another function";
  throw new InputError(
    `${id} was ranked by ${problem}; ${purpose} it from a program, with ${purpose}("${id}", { rank: ${rank.function} })`,
  );
}
