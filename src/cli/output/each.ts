import { RunError } from "../../core/errors.js";
import { plural } from "../../core/limits.js";
import { describeFailedSet } from "../../grid/describe.js";
import type { Recorded } from "../../registry/recording.js";
import type { EachSummary } from "../../search/each.js";
import { medianOf } from "../../search/standing.js";
import { closingLines, countOfSets, rankedTable } from "./results.js";
import { print, printJson } from "./terminal.js";

/** Prints the outcome of a sweep over each member, and then throws if any of its rows failed. */
export function printEach(result: EachSummary & Recorded & { readonly rows?: unknown }, json = false): void {
  const { rows: _, ...summary } = result;
  const { strategy, failed, failures } = summary;
  if (json) printJson(summary);
  else {
    const [heading, ...rest] = eachLines(summary);
    print(`${strategy}: ${heading}`, ...rest, ...closingLines(summary));
  }
  if (failed === 0) return;
  const [first] = failures;
  throw new RunError(`${plural(failed, "row")} failed; the first, on ${first.symbol}, ${describeFailedSet(first)}`);
}

export function eachLines({ sets, matched, symbols, leftOut, failed, rank, top, unit }: EachSummary): string[] {
  const failures = failed > 0 ? `, ${plural(failed, "row")} failed` : "";
  return [
    `${countOfSets({ sets, matched })} on each of ${plural(symbols.length, "symbol")}${failures}, ranked by ${medianOf(rank)}`,
    "",
    ...rankedTable(top, rank, unit),
    "",
    "Each figure is a median over the symbols, not the result of one account. No test of luck was made.",
    ...(leftOut.length > 0 ? [`Left out, with no rows in the window: ${leftOut.join(", ")}`] : []),
  ];
}
