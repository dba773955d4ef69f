import { ExactSum } from "./exact-sum.js";

/** 2^27 + 1, which splits a double into two halves whose products are exact (Dekker, 1971). */
export const SPLITTER = 134_217_729;

/** An error-free sum that also takes products. Operands are sums too, so no double crosses a call. */
export class ProductSum extends ExactSum {
  /** Becomes one double. */
  set(value: number): void {
    this.partials[0] = value;
    this.count = 1;
  }

  addSum(other: ExactSum, sign: number): void {
    for (let i = 0; i < other.count; i++) this.add(sign * other.partials[i]);
  }

  addProduct(left: ExactSum, right: ExactSum, sign: number): void {
    for (let i = 0; i < left.count; i++) {
      const a = sign * left.partials[i];
      const aHigh = SPLITTER * a - (SPLITTER * a - a);
      const aLow = a - aHigh;
      for (let j = 0; j < right.count; j++) {
        const b = right.partials[j];
        const bHigh = SPLITTER * b - (SPLITTER * b - b);
        const bLow = b - bHigh;
        const product = a * b;
        const error = aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
        if (error !== 0) this.add(error);
        this.add(product);
      }
    }
  }
}
