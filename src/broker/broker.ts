import { NEVER } from "../core/block.js";
import type { Ctx } from "../core/ctx.js";
import type { Behaviour } from "../core/node.js";
import { BarField, type Key, PositionFigure } from "./assembly/protocol.js";
import { CarrySchedule, scheduleAll } from "./carry/schedule.js";
import type { BrokerCore, Instrument } from "./core.js";
import { type FillListener, FillLog } from "./fill-log.js";
import type { Journal } from "./journal.js";
import type { ScriptStanding } from "./script/standing.js";
import type { Terms } from "./terms.js";
import { paysCarry } from "./terms.js";

/** Which of the broker's inputs carry one instrument's bars. */
export interface InstrumentWiring extends Instrument {
  /** The slot of each BarField. `Opened` is left out where every order is due at the next bar. */
  readonly fields: readonly number[];
  /** With carry: the slot of its bars' starts, in milliseconds. */
  readonly time?: number;
  /** A bit for each level that may have been given in the wrong unit by mistake. */
  readonly doubted: number;
  /** A bit for each rule that is a constant. */
  readonly constants: number;
}

/** What one of the broker's inputs carries. */
export type InputRole =
  /** It is fresh with each of an instrument's bars inside the window. */
  | { readonly role: "bar"; readonly index: number }
  /** It is fresh with each bar, window or not, of an instrument whose position the strategy reads. */
  | { readonly role: "holdings"; readonly index: number }
  | SignalInput
  | { readonly role: "start" | "price" };

export interface SignalInput {
  readonly role: "signal";
  readonly index: number;
  readonly key: Key;
  readonly slot: number;
  readonly isCondition: boolean;
}

/** What the brokers of one run or batch have in common. */
export interface BrokerWiring {
  readonly core: BrokerCore;
  readonly terms: Terms;
  readonly instruments: readonly InstrumentWiring[];
  /** By slot. */
  readonly roles: readonly InputRole[];
  readonly signals: readonly SignalInput[];
  /** How many of the HOLDINGS each instrument gives. */
  readonly holdings: number;
  /** The slot that emits when the window starts. */
  readonly start: number;
}

/** One traded source's share of the result. */
export interface SourceResult {
  readonly trades: number;
  readonly netPips: number;
  readonly costsPips: number;
  /** In money; null without a money account. */
  readonly profit: number | null;
  readonly costs: number | null;
}

/** What closing each source's open trade at its last close would cost. `money` is 0 without a money account. */
export type ExitCosts = Readonly<Record<string, { readonly pips: number; readonly money: number }>>;

const BARRED_SIDES = { both: 0, long: -1, short: 1 };

/**
 * One account, as a node. `eval` settles the cycle's bars before the strategy runs, and `after` takes the
 * strategy's signals. Its outputs are each instrument's HOLDINGS. The rules themselves are in assembly/.
 */
export class Broker implements Behaviour {
  private readonly account: number;
  private log: FillLog | undefined = undefined;
  private hasRow = 0;
  private hasHadBar = false;
  private carry: CarrySchedule | undefined = undefined;

  constructor(
    protected readonly wiring: BrokerWiring,
    private readonly tape: number,
  ) {
    const { core, terms, instruments } = wiring;
    this.account = core.exports.createAccount(tape, terms.cash ?? 0, +terms.fillAtClose, BARRED_SIDES[terms.side]);
    core.selected = this.account;
    core.log = undefined;
    if (terms.portfolio) core.exports.usePortfolio(instruments[0].weighted === true);
    if (terms.leverage ?? terms.maintenance) core.exports.limitBorrowing(terms.leverage ?? 0, terms.maintenance ?? 0);
    for (let index = 0; index < instruments.length; index++) {
      const { streams, constants, doubted } = instruments[index];
      core.exports.openPosition(index, streams, constants, doubted);
    }
  }

  /** Sets a level that is the same for the whole run. */
  fixLevel(index: number, key: Key, value: number): void {
    this.select().exports.fixLevel(index, key, value);
  }

  /** Takes over what the streams have told an account that has had no bar. */
  inherit(waiting: Broker): void {
    this.select().exports.inherit(this.account, waiting.account);
  }

  /** Empties the tape of an earlier window's bars. */
  rewindTape(): void {
    this.select().exports.rewindTape();
  }

  keep(journal: Journal): void {
    this.openLog().journal = journal;
    this.select().exports.startLog(journal.day !== undefined, journal.detail !== undefined);
  }

  eval(ctx: Ctx): void {
    const { exports, transfer } = this.select();
    const { roles, instruments, holdings } = this.wiring;
    const { freshCount } = ctx;
    if (this.hasHadBar) {
      for (let i = 0; i < freshCount; i++) {
        const input = roles[ctx.freshSlot(i)];
        if (input.role === "bar") this.takeBar(ctx, input.index);
      }
    } else {
      // The first bar sets the ticks that the account counts in, and fresh inputs come in no fixed order.
      for (const [index, { fields }] of instruments.entries()) {
        if (ctx.fresh(fields[BarField.Day])) this.takeBar(ctx, index);
      }
      this.hasHadBar = this.hasRow === 1;
    }
    if (this.carry) scheduleAll(this.wiring.core, this.carry.take());
    if (this.hasRow) exports.settle(ctx.cycle);
    for (let i = 0; i < freshCount; i++) {
      const input = roles[ctx.freshSlot(i)];
      if (input.role !== "holdings") continue;
      exports.writeHoldings(input.index, holdings);
      for (let at = 0; at < holdings; at++) ctx.emit(transfer[at], input.index * holdings + at);
    }
  }

  private takeBar(ctx: Ctx, index: number): void {
    const { exports, transfer } = this.wiring.core;
    const { fields, time } = this.wiring.instruments[index];
    transfer[BarField.Opened] = NEVER;
    for (let field = 0; field < fields.length; field++) transfer[field] = ctx.f64(fields[field]);
    exports.takeBar(index, ctx.cycle);
    this.hasRow = 1;
    if (time === undefined) return;
    this.carry ??= new CarrySchedule(this.wiring.terms, this.wiring.instruments);
    this.carry.addBar(index, ctx.cycle, ctx.f64(time), ctx.f64(fields[BarField.Day]));
  }

  after(ctx: Ctx): void {
    const { exports, transfer } = this.select();
    // First, since a rule counts only inside the window.
    if (ctx.fresh(this.wiring.start)) exports.startWindow();
    for (let i = 0, count = ctx.freshCount; i < count; i++) {
      const input = this.wiring.roles[ctx.freshSlot(i)];
      if (input.role !== "signal") continue;
      transfer[0] = ctx.f64(input.slot);
      exports.takeSignal(input.index, input.key);
    }
    this.decide?.(ctx, this.hasRow === 1);
    exports.conclude(ctx.cycle, this.hasRow);
    this.hasRow = 0;
  }

  /**
   * The account's figures, by `Figure`, as if the run ended now. They last until the next call, and the
   * journal gets the day that is still open.
   */
  summarise(): Float64Array {
    const { exports, transfer } = this.select();
    exports.writeSummary();
    return transfer;
  }

  /** Gives the journal the trades that are still open. */
  noteOpenTrades(): void {
    this.select().exports.logOpenTrades();
  }

  /** What is held and ordered in an instrument, by `StandingFigure`. The figures last until the next call. */
  standing(index: number): Float64Array {
    const { exports, transfer } = this.select();
    exports.writeStanding(index);
    return transfer;
  }

  /** A script's entries and working orders in an instrument. */
  scriptStanding?(index: number): ScriptStanding;

  bySource(): Record<string, SourceResult> {
    return this.eachPosition((pips, money, figures) => ({
      trades: figures[PositionFigure.Trades],
      netPips: pips(PositionFigure.Pips),
      costsPips: pips(PositionFigure.PipsCosts),
      profit: money(PositionFigure.Money),
      costs: money(PositionFigure.MoneyCosts),
    }));
  }

  exitCosts(): ExitCosts {
    return this.eachPosition((pips, money) => ({
      pips: pips(PositionFigure.PipsExitCosts),
      money: money(PositionFigure.MoneyExitCosts) ?? 0,
    }));
  }

  private eachPosition<T>(read: (pips: Reader<number>, money: Reader<number | null>, figures: Float64Array) => T) {
    const { exports, transfer, ticksPerPip } = this.select();
    const { instruments, terms } = this.wiring;
    // Adding 0 turns −0 into 0.
    const pips: Reader<number> = (figure) => transfer[figure] / (ticksPerPip || 1) + 0;
    const money: Reader<number | null> = (figure) => (terms.cash === undefined ? null : transfer[figure] + 0);
    return Object.fromEntries(
      instruments.map(({ name }, index): [string, T] => {
        exports.writePositionSummary(index);
        return [name, read(pips, money, transfer)];
      }),
    );
  }

  /** Places a script's orders, once the cycle's streams are known. */
  protected decide?(ctx: Ctx, hasRow: boolean): void;

  protected listen(listener: FillListener): void {
    this.openLog().listener = listener;
  }

  private openLog(): FillLog {
    const { instruments, terms } = this.wiring;
    this.log ??= new FillLog(instruments, terms.cash !== undefined, paysCarry(terms));
    this.select().log = this.log;
    return this.log;
  }

  protected select(): BrokerCore {
    const { core } = this.wiring;
    if (core.selected === this.account) return core;
    core.exports.selectBoth(this.tape, this.account);
    core.selected = this.account;
    core.log = this.log;
    return core;
  }
}

type Reader<T> = (figure: PositionFigure) => T;
