// What each parameter set has of its own. Prices are in ticks.

import { Prices } from "./market-records";
import { Slice } from "./memory";

@unmanaged
export class Account {
  /** The sum of every position's `leastValue`. */
  leastValue: f64;
  /** For a portfolio: the value of all its fills, the sum of its marks, and its highest leverage at one. */
  tradedValue: f64;
  equitySum: f64;
  maxLeverage: f64;
  /** Interest, borrowing, swap and funding, in the main book's unit. */
  carry: f64;
  /** 0 for no limit. */
  leverage: f64;
  maintenance: f64;
  /** How many orders the leverage cut down. */
  reduced: i32;
  /** How many members are not listed, and how many entries have been given a slot. */
  unlisted: i32;
  admissions: i32;
  /** The side that may not be held, or 0. */
  barredSide: i32;
  /** In how many instruments it holds a position, and a bit for each. */
  held: i32;
  heldBits: Slice<u64>;
  marks: i32;
  exposedMarks: i32;
  ambiguous: i32;
  skipped: i32;
  /** The row being settled. */
  row: i32;
  /** The rows before this one are marked. */
  marked: i32;
  /** No unmarked row before this one starts a day. */
  nextDay: i32;
  spareOrders: Order | null;
  spareEntries: Entry | null;
  withMoney: bool;
  withCloseFills: bool;
  /** Whether the window has begun. */
  started: bool;
  ruined: bool;
  /** Whether the books' `openValue` is kept up. */
  keepsOpenValue: bool;
  /** Whether the host gets each fill, and each mark. A sweep's does not, and so pays for none of that. */
  logged: bool;
  logsMarks: bool;
  /** Whether a script places its orders, and not targets or rules. */
  scripted: bool;
  /** Whether its targets are weights. */
  weighted: bool;
  portfolio: bool;
}

/** The account in one unit: pips or money. Its equity curve follows it in memory. */
@unmanaged
export class Book {
  /** The starting amount and every result up to each position's last fill. */
  settled: f64;
  /** The sum of the positions' `marked`. */
  openValue: f64;
}

/** A position in the unit of one book. */
@unmanaged
export class Exposure {
  /** What it gains when the price rises a tick. */
  slope: f64;
  /** The open trade's result up to its last fill. */
  trade: f64;
  /** The result and the costs of all its fills. */
  total: f64;
  costs: f64;
  /** Its gain since its last fill, as last marked. */
  marked: f64;
}

/** What is held and ordered in one instrument. A trade lasts from flat to flat. */
@unmanaged
export class Position {
  /** In units of target. */
  size: f64;
  units: f64;
  /** The price of the last fill. */
  basis: f64;
  // The open trade's first price, its greatest size and units, and its extreme prices.
  firstPrice: f64;
  largestSize: f64;
  mostUnits: f64;
  highest: f64;
  lowest: f64;
  /** The least that it can gain since its last fill, in money, at any price of the block. */
  leastValue: f64;
  /** The target that waits for a slot in the current cycle, or 0. */
  candidate: f64;
  /** The account's money for one unit of its quote currency. */
  rate: f64;
  /** The open trade's part of the account's carry. */
  carry: f64;
  /** The instrument's number. */
  index: i32;
  /** +1, −1 or 0. */
  side: i32;
  /** The side of the market that it is marked on, and would close on. */
  exit: Prices;
  /** The bar of the trade's first fill, and the first that it was held in, counted from the window's start. */
  entryBar: i32;
  firstBar: i32;
  trades: i32;
  /** Its orders and its entries, oldest first. */
  firstOrder: Order | null;
  lastOrder: Order | null;
  firstEntry: Entry | null;
  lastEntry: Entry | null;
  /** The id of the script's order or entry that is being filled. */
  cause: i32;
  /** Its bar in the current cycle, or −1. */
  bar: i32;
  /** The block's bars before this one have been taken into its extremes and trailing stops. */
  nextBar: i32;
  /** How many of its instrument's lapses in the block it has been shown. */
  lapsesSeen: i32;
  /** The account's `admissions` when it was last given a slot. */
  admission: i32;
  /** Whether it is a member that has had no bar yet, or is delisted. */
  unlisted: bool;
  /** Whether it lapses in the current cycle, and whether it has had no bar since it last did. */
  lapsing: bool;
  delisted: bool;
  /** Whether it is on the current cycle's list. */
  due: bool;
}

/** What the current bar does to an open position, found before anything is booked so that ruin can overrule it. */
@unmanaged
export class Outcome {
  /** Where the bar starts for it, its worst and best prices while held, and where it leaves. */
  first: f64;
  worst: f64;
  best: f64;
  last: f64;
  /** Reason.Open if it lasts to the close. */
  reason: i32;
  pending: bool;
}

/** An order, with the levels that were sampled when it was placed, in price units. 0 means none. */
@unmanaged
export class Order {
  /** The position that it asks for. */
  target: f64;
  /** The account's money when it was placed, less the cost of closing the opposite position. */
  equity: f64;
  /** Among several instruments: its equal share of that, or the part of its weight that the leverage allows. */
  share: f64;
  stop: f64;
  take: f64;
  trail: f64;
  exitAfter: f64;
  limitEntry: f64;
  stopEntry: f64;
  expireAfter: f64;
  stopAt: f64;
  takeAt: f64;
  /** The share of equity that it may lose at its stop. */
  risk: f64;
  /** A script's name for it. */
  id: i32;
  /** When it was placed. */
  cycle: i32;
  /** The first bar in which it no longer fills, once it rests. */
  expiresAt: i32;
  next: Order | null;
  /** It has reached the market, and waits there for its price. */
  resting: bool;
  /** A level came to 0, so the entry is not made. */
  skipped: bool;
}

/** A fill that opened a position or added to it, with its exits. */
@unmanaged
export class Entry {
  /** It is closed when the price falls to `lower` or rises to `upper`. */
  lower: f64;
  upper: f64;
  fixedStop: f64;
  /** The trailing distance; 0 for none. */
  trail: f64;
  /** A price this near a level touches it. */
  slack: f64;
  /** The first bar that it may not be held through. */
  deadline: i32;
  /** That of the script's order that made it. */
  id: i32;
  next: Entry | null;
  /** Whether any level is set. */
  armed: bool;
}

/** More of the open trade, for its streams and its moving levels. The values of `atEntry` follow it in memory. */
@unmanaged
export class OpenTrade {
  averagePrice: f64;
  /** Both are signed by the side: the tightest price that the stop has followed, and where `take` lies, in ticks. */
  tightestStop: f64;
  farthestTake: f64;
  /** The last prices taken from the streams. */
  saidStop: f64;
  saidTake: f64;
  firstMove: Move | null;
  lastMove: Move | null;
  spareMoves: Move | null;
  /** Whether this block's moving levels have a value for each bar, so that they can be read beside the bars. */
  readsLanes: bool;
}

/** The moving levels' prices, said between two bars. They wait for the first bar that opens after them. */
@unmanaged
export class Move {
  stopAt: f64;
  takeAt: f64;
  cycle: i32;
  next: Move | null;
}

/** What the strategy's streams last said of one instrument. Their values, by Key, follow it in memory. */
@unmanaged
export class Signals {
  /** A bit for each Key that is a stream, and for each such level that has yet to emit. */
  streams: i32;
  cold: i32;
  /** A bit for each rule that is true, and for each that is a constant and so emits only once. */
  rules: i32;
  constants: i32;
  /** In a block: the last bar whose rules were read, and a bit for each rule that changes between bars. */
  ruleBar: i32;
  offBarRules: i32;
  /** A bit for each level that has yet to show that it is not a price given for a distance, or the reverse. */
  doubted: i32;
  /** An entry rule's bit, while it must emit again before it enters; and from which cycle on. */
  stale: i32;
  staleFrom: i32;
  hasLevels: bool;
  /** A signal has changed since the last decision. */
  changed: bool;
  /** An entry is wanted, and waits for its levels to emit, for a slot, or for its member to resume. */
  waiting: bool;
}
