// One account over time, as a run and a walk both show it: a chart, and the tables that point into it.

import type { RunOutcome } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import { tradedBy } from "../broker/compile.js";
import { plural } from "../core/limits.js";
import type { Prices } from "../core/prices.js";
import { rowAt } from "../core/table.js";
import { membersOf } from "../graph/blueprint/members.js";
import { showsPips } from "../metrics/units.js";
import { buyAndHoldLine } from "./buy-and-hold.js";
import { drawdownList } from "./drawdowns.js";
import { benchmarkLines, equityLines, equityPanes } from "./equity.js";
import { excerptsOf } from "./excerpts.js";
import type { Ledger } from "./holdings.js";
import type { Section, Timeline } from "./model.js";
import { PORTFOLIO_LINES, portfolioParts } from "./portfolio.js";
import { fillsBySource, positionAtBars } from "./positions.js";
import { addPlots, marksOf, pricePane } from "./price-panes.js";
import { spreadsPaid } from "./spread-paid.js";
import { TimeAxis } from "./time-axis.js";
import { keptTrades, tradeList } from "./trades.js";

/** A number takes 11 bytes of the file. These keep the charts within 6 MB. */
const MOST = { numbers: 560_000, sources: 8, plots: 24 };
/** Numbers in a bucket: for the time and buying and holding, for each line, and for each source with its position. */
const NUMBERS = { chart: 2, line: 3, bars: 7, quotes: 9 };

/** The name of the file that each source was read from, if any. */
export type SourceFiles = ReadonlyMap<string, string>;

interface AccountChart {
  readonly axis: TimeAxis;
  readonly timeline: Timeline;
  readonly notes: readonly string[];
  readonly drawdowns: readonly Section[];
  /** A portfolio's holdings. */
  readonly holdings: readonly Section[];
  readonly trades: Section;
}

type Result = Ledger & Pick<RunOutcome, "metrics" | "unit"> & Partial<Pick<RunOutcome, "series">>;

/** A member is not in `files`, and is named with its universe's file. */
export function sourceLabel(source: string, files: SourceFiles, universeFile?: string): string {
  const file = files.get(source) ?? universeFile;
  return file ? `${source} (${file})` : source;
}

/** The setup's window is the account's. Only a run has `series`. */
export function accountChart(result: Result, setup: Setup, files: SourceFiles): AccountChart {
  const { data, terms } = setup;
  const { equity, metrics, unit, series } = result;
  const account = { unit, cash: terms.cash };
  const { blueprint } = setup.grid.variants[0];
  const traded = tradedBy(blueprint);
  const hidden = new Set([blueprint.portfolio?.calendar, ...membersOf(blueprint)]);
  const named = [...new Set([...traded, ...data.keys()])].filter((name) => !hidden.has(name));
  const sources = named.slice(0, MOST.sources);
  const allPlots = Object.entries(series?.plots ?? {});
  const plots = allPlots.slice(0, MOST.plots);
  const kept = keptTrades(result.trades);
  const trades = kept.map((number) => rowAt(result.trades, number));
  const fills = fillsBySource(result.fills);
  const paneless = [...new Set(trades.map(({ source }) => source))].filter((source) => !sources.includes(source));

  const lines = 2 + plots.length + (blueprint.portfolio ? PORTFOLIO_LINES : 0) + (terms.benchmark ? 1 : 0);
  const perBucket = sources.reduce(
    (sum, source) => sum + NUMBERS[(data.get(source) as Prices).kind],
    NUMBERS.chart + NUMBERS.line * lines,
  );
  const axis = new TimeAxis(equity, data, MOST.numbers / (paneless.length > 0 ? 2 : 1) / perBucket);

  // A run's own series tell apart the quotes that share a time, but have only the first source's rows.
  const positionIn = (source: string) =>
    series && source === blueprint.sources[0]
      ? axis.thin(series.time, { close: series.positions[source] })
      : axis.thin(axis.labels, { close: positionAtBars(fills.get(source) ?? [], axis) });
  const prices = sources.map((source) => ({
    ...pricePane(axis, sourceLabel(source, files), data.get(source) as Prices, terms.sources.get(source)?.pip),
    marks: marksOf(axis, source, trades),
    position: traded.includes(source) ? positionIn(source) : undefined,
  }));
  const others = series ? addPlots(axis, prices, { time: series.time, plots: Object.fromEntries(plots) }) : [];
  const beside = [buyAndHoldLine(axis, setup), ...benchmarkLines(axis, equity, setup)];
  const curves = equityPanes([equityLines(axis, equity, account)], account, beside);
  const held = portfolioParts(result, setup, axis);
  const panes =
    series && !blueprint.portfolio
      ? [...prices, ...others, ...curves]
      : [...curves, ...held.panes, ...prices, ...others];
  const folder = files.get(blueprint.universe ?? "");
  const labels = new Map(paneless.map((source) => [source, sourceLabel(source, files, folder)]));
  const { excerpts, notes } = excerptsOf(labels, trades, fills, axis, setup, MOST.numbers - axis.buckets * perBucket);
  const leftOut = (shown: number, all: number, noun: string): string[] =>
    shown < all ? [`Only the first ${shown} of ${plural(all, noun)} are drawn.`] : [];
  return {
    axis,
    timeline: { ...axis.timeline(panes), excerpts },
    notes: [
      ...axis.notes,
      ...(trades.length < result.trades.length ? ["Only the trades in the list below are drawn."] : []),
      ...leftOut(sources.length, named.length, "source"),
      ...leftOut(plots.length, allPlots.length, "plot"),
      ...notes,
    ],
    drawdowns: drawdownList(equity, axis, account),
    holdings: held.sections,
    trades: tradeList(result.trades, kept, axis, account, {
      withPips: showsPips(metrics, unit),
      spreads: spreadsPaid(result.trades, fills, setup),
    }),
  };
}
