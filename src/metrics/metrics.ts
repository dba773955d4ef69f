import { Figure } from "../broker/assembly/protocol.js";
import type { Terms } from "../broker/terms.js";
import { paysCarry } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { canonicalise } from "../core/scalar.js";
import { portable } from "../nodes/math/portable.js";
import { optionText } from "../options/spelling.js";
import type { RelativeReturns } from "./relative.js";

/** An account's figures, by `Figure`. */
type Figures = Float64Array;

/** The terms that bring metrics of their own: whether each is met, and how to ask for it. */
const NEEDS = {
  benchmark: {
    isMet: (terms) => terms.benchmark !== undefined,
    text: () => `a benchmark; add ${optionText("benchmark", "FILE")}`,
  },
  portfolio: { isMet: (terms) => terms.portfolio === true, text: () => "a strategy with a universe or weights" },
  carry: {
    isMet: paysCarry,
    text: () =>
      `a rate for holding; add ${optionText("interest")}, ${optionText("marginRate")}, ${optionText("borrowRate")}, ${optionText("swap")} or ${optionText("funding")}`,
  },
  leverage: {
    isMet: (terms) => terms.leverage !== undefined,
    text: () => `a limit on leverage; add ${optionText("leverage")}`,
  },
} satisfies Record<string, { isMet(terms: Terms): boolean; text(): string }>;
type Need = keyof typeof NEEDS;

export interface Metric<N extends string = string> {
  readonly name: N;
  /** How a summary labels it. */
  readonly label: string;
  readonly unit: "count" | "pips" | "money" | "percent" | "ratio";
  readonly better: "higher" | "lower";
  /** It exists only with a money account. */
  readonly money?: true;
  /** It exists only if the terms have this too. */
  readonly needs?: Need;
  readonly meaning: string;
  /** Anything that is not finite stands for "undefined". */
  of(figures: Figures, cash: number | undefined, relative?: RelativeReturns): number;
}

const DAYS_A_YEAR = 365.25;

/** How many days with bars a year has, at the rate of `days` among `spanned` calendar days. */
export function daysAYear(days: number, spanned: number): number {
  return (DAYS_A_YEAR * days) / spanned;
}

const pips =
  (figure: Figure) =>
  (f: Figures): number =>
    f[figure] / (f[Figure.TicksPerPip] || 1);
const netPips = pips(Figure.Pips);
/** One day says nothing about a year. */
const years = (f: Figures): number => (f[Figure.Days] < 2 ? Number.NaN : f[Figure.DaysSpanned] / DAYS_A_YEAR);
const yearly = (f: Figures, ratio: number): number =>
  ratio * Math.sqrt(daysAYear(f[Figure.Days], f[Figure.DaysSpanned]));
const yearlyGrowth = (f: Figures, cash = 0): number =>
  portable().pow(Math.max(f[Figure.Main] / cash, 0), 1 / years(f)) - 1;

/** Every metric, defined once. This drives `--rank`, the output and docs/metrics.md. */
export const METRICS = [
  {
    name: "trades",
    label: "Trades",
    unit: "count",
    better: "higher",
    meaning: "Trades made, counting any still open at the end.",
    of: (f) => f[Figure.Trades],
  },
  {
    name: "netPips",
    label: "Net result",
    unit: "pips",
    better: "higher",
    meaning: "The last pip equity, after spread, slippage and commission.",
    of: netPips,
  },
  {
    name: "maxDrawdownPips",
    label: "Deepest drawdown",
    unit: "pips",
    better: "lower",
    meaning: "The deepest fall of per-bar pip equity from its running peak, which starts at 0.",
    of: pips(Figure.PipsDeepest),
  },
  {
    name: "sharpe",
    label: "Sharpe ratio",
    unit: "ratio",
    better: "higher",
    meaning: "The mean daily result over its sample deviation, times the square root of the days a year.",
    of: (f) => yearly(f, f[Figure.DailyMean] / f[Figure.DailyDeviation]),
  },
  {
    name: "sortino",
    label: "Sortino ratio",
    unit: "ratio",
    better: "higher",
    meaning: "As `sharpe`, but over the root mean square of the daily results with gains counted as 0.",
    of: (f) => (f[Figure.Days] < 2 ? Number.NaN : yearly(f, f[Figure.DailyMean] / f[Figure.DailyDownside])),
  },
  {
    name: "calmar",
    label: "Calmar ratio",
    unit: "ratio",
    better: "higher",
    meaning: "Pips a year over `maxDrawdownPips`; with a money account, `cagrPct` over `maxDrawdownPct`.",
    of: (f, cash) => (cash ? yearlyGrowth(f, cash) : f[Figure.Pips] / years(f)) / f[Figure.MainDeepest],
  },
  {
    name: "winRatePct",
    label: "Win rate",
    unit: "percent",
    better: "higher",
    meaning: "The share of trades that gained after costs. Breaking even is not a win.",
    of: (f) => (100 * f[Figure.Wins]) / f[Figure.Trades],
  },
  {
    name: "profitFactor",
    label: "Profit factor",
    unit: "ratio",
    better: "higher",
    meaning: "What the winning trades gained over what the losing ones lost.",
    of: (f) => f[Figure.Won] / f[Figure.Lost],
  },
  {
    name: "avgTradePips",
    label: "Average trade",
    unit: "pips",
    better: "higher",
    meaning: "`netPips` over `trades`.",
    of: (f) => netPips(f) / f[Figure.Trades],
  },
  {
    name: "bestTradePips",
    label: "Best trade",
    unit: "pips",
    better: "higher",
    meaning: "The highest result of one trade, after costs.",
    of: pips(Figure.Best),
  },
  {
    name: "worstTradePips",
    label: "Worst trade",
    unit: "pips",
    better: "higher",
    meaning: "The lowest result of one trade, after costs.",
    of: pips(Figure.Worst),
  },
  {
    name: "exposurePct",
    label: "Exposure",
    unit: "percent",
    better: "lower",
    meaning: "The share of bars that closed with a position held.",
    of: (f) => (100 * f[Figure.ExposedMarks]) / f[Figure.Marks],
  },
  {
    name: "longestDrawdownBars",
    label: "Longest drawdown, bars",
    unit: "count",
    better: "lower",
    meaning: "The most bars in a row that closed below the running peak.",
    of: (f) => f[Figure.MainLongest],
  },
  {
    name: "ambiguousBars",
    label: "Ambiguous bars",
    unit: "count",
    better: "lower",
    meaning:
      "Bars that left the order of events open, such as by touching both stop and take, and went against the trader.",
    of: (f) => f[Figure.Ambiguous],
  },
  {
    name: "skippedEntries",
    label: "Skipped entries",
    unit: "count",
    better: "lower",
    meaning: "Entries that were not made because a level came to 0, or their `stopAt` was at or beyond the fill.",
    of: (f) => f[Figure.Skipped],
  },
  {
    name: "costsPips",
    label: "Costs paid",
    unit: "pips",
    better: "lower",
    meaning: "Spread, slippage and commission. A quote source's own spread is in its prices and not in here.",
    of: pips(Figure.PipsCosts),
  },
  {
    name: "buyHoldPips",
    label: "Buy and hold",
    unit: "pips",
    better: "higher",
    meaning: "Holding 1 of each traded source from the window's first open to its last close, with no costs.",
    of: (f) => f[Figure.BuyHoldPips],
  },
  {
    name: "finalEquity",
    label: "Final equity",
    unit: "money",
    better: "higher",
    money: true,
    meaning: "The account's money at the last close.",
    of: (f) => f[Figure.Main],
  },
  {
    name: "returnPct",
    label: "Return",
    unit: "percent",
    better: "higher",
    money: true,
    meaning: "The gain from `--cash` to `finalEquity`.",
    of: (f, cash = 0) => (100 * (f[Figure.Main] - cash)) / cash,
  },
  {
    name: "maxDrawdownPct",
    label: "Deepest drawdown",
    unit: "percent",
    better: "lower",
    money: true,
    meaning: "The deepest fall of per-bar money as a share of its running peak.",
    of: (f) => 100 * f[Figure.MainDeepest],
  },
  {
    name: "cagrPct",
    label: "Yearly growth",
    unit: "percent",
    better: "higher",
    money: true,
    meaning: "The compound growth a year, over the calendar days spanned.",
    of: (f, cash) => 100 * yearlyGrowth(f, cash),
  },
  {
    name: "costsPaid",
    label: "Costs paid",
    unit: "money",
    better: "lower",
    money: true,
    meaning: "Spread, slippage, commission and fees, in money.",
    of: (f) => f[Figure.MainCosts],
  },
  {
    name: "buyHoldPct",
    label: "Buy and hold",
    unit: "percent",
    better: "higher",
    money: true,
    meaning: "The return of equal shares of the traded sources over the same window, with no costs.",
    of: (f) => 100 * f[Figure.BuyHoldReturn],
  },
  {
    name: "ruined",
    label: "Ruined",
    unit: "count",
    better: "lower",
    money: true,
    meaning: "1 if the money fell to zero and the account was closed, else 0.",
    of: (f) => f[Figure.Ruined],
  },
  {
    name: "maxLeverage",
    label: "Highest leverage",
    unit: "ratio",
    better: "lower",
    money: true,
    needs: "portfolio",
    meaning:
      "For a universe or weights: the highest value of the longs plus the shorts over equity, at any bar's close.",
    of: (f) => f[Figure.MaxLeverage],
  },
  {
    name: "turnover",
    label: "Turnover a year",
    unit: "ratio",
    better: "lower",
    money: true,
    needs: "portfolio",
    meaning: "For a universe or weights: half the value bought and sold in a year, over the mean per-bar equity.",
    of: (f) => f[Figure.Traded] / 2 / years(f),
  },
  {
    name: "alphaPct",
    label: "Alpha, a year",
    unit: "percent",
    better: "higher",
    money: true,
    needs: "benchmark",
    meaning: "The mean daily return less `beta` times the benchmark's, times the days a year.",
    of: (f, _, relative) => 100 * (relative?.alpha ?? Number.NaN) * daysAYear(f[Figure.Days], f[Figure.DaysSpanned]),
  },
  {
    name: "beta",
    label: "Beta",
    unit: "ratio",
    better: "lower",
    money: true,
    needs: "benchmark",
    meaning: "The covariance of the daily returns with the benchmark's, over the variance of the benchmark's.",
    of: (_, __, relative) => relative?.beta ?? Number.NaN,
  },
  {
    name: "informationRatio",
    label: "Information ratio",
    unit: "ratio",
    better: "higher",
    money: true,
    needs: "benchmark",
    meaning: "The mean of the daily return less the benchmark's, over its sample deviation, times √(days a year).",
    of: (f, _, relative) => yearly(f, relative?.informationRatio ?? Number.NaN),
  },
  {
    name: "carry",
    label: "Carry",
    unit: "money",
    better: "higher",
    needs: "carry",
    meaning: "Interest, borrowing, swap and funding, negative if paid. In pips without a money account.",
    of: (f, cash) => (cash === undefined ? pips(Figure.Carry)(f) : f[Figure.Carry]),
  },
  {
    name: "reducedOrders",
    label: "Reduced orders",
    unit: "count",
    better: "lower",
    money: true,
    needs: "leverage",
    meaning: "Orders that were cut down, or not filled at all, to stay within `--leverage`.",
    of: (f) => f[Figure.Reduced],
  },
] as const satisfies readonly Metric[];

type AnyMetric = (typeof METRICS)[number];
type OptionalMetricName = Extract<AnyMetric, { money: true } | { needs: Need }>["name"];

export type MetricName = AnyMetric["name"];

/** A set's metrics by name. An undefined one is null. */
export type Metrics = Record<Exclude<MetricName, OptionalMetricName>, number | null> &
  Partial<Record<OptionalMetricName, number | null>>;

/** The columns of a result row. */
export function metricsFor(terms: Terms): readonly Metric<MetricName>[] {
  return METRICS.filter(
    ({ money, needs }: Metric) => (!money || terms.cash !== undefined) && (!needs || NEEDS[needs].isMet(terms)),
  );
}

export function findMetric(name: string, among: readonly MetricName[]): Metric<MetricName> {
  const metric = METRICS.find((each) => each.name === name);
  if (metric && among.includes(metric.name)) return metric;
  if (metric && "needs" in metric) throw new InputError(`${name} needs ${NEEDS[metric.needs].text()}`);
  if (metric) throw new InputError(`${name} needs a money account; add ${optionText("cash")}`);
  throw new InputError(`there is no metric ${name}; choose from ${among.join(", ")}`);
}

/** Writes an account's metrics into a row, with NaN for an undefined one. */
export function measure(
  figures: Figures,
  terms: Terms,
  into: Float64Array,
  offset: number,
  relative?: RelativeReturns,
): void {
  const metrics = metricsFor(terms);
  for (let i = 0; i < metrics.length; i++) {
    const value = metrics[i].of(figures, terms.cash, relative);
    into[offset + i] = Number.isFinite(value) ? value : Number.NaN;
  }
}

/** One account's metrics, by name. */
export function metricsOfFigures(figures: Figures, terms: Terms, relative?: RelativeReturns): Metrics {
  const names = metricsFor(terms).map((metric) => metric.name);
  const row = new Float64Array(names.length);
  measure(figures, terms, row, 0, relative);
  return nameMetrics(names, canonicalise(row));
}

export function nameMetrics(names: readonly string[], row: ArrayLike<number>, offset = 0): Metrics {
  const named = names.map((name, i) => [name, Number.isNaN(row[offset + i]) ? null : row[offset + i]]);
  return Object.fromEntries(named);
}
