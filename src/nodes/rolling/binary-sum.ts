import { simd } from "../../engine/simd/kernels.js";
import { ExactSum } from "./exact-sum.js";
import type { Ring } from "./ring.js";

/** Values this large could overflow an error-free sum. */
const HUGE = 1e290;
/** A power of two, so that scaling by it loses nothing. */
const SHRINK = 0x1_0000_0000;
/** Between these sizes, no step of a split sum or of its division overflows or underflows. */
const SMALLEST = 1e-200;
const LARGEST = 1e200;
/** How many times a window's largest value may grow before it is split anew. */
const HEADROOM = 64;
/** 2^51. */
const HALF_RANGE = 0x8_0000_0000_0000;

/**
 * The sum of a window of doubles, rounded once, over a divisor.
 *
 * While the values are near enough in size, each is split at one power of two, and the high parts and the low parts
 * both add up exactly in a double. Any other window takes error-free sums, which give the same bits.
 */
export class BinarySum {
  value = Number.NaN;
  /** What the window's last push dropped. An argument would be boxed. */
  leaving = 0;
  private repeats = 0;
  private newest = Number.NaN;

  /** Adding this and taking it away leaves a value's high part. */
  private splitter = Number.NaN;
  /** The sizes, apart from 0, that can be split. `most` is 0 while the error-free sums are in use. */
  private least = Number.NaN;
  private most = Number.NaN;
  private high = Number.NaN;
  private low = Number.NaN;

  private readonly modest = new ExactSum();
  private readonly huge = new ExactSum();
  private nans = 0;
  private highs = 0;
  private lows = 0;
  /** Pushes until the window is looked at again for a way to split it. */
  private patience = 0;

  constructor(
    private readonly window: Ring,
    private readonly divisor: number,
  ) {}

  /** Starts from what the window holds. */
  load(): void {
    const { window } = this;
    this.newest = window.newest;
    this.repeats = 1;
    while (this.repeats < window.length && window.at(this.repeats) === this.newest) this.repeats++;
    this.retune();
    this.divide();
  }

  /** Follows a push to the window. */
  exchange(): void {
    const { leaving, splitter } = this;
    const entering = this.window.newest;
    const size = Math.abs(entering);
    this.repeats = entering === this.newest ? this.repeats + 1 : 1;
    this.newest = entering;
    if (size < this.most && (size >= this.least || size === 0)) {
      const added = entering + splitter - splitter;
      const dropped = leaving + splitter - splitter;
      this.high += added - dropped;
      this.low += entering - added - (leaving - dropped);
    } else if (this.most > 0 || --this.patience === 0) this.retune();
    else {
      this.count(1);
      this.count(-1);
    }
    this.divide();
  }

  /** How many of the values at an address `slide` can take. */
  reach(address: number, count: number): number {
    return this.most > 0 ? simd.countWithin(address, count, this.least, this.most) : 0;
  }

  /** `exchange` for `count` values at each of three addresses. It does not look for flat windows. */
  slide(entering: number, leaving: number, out: number, count: number): void {
    this.high = simd.slideSplit(entering, leaving, out, count, this.splitter, this.divisor, this.high, this.low);
    this.low = simd.lastLow();
    const { window } = this;
    this.newest = window.newest;
    this.repeats = 1;
    while (this.divisor > 1 && this.repeats < window.length && window.at(this.repeats) === this.newest) this.repeats++;
  }

  private divide(): void {
    const { divisor } = this;
    // Rounding n × x and then dividing by n does not always give x back.
    if (divisor > 1 && divisor === this.window.length && this.repeats >= divisor) this.value = this.newest + 0;
    else if (this.most > 0) this.value = (this.high + this.low) / divisor;
    else if (this.nans > 0 || (this.highs > 0 && this.lows > 0)) this.value = Number.NaN;
    else if (this.highs + this.lows > 0) this.value = this.highs > 0 ? Infinity : -Infinity;
    else {
      this.modest.round();
      this.huge.round();
      this.value = this.modest.value / divisor + (this.huge.value / divisor) * SHRINK;
    }
  }

  private retune(): void {
    if (this.split()) return;
    const { values, length } = this.window;
    this.most = 0;
    this.patience = length;
    this.modest.clear();
    this.huge.clear();
    this.nans = this.highs = this.lows = 0;
    for (let i = 0; i < length; i++) {
      this.newest = values[i];
      this.count(1);
    }
    this.newest = this.window.newest;
  }

  /** Splits the window, and says whether it could. */
  private split(): boolean {
    const { values, length } = this.window;
    let least = Infinity;
    let most = 0;
    for (let i = 0; i < length; i++) {
      most = Math.max(most, Math.abs(values[i]));
      if (values[i] !== 0) least = Math.min(least, Math.abs(values[i]));
    }
    if (!(least > SMALLEST && most < LARGEST)) return false;
    // A vector step adds up a few more values than the window does.
    const terms = length + 4;
    const wanted = HEADROOM * terms * (most || 1);
    let bound = 1;
    while (bound > wanted) bound /= 2;
    while (bound < wanted) bound *= 2;
    this.splitter = 3 * bound;
    this.most = bound / terms;
    this.least = (bound / HALF_RANGE) * terms;
    if (least < this.least) return false;
    this.high = this.low = 0;
    for (let i = 0; i < length; i++) {
      const high = values[i] + this.splitter - this.splitter;
      this.high += high;
      this.low += values[i] - high;
    }
    return true;
  }

  /** Adds `newest` to the error-free sums if `sign` is 1, or takes `leaving` from them if it is −1. */
  private count(sign: number): void {
    const value = sign > 0 ? this.newest : this.leaving;
    if (Math.abs(value) < HUGE) this.modest.add(sign * value);
    else if (Number.isFinite(value)) this.huge.add((sign * value) / SHRINK);
    else if (value > 0) this.highs += sign;
    else if (value < 0) this.lows += sign;
    else this.nans += sign;
  }
}
