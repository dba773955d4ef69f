// What the accounts of a batch share: each instrument's bars in the current block, and the order in which they come.

import { Slice } from "./memory";
import { RangeTable } from "./range-table";

/** What one input of the broker emitted in a block. Its fields follow InputWord. */
@unmanaged
export class Input {
  values: Slice<f64>;
  cycles: Slice<i32>;
  /** Moves on as the input is read. */
  from: i32;
  to: i32;
  /** A condition has a bit for each emission in place of `values`. Null for a number. */
  bits: Slice<u64>;
  /** For a rule: whether it is true at each of the instrument's bars, and the place of its next change. */
  byBar: Slice<u64>;
  change: i32;
}

/** The prices on one side of the market, in ticks, by bar of the block. `close[-1]` is the last before the block. */
@unmanaged
export class Prices {
  open: Slice<f64>;
  high: Slice<f64>;
  low: Slice<f64>;
  close: Slice<f64>;
  /** Of the highs and lows, and of the closes. They would double the memory of many instruments, so only ONE has them. */
  ranges: RangeTable;
  closeRanges: RangeTable;
  /** The extremes of the block and the close before it. */
  highest: f64;
  lowest: f64;
}

/**
 * A traded source, with its terms. Prices are whole ticks, so that levels, costs and results are exact in
 * decimal. The tick comes from the first price, so no later bar changes an earlier result.
 */
@unmanaged
export class Instrument {
  /** Ticks to the unit of price. */
  scale: f64;
  ticksPerPip: f64;
  /** Half the spread and the slippage, in ticks. */
  costPerUnit: f64;
  /** What one tick on one unit is worth in the pip book, and in the money book. */
  pipsPerTick: f64;
  moneyPerTick: f64;
  firstOpen: f64;
  commission: f64;
  fee: f64;
  /** 0 for an equal share of equity: see Order's `share`. */
  size: f64;
  /** 0 for no rounding. */
  lot: f64;
  /** Where a sale fills and a long position is marked. */
  bid: Prices;
  /** Where a purchase fills and a short position is marked. For bars it is the same as `bid`. */
  ask: Prices;
  /** The cycle in which each bar is known. */
  cycles: Slice<i32>;
  /** The last cycle whose orders fill at each bar's open. */
  opened: Slice<i32>;
  /** Room for the `byBar` of each rule. That of a rule which the strategy does not give stays false. */
  ruleTables: Slice<u64>;
  /** The bars in the block, those of the window before it, and how many there is room for. */
  bars: i32;
  earlierBars: i32;
  capacity: i32;
  /** The row of the universe in which it lapses unless it has another bar; 0 before its first. */
  lapseRow: i32;
  /** The cycles of the block in which it lapses. */
  lapses: Slice<i32>;
  lapseCount: i32;
  /** Its place among the instruments in the order of their names. */
  nameRank: i32;
  quotes: bool;
  /** Whether `size` is a share of equity and not a count of units. */
  sizeIsShare: bool;
  /** Whether one over its price converts its results to the account's money. */
  isInverse: bool;
}

@unmanaged
export class Event {
  first: f64;
  second: f64;
  cycle: i32;
  kind: i32;
  /** The instruments that it is for. */
  from: i32;
  to: i32;
  /** It comes after its cycle's fills, and not before them. */
  isLate: bool;
}

/** The block's rows: one for each cycle in which any instrument has a bar. In the Sim, a block is one cycle. */
@unmanaged
export class Tape {
  /** The pip book counts in ticks of the first instrument that had a price. */
  ticksPerPip: f64;
  rows: i32;
  /** The block's first cycle, and whether each of its cycles has a row, so that none need be looked up. */
  start: i32;
  dense: bool;
  /** Each row's cycle. */
  cycles: Slice<i32>;
  /** How many rows there are up to and including each cycle of the block. */
  rowsThrough: Slice<i32>;
  /** The first row, at or after each, that starts a new day. */
  nextDay: Slice<i32>;
  /** The bars of row r are the arrivals from `firstArrival[r]` to `firstArrival[r + 1]`, in instrument order. */
  firstArrival: Slice<i32>;
  arrivalInstrument: Slice<i32>;
  arrivalBar: Slice<i32>;
  /** Room for each row's equity, gross value and close of one instrument, and for one more, since rows are taken in pairs. */
  equity: Slice<f64>;
  gross: Slice<f64>;
  closes: Slice<f64>;
  cycleCapacity: i32;
  arrivalCapacity: i32;
  /** The block's scheduled events, earliest first. */
  events: Slice<u8>;
  eventCount: i32;
  eventCapacity: i32;
  days: i32;
  firstDay: i32;
  lastDay: i32;
  /** How many of the instruments are members of a universe, and how many rows any of them has had a bar in. */
  members: i32;
  universeRows: i32;
}
