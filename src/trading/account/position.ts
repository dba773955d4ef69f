import { mulDecimal } from "../../core/decimal.js";
import type { Market, Side } from "../market/market.js";
import type { Order } from "../orders/order.js";
import type { Account } from "./account.js";
import { Exits } from "./exits.js";
import type { ExitReason, TradeRecord } from "./journal.js";
import type { Stake } from "./ledger.js";

/** Keeps a size that is a whole number of lots in decimal from being rounded down a lot. */
const LOT_SLACK = 1 + 1e-12;

/** What is held in one source, and the bookkeeping of its fills. `Leg` decides when and at what price. */
export class Position {
  /** In units of target. */
  size = 0;
  /** +1, −1 or 0. */
  side = 0;
  /** The price of the last fill, in ticks. */
  basis = 0;
  /** The side of the market that the position is marked on, and would close on. */
  exit: Side;
  entry = 0;
  /** The first bar that the trade was held in. */
  firstBar = 0;
  trades = 0;
  readonly exits = new Exits();
  readonly pips: Stake;
  readonly money: Stake | undefined;
  private units = 0;
  private entryBar = 0;
  private largestSize = 0;
  private mostUnits = 0;

  constructor(
    readonly market: Market,
    private readonly account: Account,
  ) {
    this.exit = market.bid;
    this.pips = account.pips.open(this);
    this.money = account.money?.open(this);
  }

  /** Starts a trade, if the account can afford any of it. A reversal is one fill, whose fee `close` has paid. */
  open(order: Order, price: number, row: number, atClose: boolean, reversal: boolean): void {
    const { market, money } = this;
    const fee = reversal ? 0 : market.terms.fee;
    const units = money ? this.unitsFor(order, price, fee) : 0;
    if (money && units === 0) return;
    this.side = order.target > 0 ? 1 : -1;
    this.exit = order.target > 0 ? market.bid : market.ask;
    this.entry = price;
    this.entryBar = market.bar[row];
    this.firstBar = atClose ? this.entryBar + 1 : this.entryBar;
    this.trades++;
    this.account.held++;
    this.exits.arm(order, price, this.firstBar, market.scale);
    this.fill(order.target, units, price, fee);
  }

  /** Grows or shrinks the open trade. `prices` picks the open or the close. */
  resize(order: Order, row: number, prices: "open" | "close"): void {
    const { market, money, exit } = this;
    const { bid, ask, terms } = market;
    const units = money ? this.unitsFor(order, exit[prices][row], terms.fee) : 0;
    const change = money ? units - this.units : order.target - this.size;
    if (money && units === 0) this.close(exit[prices][row], row, "signal");
    else this.fill(order.target, units, (change > 0 ? ask : bid)[prices][row], change === 0 ? 0 : terms.fee);
  }

  close(price: number, row: number, reason: ExitReason): void {
    const { account, pips, money } = this;
    this.fill(0, 0, price, this.market.terms.fee);
    account.tally.add(pips.trade, money ? money.trade : pips.trade);
    if (account.journal !== undefined) account.journal.trade(this.record(price, row, reason));
    account.held--;
    this.side = 0;
    this.largestSize = 0;
    this.mostUnits = 0;
    this.exits.disarm();
    pips.restart();
    money?.restart();
  }

  /** What closing now would cost, in pip units and in money. */
  exitCosts(row: number): [number, number] {
    if (this.side === 0) return [0, 0];
    const toll = this.toll(this.exit.close[row]);
    return [Math.abs(this.pips.slope) * toll, Math.abs(this.money?.slope ?? 0) * toll + this.market.terms.fee];
  }

  /** The trade as it stands at a price. */
  record(price: number, row: number, reason: ExitReason): TradeRecord {
    const { market, pips, money, entry, exits, side } = this;
    const { ticksPerPip } = this.account.tape;
    const rise = (Math.max(exits.highest, price) - entry) / market.ticksPerPip;
    const fall = (entry - Math.min(exits.lowest, price)) / market.ticksPerPip;
    return {
      source: market.name,
      side: side > 0 ? "long" : "short",
      size: this.largestSize,
      units: money ? this.mostUnits : null,
      entryBar: this.entryBar,
      entryPrice: entry / market.scale,
      exitBar: market.bar[row],
      exitPrice: price / market.scale,
      pips: (pips.trade + pips.floating(price)) / ticksPerPip + 0,
      costsPips: pips.tradeCosts / ticksPerPip,
      profit: money ? money.trade + money.floating(price) + 0 : null,
      costs: money ? money.tradeCosts : null,
      reason,
      bestPips: side > 0 ? rise : fall,
      worstPips: 0 - (side > 0 ? fall : rise),
      open: reason === "open",
    };
  }

  private fill(size: number, units: number, price: number, fee: number): void {
    const { account, market, pips, money } = this;
    const toll = this.toll(price);
    const slope = size * market.pipsPerTick;
    account.pips.book(pips, price, Math.abs(slope - pips.slope) * toll, slope);
    if (money !== undefined) {
      const moneySlope = units * market.moneyPerTick;
      account.money?.book(money, price, Math.abs(moneySlope - money.slope) * toll + fee, moneySlope);
      this.units = units;
      this.mostUnits = Math.max(this.mostUnits, Math.abs(units));
    }
    this.size = size;
    this.basis = price;
    this.largestSize = Math.max(this.largestSize, Math.abs(size));
  }

  /** What one unit pays to trade at a price, in ticks. */
  private toll(price: number): number {
    return this.market.toll + this.market.terms.commission * Math.abs(price);
  }

  /** The signed units that an order comes to, costs included. */
  private unitsFor({ target, equity }: Order, price: number, fee: number): number {
    const { terms, moneyPerTick } = this.market;
    let units = mulDecimal(Math.abs(target), terms.size);
    if (terms.sizeIsShare) {
      const { money, positions } = this.account;
      // A long bar is settled at its end, when other sources' marks would tell of what came after its open.
      const worth = positions > 1 || !money ? equity : money.equityAtPrice(price);
      units = (units * worth - fee) / ((Math.abs(price) + this.toll(price)) * moneyPerTick);
    }
    if (terms.lot > 0) units = mulDecimal(Math.floor((units / terms.lot) * LOT_SLACK), terms.lot);
    return units > 0 && units < Infinity ? Math.sign(target) * units : 0;
  }
}
