import { RunError } from "../../core/errors.js";
import { formatCount } from "../../core/limits.js";
import { describeParams } from "../../farm/grid/grid.js";
import type { SweepResult } from "../../farm/sweep/sweep.js";
import { PRICE_UNITS_NOTE, plural, rankedLines } from "./results.js";
import { print, printJson } from "./terminal.js";

/** Prints a sweep's outcome, and then throws if any of its sets failed. */
export function printSweep(result: SweepResult, json = false): void {
  const { rows: _, ...summary } = result;
  const { strategy, sets, rank, top, unit, digest, failed, failures } = summary;
  if (json) printJson(summary);
  else {
    print(
      `${strategy}: ${plural(sets, "set")}${failed > 0 ? `, ${formatCount(failed)} failed` : ""}, ranked by ${rank}`,
      "",
      ...rankedLines(top, rank, unit),
      "",
      ...(unit === "price" ? [PRICE_UNITS_NOTE] : []),
      `digest ${digest}`,
    );
  }
  if (failed === 0) return;
  const [{ params, error }] = failures;
  throw new RunError(
    `${formatCount(failed)} of ${plural(sets, "set")} failed; the first, ${describeParams(params)}: ${error}`,
  );
}
