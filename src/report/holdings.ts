// What a portfolio held at each bar, worked out from its fills so that a run and a walk are read alike.

import { inMoney } from "../backtest/point-value.js";
import type { RunOutcome } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import { closesOf, lowerBound, type Prices } from "../core/prices.js";
import { fillsBySource } from "./positions.js";
import type { TimeAxis } from "./time-axis.js";

export type Ledger = Pick<RunOutcome, "equity" | "trades" | "fills">;

export interface Holding {
  readonly member: string;
  /** The first bar in which it was traded, and the last in which it was traded or held. */
  readonly from: number;
  readonly to: number;
  /** The bars that closed with it held, and the sum of its unsigned weights in them. */
  readonly bars: number;
  readonly totalWeight: number;
  /** Its mean weight in each of the equal periods that the bars are cut into. */
  readonly weights: Float64Array;
}

/** Weights are shares of equity, negative if short. Each series has a value for each bar. */
export interface Holdings {
  readonly members: readonly Holding[];
  readonly count: Float64Array;
  readonly gross: Float64Array;
  readonly net: Float64Array;
  /** Half the value bought and sold so far, each fill as a share of its bar's equity. */
  readonly traded: Float64Array;
}

export function holdingsOf(
  { equity, fills }: Ledger,
  { data, terms }: Setup,
  axis: TimeAxis,
  mostPeriods: number,
): Holdings {
  const { time } = equity;
  const money = equity.money as Float64Array;
  const [count, gross, net, traded] = Array.from({ length: 4 }, () => new Float64Array(time.length));
  const periods = Math.min(mostPeriods, time.length);
  const periodOf = (bar: number): number => Math.floor((bar * periods) / time.length);
  const lengths = new Float64Array(periods);
  for (const bar of time.keys()) lengths[periodOf(bar)]++;

  const members = Array.from(fillsBySource(fills), ([member, own]): Holding => {
    const prices = data.get(member) as Prices;
    const close = closesOf(prices);
    const share = (units: number, price: number, bar: number): number =>
      money[bar] > 0 ? inMoney(units * price, terms, member, time[bar], price) / money[bar] : 0;
    const weights = new Float64Array(periods);
    let [bars, totalWeight, to] = [0, 0, 0];
    for (const [i, fill] of own.entries()) {
      to = axis.barAt(fill.time);
      traded[to] += Math.abs(share(fill.units / 2, fill.price, to));
      const end = fill.held === 0 ? to : i + 1 < own.length ? axis.barAt(own[i + 1].time) : time.length;
      for (let bar = to; bar < end; to = bar++) {
        const weight = share(fill.held, close[lowerBound(prices.time, time[bar] + 1n) - 1], bar);
        count[bar]++;
        gross[bar] += Math.abs(weight);
        net[bar] += weight;
        weights[periodOf(bar)] += weight / lengths[periodOf(bar)];
        bars++;
        totalWeight += Math.abs(weight);
      }
    }
    return { member, from: axis.barAt(own[0].time), to, bars, totalWeight, weights };
  });
  for (let bar = 1; bar < traded.length; bar++) traded[bar] += traded[bar - 1];
  return { members, count, gross, net, traded };
}
