import { daysOfMarks } from "../backtest/dates.js";
import { riskFreeOn } from "../backtest/risk-free.js";
import type { Equity } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import { traded } from "../backtest/traded.js";
import type { DailyResults } from "../metrics/bootstrap.js";
import { daysAYear } from "../metrics/metrics.js";
import { overhangBefore } from "../metrics/overhang.js";

/** The daily results of a walk's account. A day that two folds share counts once. */
export function stitchedDays({ time, pips, money }: Equity, setup: Setup): DailyResults {
  const closes = new Map<number, number>();
  for (const [mark, day] of daysOfMarks(time, setup).entries()) closes.set(day, (money ?? pips)[mark]);
  const days = [...closes.keys()];
  const changes = Float64Array.from(closes.values()).map((close, day, all) => {
    const opening = day > 0 ? all[day - 1] : (setup.terms.cash ?? 0);
    if (!money) return close - opening;
    return opening > 0 ? (close - opening) / opening : 0;
  });
  const earned = riskFreeOn(setup.terms.interest, days, traded(setup));
  const spanned = days[days.length - 1] - days[0] + 1 + overhangBefore(time[time.length - 1] + 1n, traded(setup));
  return {
    excess: changes.map((change, day) => change - earned[day]),
    changes,
    daysAYear: daysAYear(days.length, spanned),
  };
}
