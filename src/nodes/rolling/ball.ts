import type { ExactSum } from "./exact-sum.js";
import { SPLITTER } from "./product-sum.js";

/** 2^−100, which is more than twice the share of its operands that an operation here can lose. */
const LOSS = 7.888609052210118e-31;
/** Covers what underflow can lose. */
const FLOOR = 1e-280;

/**
 * A number to about 30 digits, as the sum of two doubles, with a bound on its error. That nearly always tells
 * which double an error-free sum would round to, for a tenth of the work (Ziv, 1991).
 */
export class Ball {
  high = Number.NaN;
  private low = Number.NaN;
  private radius = Number.NaN;

  set(value: number): void {
    this.high = value;
    this.low = 0;
    this.radius = 0;
  }

  setSum({ partials, count }: ExactSum): void {
    this.set(0);
    for (let i = 0; i < count; i++) {
      partial.set(partials[i]);
      this.add(partial, 1);
    }
  }

  setProduct(left: Ball, right: Ball): void {
    const a = left.high;
    const b = right.high;
    const aHigh = SPLITTER * a - (SPLITTER * a - a);
    const bHigh = SPLITTER * b - (SPLITTER * b - b);
    const aLow = a - aHigh;
    const bLow = b - bHigh;
    const product = a * b;
    const error = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
    this.high = product;
    this.low = error + (a * right.low + left.low * b);
    this.radius = Math.abs(product) * LOSS + (Math.abs(a) + left.radius) * right.radius + Math.abs(b) * left.radius;
  }

  add(other: Ball, sign: number): void {
    const a = this.high;
    const b = sign * other.high;
    const sum = a + b;
    const rest = a - (sum - (sum - a)) + (b - (sum - a)) + (this.low + sign * other.low);
    const high = sum + rest;
    this.high = high;
    this.low = sum - (high - (high - sum)) + (rest - (high - sum));
    this.radius += other.radius + (Math.abs(a) + Math.abs(b)) * LOSS;
  }

  /** After `add`: whether `high` is the nearest double to every number that this may be. */
  get isSure(): boolean {
    const { high, low } = this;
    // Twice, since the radius has been rounded too.
    const reach = 2 * this.radius + FLOOR;
    return high + (low + reach) === high && high + (low - reach) === high;
  }
}

const partial = new Ball();
