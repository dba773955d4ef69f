import { returnsOn } from "../backtest/benchmark.js";
import { daysOfMarks } from "../backtest/dates.js";
import { inMoney } from "../backtest/point-value.js";
import { riskFreeOn } from "../backtest/risk-free.js";
import type { Equity } from "../backtest/run.js";
import { traded } from "../backtest/traded.js";
import { gainOf } from "../backtest/trades.js";
import { Figure } from "../broker/assembly/protocol.js";
import { summariseHistory } from "../broker/history.js";
import type { Terms } from "../broker/terms.js";
import { cellAt, rowsOf } from "../core/table.js";
import { type Metrics, metricsOfFigures } from "../metrics/metrics.js";
import { overhangBefore, withOverhang } from "../metrics/overhang.js";
import { RelativeReturns } from "../metrics/relative.js";
import type { Stitch } from "./stitch.js";

/** The stitched account's metrics, from the code that measures every other account. */
export function measureStitch(stitch: Stitch, equity: Equity): Metrics {
  const { setup, cash, trades } = stitch;
  const { time, pips, money } = equity;
  const { columns } = trades;
  // Days come from the whole curve, so one that two folds share counts once.
  const days = daysOfMarks(time, setup);
  const terms = { ...setup.terms, cash };
  const riskFree = riskFreeOn(terms.interest, days, traded(setup));
  const figures = summariseHistory(terms, (history) => {
    for (let mark = 0; mark < days.length; mark++) {
      history.addGivenMark(days[mark], pips[mark], money?.[mark] ?? 0, riskFree[mark]);
    }
    for (let row = 0; row < trades.length; row++) {
      const costs = [cellAt(columns.costsPips, row), cellAt(columns.costs, row) ?? 0] as const;
      history.addGivenTrade(cellAt(columns.pips, row), gainOf(trades, row), ...costs);
    }
  });
  figures[Figure.ExposedMarks] = stitch.exposedBars;
  figures[Figure.Ambiguous] = stitch.ambiguousBars;
  figures[Figure.Skipped] = stitch.skippedEntries;
  figures[Figure.Reduced] = stitch.reducedOrders;
  figures[Figure.Carry] = stitch.carry;
  if (terms.portfolio && money) {
    figures[Figure.MaxLeverage] = stitch.maxLeverage;
    figures[Figure.Traded] = tradedValue(stitch) / (money.reduce((sum, each) => sum + each, 0) / money.length);
  }
  figures[Figure.Ruined] = +stitch.ruined;
  // The walk takes buying and holding from a run over its whole test period.
  figures[Figure.BuyHoldPips] = figures[Figure.BuyHoldReturn] = Number.NaN;
  withOverhang(figures, overhangBefore(time[time.length - 1] + 1n, traded(setup)));

  return metricsOfFigures(figures, terms, money && relativeReturns(terms, days, money, riskFree));
}

/** What was bought and sold, in the account's money. Closing at the end of a fold counts. */
function tradedValue({ fills, setup }: Stitch): number {
  let total = 0;
  for (const { source, time, units, price } of rowsOf(fills))
    total += Math.abs(inMoney(units * price, setup.terms, source, time, price));
  return total;
}

/** `days`, `money` and `riskFree` have an entry for each mark. */
function relativeReturns(
  { benchmark, cash = 0 }: Terms,
  days: Int32Array,
  money: Float64Array,
  riskFree: Float64Array,
): RelativeReturns | undefined {
  if (!benchmark) return undefined;
  const closes = new Map(Array.from(days, (day, mark) => [day, money[mark]]));
  const earned = riskFree.filter((_, mark) => days[mark] !== days[mark - 1]);
  const relative = new RelativeReturns(returnsOn(benchmark, [...closes.keys()], earned));
  let opening = cash;
  for (const [day, close] of [...closes.values()].entries()) {
    relative.day((opening > 0 ? (close - opening) / opening : 0) - earned[day]);
    opening = close;
  }
  return relative;
}
