// What the terminal and the report both say of a walk's folds.

import { formatCount, plural } from "../core/limits.js";
import { comparableIn, metricNamed } from "../search/standing.js";
import type { Fold, WalkSummary } from "./walk-result.js";

/** The figure that a fold's set was ranked by, in training or on the test window. It may be infinite; NaN is none. */
export function rankedFigure(fold: Fold, rank: string, side: "in" | "out"): number {
  const metric = metricNamed(rank);
  if (metric) return comparableIn((side === "in" ? fold.inSample : fold.metrics) ?? {}, metric);
  if (side === "in" ? fold.inSampleUnbounded : fold.unbounded) return Infinity;
  return (side === "in" ? fold.inSampleObjective : fold.objective) ?? Number.NaN;
}

/** Such as `5 sets failed in training in each of 7 folds`. Every fold tries the sets again, so a total would mislead. */
export function describeFailures({ folds, failed }: Pick<WalkSummary, "folds" | "failed">): string {
  const counts = folds.flatMap((fold) => fold.failed ?? []).sort((a, b) => a - b);
  // Earlier records have only the total.
  if (counts.length === 0) return `${plural(failed, "training run")} failed over ${plural(folds.length, "fold")}`;
  const [fewest, most] = [counts[0], counts[counts.length - 1]];
  const sets = `${fewest < most ? `${formatCount(fewest)} to ` : ""}${plural(most, "set")}`;
  const some = counts.length < folds.length ? `${formatCount(counts.length)} of the ` : "";
  return `${sets} failed in training in ${counts.length > 1 ? "each of " : ""}${some}${plural(folds.length, "fold")}`;
}
