import { NEVER } from "../../core/block.js";
import { toTicks } from "../../core/decimal.js";
import type { Side } from "../market/market.js";
import type { Order } from "../orders/order.js";
import type { ExitReason } from "./journal.js";

/** The protective levels of an open trade, in ticks, and how far the price has gone since its entry. */
export class Exits {
  /** The trade ends when the price falls to `lower` or rises to `upper`. */
  lower = -Infinity;
  upper = Infinity;
  /** The first bar that the trade may not be held through. */
  deadline = NEVER;
  highest = 0;
  lowest = 0;
  /** Whether any level is set. */
  armed = false;
  /** The trailing distance; 0 for none. */
  trail = 0;
  private long = true;
  private fixedStop = 0;

  /** The level that ends the trade at a loss. */
  get stop(): number {
    return this.long ? this.lower : this.upper;
  }

  get take(): number {
    return this.long ? this.upper : this.lower;
  }

  get stopReason(): ExitReason {
    return this.stop === this.fixedStop ? "stop" : "trail";
  }

  arm(order: Order, entry: number, firstBar: number, scale: number): void {
    const { stop, take, trail, exitAfter } = order;
    this.highest = entry;
    this.lowest = entry;
    this.deadline = exitAfter > 0 ? Math.min(firstBar + Math.ceil(exitAfter), NEVER) | 0 : NEVER;
    this.armed = stop + take + trail > 0;
    if (!this.armed) return;
    const risk = stop > 0 ? toTicks(stop, scale) : Infinity;
    const reward = take > 0 ? toTicks(take, scale) : Infinity;
    this.long = order.target > 0;
    this.lower = entry - (this.long ? risk : reward);
    this.upper = entry + (this.long ? reward : risk);
    this.fixedStop = this.stop;
    this.trail = trail > 0 ? toTicks(trail, scale) : 0;
    this.follow(entry, entry);
  }

  disarm(): void {
    this.armed = false;
    this.trail = 0;
    this.deadline = NEVER;
  }

  /** Takes in a range of prices that the trade has lived through. */
  follow(high: number, low: number): void {
    this.highest = Math.max(this.highest, high);
    this.lowest = Math.min(this.lowest, low);
    if (this.trail === 0) return;
    if (this.long) this.lower = Math.max(this.lower, this.highest - this.trail);
    else this.upper = Math.min(this.upper, this.lowest + this.trail);
  }

  /** The first of these rows that touches a level, or `to`. It only finds the bar: `Leg` applies the rules there. */
  firstTouch({ high, low, range }: Side, from: number, to: number): number {
    let { lower, upper } = this;
    const lowerTrail = this.trail > 0 && this.long ? this.trail : Infinity;
    const upperTrail = this.trail > 0 && !this.long ? this.trail : Infinity;
    const highest = range.highest(from, to);
    const lowest = range.lowest(from, to);
    if (lowest > Math.max(lower, highest - lowerTrail) && highest < Math.min(upper, lowest + upperTrail)) return to;
    let row = from;
    for (; row < to && low[row] > lower && high[row] < upper; row++) {
      lower = Math.max(lower, high[row] - lowerTrail);
      upper = Math.min(upper, low[row] + upperTrail);
    }
    return row;
  }
}
