import { refuse } from "./host";
import { account, legOf, positionOf, queueOf, valuesOf } from "./layout";
import { Order } from "./order";
import { Key } from "./protocol";

/** Not a side: the rules ask for nothing. */
const NOTHING = 2;

/** Turns one source's signals into instructions. */
@unmanaged
export class Desk {
  leg: i32;
  /** A bit for each Key that is a stream, and for each such level that has yet to emit. */
  streams: i32;
  cold: i32;
  hasLevels: bool;
  /** A signal has changed since the last decision. */
  changed: bool;
  /** An entry is wanted, and waits for the levels to be warm. */
  waiting: bool;

  @inline
  get byRules(): bool {
    return !LEAN && (this.streams & (1 << Key.Target)) === 0;
  }

  /** Whether the next bar would bring an instruction even if no signal changed, as a true entry rule does after a stop. */
  @inline
  get eager(): bool {
    return this.byRules && !this.waiting && this.ruling() !== NOTHING;
  }

  /** Takes what a stream emitted. A signal counts only when its value changes. */
  @inline
  hear(key: i32, value: f64): void {
    const values = valuesOf(this.leg);
    if (key >= Key.Stop) this.cold &= ~(1 << key);
    else if (value !== values[key]) this.changed = true;
    values[key] = value;
  }

  /** Queues the instruction that the signals now give, and says whether there was one. */
  @inline
  decide(cycle: i32, hasBar: bool): bool {
    if (!(this.changed || this.waiting || (hasBar && this.byRules))) return false;
    this.changed = false;
    this.waiting = false;
    let target = valuesOf(this.leg)[Key.Target];
    if (this.byRules) {
      const side = this.ruling();
      if (side === NOTHING) return false;
      target = side;
    } else if (!isFinite(target)) {
      refuse(cycle, this.leg, Key.Target, target);
    }
    if (target * account().barredSide > 0) target = 0;
    if (!LEAN && this.cold !== 0 && target !== 0) {
      this.waiting = true;
      return false;
    }
    const order = queueOf(this.leg).add(this.leg);
    order.cycle = cycle;
    order.target = target;
    if (this.hasLevels && target !== 0) this.sample(order);
    return true;
  }

  /** The side that the rules ask for. */
  private ruling(): i32 {
    const values = valuesOf(this.leg);
    const long = values[Key.EnterLong] !== 0;
    const short = values[Key.EnterShort] !== 0;
    const exitLong = values[Key.ExitLong] !== 0;
    const exitShort = values[Key.ExitShort] !== 0;
    if ((long && (short || exitLong)) || (short && exitShort)) return NOTHING;
    const intended = legOf(this.leg).intended;
    if (long || short) {
      const wanted = long ? 1 : -1;
      const side = wanted === account().barredSide ? 0 : wanted;
      return side === intended && side === positionOf(this.leg).side ? NOTHING : side;
    }
    return (exitLong && intended > 0) || (exitShort && intended < 0) ? 0 : NOTHING;
  }

  private sample(order: Order): void {
    const cycle = order.cycle;
    order.stop = this.distance(cycle, Key.Stop);
    order.take = this.distance(cycle, Key.Take);
    order.trail = this.distance(cycle, Key.Trail);
    order.exitAfter = this.distance(cycle, Key.ExitAfter);
    order.expireAfter = this.distance(cycle, Key.ExpireAfter);
    order.limitEntry = this.price(cycle, Key.LimitEntry);
    order.stopEntry = this.price(cycle, Key.StopEntry);
    if (order.limitEntry !== 0 && order.stopEntry !== 0) refuse(cycle, this.leg, Key.Count, 0);
  }

  @inline
  private distance(cycle: i32, key: i32): f64 {
    const value = valuesOf(this.leg)[key];
    if (!(value >= 0)) refuse(cycle, this.leg, key, value);
    return value;
  }

  @inline
  private price(cycle: i32, key: i32): f64 {
    const value = valuesOf(this.leg)[key];
    if (!isFinite(value)) refuse(cycle, this.leg, key, value);
    return value;
  }
}
