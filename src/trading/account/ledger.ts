import type { Tape } from "../market/tape.js";
import { Curve } from "../stats/curve.js";
import type { Position } from "./position.js";

/** One source's part in a ledger. */
export class Stake {
  /** What the position gains when the price rises a tick. */
  slope = 0;
  /** The open trade's result up to its last fill, and its costs. */
  trade = 0;
  tradeCosts = 0;
  /** The same over all trades. */
  total = 0;
  costs = 0;

  constructor(readonly position: Position) {}

  /** The gain since the last fill at a price. */
  floating(price: number): number {
    return this.slope * (price - this.position.basis);
  }

  restart(): void {
    this.trade = 0;
    this.tradeCosts = 0;
  }
}

/**
 * The account in one currency: pip units or money. Between fills, equity is linear in each close, so a
 * stretch's extreme closes bound it and most stretches need no scan.
 */
export class Ledger {
  readonly curve: Curve;
  readonly stakes: Stake[] = [];
  /** The starting amount and every result up to each source's last fill. */
  private settled: number;

  constructor(start: number, relative: boolean) {
    this.settled = start;
    this.curve = new Curve(start, relative);
  }

  open(position: Position): Stake {
    const stake = new Stake(position);
    this.stakes.push(stake);
    return stake;
  }

  /** Books a fill: the gain up to its price, less its cost. Call it before the position's basis moves. */
  book(stake: Stake, price: number, cost: number, slope: number): void {
    const result = stake.floating(price) - cost;
    this.settled += result;
    stake.trade += result;
    stake.total += result;
    stake.tradeCosts += cost;
    stake.costs += cost;
    stake.slope = slope;
  }

  /** Equity when only one source is traded and its price is `price`. */
  equityAtPrice(price: number): number {
    return this.settled + this.stakes[0].floating(price);
  }

  equityAt(row: number): number {
    const { stakes } = this;
    let equity = this.settled;
    for (let i = 0; i < stakes.length; i++) equity += stakes[i].floating(stakes[i].position.exit.close[row]);
    return equity;
  }

  /** No mark in the rows is lower than this. */
  floor(from: number, to: number): number {
    const { stakes } = this;
    let equity = this.settled;
    for (let i = 0; i < stakes.length; i++) {
      const { slope, position } = stakes[i];
      if (slope === 0) continue;
      equity += stakes[i].floating(
        slope > 0 ? position.exit.closes.lowest(from, to) : position.exit.closes.highest(from, to),
      );
    }
    return equity;
  }

  /** Marks rows in which nothing fills. */
  coast(tape: Tape, from: number, to: number): void {
    const { stakes, curve } = this;
    let floor = this.settled;
    let ceiling = floor;
    let held = 0;
    for (let i = 0; i < stakes.length; i++) {
      const stake = stakes[i];
      if (stake.slope === 0) continue;
      const { closes } = stake.position.exit;
      const atHighest = stake.floating(closes.highest(from, to));
      const atLowest = stake.floating(closes.lowest(from, to));
      floor += Math.min(atHighest, atLowest);
      ceiling += Math.max(atHighest, atLowest);
      held++;
    }
    // With one position the floor is a real mark. With more it is only a bound.
    if (ceiling < curve.peak && (held < 2 || !curve.wouldDeepen(floor))) {
      curve.sink(floor, to - from);
      curve.last = this.equityAt(to - 1);
    } else if (floor === ceiling) {
      curve.mark(floor);
    } else {
      this.scan(tape.scratch, from, to);
    }
  }

  private scan(equity: Float64Array, from: number, to: number): void {
    const { stakes, curve } = this;
    for (let row = from; row < to; row++) equity[row] = this.settled;
    for (let i = 0; i < stakes.length; i++) {
      const { slope, position } = stakes[i];
      const { basis, exit } = position;
      const { close } = exit;
      if (slope !== 0) for (let row = from; row < to; row++) equity[row] += slope * (close[row] - basis);
    }
    for (let row = from; row < to; row++) curve.mark(equity[row]);
  }
}
