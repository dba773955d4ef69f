import type { Prices } from "../core/prices.js";
import { describeParams } from "../farm/grid/grid.js";
import type { RunResult } from "../farm/run.js";
import { type Content, period } from "./document.js";
import { type Account, equityLines, equityPanes, monthlyResults } from "./equity.js";
import { allMetrics, column, headlines, pipFormat, plural, unitName } from "./figures.js";
import type { Format, Section } from "./model.js";
import { addPlots, pricePane } from "./price-panes.js";
import { TimeAxis } from "./time-axis.js";
import { keptTrades, tradeList } from "./trades.js";

/** A number takes 11 bytes of the file. These keep the charts within 6 MB. */
const MOST = { chartNumbers: 560_000, sources: 8, plots: 24 };

/** All that a record knows without running again. */
export function runFigures({ params, metrics, unit }: Pick<RunResult, "params" | "metrics" | "unit">): Content {
  return {
    subtitle: [describeParams(params)],
    sections: [headlines(metrics, unit), allMetrics(metrics, unit, "Metrics")],
  };
}

export function runContent(result: RunResult, data: ReadonlyMap<string, Prices>, cash: number | undefined): Content {
  const { equity, metrics, unit, series } = result;
  const account = { unit, cash };
  const sources = [...new Set([...Object.keys(result.sources), ...data.keys()])].slice(0, MOST.sources);
  const plots = Object.entries(series.plots).slice(0, MOST.plots);
  const axis = new TimeAxis(equity.time, MOST.chartNumbers / (7 + 4 * sources.length + 3 * plots.length));
  const kept = keptTrades(result.trades);
  const trades = kept.map((number) => result.trades[number]);
  const prices = sources.map((source) => pricePane(axis, source, data.get(source) as Prices, trades));
  const others = addPlots(axis, prices, { time: series.time, plots: Object.fromEntries(plots) });
  const panes = [...prices, ...others, ...equityPanes([equityLines(axis, equity, account)], account, false)];
  const leftOut = (shown: number, all: number, noun: string): string[] =>
    shown < all ? [`Only the first ${shown} of ${plural(all, noun)} are drawn.`] : [];
  return {
    subtitle: [describeParams(result.params), period(equity.time)],
    sections: [
      headlines(metrics, unit),
      {
        heading: "Prices, trades and equity",
        body: axis.timeline(panes),
        notes: [
          ...axis.notes,
          ...(trades.length < result.trades.length ? ["Only the trades in the list below are drawn."] : []),
          ...leftOut(sources.length, data.size, "source"),
          ...leftOut(plots.length, Object.keys(series.plots).length, "plot"),
        ],
      },
      monthlyResults(equity, account),
      allMetrics(metrics, unit, "Metrics"),
      ...bySource(result, account),
      tradeList(result.trades, kept, axis, account),
    ],
  };
}

function bySource({ sources }: RunResult, { unit, cash }: Account): Section[] {
  const results = Object.values(sources);
  if (results.length < 2) return [];
  const of = (label: string, format: Format, key: keyof (typeof results)[number]) =>
    column(
      { label, format },
      results.map((result) => result[key]),
    );
  const columns = [
    column({ label: "Source", format: "exact" }, Object.keys(sources)),
    of("Trades", "count", "trades"),
    of(`Net result, ${unitName(unit)}`, pipFormat(unit), "netPips"),
    of(`Costs, ${unitName(unit)}`, pipFormat(unit), "costsPips"),
    ...(cash === undefined ? [] : [of("Profit", "money", "profit")]),
  ];
  return [{ heading: "By source", body: { type: "table", columns } }];
}
