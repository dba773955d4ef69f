import { InputError } from "../core/errors.js";
import { portablePow } from "../nodes/math/portable.js";
import type { Summary } from "./stats/summary.js";

export interface Metric<N extends string = string> {
  readonly name: N;
  /** How a summary labels it. */
  readonly label: string;
  readonly unit: "count" | "pips" | "money" | "percent" | "ratio";
  readonly better: "higher" | "lower";
  /** It exists only with a money account. */
  readonly money?: true;
  readonly meaning: string;
  /** Anything that is not finite stands for "undefined". */
  of(summary: Summary): number;
}

const netPips = (s: Summary): number => s.pips(s.account.pips.curve.last);
const growth = (s: Summary): number => s.account.main.curve.last / s.account.cash;
const yearlyGrowth = (s: Summary): number => portablePow()(Math.max(growth(s), 0), 1 / s.years) - 1;
const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** Every metric, defined once. This drives `--rank`, the output and docs/metrics.md. */
export const METRICS = [
  {
    name: "trades",
    label: "Trades",
    unit: "count",
    better: "higher",
    meaning: "Trades made, counting any still open at the end.",
    of: (s) => s.tally.count,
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
    of: (s) => s.pips(s.account.pips.curve.deepest),
  },
  {
    name: "sharpe",
    label: "Sharpe ratio",
    unit: "ratio",
    better: "higher",
    meaning: "The mean daily result over its sample deviation, times the square root of the days a year.",
    of: (s) => (s.daily.mean / s.daily.deviation) * Math.sqrt(s.daysAYear),
  },
  {
    name: "sortino",
    label: "Sortino ratio",
    unit: "ratio",
    better: "higher",
    meaning: "As `sharpe`, but over the root mean square of the daily results with gains counted as 0.",
    of: ({ daily, daysAYear }) =>
      daily.days < 2 ? Number.NaN : (daily.mean / Math.sqrt(daily.downside / daily.days)) * Math.sqrt(daysAYear),
  },
  {
    name: "calmar",
    label: "Calmar ratio",
    unit: "ratio",
    better: "higher",
    meaning: "Pips a year over `maxDrawdownPips`; with a money account, `cagrPct` over `maxDrawdownPct`.",
    of: (s) => (s.account.money ? yearlyGrowth(s) : s.account.pips.curve.last / s.years) / s.account.main.curve.deepest,
  },
  {
    name: "winRatePct",
    label: "Win rate",
    unit: "percent",
    better: "higher",
    meaning: "The share of trades that gained after costs. Breaking even is not a win.",
    of: (s) => (100 * s.tally.wins) / s.tally.count,
  },
  {
    name: "profitFactor",
    label: "Profit factor",
    unit: "ratio",
    better: "higher",
    meaning: "What the winning trades gained over what the losing ones lost.",
    of: (s) => s.tally.won / s.tally.lost,
  },
  {
    name: "avgTradePips",
    label: "Average trade",
    unit: "pips",
    better: "higher",
    meaning: "`netPips` over `trades`.",
    of: (s) => netPips(s) / s.tally.count,
  },
  {
    name: "bestTradePips",
    label: "Best trade",
    unit: "pips",
    better: "higher",
    meaning: "The highest result of one trade, after costs.",
    of: (s) => s.pips(s.tally.best),
  },
  {
    name: "worstTradePips",
    label: "Worst trade",
    unit: "pips",
    better: "higher",
    meaning: "The lowest result of one trade, after costs.",
    of: (s) => s.pips(s.tally.worst),
  },
  {
    name: "exposurePct",
    label: "Exposure",
    unit: "percent",
    better: "lower",
    meaning: "The share of bars that closed with a position held.",
    of: (s) => (100 * s.account.exposedMarks) / s.account.marks,
  },
  {
    name: "longestDrawdownBars",
    label: "Longest drawdown, bars",
    unit: "count",
    better: "lower",
    meaning: "The most bars in a row that closed below the running peak.",
    of: (s) => s.account.main.curve.longest,
  },
  {
    name: "ambiguousBars",
    label: "Ambiguous bars",
    unit: "count",
    better: "lower",
    meaning:
      "Bars that left the order of events open, such as by touching both stop and take, and went against the trader.",
    of: (s) => s.account.ambiguous,
  },
  {
    name: "costsPips",
    label: "Costs paid",
    unit: "pips",
    better: "lower",
    meaning: "Spread, slippage and commission. A quote source's own spread is in its prices and not in here.",
    of: (s) => s.pips(total(s.account.pips.stakes.map((stake) => stake.costs))),
  },
  {
    name: "buyHoldPips",
    label: "Buy and hold",
    unit: "pips",
    better: "higher",
    meaning: "Holding 1 of each traded source from the window's first open to its last close, with no costs.",
    of: (s) => s.overMarkets((open, close, ticksPerPip) => (close - open) / ticksPerPip),
  },
  {
    name: "finalEquity",
    label: "Final equity",
    unit: "money",
    better: "higher",
    money: true,
    meaning: "The account's money at the last close.",
    of: (s) => s.account.main.curve.last,
  },
  {
    name: "returnPct",
    label: "Return",
    unit: "percent",
    better: "higher",
    money: true,
    meaning: "The gain from `--cash` to `finalEquity`.",
    of: (s) => 100 * (growth(s) - 1),
  },
  {
    name: "maxDrawdownPct",
    label: "Deepest drawdown",
    unit: "percent",
    better: "lower",
    money: true,
    meaning: "The deepest fall of per-bar money as a share of its running peak.",
    of: (s) => 100 * s.account.main.curve.deepest,
  },
  {
    name: "cagrPct",
    label: "Yearly growth",
    unit: "percent",
    better: "higher",
    money: true,
    meaning: "The compound growth a year, over the calendar days spanned.",
    of: (s) => 100 * yearlyGrowth(s),
  },
  {
    name: "costsPaid",
    label: "Costs paid",
    unit: "money",
    better: "lower",
    money: true,
    meaning: "Spread, slippage, commission and fees, in money.",
    of: (s) => total(s.account.main.stakes.map((stake) => stake.costs)),
  },
  {
    name: "buyHoldPct",
    label: "Buy and hold",
    unit: "percent",
    better: "higher",
    money: true,
    meaning: "The return of equal shares of the traded sources over the same window, with no costs.",
    of: (s) => (100 * s.overMarkets((open, close) => (close - open) / Math.abs(open))) / s.account.positions,
  },
  {
    name: "ruined",
    label: "Ruined",
    unit: "count",
    better: "lower",
    money: true,
    meaning: "1 if the money fell to zero and the account was closed, else 0.",
    of: (s) => Number(s.account.ruined),
  },
] as const satisfies readonly Metric[];

type AnyMetric = (typeof METRICS)[number];
type MoneyMetricName = Extract<AnyMetric, { money: true }>["name"];

export type MetricName = AnyMetric["name"];

/** A set's metrics by name. An undefined one is null. */
export type Metrics = Record<Exclude<MetricName, MoneyMetricName>, number | null> &
  Partial<Record<MoneyMetricName, number | null>>;

/** The columns of a result row. */
export function metricsFor(hasMoney: boolean): readonly Metric<MetricName>[] {
  return METRICS.filter((metric) => hasMoney || !("money" in metric));
}

export function findMetric(name: string, among: readonly MetricName[]): Metric<MetricName> {
  const metric = METRICS.find((each) => each.name === name);
  if (metric && among.includes(metric.name)) return metric;
  if (metric) throw new InputError(`${name} needs a money account; add --cash`);
  throw new InputError(`there is no metric ${name}; choose from ${among.join(", ")}`);
}

/** Writes a summary's metrics into a row, with NaN for an undefined one. */
export function measure(summary: Summary, metrics: readonly Metric[], into: Float64Array, offset: number): void {
  for (let i = 0; i < metrics.length; i++) {
    const value = metrics[i].of(summary);
    into[offset + i] = Number.isFinite(value) ? value : Number.NaN;
  }
}

export function nameMetrics(names: readonly string[], row: ArrayLike<number>, offset = 0): Metrics {
  const named = names.map((name, i) => [name, Number.isNaN(row[offset + i]) ? null : row[offset + i]]);
  return Object.fromEntries(named);
}
