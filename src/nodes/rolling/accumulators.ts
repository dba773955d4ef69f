import { decimalPlaces, MAX_PLACES, nearest, powerOfTen } from "../../core/decimal.js";
import { ExactSum } from "./exact-sum.js";

/** Values this large could overflow an error-free sum. */
const HUGE = 1e290;

/** Keeps a window's sum where whole ticks in a double cannot. */
export interface Accumulator {
  exchange(entering: number, leaving: number): void;
  /** The sum of a window of `length` values, over `divisor`. */
  over(divisor: number, length: number): number;
}

export class BinarySum implements Accumulator {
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

export class BigDecimalSum implements Accumulator {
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
