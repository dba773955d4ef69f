import { daysOfMarks, shownZones } from "../backtest/dates.js";
import { FILL_SCHEMA, type Fill } from "../backtest/fills.js";
import { riskFreeOn } from "../backtest/risk-free.js";
import type { Equity, RunOutcome } from "../backtest/run.js";
import type { Setup } from "../backtest/setup.js";
import type { Trace } from "../backtest/tasks/tasks.js";
import { traded } from "../backtest/traded.js";
import { type Trade, tradeSchema } from "../backtest/trades.js";
import { paysCarry } from "../broker/terms.js";
import { addDecimal } from "../core/decimal.js";
import { canonicalise } from "../core/scalar.js";
import { rowsOf, type Table, TableBuilder } from "../core/table.js";

/** Out-of-sample runs laid end to end, as one account that goes flat between them. */
export class Stitch {
  pips = 0;
  /** Undefined without a money account. */
  money: number | undefined;
  exposedBars = 0;
  ambiguousBars = 0;
  skippedEntries = 0;
  reducedOrders = 0;
  carry = 0;
  maxLeverage = 0;
  private readonly tradeBuilder: TableBuilder<Trade>;
  private readonly fillBuilder = new TableBuilder(FILL_SCHEMA);
  private readonly pieces: Required<Omit<Equity, "zones">>[] = [];

  constructor(
    readonly setup: Setup,
    readonly cash: number | undefined,
  ) {
    this.money = cash;
    this.tradeBuilder = new TableBuilder(tradeSchema(cash !== undefined, paysCarry(setup.terms)));
  }

  get trades(): Table<Trade> {
    return this.tradeBuilder.table();
  }

  get fills(): Table<Fill> {
    return this.fillBuilder.table();
  }

  get ruined(): boolean {
    return this.money !== undefined && this.money <= 0;
  }

  /** Appends a run that started with `money`. What is still open is closed at its last bar, and pays for that. */
  add({ equity, trades, fills, metrics }: Omit<RunOutcome, "series">, exitCosts: Trace["exitCosts"]): void {
    const last = equity.time.length - 1;
    const pips = equity.pips.map((value) => this.pips + value);
    const money = equity.money?.slice() ?? new Float64Array(0);
    for (const trade of rowsOf(trades)) {
      const exit = trade.open ? exitCosts[trade.source] : { pips: 0, money: 0 };
      pips[last] -= exit.pips;
      if (equity.money) money[last] -= exit.money;
      this.tradeBuilder.push({
        ...trade,
        pips: trade.pips - exit.pips,
        costsPips: trade.costsPips + exit.pips,
        profit: trade.profit === null ? null : trade.profit - exit.money,
        costs: trade.costs === null ? null : trade.costs + exit.money,
      });
    }
    this.addFills({ trades, fills }, exitCosts);
    this.exposedBars += Math.round(((metrics.exposurePct ?? 0) * pips.length) / 100);
    this.ambiguousBars += metrics.ambiguousBars ?? 0;
    this.skippedEntries += metrics.skippedEntries ?? 0;
    this.reducedOrders += metrics.reducedOrders ?? 0;
    this.carry += metrics.carry ?? 0;
    this.maxLeverage = Math.max(this.maxLeverage, metrics.maxLeverage ?? 0);
    this.pips = pips[last];
    this.money = money.at(-1);
    this.pieces.push({ time: equity.time, pips, money });
  }

  private addFills({ trades, fills }: Pick<RunOutcome, "trades" | "fills">, exitCosts: Trace["exitCosts"]): void {
    const held = new Map<string, number>();
    for (const fill of rowsOf(fills)) {
      this.fillBuilder.push(fill);
      held.set(fill.source, addDecimal(held.get(fill.source) ?? 0, fill.side === "buy" ? fill.units : -fill.units));
    }
    for (const { open, source, exitTime: time, exitPrice: price } of rowsOf(trades)) {
      const units = held.get(source);
      if (!open || !units) continue;
      const costs = exitCosts[source][this.cash === undefined ? "pips" : "money"];
      const side = units > 0 ? "sell" : "buy";
      this.fillBuilder.push({ time, source, side, units: Math.abs(units), price, costs, reason: "end", tag: null });
    }
  }

  /** Appends bars on which nothing was held. */
  rest(time: BigInt64Array): void {
    const money = this.earnThrough(time);
    this.pieces.push({ time, pips: new Float64Array(time.length).fill(this.pips), money });
  }

  /** Adds the interest from the last bar through these, over which all is in cash. Returns the money at each. */
  earnThrough(time: BigInt64Array): Float64Array {
    const { setup } = this;
    if (this.money === undefined) return new Float64Array(0);
    const money = new Float64Array(time.length).fill(this.money);
    if (!setup.terms.interest || this.ruined || time.length === 0) return money;
    const last = this.pieces.findLast((piece) => piece.time.length > 0)?.time.at(-1);
    const labels = last === undefined ? time : BigInt64Array.from([last, ...time]);
    const shares = riskFreeOn(setup.terms.interest, daysOfMarks(labels, setup), traded(setup));
    for (const [bar, share] of shares.subarray(-time.length).entries()) {
      const interest: number = this.money * share;
      this.carry += interest;
      this.money += interest;
      money[bar] = this.money;
    }
    return money;
  }

  equity(): Equity {
    const bars = this.pieces.reduce((sum, piece) => sum + piece.time.length, 0);
    const [time, pips] = [new BigInt64Array(bars), new Float64Array(bars)];
    const money = this.cash === undefined ? undefined : new Float64Array(bars);
    let at = 0;
    for (const piece of this.pieces) {
      time.set(piece.time, at);
      pips.set(piece.pips, at);
      money?.set(piece.money, at);
      at += piece.time.length;
    }
    return { time, pips: canonicalise(pips), ...(money && { money: canonicalise(money) }), ...shownZones(this.setup) };
  }
}
