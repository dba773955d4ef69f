import type { Setup } from "../backtest/setup.js";
import { plural } from "../core/limits.js";
import { includes } from "../core/table.js";
import { describeFailedSet, describeParams } from "../grid/describe.js";
import type { MetricName } from "../metrics/metrics.js";
import { unitNotes } from "../metrics/units.js";
import type { Fold, WalkOutcome, WalkSummary } from "../research/walk-result.js";
import { metricNamed } from "../search/standing.js";
import { parseTime, withoutOffset } from "../time/iso.js";
import { accountChart, type SourceFiles } from "./account-chart.js";
import { columnsOf } from "./columns.js";
import type { Content } from "./document.js";
import { monthlyResults } from "./equity.js";
import { allMetrics, byImportance, headlines, quantityOf, rankQuantity } from "./figures.js";
import type { Section, Table } from "./model.js";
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
  const starts = walk.folds.map((fold) => axis.barAt(parseTime(fold.testFrom, "a fold's start")));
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
      ...chart.holdings,
      ...monthlyResults(equity, setup),
      ...stitchedMetrics(walk),
      { ...list, notes: [...(list.notes ?? []), ...(includes(trades.columns.open, true) ? [closed] : [])] },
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
  const { metrics, inSample, efficiency, verdict, unit, folds, failed, failures } = walk;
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
    notes: [`${plural(failed, "set")} failed in training. The first, ${describeFailedSet(first)}`],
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

function foldList({ folds, rank, metrics, unit }: WalkSummary, spans?: Table["spans"]): Section {
  const column = columnsOf(folds);
  const time = (label: string, key: "trainFrom" | "testFrom" | "testTo") =>
    column({ label, format: "time" }, (fold) => Date.parse(withoutOffset(fold[key])));
  const score = (name: MetricName, side: "in" | "out") =>
    column(
      { ...quantityOf(name, unit), label: `${name} ${side}` },
      (fold) => (side === "in" ? fold.inSample : fold.metrics)?.[name],
    );
  const remark = (fold: Fold): string =>
    fold.satOut ? `sat out: ${fold.satOut}` : fold.metrics?.ruined ? "ruined" : fold.short ? "cut short" : "";
  const chosen = folds.flatMap(({ params }) => (params ? [params] : []));
  const common = Object.fromEntries(
    Object.entries(chosen[0] ?? {}).filter(([name, value]) => chosen.every((params) => params[name] === value)),
  );
  const varied = Object.keys(chosen[0] ?? {}).filter((name) => !Object.hasOwn(common, name));
  const objective = (side: "in" | "out") =>
    column({ ...rankQuantity(rank, unit), label: `objective ${side}` }, (fold) =>
      side === "in" ? fold.inSampleObjective : fold.objective,
    );
  const by = metricNamed(rank)?.name;
  const scored = byImportance(Object.keys(metrics) as MetricName[], rank).slice(0, 4);
  const columns = [
    column({ label: "#", format: "count" }, (_, place) => place + 1),
    time("Train from", "trainFrom"),
    time("Test from", "testFrom"),
    time("Test to", "testTo"),
    ...varied.map((name) => column({ label: name, format: "exact" }, (fold) => fold.params?.[name])),
    ...(by ? [score(by, "in")] : [objective("in"), objective("out")]),
    ...scored.map((name) => score(name, "out")),
    ...(folds.some(remark) ? [column({ label: "Note", format: "exact" }, remark)] : []),
  ];
  const notes = [
    ...(Object.keys(common).length > 0 ? [`Every chosen set has ${describeParams(common)}.`] : []),
    "“In” is the training window, where the set was chosen, and “out” the test window. Ends are exclusive.",
    ...(scored.some((name) => name.endsWith("Pips")) ? unitNotes(unit) : []),
  ];
  return { heading: "Folds", body: { type: "table", columns, spans }, notes };
}
