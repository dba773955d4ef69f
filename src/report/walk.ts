import { describeParams } from "../farm/grid/grid.js";
import type { Fold, Walked } from "../research/walk-result.js";
import { parseTime } from "../time/iso.js";
import type { MetricName } from "../trading/metrics.js";
import { type Content, period } from "./document.js";
import { equityLines, equityPanes, monthlyResults } from "./equity.js";
import { allMetrics, byImportance, column, headlines, plural, quantityOf } from "./figures.js";
import type { Section, Table } from "./model.js";
import { TimeAxis } from "./time-axis.js";
import { keptTrades, tradeList } from "./trades.js";

/** They take 3 MB of the file. */
const MOST_BUCKETS = 40_000;

type Summary = Omit<Walked, "equity" | "trades">;

/** All that a record knows without running again. */
export function walkFigures(walk: Summary): Content {
  return { subtitle: subtitleOf(walk), sections: [...opening(walk), foldList(walk), stitchedMetrics(walk)] };
}

export function walkContent(walk: Walked, cash: number | undefined): Content {
  const { equity, unit, trades } = walk;
  const account = { unit, cash };
  const axis = new TimeAxis(equity.time, MOST_BUCKETS);
  const starts = walk.folds.map((fold) => axis.barAt(parseTime(fold.testFrom, "a fold's start")));
  const spans = { from: Float64Array.from(starts), to: Float64Array.of(...starts.slice(1), equity.time.length) };
  const list = tradeList(trades, keptTrades(trades), axis, account);
  const closed = "A trade whose reason is open was closed by the end of its fold, and has paid for that exit.";
  return {
    subtitle: [...subtitleOf(walk), period(equity.time)],
    sections: [
      ...opening(walk),
      {
        heading: "The test windows, end to end",
        body: { ...axis.timeline(equityPanes([equityLines(axis, equity, account)], account, true)), folds: starts },
        notes: axis.notes,
      },
      foldList(walk, spans),
      monthlyResults(equity, account),
      stitchedMetrics(walk),
      { ...list, notes: [...(list.notes ?? []), ...(trades.some((trade) => trade.open) ? [closed] : [])] },
    ],
  };
}

function subtitleOf({ folds, sets, rank, anchored, train, test }: Summary): string[] {
  return [
    `${plural(folds.length, "fold")} of ${plural(sets, "set")}, ranked by ${rank}`,
    `${anchored ? "anchored" : "rolling"}, train ${train}, test ${test}`,
  ];
}

function opening({ metrics, inSample, efficiency, verdict, unit, folds, failed, failures }: Summary): Section[] {
  const traded = folds.flatMap((fold) => fold.metrics ?? []);
  const gained = traded.filter((each) => (each.returnPct ?? each.netPips ?? 0) > 0).length;
  const figures = [
    { label: "Mean Sharpe ratio in sample", format: "ratio", value: inSample.sharpe },
    { label: "Sharpe ratio out of sample", format: "ratio", value: metrics.sharpe },
    { label: "Efficiency", format: "ratio", value: efficiency, hint: "Out of sample over in sample." },
    { label: "Folds that gained", format: "count", value: gained, unit: `of ${folds.length}` },
  ] as const;
  const failing = failures.slice(0, 1).map(({ params, error }) => ({
    heading: "Failures",
    notes: [`${plural(failed, "set")} failed in training. The first, ${describeParams(params)}: ${error}`],
  }));
  return [
    ...failing,
    headlines(metrics, unit, "Out of sample"),
    { heading: "Did it carry over?", body: { type: "tiles", figures }, notes: [verdict] },
  ];
}

function stitchedMetrics({ metrics, unit }: Summary): Section {
  return allMetrics(metrics, unit, "Metrics out of sample");
}

function foldList({ folds, rank, metrics, unit }: Summary, spans?: Table["spans"]): Section {
  const time = (label: string, key: "trainFrom" | "testFrom" | "testTo") =>
    column(
      { label, format: "time" },
      folds.map((fold) => Date.parse(fold[key])),
    );
  const score = (name: MetricName, side: "in" | "out") =>
    column(
      { ...quantityOf(name, unit), label: `${name} ${side}` },
      folds.map((fold) => (side === "in" ? fold.inSample : fold.metrics)?.[name]),
    );
  const remark = ({ satOut, short }: Fold): string => (satOut ? `sat out: ${satOut}` : short ? "cut short" : "");
  const names = Object.keys(folds.find((fold) => fold.params)?.params ?? {});
  const columns = [
    column(
      { label: "#", format: "count" },
      folds.map((_, i) => i + 1),
    ),
    time("Train from", "trainFrom"),
    time("Test from", "testFrom"),
    time("Test to", "testTo"),
    ...names.map((label) =>
      column(
        { label, format: "exact" },
        folds.map((fold) => fold.params?.[label]),
      ),
    ),
    score(rank, "in"),
    ...byImportance(Object.keys(metrics) as MetricName[], rank)
      .slice(0, 4)
      .map((name) => score(name, "out")),
    ...(folds.some(remark) ? [column({ label: "Note", format: "exact" }, folds.map(remark))] : []),
  ];
  const reading = "In is the training window, where the set was chosen, and out the test window. Ends are exclusive.";
  return { heading: "Folds", body: { type: "table", columns, spans }, notes: [reading] };
}
