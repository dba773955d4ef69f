import { LEVELS, ORDER_KEYS } from "../../engine/blueprint/types.js";
import type { Leg } from "../account/leg.js";
import type { Terms } from "../terms.js";
import type { Order } from "./order.js";

const [TARGET, ENTER_LONG, EXIT_LONG, ENTER_SHORT, EXIT_SHORT] = [0, 1, 2, 3, 4];
const [STOP, TAKE, TRAIL, EXIT_AFTER, LIMIT_ENTRY, STOP_ENTRY, EXPIRE_AFTER] = [5, 6, 7, 8, 9, 10, 11];

/** `ORDER_KEYS` from this one on are levels, which are sampled; those before it are signals, which instruct. */
export const FIRST_LEVEL = STOP;

/** Not a side: the rules ask for nothing. */
const NOTHING = 2;

/** Turns one source's signals into instructions. */
export class Desk {
  /** The latest value of each of `ORDER_KEYS`. A rule is 0 or 1. */
  readonly values: number[];
  /** How many levels have yet to emit. */
  cold = 0;
  /** A signal has changed since the last decision. */
  changed = false;
  /** An entry is wanted, and waits for the levels to be warm. */
  waiting = false;
  private readonly lowest: number;
  private readonly highest: number;

  constructor(
    readonly leg: Leg,
    private readonly byRules: boolean,
    private readonly hasLevels: boolean,
    values: number[],
    { side }: Terms,
  ) {
    this.values = values;
    this.lowest = side === "long" ? 0 : -1;
    this.highest = side === "short" ? 0 : 1;
  }

  /** Whether the next bar would bring an instruction even if no signal changed, as a true entry rule does after a stop. */
  get eager(): boolean {
    return this.byRules && !this.waiting && this.ruling() !== NOTHING;
  }

  /** Queues the instruction that the signals now give, if any, and returns it. */
  decide(cycle: number, hasBar: boolean): Order | undefined {
    if (!(this.changed || this.waiting || (hasBar && this.byRules))) return undefined;
    this.changed = false;
    this.waiting = false;
    let target = this.byRules ? this.ruling() : this.values[TARGET];
    if (this.byRules && target === NOTHING) return undefined;
    if (!Number.isFinite(target)) throw new RangeError(`the target of ${this.leg.market.name} is ${target}`);
    if (target * this.lowest <= 0 && target * this.highest <= 0) target = 0;
    if (target !== 0 && this.cold > 0) {
      this.waiting = true;
      return undefined;
    }
    const order = this.leg.queue.add();
    order.cycle = cycle;
    order.target = target;
    if (this.hasLevels && target !== 0) this.sample(order);
    return order;
  }

  /** The side that the rules ask for. */
  private ruling(): number {
    const { values, leg } = this;
    const long = values[ENTER_LONG] !== 0;
    const short = values[ENTER_SHORT] !== 0;
    const exitLong = values[EXIT_LONG] !== 0;
    const exitShort = values[EXIT_SHORT] !== 0;
    if ((long && (short || exitLong)) || (short && exitShort)) return NOTHING;
    const intended = leg.intended;
    if (long || short) {
      const side = long ? this.highest : this.lowest;
      return side === intended && side === leg.position.side ? NOTHING : side;
    }
    return (exitLong && intended > 0) || (exitShort && intended < 0) ? 0 : NOTHING;
  }

  private sample(order: Order): void {
    const { values } = this;
    order.stop = values[STOP];
    order.take = values[TAKE];
    order.trail = values[TRAIL];
    order.exitAfter = values[EXIT_AFTER];
    order.limitEntry = values[LIMIT_ENTRY];
    order.stopEntry = values[STOP_ENTRY];
    order.expireAfter = values[EXPIRE_AFTER];
    const sound =
      Math.min(order.stop, order.take, order.trail, order.exitAfter, order.expireAfter) >= 0 &&
      Number.isFinite(order.limitEntry + order.stopEntry) &&
      (order.limitEntry === 0 || order.stopEntry === 0);
    if (!sound) throw new RangeError(this.unsound());
  }

  private unsound(): string {
    const { name } = this.leg.market;
    for (const level of LEVELS) {
      const value = this.values[ORDER_KEYS.indexOf(level)];
      if (level.endsWith("Entry")) {
        if (!Number.isFinite(value)) return `the ${level} of ${name} is ${value}; it must be a price, or 0 for none`;
      } else if (!(value >= 0)) {
        return `the ${level} of ${name} is ${value}; it must be positive, or 0 for none`;
      }
    }
    return `${name} has both a limitEntry and a stopEntry; one of them must be 0`;
  }
}
