import { levelsOn } from "../backtest/benchmark.js";
import { daysOfMarks } from "../backtest/dates.js";
import type { Equity } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import { lowerBound } from "../core/prices.js";
import { type Unit, unitName } from "../metrics/units.js";
import { MILLIS_PER_DAY } from "../time/units.js";
import { inPips, pipFormat } from "./figures.js";
import type { Format, Line, Months, Pane, Quantity, Section } from "./model.js";
import type { TimeAxis } from "./time-axis.js";

/** What equity is counted in: money if there is `cash`, and otherwise the unit. */
export interface Account {
  readonly unit: Unit;
  readonly cash: number | undefined;
}

type EquityLines = readonly [equity: Line, drawdown: Line];

/** An amount in `format` if the account has money, and otherwise in its unit. */
export function inAccount(label: string, { unit, cash }: Account, format: Format = "money"): Quantity {
  return cash === undefined ? inPips(label, unit) : { label, format };
}

/** How far each bar closed below the running peak: in percent of money, and otherwise in the unit. */
export function fallsOf({ money, pips }: Equity, { cash }: Account): Float64Array {
  let peak = cash ?? 0;
  return (money ?? pips).map((value) => {
    peak = Math.max(peak, value);
    return cash === undefined ? value - peak : (100 * (value - peak)) / peak;
  });
}

export function equityLines(axis: TimeAxis, equity: Equity, account: Account, set?: number): EquityLines {
  return [
    { name: "", style: "line", series: axis.thin(equity.time, { close: equity.money ?? equity.pips }), set },
    { name: "", style: "depth", series: axis.thin(equity.time, { close: fallsOf(equity, account) }), set },
  ];
}

/** What the starting cash would have become in the benchmark, by each day's end. Nothing without one. */
export function benchmarkLines(axis: TimeAxis, { time }: Equity, setup: Setup): Line[] {
  const { benchmark, cash } = setup.terms;
  if (!benchmark || cash === undefined) return [];
  const days = daysOfMarks(time, setup);
  const levels = levelsOn(benchmark, [...new Set(days)]);
  let ended = 0;
  const close = Float64Array.from(days, (day, mark) => {
    if (day !== days[mark + 1]) ended++;
    return (cash * levels[ended]) / levels[0];
  });
  return [{ name: "benchmark", style: "line", series: axis.thin(time, { close }) }];
}

export function equityPanes(curves: readonly EquityLines[], account: Account, beside: readonly Line[]): Pane[] {
  return [
    { ...inAccount("Equity", account), tall: true, lines: [...curves.map(([line]) => line), ...beside] },
    { ...inAccount("Drawdown", account, "percent"), tall: false, lines: curves.map(([, line]) => line) },
  ];
}

/** Nothing if the equity never moved. */
export function monthlyResults({ time, pips, money }: Equity, setup: Setup, whose?: string): Section[] {
  const [unit, cash] = [setup.unit, setup.terms.cash];
  const values = money ?? pips;
  if (values.every((value) => value === (cash ?? 0))) return [];
  const days = daysOfMarks(time, setup);
  const before = (bar: number): number => (bar === 0 ? (cash ?? 0) : values[bar - 1]);
  const result = (year: number, month: number, months: number): number => {
    const [from, to] = [month, month + months].map((each) => lowerBound(days, Date.UTC(year, each) / MILLIS_PER_DAY));
    if (from === to) return Number.NaN;
    return cash === undefined ? before(to) - before(from) : 100 * (before(to) / before(from) - 1);
  };
  const [first, last] = [days[0], days[days.length - 1]].map((day) => new Date(day * MILLIS_PER_DAY).getUTCFullYear());
  const years: Months["years"] = Array.from({ length: last - first + 1 }, (_, i) => ({
    year: first + i,
    months: Float64Array.from({ length: 12 }, (_, month) => result(first + i, month, 1)),
    total: result(first + i, 0, 12),
  }));
  const what = cash === undefined ? `results, ${unitName(unit)}` : "returns";
  const body: Months = { type: "months", format: cash === undefined ? pipFormat(unit) : "percent", years };
  return [{ heading: whose ? `${whose} monthly ${what}` : `Monthly ${what}`, body }];
}
