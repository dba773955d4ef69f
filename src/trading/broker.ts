import type { Ctx } from "../core/ctx.js";
import type { Behaviour } from "../core/node.js";
import { HOLDINGS } from "../engine/blueprint/types.js";
import { Account } from "./account/account.js";
import type { Tape } from "./market/tape.js";
import { Desk } from "./orders/desk.js";
import type { Terms } from "./terms.js";

/** An input of the broker that carries one of `ORDER_KEYS` for one leg. */
export interface OrderSlot {
  readonly slot: number;
  readonly leg: number;
  readonly key: number;
}

export interface LegWiring {
  readonly byRules: boolean;
  readonly hasLevels: boolean;
  /** An input that is fresh with every record, window or not; −1 unless the strategy reads this position. */
  readonly pulse: number;
}

/** What the brokers of one blueprint have in common. */
export interface BrokerWiring {
  readonly terms: Terms;
  readonly legs: readonly LegWiring[];
  /** Targets and rules, which emit only when they change. */
  readonly signals: readonly OrderSlot[];
  /** The levels that are streams. */
  readonly levels: readonly OrderSlot[];
  /** An input that emits when the window starts. */
  readonly start: number;
}

/**
 * The account as a node. `eval` settles the cycle's bars before the graph runs, and `after` hears the
 * graph's signals. Its outputs are each leg's `HOLDINGS`.
 */
export class Broker implements Behaviour {
  readonly account: Account;
  protected readonly desks: readonly Desk[];
  protected started = false;
  private hasRow = false;
  /** Whether each of the levels has emitted. */
  protected readonly warm: boolean[];

  /** `values` has each leg's `ORDER_KEYS` as they start: its fixed levels, and zeros. */
  constructor(
    protected readonly wiring: BrokerWiring,
    protected readonly tape: Tape,
    values: number[][],
  ) {
    const { terms, legs, levels } = wiring;
    this.account = new Account(tape, terms);
    this.desks = legs.map(
      ({ byRules, hasLevels }, i) => new Desk(this.account.legs[i], byRules, hasLevels, values[i], terms),
    );
    this.warm = levels.map(() => false);
    for (const { leg } of levels) this.desks[leg].cold++;
  }

  eval(ctx: Ctx): void {
    this.hasRow = this.tape.read(ctx);
    if (this.hasRow) this.account.trade(0);
    const { legs } = this.wiring;
    for (let i = 0; i < legs.length; i++) if (legs[i].pulse >= 0 && ctx.fresh(legs[i].pulse)) this.emitHoldings(ctx, i);
  }

  after(ctx: Ctx): void {
    const { signals, levels, start } = this.wiring;
    this.started ||= ctx.warm(start);
    for (let i = 0; i < signals.length; i++) {
      const { slot, leg, key } = signals[i];
      if (!ctx.fresh(slot)) continue;
      this.desks[leg].values[key] = ctx.f64(slot);
      this.desks[leg].changed = true;
    }
    for (let i = 0; i < levels.length; i++) {
      const { slot, leg, key } = levels[i];
      if (!ctx.fresh(slot)) continue;
      this.desks[leg].values[key] = ctx.f64(slot);
      this.warmUp(i);
    }
    this.conclude(ctx.cycle, this.hasRow ? 0 : -1);
    this.hasRow = false;
  }

  protected warmUp(level: number): void {
    if (this.warm[level]) return;
    this.warm[level] = true;
    this.desks[this.wiring.levels[level].leg].cold--;
  }

  /** Ends a cycle: takes its instructions and marks its row, which is −1 if it has none. */
  protected conclude(cycle: number, row: number): void {
    const { account } = this;
    if (row >= 0 && !account.fillAtClose) account.mark(row);
    this.decide(cycle, row);
    if (row >= 0 && account.fillAtClose) account.mark(row);
  }

  protected decide(cycle: number, row: number): void {
    const { account, desks } = this;
    if (account.ruined) return;
    // Read before any fill at this close, so that the order of the sources does not matter.
    const { money, positions, fillAtClose } = account;
    const equity = money === undefined || positions === 1 ? 0 : row >= 0 ? money.equityAt(row) : money.curve.last;
    for (let i = 0; i < desks.length; i++) {
      const { leg } = desks[i];
      const hasBar = row >= 0 && leg.market.present[row] === 1;
      const order = desks[i].decide(cycle, hasBar);
      if (order === undefined) continue;
      order.equity = equity;
      if (fillAtClose && hasBar) {
        leg.queue.clear();
        leg.execute(order, row, true);
      } else if (!this.started) {
        leg.queue.keepNewest();
      }
    }
  }

  private emitHoldings(ctx: Ctx, index: number): void {
    const { position, market } = this.account.legs[index];
    const output = index * HOLDINGS.length;
    const held = position.side !== 0;
    ctx.emit(position.size, output);
    ctx.emit(held ? position.entry / market.scale : Number.NaN, output + 1);
    ctx.emit(held ? market.bars - position.firstBar : 0, output + 2);
  }
}
