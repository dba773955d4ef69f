import { RunError } from "../../core/errors.js";
import { plural } from "../../core/limits.js";
import { describeFailedSet } from "../../grid/describe.js";
import { formatMetric } from "../../metrics/format.js";
import { summariseWalk } from "../../registry/kinds/walk.js";
import type { Recorded } from "../../registry/recording.js";
import { describeFailures, rankedFigure } from "../../research/fold-figures.js";
import type { Fold, WalkOutcome, WalkSummary } from "../../research/walk-result.js";
import { columnName, metricNamed } from "../../search/standing.js";
import { withoutOffset } from "../../time/iso.js";
import { walkJudgementLines } from "./judgement.js";
import { closingLines, formatObjective, metricLines } from "./results.js";
import { print, printJson, table } from "./terminal.js";

/** Prints a walk's outcome, and then throws if any of its sets failed. */
export function printWalk(result: WalkOutcome & Recorded, json = false): void {
  const { strategy, failed, failures } = result;
  if (json) printJson(summariseWalk(result));
  else {
    const [heading, ...lines] = walkLines(result);
    print(`${strategy}: ${heading}`, ...lines, ...closingLines(result));
  }
  if (failed === 0) return;

  throw new RunError(`${describeFailures(result)}; the first, ${describeFailedSet(failures[0])}`);
}

export function walkLines(walk: WalkSummary): string[] {
  const { folds, sets, rank, anchored, train, test, metrics, unit } = walk;
  const windows = `${anchored ? "anchored" : "rolling"}, train ${train}, test ${test}`;
  return [
    `${plural(folds.length, "fold")} (${windows}) of ${plural(sets, "set")}, ranked by ${rank}`,
    "",
    ...foldLines(walk),
    "",
    "Out of sample, stitched:",
    ...metricLines(metrics, unit),
    ...walkJudgementLines(walk),
  ];
}

function foldLines({ folds, rank, metrics, unit }: WalkSummary): string[] {
  const names = Object.keys(folds.find((fold) => fold.params)?.params ?? {});
  const by = metricNamed(rank)?.name;
  const scores = (["trades", "returnPct" in metrics ? "returnPct" : "netPips"] as const).filter((name) => name !== by);
  const ranked = (fold: Fold, side: "in" | "out"): string => {
    const figure = rankedFigure(fold, rank, side);
    if (!Number.isFinite(figure)) return figure === Infinity ? "infinite" : "-";
    return by ? formatMetric(by, figure, unit) : formatObjective(figure);
  };
  const header = [
    "#",
    "test from",
    ...names,
    `${columnName(rank)} in`,
    `${columnName(rank)} out`,
    ...scores.map((name) => `${name} out`),
    "",
  ];
  const starts = folds.map((fold) => withoutOffset(fold.testFrom));
  const idleZeros = [/T00:00:00\.000Z$/, /:00\.000Z$/].find((end) => starts.every((start) => end.test(start)));
  const rows = folds.map((fold, i) => [
    `${i + 1}`,
    starts[i].replace(idleZeros ?? /Z$/, ""),
    ...names.map((name) => `${fold.params?.[name] ?? "-"}`),
    ranked(fold, "in"),
    ranked(fold, "out"),
    ...scores.map((name) => formatMetric(name, fold.metrics?.[name], unit)),
    fold.satOut ? `sat out: ${fold.satOut}` : fold.metrics?.ruined ? "ruined" : fold.short ? "short" : "",
  ]);
  return table([header, ...rows], [1, header.length - 1]);
}
