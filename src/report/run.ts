import type { BootstrappedRun, RunOutcome, RunSummary } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import { plural } from "../core/limits.js";
import type { Prices } from "../core/prices.js";
import { rowAt } from "../core/table.js";
import { describeParams } from "../grid/describe.js";
import { showsPips, unitName } from "../metrics/units.js";
import { columnsOf } from "./columns.js";
import type { Content } from "./document.js";
import { type Account, benchmarkLines, equityLines, equityPanes, monthlyResults } from "./equity.js";
import { allMetrics, headlineTiles, pipFormat } from "./figures.js";
import type { Section } from "./model.js";
import { PORTFOLIO_LINES, portfolioParts } from "./portfolio.js";
import { addPlots, pricePane } from "./price-panes.js";
import { rangeSections } from "./ranges.js";
import { TimeAxis } from "./time-axis.js";
import { keptTrades, tradeList } from "./trades.js";

/** A number takes 11 bytes of the file. These keep the charts within 6 MB. */
const MOST = { chartNumbers: 560_000, sources: 8, plots: 24 };

const paramsLine = (params: RunOutcome["params"]): string[] =>
  Object.keys(params).length > 0 ? [describeParams(params)] : [];

/** The part of the report that needs only the stored summary. */
export function runFigures({ params, metrics, unit, bootstrap }: RunSummary): Content {
  return {
    subtitle: paramsLine(params),
    sections: [headlineTiles(metrics, unit), ...rangeSections(bootstrap, unit), ...allMetrics(metrics, unit)],
  };
}

export function runContent(result: BootstrappedRun, setup: Setup): Content {
  const { data, terms } = setup;
  const { equity, metrics, unit, series } = result;
  const account = { unit, cash: terms.cash };
  const { portfolio, universe } = setup.grid.variants[0].blueprint;
  const hidden = new Set([portfolio?.calendar, ...(universe ? (portfolio?.members ?? []) : [])]);
  const named = [...new Set([...Object.keys(result.sources), ...data.keys()])].filter((name) => !hidden.has(name));
  const sources = named.slice(0, MOST.sources);
  const plots = Object.entries(series.plots).slice(0, MOST.plots);
  const lines = plots.length + (portfolio ? PORTFOLIO_LINES : 0) + (terms.benchmark ? 1 : 0);
  const axis = new TimeAxis(equity, data, MOST.chartNumbers / (7 + 4 * sources.length + 3 * lines));
  const kept = keptTrades(result.trades);
  const trades = kept.map((number) => rowAt(result.trades, number));
  const prices = sources.map((source) => pricePane(axis, source, data.get(source) as Prices, trades));
  const others = addPlots(axis, prices, { time: series.time, plots: Object.fromEntries(plots) });
  const curves = equityPanes(
    [equityLines(axis, equity, account)],
    account,
    !!portfolio,
    benchmarkLines(axis, equity, setup),
  );
  const held = portfolioParts(result, setup, axis);
  const panes = portfolio ? [...curves, ...held.panes, ...prices, ...others] : [...prices, ...others, ...curves];
  const leftOut = (shown: number, all: number, noun: string): string[] =>
    shown < all ? [`Only the first ${shown} of ${plural(all, noun)} are drawn.`] : [];
  return {
    subtitle: [...paramsLine(result.params), axis.period],
    sections: [
      headlineTiles(metrics, unit),
      {
        heading: portfolio ? "The account" : "Prices, trades and equity",
        body: axis.timeline(panes),
        notes: [
          ...axis.notes,
          ...(sources.length > 0 && trades.length < result.trades.length
            ? ["Only the trades in the list below are drawn."]
            : []),
          ...leftOut(sources.length, named.length, "source"),
          ...leftOut(plots.length, Object.keys(series.plots).length, "plot"),
        ],
      },
      ...rangeSections(result.bootstrap, unit),
      ...held.sections,
      ...monthlyResults(equity, setup),
      ...allMetrics(metrics, unit),
      ...(portfolio ? [] : bySource(result, account)),
      tradeList(result.trades, kept, axis, account, showsPips(metrics, unit)),
    ],
  };
}

function bySource({ sources }: RunOutcome, { unit, cash }: Account): Section[] {
  const results = Object.entries(sources).map(([source, result]) => ({ source, ...result }));
  if (results.length < 2) return [];
  const column = columnsOf(results);
  const columns = [
    column({ label: "Source", format: "exact" }, ({ source }) => source),
    column({ label: "Trades", format: "count" }, ({ trades }) => trades),
    column({ label: `Net result, ${unitName(unit)}`, format: pipFormat(unit) }, ({ netPips }) => netPips),
    column({ label: `Costs, ${unitName(unit)}`, format: pipFormat(unit) }, ({ costsPips }) => costsPips),
    ...(cash === undefined ? [] : [column({ label: "Profit", format: "money" }, ({ profit }) => profit)]),
  ];
  return [{ heading: "By source", body: { type: "table", columns } }];
}
