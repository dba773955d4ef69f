import type { Setup } from "../backtest/setup.js";
import type { Trade } from "../backtest/trades.js";
import { formatCount } from "../core/limits.js";
import { closesOf, type Prices } from "../core/prices.js";
import { type Excerpt, marginAround } from "./model.js";
import { type FillsBySource, positionAtBars } from "./positions.js";
import { marksOf } from "./price-panes.js";
import type { TimeAxis } from "./time-axis.js";

/**
 * The closes of sources that have no pane, from just before their first listed trade to just after their last. They
 * take at most `room` numbers: if that is too few, their positions go, and then some of the closes.
 */
export function excerptsOf(
  sources: ReadonlyMap<string, string>,
  trades: readonly Trade[],
  fills: FillsBySource,
  axis: TimeAxis,
  { data }: Setup,
  room: number,
): { excerpts: Excerpt[]; notes: string[] } {
  const stretches = Array.from(sources, ([source, label]) => {
    const marks = marksOf(axis, source, trades);
    let [first, last] = [axis.buckets, 0];
    for (const i of marks.row.keys()) {
      const [entry, exit] = [marks.entry[i] / axis.step, (marks.exit[i] + 1) / axis.step];
      first = Math.min(first, Math.floor(entry - marginAround(exit - entry)));
      last = Math.max(last, Math.ceil(exit + marginAround(exit - entry)));
    }
    return { source, label, marks, first: Math.max(0, first), end: Math.min(axis.buckets, last + 1) };
  });
  const points = stretches.reduce((sum, { first, end }) => sum + end - first, 0);
  const [stride, hasPositions] = [Math.ceil(points / room), 2 * points <= room];
  const excerpts = stretches.map(({ source, label, marks, first, end }) => {
    const cut = (time: BigInt64Array, close: Float64Array): Float64Array =>
      axis
        .thin(time, { close })
        .close.subarray(first, end)
        .filter((_, i) => i % stride === 0);
    const prices = data.get(source) as Prices;
    const close = cut(prices.time, closesOf(prices));
    const position = hasPositions ? cut(axis.labels, positionAtBars(fills.get(source) ?? [], axis)) : undefined;
    return { label, marks, first, stride, close, position };
  });
  const closes = stride > 1 ? `, and one close in ${formatCount(stride * axis.step)}` : "";
  const thinned = hasPositions ? "" : ` Thinned: they have no position${closes}.`;
  return { excerpts, notes: excerpts.length > 0 ? [`Pick a trade to see the prices of its source.${thinned}`] : [] };
}
