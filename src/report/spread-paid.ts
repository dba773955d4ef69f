import type { Fill } from "../backtest/fills.js";
import { inMoney } from "../backtest/point-value.js";
import type { Setup } from "../backtest/setup.js";
import type { Trade } from "../backtest/trades.js";
import { lowerBound, type Prices } from "../core/prices.js";
import { cellAt, type Table } from "../core/table.js";
import type { FillsBySource } from "./positions.js";

/**
 * What each trade paid by filling at the bid or the ask and not at the mid: in money, or else in pips. NaN for a trade
 * on bars, and undefined if all are.
 */
export function spreadsPaid(
  trades: Table<Trade>,
  fills: FillsBySource,
  { data, terms }: Setup,
): Float64Array | undefined {
  const bySource = new Map<string, Iterator<number>>();
  for (const [source, own] of fills) {
    const prices = data.get(source) as Prices;
    if (prices.kind !== "quotes") continue;
    const paid = [0];
    for (const fill of own) {
      const amount = (fill.units * spreadAt(fill, prices)) / 2;
      paid[paid.length - 1] +=
        terms.cash === undefined
          ? amount / (terms.sources.get(source)?.pip ?? 1)
          : inMoney(amount, terms, source, fill.time, fill.price);
      if (fill.held === 0) paid.push(0);
    }
    bySource.set(source, paid.values());
  }
  if (bySource.size === 0) return undefined;
  return new Float64Array(trades.length).map(
    (_, row) => bySource.get(cellAt(trades.columns.source, row))?.next().value ?? Number.NaN,
  );
}

/** Of the quotes that share a fill's time, its own is the one at its price. */
function spreadAt({ time, side, price }: Fill, prices: Prices): number {
  const { bid, ask } = prices.columns as Required<Prices["columns"]>;
  const [first, end] = [time, time + 1n].map((label) => lowerBound(prices.time, label));
  const row = first + Math.max(0, (side === "buy" ? ask : bid).subarray(first, end).indexOf(price));
  return ask[row] - bid[row];
}
