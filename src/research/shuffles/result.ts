import { formatCount } from "../../core/limits.js";
import type { Objective } from "../../search/objective.js";
import { shownPValue } from "../scores.js";

/** How the real result stands among those of the same optimisation on shuffled histories. */
export interface Shuffles {
  readonly count: number;
  /** What the results are values of: the ranking's metric or formula. */
  readonly objective: string;
  /** A sweep's winner, or a walk's stitched account. Null if there is none, or if it has no finite value. */
  readonly real: number | null;
  /** The same for each shuffle, in order. None is run if the real result has no score. */
  readonly winners: readonly (number | null)[];
  /** How many of them did at least as well as the real one, which is all if that has no score. */
  readonly atLeastAsGood: number;
  /** In how many of those the strategy failed, so that it might have. Absent for none. */
  readonly failed?: number;
  /** The finding, in plain words. */
  readonly verdict: string;
}

/** What `shuffles` adds to a sweep or a walk. */
export interface ShuffleTest {
  /** (1 + `atLeastAsGood`) ÷ (`count` + 1). */
  readonly shufflePValue: number;
  readonly shuffles: Shuffles;
}

/** Scores this close are a tie. Holding gains the same in any order, but its sums are rounded in another. */
const TIE = 1e-9;

interface Comparison {
  readonly count: number;
  readonly objective: Pick<Objective, "name" | "better">;
  /** Of the shuffles that failed, by number. Their scores are NaN. */
  readonly errors: ReadonlyMap<number, string>;
  readonly confinedTo?: number;
}

/** Higher scores are better, and NaN is worse than any. */
export function compareWithShuffles(real: number, scores: Float64Array, comparison: Comparison): ShuffleTest {
  const { count, objective } = comparison;
  const failed = comparison.errors.size;
  const least = Number.isFinite(real) ? real - TIE * Math.abs(real) : real;
  const atLeastAsGood = Number.isNaN(real) ? count : failed + scores.filter((score) => score >= least).length;
  const shufflePValue = (1 + atLeastAsGood) / (count + 1);
  // JSON has no -0, and a stored result must equal a fresh one.
  const figureOf = (score: number): number | null =>
    Number.isFinite(score) ? (objective.better === "higher" ? score : -score) + 0 : null;
  const verdict = Number.isNaN(real)
    ? "The real history gave no result with a score, so no shuffle could do worse and none was run (p = 1)."
    : describe(atLeastAsGood, shufflePValue, scores.filter(Number.isNaN).length - failed, comparison);
  const winners = Array.from(scores, figureOf);
  return {
    shufflePValue,
    shuffles: {
      count,
      objective: objective.name,
      real: figureOf(real),
      winners,
      atLeastAsGood,
      ...(failed > 0 && { failed }),
      verdict,
    },
  };
}

function describe(
  atLeastAsGood: number,
  p: number,
  unscored: number,
  { count, errors, confinedTo }: Comparison,
): string {
  const first = [...errors.keys()].reduce((a, b) => Math.min(a, b), Infinity);
  const histories = `${formatCount(count)} ${count === 1 ? "history" : "histories"}`;
  const outcome =
    atLeastAsGood > 0
      ? `${formatCount(atLeastAsGood)} ${errors.size > 0 ? "failed or " : ""}did at least as well as the real one (p = ${shownPValue(p)})`
      : `none did as well as the real one (p = ${shownPValue(p)}, the least that so many can show)`;
  return [
    `Of ${histories} with the same moves in a random order, each optimised in the same way, ${outcome}.`,
    errors.size > 0 &&
      `The strategy failed in ${formatCount(errors.size)}, first in history ${first + 1}: ${errors.get(first)}.`,
    unscored > 0 && `${formatCount(unscored)} gave no result with a score.`,
    confinedTo &&
      `Sources come and go, so each move stayed among about ${formatCount(confinedTo)} bars; an edge that takes longer than that is in the shuffles too, and raises p.`,
  ]
    .filter(Boolean)
    .join(" ");
}
