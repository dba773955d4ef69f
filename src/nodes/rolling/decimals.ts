import { addDecimal, mulDecimal, snap } from "../../core/decimal.js";

/**
 * A function of two doubles that boxes neither. V8 boxes a double that crosses a call, and inlines only so much
 * into one step. `of` is small enough to be inlined always, and `work`, whose call every operation shares, is not
 * inlined at all. Nothing is kept between calls, so a thread's nodes share one instance.
 */
class Operation {
  a = Number.NaN;
  b = Number.NaN;

  /** `work` leaves its result in `a`. */
  constructor(private readonly work: (this: Operation) => void) {}

  of(a: number, b: number): number {
    this.a = a;
    this.b = b;
    this.work();
    return this.a;
  }
}

/** Decimal arithmetic for steps too long for V8 to inline whole. */
export const decimals = {
  /** a + b, exact in decimal. */
  sum: new Operation(function () {
    this.a = addDecimal(this.a, this.b);
  }),

  /** a × b, exact in decimal. */
  product: new Operation(function () {
    this.a = mulDecimal(this.a, this.b);
  }),

  /** a ÷ b, or the short decimal within rounding of that. */
  ratio: new Operation(function () {
    this.a = snap(this.a / this.b);
  }),

  /** The level a moved by b, landing exactly on a price that it is within rounding of. */
  shift: new Operation(function () {
    if (this.b !== 0) this.a = snap(this.a + this.b);
  }),

  /** a as a percentage of b, exact where that is a short decimal; 0 if b is 0. */
  percent: new Operation(function () {
    this.a = this.b === 0 ? 0 : snap((100 * this.a) / this.b);
  }),
};
