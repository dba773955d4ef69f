import { nearest, scaleWithin } from "../../core/decimal.js";
import { InputError } from "../../core/errors.js";
import type { PriceColumns } from "../../core/prices.js";
import { formatTime } from "../../time/iso.js";
import type { Oddities } from "./oddities.js";
import type { RowStore } from "./store.js";

/** Adjusted prices keep ten digits: more than any vendor's factor has, and few enough for exact decimal arithmetic. */
const ADJUSTED_TICKS = 1e10;

/** Fills the gaps in ordered rows, adjusts them, and counts the odd ones. */
export function finishColumns(store: RowStore, oddities: Oddities): PriceColumns {
  if (store.fields.includes("bid")) holdQuotes(store, oddities);
  const { adjclose, volume, ...prices } = Object.fromEntries(
    store.fields.map((field) => [field, store.column(field) as Float64Array]),
  );
  const { open, high, low, close, bid, ask } = prices;
  const { time } = store;
  const at = (row: number) => (): string => formatTime(time[row]);
  if (adjclose) adjust(close, adjclose, open ? [open, high, low] : [], time);
  const [lowest, highest] = [low ?? bid ?? close, high ?? ask ?? close];
  const [first, last] = [open ?? lowest, close ?? highest];
  for (let row = 0; row < lowest.length; row++) {
    if (lowest[row] > first[row] || lowest[row] > last[row] || highest[row] < first[row] || highest[row] < last[row])
      oddities.add(bid ? "crossed" : "range", at(row));
    if (lowest[row] === 0) oddities.add("zero", at(row));
  }
  return volume && fillVolume(volume, oddities) ? { ...prices, volume } : prices;
}

/** An empty bid or ask is unchanged. */
function holdQuotes(store: RowStore, oddities: Oddities): void {
  let start = 0;
  for (const side of store.columns) {
    let held = Number.NaN;
    for (let row = 0; row < store.rows; row++) {
      if (Number.isNaN(side[row])) side[row] = held;
      held = side[row];
      if (Number.isNaN(held)) start = Math.max(start, row + 1);
    }
  }
  if (start === store.rows)
    throw new InputError(
      `${store.files[0].name} holds no prices for one of bid and ask; read the other with --columns close=NAME`,
    );
  oddities.add("unquoted", undefined, start);
  if (start > 0) store.keep(new Uint32Array(store.rows - start).map((_, row) => start + row));
}

/** Whether any volume is known. Some feeds write -1 for none. */
function fillVolume(volume: Float64Array, oddities: Oddities): boolean {
  let missing = 0;
  for (let row = 0; row < volume.length; row++) {
    if (volume[row] > -1 || volume[row] < -1) continue;
    volume[row] = 0;
    missing++;
  }
  if (missing < volume.length) oddities.add("volume", undefined, missing);
  return missing < volume.length;
}

function adjust(
  close: Float64Array,
  adjusted: Float64Array,
  others: readonly Float64Array[],
  time: BigInt64Array,
): void {
  for (let row = 0; row < close.length; row++) {
    if (adjusted[row] === close[row]) continue;
    const factor = adjusted[row] / close[row];
    if (!(factor > 0 && Number.isFinite(factor)))
      throw new InputError(
        `cannot scale the close of ${close[row]} at ${formatTime(time[row])} to ${adjusted[row]}; drop --adjusted, or correct that row`,
      );
    for (const column of others) {
      const scale = scaleWithin(Math.abs(column[row] * factor), ADJUSTED_TICKS);
      const rounded = nearest(column[row] * factor * scale) / scale;
      // Rounding must not move a price across the close.
      const sameSide = Math.sign(rounded - adjusted[row]) === Math.sign(column[row] - close[row]);
      column[row] = sameSide ? rounded : adjusted[row];
    }
    close[row] = adjusted[row];
  }
}
