// A walk's table of folds, and the trades of each.

import type { Trade } from "../backtest/trades.js";
import { type Table as Columns, rowAt } from "../core/table.js";
import { describeParams } from "../grid/describe.js";
import type { MetricName } from "../metrics/metrics.js";
import { quoted } from "../options/shell.js";
import { rankedFigure } from "../research/fold-figures.js";
import type { Fold, WalkSummary } from "../research/walk-result.js";
import { columnName, metricNamed } from "../search/standing.js";
import { parseTime, withoutOffset } from "../time/iso.js";
import { columnsOf } from "./columns.js";
import { byImportance, rankQuantity } from "./figures.js";
import { metricColumn, metricNotes } from "./metric-columns.js";
import type { Flags, PickedSet, Section, Table } from "./model.js";

/** `spans` are given where the report has the chart and the trades. */
export function foldList({ folds, rank, metrics, unit }: WalkSummary, spans?: Table["spans"]): Section {
  const column = columnsOf(folds);
  const time = (label: string, key: "trainFrom" | "testFrom" | "testTo") =>
    column({ label, format: "time" }, (fold) => Date.parse(withoutOffset(fold[key])));
  const remark = (fold: Fold): string =>
    fold.satOut ? `sat out: ${fold.satOut}` : fold.metrics?.ruined ? "ruined" : fold.short ? "cut short" : "";
  const chosen = folds.flatMap(({ params }) => (params ? [params] : []));
  const common = Object.fromEntries(
    Object.entries(chosen[0] ?? {}).filter(([name, value]) => chosen.every((params) => params[name] === value)),
  );
  const varied = Object.keys(chosen[0] ?? {}).filter((name) => !Object.hasOwn(common, name));
  const ranked = (side: "in" | "out") =>
    column({ ...rankQuantity(rank, unit), label: `${columnName(rank)} ${side}` }, (fold) =>
      rankedFigure(fold, rank, side),
    );
  const gain = "returnPct" in metrics ? "returnPct" : "netPips";
  const figures = [
    ranked("in"),
    ...(metricNamed(rank) ? [] : [ranked("out")]),
    ...byImportance(Object.keys(metrics) as MetricName[], rank)
      .slice(0, 4)
      .map((name) => ({
        ...metricColumn(folds, name, unit, (fold) => fold.metrics),
        label: `${name} out`,
        isResult: name === gain,
      })),
  ];
  const columns = [
    column({ label: "#", format: "count" }, (_, place) => place + 1),
    time("Train from", "trainFrom"),
    time("Test from", "testFrom"),
    time("Test to", "testTo"),
    ...varied.map((name) => column({ label: name, format: "exact" }, (fold) => fold.params?.[name])),
    ...figures,
    ...(folds.some(remark) ? [column({ label: "Note", format: "exact" }, remark)] : []),
  ];
  const notes = [
    ...(Object.keys(common).length > 0 ? [`Every chosen set has ${describeParams(common)}.`] : []),
    `“In” is the training window, where the set was chosen, and “out” the test window. Ends are exclusive. Pick a fold for its commands${spans ? " and its trades" : ""}.`,
    ...metricNotes(figures, unit),
  ];
  const picks = folds.map(setOfFold);
  return { heading: "Folds", body: { type: "table", columns, spans, picks, listsFolds: spans !== undefined }, notes };
}

function setOfFold({ params, satOut, trainFrom, trainTo, testFrom, testTo, cash }: Fold, place: number): PickedSet {
  const title = `Fold ${place + 1}`;
  if (!params) return { title, note: `It sat out: ${satOut}.` };
  const window = (from: string, to: string): Flags => ({ from: `--from ${quoted(from)}`, to: `--to ${quoted(to)}` });
  const money = cash === undefined ? "" : ", with the money that it started on";
  return {
    title,
    params,
    runs: [
      { label: "Its training window", flags: window(trainFrom, trainTo ?? testFrom) },
      {
        label: `Its test window${money}. A run leaves its last trade open, where the walk pays for that exit.`,
        flags: { ...window(testFrom, testTo), ...(cash !== undefined && { cash: `--cash ${cash}` }) },
      },
    ],
  };
}

/** A list of trades, whose first column numbers them, that can be narrowed to one fold's. */
export function byFold(list: Section, trades: Columns<Trade>, folds: readonly Fold[]): Section {
  if (list.body?.type !== "table") return list;
  const starts = folds.map(({ testFrom }) => parseTime(testFrom, "a fold's start"));
  const [numbers, ...rest] = list.body.columns;
  const values = numbers.values.map((number) => {
    const { entryTime } = rowAt(trades, number - 1);
    return 1 + starts.findLastIndex((start) => start <= entryTime);
  });
  return {
    ...list,
    body: { ...list.body, columns: [numbers, { label: "Fold", format: "count", values }, ...rest], folds: values },
  };
}
