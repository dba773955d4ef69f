import { decimalPlaces, fitsScale, isShort, MAX_PLACES, MAX_TICKS, nearest, powerOfTen } from "../../core/decimal.js";
import { ExactSum } from "./exact-sum.js";

/** Values this large could overflow an error-free sum. */
const HUGE = 1e290;

/**
 * The sum of the last `length` values, over a divisor. The result depends on those values alone, and a
 * push is amortised O(1).
 *
 * While every value in the window is a short decimal, the result is the double nearest to the exact
 * decimal one. That takes a sum of whole ticks in a double or, if they would not fit, in a BigInt.
 * Any other window takes an error-free binary sum.
 */
export class RollingSum {
  /** The result, once `full`. */
  value = Number.NaN;
  private readonly ring: Float64Array;
  private head = 0;
  private count = 0;

  /** Ticks to the unit; NaN while `fallback` keeps the sum instead. */
  private scale = 1;
  private ticks = 0;
  private readonly maxTicks: number;
  private fallback: Accumulator | undefined = undefined;
  /** Pushes until the window is looked at again for a way back to ticks. */
  private patience = 0;

  constructor(
    readonly length: number,
    private readonly divisor = 1,
  ) {
    this.ring = new Float64Array(length);
    this.maxTicks = Math.min(MAX_TICKS, Math.floor(Number.MAX_SAFE_INTEGER / (length + 1)));
  }

  static mean(length: number): RollingSum {
    return new RollingSum(length, length);
  }

  get full(): boolean {
    return this.count === this.length;
  }

  push(value: number): void {
    const { ring, head, scale } = this;
    const leaving = ring[head];
    ring[head] = value;
    this.head = head + 1 === this.length ? 0 : head + 1;
    if (this.count < this.length) this.count++;

    const ticks = nearest(value * scale);
    if (ticks / scale === value && Math.abs(ticks) < this.maxTicks) {
      this.ticks += ticks - nearest(leaving * scale);
      this.value = this.ticks / (this.divisor * scale);
    } else {
      this.value = leaving;
      this.pushSlowly(head);
    }
  }

  /** Takes the entering value from the ring and the leaving one from `value`: doubles passed in a call are boxed. */
  private pushSlowly(cell: number): void {
    const entering = this.ring[cell];
    const long = !isShort(entering);
    if (long) this.patience = this.length;
    else this.patience--;

    if (long && !(this.fallback instanceof BinarySum)) this.refill(new BinarySum());
    else if (this.fallback && this.patience > 0) this.fallback.exchange(entering, this.value);
    else this.retune();
    const { fallback, divisor } = this;
    this.value = fallback ? fallback.over(divisor, this.length) : this.ticks / (divisor * this.scale);
  }

  /** Finds the coarsest scale for a window of short decimals. */
  private retune(): void {
    const values = this.ring.subarray(0, this.count);
    let scale = 1;
    for (const value of values) if (!fitsScale(value, scale)) scale = Math.max(scale, powerOfTen(decimalPlaces(value)));
    const fits = values.every((value) => Math.abs(nearest(value * scale)) < this.maxTicks);
    if (fits && this.divisor * scale <= Number.MAX_SAFE_INTEGER) {
      this.scale = scale;
      this.ticks = values.reduce((sum, value) => sum + nearest(value * scale), 0);
      this.fallback = undefined;
    } else {
      this.patience = this.length;
      this.refill(new BigDecimalSum());
    }
  }

  private refill(fallback: Accumulator): void {
    const { ring, head, count } = this;
    for (let age = count; age > 0; age--) fallback.exchange(ring[(head - age + ring.length) % ring.length], 0);
    this.fallback = fallback;
    this.scale = Number.NaN;
  }
}

interface Accumulator {
  exchange(entering: number, leaving: number): void;
  /** The sum of a window of `length` values, over `divisor`. */
  over(divisor: number, length: number): number;
}

class BinarySum implements Accumulator {
  private readonly modest = new ExactSum();
  private readonly huge = new ExactSum();
  private nans = 0;
  private highs = 0;
  private lows = 0;
  private newest = Number.NaN;
  private repeats = 0;

  exchange(entering: number, leaving: number): void {
    this.repeats = entering === this.newest ? this.repeats + 1 : 1;
    this.newest = entering;
    this.count(entering, 1);
    this.count(leaving, -1);
  }

  over(divisor: number, length: number): number {
    if (this.nans > 0 || (this.highs > 0 && this.lows > 0)) return Number.NaN;
    if (this.highs + this.lows > 0) return this.highs > 0 ? Infinity : -Infinity;
    // Rounding n × x and then dividing by n does not always give x back.
    if (divisor === length && this.repeats >= length) return this.newest;
    return this.modest.rounded() / divisor + (this.huge.rounded() / divisor) * SHRINK;
  }

  private count(value: number, sign: number): void {
    if (Math.abs(value) < HUGE) this.modest.add(sign * value);
    else if (Number.isFinite(value)) this.huge.add((sign * value) / SHRINK);
    else if (value > 0) this.highs += sign;
    else if (value < 0) this.lows += sign;
    else this.nans += sign;
  }
}

/** A power of two, so that scaling by it loses nothing. */
const SHRINK = 0x1_0000_0000;
const BIG_SCALE = BigInt(powerOfTen(MAX_PLACES));
const GUARD_BITS = 192n;

class BigDecimalSum implements Accumulator {
  private ticks = 0n;

  exchange(entering: number, leaving: number): void {
    this.ticks += bigTicks(entering) - bigTicks(leaving);
  }

  over(divisor: number): number {
    const size = (this.ticks < 0n ? -this.ticks : this.ticks) << GUARD_BITS;
    const by = BigInt(divisor) * BIG_SCALE;
    // The last bit records a remainder, so that converting rounds as the exact quotient would.
    const quotient = Number((size / by) | (size % by === 0n ? 0n : 1n)) / Number(1n << GUARD_BITS);
    return this.ticks < 0n ? -quotient : quotient;
  }
}

function bigTicks(value: number): bigint {
  const places = decimalPlaces(value);
  return BigInt(nearest(value * powerOfTen(places))) * BigInt(powerOfTen(MAX_PLACES - places));
}
