import { RunError } from "../../core/errors.js";
import { formatCount, plural } from "../../core/limits.js";
import { describeFailedSet } from "../../grid/describe.js";
import type { Recorded } from "../../registry/recording.js";
import type { Shown } from "../../registry/show.js";
import type { LevelsSummary } from "../../research/levels.js";
import { judgementLines } from "./judgement.js";
import { costCurveLines, levelLines } from "./levels.js";
import { closingLines, countOfSets, rankedLines } from "./results.js";
import { print, printJson } from "./terminal.js";

/** Prints a sweep's outcome, and then throws if any of its sets failed. */
export function printSweep(result: LevelsSummary & Recorded & { readonly rows?: unknown }, json = false): void {
  const { rows: _, ...summary } = result;
  const { strategy, sets, failed, failures } = summary;
  if (json) printJson(summary);
  else {
    const [heading, ...lines] = sweepLines(summary);
    print(`${strategy}: ${heading}`, ...lines, ...closingLines(summary));
  }
  if (failed === 0) return;

  throw new RunError(
    `${formatCount(failed)} of ${plural(sets, "set")} failed; the first, ${describeFailedSet(failures[0])}`,
  );
}

export function sweepLines(sweep: LevelsSummary | (Shown & { readonly kind: "sweep" })): string[] {
  const { failed, rank, minTrades, top, unit } = sweep;
  const among = minTrades ? ` among those with at least ${plural(minTrades, "trade")}` : "";
  return [
    `${countOfSets(sweep)}${failed > 0 ? `, ${formatCount(failed)} failed` : ""}, ranked by ${rank}${among}`,
    "",
    ...levelLines(sweep),
    ...rankedLines(top, rank, unit),
    ...judgementLines(sweep),
    ...costCurveLines(sweep),
  ];
}
