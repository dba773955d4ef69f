import type { Block, Memo } from "../../core/block.js";
import { decimalPlaces, fitsScale, isShort, MAX_TICKS, nearest, powerOfTen } from "../../core/decimal.js";
import { inArena, simd } from "../simd/kernels.js";
import { type Accumulator, BigDecimalSum, BinarySum } from "./accumulators.js";

const SETTLING = 16;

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

  /** Pushes a block's first input and writes each result to its output. Returns the first firing with a full window. */
  pushBlock(block: Block): number {
    const { from, to } = block;
    const source = block.input(0);
    const out = block.output();
    const first = from + Math.max(0, this.length - 1 - this.count);
    // The first few values settle the scale, which the rest of the block then usually fits.
    const settled = this.count < SETTLING ? Math.min(to, from + SETTLING) : from;
    this.pushEach(source, out, from, settled);
    if (inArena(block) && this.fits(source, block.memo(0))) this.pushTicks(source, out, settled, to);
    else this.pushEach(source, out, settled, to);
    return first;
  }

  private pushEach(source: Float64Array, out: Float64Array, from: number, to: number): void {
    for (let i = from; i < to; i++) {
      this.push(source[i]);
      out[i] = this.value;
    }
  }

  /** Whether `push` would take its quick branch for every value. Sums over one input share the answer. */
  private fits(source: Float64Array, memo: Memo): boolean {
    const { scale } = this;
    if (memo.scale !== scale) {
      memo.mostTicks = mostTicks(source, memo.from, memo.to, scale);
      memo.scale = scale;
    }
    return memo.mostTicks < this.maxTicks;
  }

  /** That quick branch, without its test. */
  private pushTicks(source: Float64Array, out: Float64Array, from: number, to: number): void {
    if (from === to) return;
    const { ring, length, scale } = this;
    const by = this.divisor * scale;
    let { head, ticks } = this;
    // A value leaves from the ring at first, and then from the block itself.
    const inRing = Math.min(to, from + length);
    for (let i = from; i < inRing; i++) {
      ticks += nearest(source[i] * scale) - nearest(ring[head] * scale);
      out[i] = ticks / by;
      if (++head === length) head = 0;
    }
    this.ticks = simd.slide(source.byteOffset, length, scale, by, ticks, out.byteOffset, inRing, to);
    const kept = Math.max(from, to - length);
    head = (this.head + kept - from) % length;
    for (let i = kept; i < to; i++) {
      ring[head] = source[i];
      if (++head === length) head = 0;
    }
    this.head = head;
    this.count = Math.min(length, this.count + to - from);
    this.value = out[to - 1];
  }

  /** Takes the entering value from the ring and the leaving one from `value`: doubles passed in a call are boxed. */
  private pushSlowly(cell: number): void {
    const entering = this.ring[cell];
    const long = !isShort(entering);
    if (long) this.patience = this.length;
    else this.patience--;

    if (long && !(this.fallback instanceof BinarySum)) this.refill(new BinarySum());
    else if (this.fallback && this.patience > 0) this.exchange(this.fallback, cell);
    else this.retune();
    const { fallback, divisor } = this;
    fallback?.divide(divisor, this.length);
    this.value = fallback ? fallback.value : this.ticks / (divisor * this.scale);
  }

  private exchange(fallback: Accumulator, cell: number): void {
    fallback.entering = this.ring[cell];
    fallback.leaving = this.value;
    fallback.exchange();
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
    fallback.leaving = 0;
    for (let age = count; age > 0; age--) {
      fallback.entering = ring[(head - age + ring.length) % ring.length];
      fallback.exchange();
    }
    this.fallback = fallback;
    this.scale = Number.NaN;
  }
}

/** The largest of the values in ticks; Infinity unless all are whole. */
function mostTicks(values: Float64Array, from: number, to: number, scale: number): number {
  let most = 0;
  for (let i = from; i < to && most < Infinity; i++) {
    const ticks = nearest(values[i] * scale);
    most = ticks / scale === values[i] ? Math.max(most, Math.abs(ticks)) : Infinity;
  }
  return most;
}
