import type { Tape } from "../market/tape.js";
import { Daily } from "../stats/daily.js";
import { Tally } from "../stats/tally.js";
import type { Terms } from "../terms.js";
import type { Journal } from "./journal.js";
import { Ledger } from "./ledger.js";
import { Leg } from "./leg.js";

/** The positions in every traded source, their equity and its statistics. */
export class Account {
  readonly pips = new Ledger(0, false);
  readonly money: Ledger | undefined;
  /** The ledger that ratios are taken from: money if there is any. */
  readonly main: Ledger;
  readonly legs: readonly Leg[];
  readonly daily: Daily;
  readonly tally = new Tally();
  readonly fillAtClose: boolean;
  /** The money that it started with. */
  readonly cash: number;
  /** How many sources it trades, and in how many it holds a position. */
  readonly positions: number;
  held = 0;
  marks = 0;
  exposedMarks = 0;
  ambiguous = 0;
  ruined = false;
  journal: Journal | undefined = undefined;

  constructor(
    readonly tape: Tape,
    { cash, fillAtClose }: Terms,
  ) {
    this.money = cash === undefined ? undefined : new Ledger(cash, true);
    this.main = this.money ?? this.pips;
    this.daily = new Daily(cash ?? 0, cash !== undefined);
    this.fillAtClose = fillAtClose;
    this.cash = cash ?? 0;
    this.positions = tape.markets.length;
    this.legs = tape.markets.map((market) => new Leg(market, this));
  }

  trade(row: number): void {
    const { legs } = this;
    for (let i = 0; i < legs.length; i++) legs[i].trade(row);
  }

  /** Marks equity at a row's close. */
  mark(row: number): void {
    const { pips, money } = this;
    if (this.tape.nextDay[row] === row && this.marks > 0) this.daily.close(this.main.curve.last);
    if (money !== undefined) {
      if (!this.ruined && money.equityAt(row) <= 0) this.ruin(row);
      money.curve.mark(money.equityAt(row));
    }
    pips.curve.mark(pips.equityAt(row));
    this.marks++;
    if (this.held > 0) this.exposedMarks++;
    if (this.journal !== undefined) this.note(this.journal, row);
  }

  /** The first of these rows in which anything but marking may happen, or `to`. */
  firstBusyRow(from: number, to: number): number {
    const { legs, money } = this;
    let end = to;
    for (let i = 0; i < legs.length && end > from; i++) end = legs[i].firstBusyRow(from, end);
    if (money === undefined || this.ruined) return end;
    while (end > from && money.floor(from, end) <= 0) end = from + ((end - from) >> 1);
    return end;
  }

  /** Does what `trade` and `mark` would over rows that are not busy. */
  coast(from: number, to: number): void {
    const { tape, legs, main, daily } = this;
    for (let row = tape.nextDay[from]; row < to; row = tape.nextDay[row + 1]) {
      if (row > from) daily.close(main.equityAt(row - 1));
      else if (this.marks > 0) daily.close(main.curve.last);
    }
    for (let i = 0; i < legs.length; i++) legs[i].coast(from, to);
    this.pips.coast(tape, from, to);
    this.money?.coast(tape, from, to);
    this.marks += to - from;
    if (this.held > 0) this.exposedMarks += to - from;
    if (this.journal !== undefined) for (let row = from; row < to; row++) this.note(this.journal, row);
  }

  private ruin(row: number): void {
    this.ruined = true;
    for (const leg of this.legs) leg.liquidate(row);
  }

  private note(journal: Journal, row: number): void {
    const { tape, pips, money } = this;
    journal.mark(tape.cycles[row], pips.equityAt(row) / tape.ticksPerPip, money ? money.equityAt(row) : Number.NaN);
  }
}
