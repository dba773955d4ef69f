import { divDecimal, mulDecimal, scaleWithin, toTicks } from "../../core/decimal.js";
import type { SourceTerms } from "../terms.js";
import { Extremes } from "./extremes.js";

/** A source's first price gets 11 digits, which leaves room for it to grow and for sums to stay whole. */
const FIRST_PRICE_TICKS = 1e11;

/** The prices on one side of the market, in ticks, by row of the tape. */
export class Side {
  readonly open: Float64Array;
  readonly high: Float64Array;
  readonly low: Float64Array;
  readonly close: Float64Array;
  readonly range: Extremes;
  readonly closes: Extremes;

  constructor(rows: number) {
    this.open = new Float64Array(rows);
    this.high = new Float64Array(rows);
    this.low = new Float64Array(rows);
    this.close = new Float64Array(rows);
    this.range = new Extremes(this.high, this.low);
    this.closes = new Extremes(this.close, this.close);
  }

  /** A row without a record keeps the close, and has a range that touches nothing. */
  hold(row: number, previous: number): void {
    this.close[row] = this.close[previous];
    this.high[row] = -Infinity;
    this.low[row] = Infinity;
  }

  quote(row: number, ticks: number): void {
    this.open[row] = this.high[row] = this.low[row] = this.close[row] = ticks;
  }
}

/**
 * One traded source on the tape. Prices are whole ticks, so that levels, costs and results are exact in
 * decimal. The scale comes from the first price, so no later row can change an earlier result.
 */
export class Market {
  /** Where a sale fills and a long position is marked. */
  readonly bid: Side;
  /** Where a purchase fills and a short position is marked. For bars it is the same as `bid`. */
  readonly ask: Side;
  /** Whether the source has a record in the row. */
  readonly present: Uint8Array;
  /** The last cycle whose orders fill at the row's open. */
  readonly opened: Int32Array;
  /** The number of the source's latest record in the row, from 0 at the window's start. */
  readonly bar: Int32Array;
  /** A record as it arrives: open, high, low and close, or bid and ask. */
  readonly record = new Float64Array(4);
  bars = 0;
  firstOpen = 0;

  /** Ticks to the unit of price. */
  scale = 1;
  ticksPerPip = 1;
  /** What a fill pays per unit before commission, in ticks. */
  toll = 0;
  /** The account's pip units, and its money, for one tick on one unit. */
  pipsPerTick = 0;
  moneyPerTick = 0;

  constructor(
    readonly name: string,
    readonly quotes: boolean,
    readonly terms: SourceTerms,
    rows: number,
  ) {
    this.bid = new Side(rows);
    this.ask = quotes ? new Side(rows) : this.bid;
    this.present = new Uint8Array(rows);
    this.opened = new Int32Array(rows);
    this.bar = new Int32Array(rows);
  }

  /** Sets the scale from the first `record`. Returns the account's ticks per pip: the first market's own. */
  calibrate(accountTicksPerPip: number): number {
    const { pip = 1, spread, slippage, pointValue } = this.terms;
    this.scale = scaleWithin(Math.abs(this.record[0]) || 1, FIRST_PRICE_TICKS);
    this.ticksPerPip = toTicks(pip, this.scale);
    this.toll = mulDecimal(spread, this.ticksPerPip) / 2 + mulDecimal(slippage, this.ticksPerPip);
    this.firstOpen = toTicks(this.record[this.quotes ? 1 : 0], this.scale);
    const unit = accountTicksPerPip || this.ticksPerPip;
    this.pipsPerTick = divDecimal(unit, this.ticksPerPip);
    this.moneyPerTick = pointValue / this.scale;
    return unit;
  }

  /** Writes `record` into a row. */
  write(row: number, opened: number): void {
    const { record, scale, bid } = this;
    this.present[row] = 1;
    this.opened[row] = opened;
    this.bar[row] = this.bars++;
    if (this.quotes) {
      bid.quote(row, toTicks(record[0], scale));
      this.ask.quote(row, toTicks(record[1], scale));
      return;
    }
    const open = toTicks(record[0], scale);
    const close = toTicks(record[3], scale);
    bid.open[row] = open;
    bid.close[row] = close;
    // Some vendors' ranges leave out their own open or close, which did trade.
    bid.high[row] = Math.max(toTicks(record[1], scale), open, close);
    bid.low[row] = Math.min(toTicks(record[2], scale), open, close);
  }

  hold(row: number, previous: number): void {
    this.present[row] = 0;
    this.bar[row] = this.bars - 1;
    this.bid.hold(row, previous);
    this.ask.hold(row, previous);
  }

  /** Says that the tape now has `rows` new rows. */
  reset(rows: number): void {
    for (const side of [this.bid, this.ask]) {
      side.range.reset(rows);
      side.closes.reset(rows);
    }
  }
}
