import { NEVER } from "../../core/block.js";
import { toTicks } from "../../core/decimal.js";
import type { Market } from "../market/market.js";
import { Order, OrderQueue } from "../orders/order.js";
import type { Account } from "./account.js";
import { Position } from "./position.js";

/** How much of a bar a trade was open for. */
type Entered = "by the open" | "on a limit" | "on a stop";

/** The fill rules for one traded source. Both executors apply these and no others. */
export class Leg {
  readonly position: Position;
  readonly queue = new OrderQueue();
  /** A limit or stop entry that waits for its price. */
  private resting: Order | undefined = undefined;
  private expiresAt = NEVER;

  constructor(
    readonly market: Market,
    private readonly account: Account,
  ) {
    this.position = new Position(market, account);
  }

  /** The side that would be held if every order filled. */
  get intended(): number {
    const order = this.queue.length > 0 ? this.queue.newest : this.resting;
    return order === undefined ? this.position.side : order.target > 0 ? 1 : order.target < 0 ? -1 : 0;
  }

  /** Settles a bar: first the instruction that is due at its open, then the protective exits. */
  trade(row: number): void {
    const { market, position, queue } = this;
    if (market.present[row] === 0) return;
    const { exits } = position;
    const order = queue.length > 0 ? queue.takeDue(market.opened[row]) : undefined;
    if (market.bar[row] >= exits.deadline && (order === undefined || order.target * position.side > 0)) {
      position.close(position.exit.open[row], row, "time");
    }
    if (order !== undefined) this.execute(order, row, false);
    const entered = this.resting === undefined ? "by the open" : this.work(this.resting, row);
    if (position.side === 0) return;
    if (exits.armed || this.account.journal !== undefined) this.protect(row, entered);
    if (this.account.fillAtClose && market.bar[row] + 1 >= exits.deadline) {
      position.close(position.exit.close[row], row, "time");
    }
  }

  /** Carries out an instruction at the row's open or close. A limit or stop price holds back only the entry. */
  execute(order: Order, row: number, atClose: boolean): void {
    const { market, position } = this;
    const { target } = order;
    this.resting = undefined;
    if (target * position.side > 0) {
      if (target !== position.size) position.resize(order, row, atClose ? "close" : "open");
      return;
    }
    const reversal = position.side !== 0;
    if (reversal) position.close((atClose ? position.exit.close : position.exit.open)[row], row, "signal");
    if (target === 0) return;
    if (order.limitEntry === 0 && order.stopEntry === 0) {
      const side = target > 0 ? market.ask : market.bid;
      position.open(order, (atClose ? side.close : side.open)[row], row, atClose, reversal);
      return;
    }
    this.resting = Object.assign(new Order(), order);
    const firstBar = market.bar[row] + (atClose ? 1 : 0);
    this.expiresAt = order.expireAfter > 0 ? Math.min(firstBar + Math.ceil(order.expireAfter), NEVER) | 0 : NEVER;
  }

  /** Closes the position at the row's close and forgets every order. */
  liquidate(row: number): void {
    const { position } = this;
    this.queue.clear();
    this.resting = undefined;
    if (position.side !== 0) position.close(position.exit.close[row], row, "ruin");
  }

  /** The first of these rows in which `trade` may do anything, or `to`. */
  firstBusyRow(from: number, to: number): number {
    if (this.queue.length > 0) return from;
    const { market, position, resting } = this;
    const { exits } = position;
    const deadline = resting === undefined ? exits.deadline : this.expiresAt;
    // A row brings at most one bar, so this is never late.
    const end = deadline === NEVER ? to : Math.min(to, from + Math.max(0, deadline - 1 - market.bar[from]));
    if (end === from) return from;
    if (resting !== undefined) return this.firstReach(resting, from, end);
    return exits.armed ? exits.firstTouch(position.exit, from, end) : end;
  }

  /** Lives through rows in which `trade` would do nothing but follow the price. */
  coast(from: number, to: number): void {
    const { exits, exit, side } = this.position;
    if (exits.trail > 0 || (side !== 0 && this.account.journal !== undefined)) {
      exits.follow(exit.range.highest(from, to), exit.range.lowest(from, to));
    }
  }

  /** Fills a resting entry if the bar reaches it: at the open after a gap, otherwise at its price. */
  private work(order: Order, row: number): Entered {
    const { market } = this;
    if (this.firstReach(order, row, row + 1) > row) {
      if (market.bar[row] + 1 >= this.expiresAt) this.resting = undefined;
      return "by the open";
    }
    const open = (order.target > 0 ? market.ask : market.bid).open[row];
    const level = this.levelOf(order);
    const price = waitsForFall(order) ? Math.min(open, level) : Math.max(open, level);
    this.resting = undefined;
    this.position.open(order, price, row, false, false);
    return price === open ? "by the open" : order.limitEntry !== 0 ? "on a limit" : "on a stop";
  }

  private firstReach(order: Order, from: number, to: number): number {
    const { high, low } = order.target > 0 ? this.market.ask : this.market.bid;
    const level = this.levelOf(order);
    let row = from;
    if (waitsForFall(order)) while (row < to && low[row] > level) row++;
    else while (row < to && high[row] < level) row++;
    return row;
  }

  private levelOf(order: Order): number {
    return toTicks(order.limitEntry + order.stopEntry, this.market.scale);
  }

  /** Tests the bar against the stop and the take. What the bar leaves open is settled against the trader. */
  private protect(row: number, entered: Entered): void {
    const { position } = this;
    const { exits, exit, side } = position;
    const close = exit.close[row];
    const worst = side > 0 ? exit.low[row] : exit.high[row];
    const extreme = side > 0 ? exit.high[row] : exit.low[row];
    // A limit fills on the way down from the bar's best price, so only the close is sure to have come after it.
    const best = entered === "on a limit" ? close : extreme;

    if (exits.armed) {
      const { stop, take } = exits;
      const open = entered === "by the open" ? exit.open[row] : position.entry;
      const stopped = side * worst <= side * stop;
      const taken = side * best >= side * take;
      const gapped = side * open <= side * stop || side * open >= side * take;
      if (!gapped) {
        const stopInDoubt = stopped && entered === "on a stop" && side * close > side * stop;
        const takeInDoubt = side * extreme >= side * take && (stopped || !taken);
        if (stopInDoubt || takeInDoubt) this.account.ambiguous++;
      }
      if (gapped ? side * open <= side * stop : stopped) {
        position.close(gapped ? open : stop, row, exits.stopReason);
        return;
      }
      if (gapped || taken) {
        if (!gapped) exits.follow(worst, worst);
        position.close(gapped ? open : take, row, "take");
        return;
      }
    }
    exits.follow(Math.max(best, worst), Math.min(best, worst));
  }
}

/** A buy limit and a sell stop lie below the market; the other two above it. */
function waitsForFall(order: Order): boolean {
  return order.target > 0 === (order.limitEntry !== 0);
}
