// Lays a source's moves end to end in another order. It uses only + − × ÷ and floor, whose bits are the same anywhere.

import { addDecimal, decimalPlaces, fitsScale, MAX_TICKS, nearest, powerOfTen } from "../../core/decimal.js";
import type { PriceColumns, Prices } from "../../core/prices.js";

type Bars = Record<"open" | "high" | "low" | "close", Float64Array>;
type Quotes = Record<"bid" | "ask" | "mid", Float64Array>;

/** The moves of one source, from `firstRow` up to `endRow`. No other row has any bearing on them. */
export class Moves {
  /** Whether a move is a ratio. It is a difference in a series that reaches 0. */
  private readonly relative: boolean;
  /** Prices are whole multiples of `step` ÷ `scale`. `step` is 0 if they are no short decimals. */
  private readonly scale: number;
  private readonly step: number;

  constructor(
    private readonly prices: Prices,
    private readonly firstRow: number,
    endRow: number,
  ) {
    const { open, high, low, close, bid, ask } = prices.columns;
    const columns = [...new Set(prices.kind === "bars" ? [open, high, low, close] : [bid, ask])].map((column) =>
      (column as Float64Array).subarray(firstRow, endRow),
    );
    this.relative = columns.every((column) => column.every((price) => price > 0));
    [this.scale, this.step] = tickOf(columns);
  }

  /** Gives row `firstRow + i` the move of row `rows[i]`. The first and last rows keep their real prices. */
  write(rows: Int32Array, into: PriceColumns): void {
    if (this.prices.kind === "bars") this.writeBars(rows, into as Bars);
    else this.writeQuotes(rows, into as Quotes);
    const { volume } = this.prices.columns;
    if (volume && into.volume) for (let i = 0; i < rows.length; i++) into.volume[this.firstRow + i] = volume[rows[i]];
  }

  // The level is carried unrounded, so rounding does not add up. Each step is monotonic, so a bar's prices keep their order.

  private writeBars(rows: Int32Array, into: Bars): void {
    const { open, high, low, close } = this.prices.columns as Bars;
    let level = close[this.firstRow];
    for (let i = 1; i < rows.length - 1; i++) {
      const from = rows[i];
      const row = this.firstRow + i;
      const opening = this.moved(level, close[from - 1], open[from]);
      level = this.moved(opening, open[from], close[from]);
      into.open[row] = this.rounded(opening);
      into.high[row] = this.rounded(this.moved(opening, open[from], high[from]));
      into.low[row] = this.rounded(this.moved(opening, open[from], low[from]));
      into.close[row] = this.rounded(level);
    }
  }

  /** The mid carries the level, since a side also moves when the spread does. */
  private writeQuotes(rows: Int32Array, into: Quotes): void {
    const { bid, ask, mid } = this.prices.columns as Quotes;
    const { scale, step, relative } = this;
    let level = mid[this.firstRow];
    for (let i = 1; i < rows.length - 1; i++) {
      const from = rows[i];
      const row = this.firstRow + i;
      level = this.moved(level, mid[from - 1], mid[from]);
      let spread = (ask[from] - bid[from]) * (relative ? level / mid[from] : 1);
      if (step > 0)
        spread = (Math.sign(spread) * Math.max(1, nearest((Math.abs(spread) * scale) / step)) * step) / scale;
      into.bid[row] = this.rounded(level - spread / 2);
      into.ask[row] = this.rounded(into.bid[row] + spread);
      into.mid[row] = addDecimal(into.bid[row], into.ask[row]) / 2;
    }
  }

  /** Where `level` goes if it moves as a price did from `from` to `to`. */
  private moved(level: number, from: number, to: number): number {
    return this.relative ? level * (to / from) : level + (to - from);
  }

  private rounded(price: number): number {
    const { scale, step } = this;
    if (step === 0) return price;
    const steps = nearest((price * scale) / step);
    return ((this.relative && steps < 1 ? 1 : steps) * step) / scale;
  }
}

/** The largest tick that all prices are multiples of, as a power of ten and a count of its parts: 0.25 is [100, 25]. */
function tickOf(columns: readonly Float64Array[]): [scale: number, step: number] {
  let scale = 1;
  for (const column of columns) {
    for (let row = 0; row < column.length; row++) {
      if (fitsScale(column[row], scale)) continue;
      const places = decimalPlaces(column[row]);
      if (places < 0) return [1, 0];
      scale = Math.max(scale, powerOfTen(places));
    }
  }
  let step = 0;
  for (const column of columns) {
    for (let row = 0; row < column.length; row++) {
      const ticks = Math.abs(nearest(column[row] * scale));
      if (ticks >= MAX_TICKS) return [1, 0];
      if (step !== 1) step = greatestCommonDivisor(ticks, step);
    }
  }
  return [scale, step];
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
