import { decimalPlaces, MAX_PLACES, nearest, powerOfTen } from "../../core/decimal.js";
import { ExactSum } from "./exact-sum.js";

/** Values this large could overflow an error-free sum. */
const HUGE = 1e290;

/** Keeps a window's sum where whole ticks in a double cannot. */
export interface Accumulator {
  /** Doubles go in and out by fields, since a call would box them. */
  entering: number;
  leaving: number;
  readonly value: number;
  exchange(): void;
  /** Sets `value` to the sum of a window of `length` values, over `divisor`. */
  divide(divisor: number, length: number): void;
}

export class BinarySum implements Accumulator {
  entering = Number.NaN;
  leaving = Number.NaN;
  value = Number.NaN;
  private readonly modest = new ExactSum();
  private readonly huge = new ExactSum();
  private nans = 0;
  private highs = 0;
  private lows = 0;
  private newest = Number.NaN;
  private repeats = 0;

  exchange(): void {
    this.repeats = this.entering === this.newest ? this.repeats + 1 : 1;
    this.newest = this.entering;
    this.count(1);
    this.count(-1);
  }

  divide(divisor: number, length: number): void {
    if (this.nans > 0 || (this.highs > 0 && this.lows > 0)) this.value = Number.NaN;
    else if (this.highs + this.lows > 0) this.value = this.highs > 0 ? Infinity : -Infinity;
    // Rounding n × x and then dividing by n does not always give x back.
    else if (divisor === length && this.repeats >= length) this.value = this.newest;
    else {
      this.modest.round();
      this.huge.round();
      this.value = this.modest.value / divisor + (this.huge.value / divisor) * SHRINK;
    }
  }

  private count(sign: number): void {
    const value = sign > 0 ? this.entering : this.leaving;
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
  entering = Number.NaN;
  leaving = Number.NaN;
  value = Number.NaN;
  private ticks = 0n;

  exchange(): void {
    this.ticks += bigTicks(this.entering) - bigTicks(this.leaving);
  }

  divide(divisor: number): void {
    const size = (this.ticks < 0n ? -this.ticks : this.ticks) << GUARD_BITS;
    const by = BigInt(divisor) * BIG_SCALE;
    // The last bit records a remainder, so that converting rounds as the exact quotient would.
    const quotient = Number((size / by) | (size % by === 0n ? 0n : 1n)) / Number(1n << GUARD_BITS);
    this.value = this.ticks < 0n ? -quotient : quotient;
  }
}

function bigTicks(value: number): bigint {
  const places = decimalPlaces(value);
  return BigInt(nearest(value * powerOfTen(places))) * BigInt(powerOfTen(MAX_PLACES - places));
}
