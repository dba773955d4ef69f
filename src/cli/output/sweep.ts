import type { Recorded } from "../../api/recording.js";
import type { SweepSummary } from "../../api/sweep.js";
import { RunError } from "../../core/errors.js";
import { formatCount } from "../../core/limits.js";
import { describeParams } from "../../farm/grid/grid.js";
import { judgementLines } from "./judgement.js";
import { PRICE_UNITS_NOTE, plural, rankedLines } from "./results.js";
import { print, printJson } from "./terminal.js";

/** Prints a sweep's outcome, and then throws if any of its sets failed. */
export function printSweep(result: SweepSummary & Recorded & { readonly rows?: unknown }, json = false): void {
  const { rows: _, ...summary } = result;
  const { id, strategy, sets, rank, top, unit, digest, failed, failures } = summary;
  if (json) printJson(summary);
  else {
    print(
      `${strategy}: ${plural(sets, "set")}${failed > 0 ? `, ${formatCount(failed)} failed` : ""}, ranked by ${rank}`,
      "",
      ...rankedLines(top, rank, unit),
      ...judgementLines(summary),
      "",
      ...(unit === "price" ? [PRICE_UNITS_NOTE] : []),
      ...(id ? [`stored as ${id}`] : []),
      `digest ${digest}`,
    );
  }
  if (failed === 0) return;
  const [{ params, error }] = failures;
  throw new RunError(
    `${formatCount(failed)} of ${plural(sets, "set")} failed; the first, ${describeParams(params)}: ${error}`,
  );
}
