import { MAX_PLACES, MAX_TICKS, powerOfTen } from "../../core/decimal.js";

/**
 * `addDecimal` and `snap` with the same bits, for steps too long for V8 to inline whole. A double is
 * boxed when it crosses a call, so the work reads and writes fields, behind methods small enough to be
 * inlined nearly always.
 */
class Decimals {
  private a = Number.NaN;
  private b = Number.NaN;
  private magnitude = Number.NaN;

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
    const { a, b } = this;
    this.magnitude = Math.max(Math.abs(a), Math.abs(b));
    const scale = powerOfTen(this.places());
    const aTicks = Math.floor(a * scale + 0.5);
    const bTicks = Math.floor(b * scale + 0.5);
    const short =
      aTicks / scale === a && bTicks / scale === b && Math.max(Math.abs(aTicks), Math.abs(bTicks)) < MAX_TICKS;
    this.a = short ? (aTicks + bTicks) / scale : a + b;
  }

  private snapField(): void {
    const { a } = this;
    this.magnitude = Math.abs(a);
    const scale = powerOfTen(this.places());
    const snapped = Math.floor(a * scale + 0.5) / scale;
    if (this.magnitude < MAX_TICKS && Math.abs(snapped - a) <= 2 * Number.EPSILON * this.magnitude) this.a = snapped;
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

  private places(): number {
    const { magnitude } = this;
    let places = 12;
    while (places > 0 && magnitude * powerOfTen(places) >= MAX_TICKS) places--;
    while (places < MAX_PLACES && magnitude * powerOfTen(places + 1) < MAX_TICKS) places++;
    return places;
  }
}

/** It keeps nothing between calls, so every node of a thread can share it. */
export const decimals = new Decimals();
