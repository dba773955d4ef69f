import type { Account } from "../account/account.js";
import type { TradeRecord } from "../account/journal.js";
import type { DayLog } from "./daily.js";
import { Daily } from "./daily.js";
import { Tally } from "./tally.js";

const DAYS_A_YEAR = 365.25;

/** One traded source's share of the result. */
export interface SourceResult {
  readonly trades: number;
  readonly netPips: number;
  readonly costsPips: number;
  /** In money; null without a money account. */
  readonly profit: number | null;
  readonly costs: number | null;
}

/** An account as if the run ended now: open trades are marked at the last close. The account is left as it is. */
export class Summary {
  readonly tally: Tally;
  readonly daily: Daily;
  /** Calendar days spanned, both ends included, over 365.25. */
  readonly years: number;
  /** Days with a bar, per year. */
  readonly daysAYear: number;

  /** `log` hears the last day's result, which the account has not closed. */
  constructor(
    readonly account: Account,
    log?: DayLog,
  ) {
    const { tape, legs, main } = account;
    this.tally = Object.assign(new Tally(), account.tally);
    for (const { position } of legs) {
      if (position.side === 0) continue;
      const price = position.exit.close[tape.latest];
      const { pips, money = pips } = position;
      this.tally.add(pips.trade + pips.floating(price), money.trade + money.floating(price));
    }
    this.daily = Object.assign(new Daily(0, false), account.daily, { log });
    if (account.marks > 0) this.daily.close(main.curve.last);
    const span = tape.lastDay - tape.firstDay + 1;
    this.years = span / DAYS_A_YEAR;
    this.daysAYear = (DAYS_A_YEAR * tape.days) / span;
  }

  /** Converts the account's pip units to pips. */
  pips(units: number): number {
    return units / (this.account.tape.ticksPerPip || 1);
  }

  /** The sum over the traded sources that have a price of `measure(first open, last close, ticks per pip)`. */
  overMarkets(measure: (open: number, close: number, ticksPerPip: number) => number): number {
    const { markets, latest } = this.account.tape;
    let sum = 0;
    for (const { bars, firstOpen, bid, ticksPerPip } of markets)
      if (bars > 0) sum += measure(firstOpen, bid.close[latest], ticksPerPip);
    return sum;
  }

  openTrades(): TradeRecord[] {
    const { legs, tape } = this.account;
    return legs.flatMap(({ position }) =>
      position.side === 0 ? [] : position.record(position.exit.close[tape.latest], tape.latest, "open"),
    );
  }

  /** What it would cost to close the open trades at the last close. */
  exitCosts(): { pips: number; money: number } {
    const costs = this.account.legs.map(({ position }) => position.exitCosts(this.account.tape.latest));
    return {
      pips: this.pips(costs.reduce((sum, [pips]) => sum + pips, 0)),
      money: costs.reduce((sum, [, money]) => sum + money, 0),
    };
  }

  bySource(): Record<string, SourceResult> {
    const results = this.account.legs.map(({ market, position }): [string, SourceResult] => {
      const { trades, pips, money, exit } = position;
      const price = exit.close[this.account.tape.latest];
      const result = {
        trades,
        netPips: this.pips(pips.total + pips.floating(price)) + 0,
        costsPips: this.pips(pips.costs),
        profit: money ? money.total + money.floating(price) + 0 : null,
        costs: money ? money.costs : null,
      };
      return [market.name, result];
    });
    return Object.fromEntries(results);
  }
}
