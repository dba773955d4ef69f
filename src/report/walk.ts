import type { Setup } from "../backtest/setup.js";
import { plural } from "../core/limits.js";
import { includes } from "../core/table.js";
import { describeFailedSet } from "../grid/describe.js";
import { describeFailures } from "../research/fold-figures.js";
import type { WalkOutcome, WalkSummary } from "../research/walk-result.js";
import { parseTime } from "../time/iso.js";
import { accountChart, type SourceFiles } from "./account-chart.js";
import type { Content } from "./document.js";
import { monthlyResults } from "./equity.js";
import { allMetrics, headlines } from "./figures.js";
import { byFold, foldList } from "./folds.js";
import type { Section } from "./model.js";
import { judgedWalk } from "./verdicts.js";

/** The part of the report that needs only the stored summary. */
export function walkFigures(walk: WalkSummary): Content {
  return { subtitle: subtitleOf(walk), sections: [...opening(walk), foldList(walk), ...stitchedMetrics(walk)] };
}

export function walkContent(walk: WalkOutcome, setup: Setup, files: SourceFiles): Content {
  const { equity, trades, folds } = walk;
  const [from, to] = [folds[0].testFrom, folds[folds.length - 1].testTo].map((time) =>
    parseTime(time, "a fold's bound"),
  );
  const { axis, trades: list, ...chart } = accountChart(walk, setup.with({ window: { from, to } }), files);
  const starts = folds.map((fold) => axis.barAt(parseTime(fold.testFrom, "a fold's start")));
  const spans = { from: Float64Array.from(starts), to: Float64Array.of(...starts.slice(1), equity.time.length) };
  const closed = "A trade whose reason is “open” was closed by the end of its fold, and has paid for that exit.";
  return {
    subtitle: [...subtitleOf(walk), axis.period],
    sections: [
      ...opening(walk),
      {
        heading: "The test windows, end to end",
        body: { ...chart.timeline, folds: starts },
        notes: chart.notes,
      },
      ...chart.drawdowns,
      foldList(walk, spans),
      {
        ...byFold(list, trades, folds),
        notes: [...(list.notes ?? []), ...(includes(trades.columns.open, true) ? [closed] : [])],
      },
      ...chart.holdings,
      ...monthlyResults(equity, setup),
      ...stitchedMetrics(walk),
    ],
  };
}

function subtitleOf({ folds, sets, rank, anchored, train, test }: WalkSummary): string[] {
  return [
    `${plural(folds.length, "fold")} of ${plural(sets, "set")}, ranked by ${rank}`,
    `${anchored ? "anchored" : "rolling"}, train ${train}, test ${test}`,
  ];
}

function opening(walk: WalkSummary): Section[] {
  const { metrics, inSample, efficiency, verdict, unit, folds, failures } = walk;
  const judged = judgedWalk(walk);
  const traded = folds.flatMap((fold) => fold.metrics ?? []);
  const gained = traded.filter((each) => (each.returnPct ?? each.netPips ?? 0) > 0).length;
  const figures = [
    { label: "Mean Sharpe ratio in sample", format: "ratio", value: inSample.sharpe },
    { label: "Sharpe ratio out of sample", format: "ratio", value: metrics.sharpe },
    { label: "Efficiency", format: "ratio", value: efficiency, hint: "Out of sample over in sample." },
    { label: "Folds that gained", format: "count", value: gained, unit: `of ${folds.length}` },
  ] as const;
  const failing = failures.slice(0, 1).map((first) => ({
    heading: "Failures",
    notes: [`${describeFailures(walk)}. The first, ${describeFailedSet(first)}`],
  }));
  return [
    ...failing,
    judged.verdict,
    headlines(metrics, unit, "Out of sample"),
    { heading: "Did it carry over?", body: { type: "tiles", figures }, notes: [verdict] },
    ...judged.evidence,
  ];
}

function stitchedMetrics({ metrics, unit }: WalkSummary): Section[] {
  return allMetrics(metrics, unit, " out of sample");
}
