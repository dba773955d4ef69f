import { addDecimal, snap } from "../../core/decimal.js";

/**
 * `addDecimal` and `snap` for steps too long for V8 to inline whole. A double is
 * boxed when it crosses a call, so the work reads and writes fields, behind methods small enough to be
 * inlined nearly always.
 */
class Decimals {
  private a = Number.NaN;
  private b = Number.NaN;

  /** a + b, exact in decimal. */
  add(a: number, b: number): number {
    this.a = a;
    this.b = b;
    this.addFields();
    return this.a;
  }

  /** The short decimal within rounding of `value`, or else `value`. */
  snap(value: number): number {
    this.a = value;
    this.snapField();
    return this.a;
  }

  /** `level` + `distance`, landing exactly on a price that it is within rounding of. */
  shift(level: number, distance: number): number {
    this.a = level;
    this.b = distance;
    this.shiftFields();
    return this.a;
  }

  /** `part` as a percentage of `whole`, exact where that is a short decimal; 0 of a whole of 0. */
  percent(part: number, whole: number): number {
    this.a = part;
    this.b = whole;
    this.percentFields();
    return this.a;
  }

  private addFields(): void {
    this.a = addDecimal(this.a, this.b);
  }

  private snapField(): void {
    this.a = snap(this.a);
  }

  private shiftFields(): void {
    if (this.b === 0) return;
    this.a += this.b;
    this.snapField();
  }

  private percentFields(): void {
    this.a = this.b === 0 ? 0 : (100 * this.a) / this.b;
    this.snapField();
  }
}

/** It keeps nothing between calls, so every node of a thread can share it. */
export const decimals = new Decimals();
