import { RunError } from "../../core/errors.js";
import { formatCount, plural } from "../../core/limits.js";
import { describeFailedSet } from "../../grid/describe.js";
import type { Recorded } from "../../registry/recording.js";
import type { LevelsSummary } from "../../research/levels.js";
import { judgementLines } from "./judgement.js";
import { costCurveLines, levelLines } from "./levels.js";
import { closingLines, countOfSets, rankedLines } from "./results.js";
import { print, printJson } from "./terminal.js";

/** Prints a sweep's outcome, and then throws if any of its sets failed. */
export function printSweep(result: LevelsSummary & Recorded & { readonly rows?: unknown }, json = false): void {
  const { rows: _, ...summary } = result;
  const { strategy, sets, rank, top, unit, failed, failures } = summary;
  if (json) printJson(summary);
  else {
    print(
      `${strategy}: ${countOfSets(summary)}${failed > 0 ? `, ${formatCount(failed)} failed` : ""}, ranked by ${rank}`,
      "",
      ...levelLines(summary),
      ...rankedLines(top, rank, unit),
      ...judgementLines(summary),
      ...costCurveLines(summary),
      ...closingLines(summary),
    );
  }
  if (failed === 0) return;

  throw new RunError(
    `${formatCount(failed)} of ${plural(sets, "set")} failed; the first, ${describeFailedSet(failures[0])}`,
  );
}
