import { simd } from "../../engine/simd/kernels.js";
import { Estimate } from "./estimate.js";
import { ProductSum } from "./product-sum.js";
import { UNIT, Variable } from "./variable.js";

/** A kernel's inputs and outputs. For a series with itself, those of y are those of x. */
export type Run = Readonly<Record<"xs" | "ys" | "values" | "xLeads" | "yLeads", Float64Array>>;

/**
 * How the last n pairs vary together: n Σxy − Σx Σy, which is n² times their covariance. It is worked
 * out exactly and rounded once, so it has neither history nor cancellation. A value of up to 11 decimal
 * places counts as that decimal, and any other as its bits.
 *
 * A window of prices takes sums of whole ticks, and any other window error-free sums, or an estimate
 * of those while it leaves no doubt. All give the same bits, and a step is amortised O(1).
 */
export class Comoment {
  /** Times UNIT². NaN until the window is full, and while it holds a NaN or a value past 1e130. */
  value = Number.NaN;
  readonly x: Variable;
  readonly y: Variable;

  /** Only the windows are kept while it is `filling`, which it is also after `skip`. */
  private form: "filling" | "ticks" | "sums" | "estimate" = "filling";
  private tickProducts = 0;
  /** From the product of two ticks to UNIT². */
  private tickWorth = 1;

  private readonly estimate: Estimate;
  private readonly products = new ProductSum();
  private readonly size = new ProductSum();
  private readonly result = new ProductSum();
  /** Steps until the window is next looked at for a quicker form. */
  private patience: number;

  private constructor(
    readonly length: number,
    paired: boolean,
  ) {
    this.x = new Variable(length);
    this.y = paired ? new Variable(length) : this.x;
    this.estimate = new Estimate(this.x, this.y, length);
    this.size.set(length);
    this.patience = length;
  }

  static ofPairs(length: number): Comoment {
    return new Comoment(length, true);
  }

  /** Of one series with itself, which is n² times its variance. */
  static ofSquares(length: number): Comoment {
    return new Comoment(length, false);
  }

  /** Takes in `x.entering` and `y.entering`, which are one field for `ofSquares`. Arguments would be boxed. */
  advance(): void {
    const { x, y } = this;
    x.advance();
    if (y !== x) y.advance();

    if (this.form === "ticks" && x.fits && y.fits) this.slideTicks();
    else if (this.form === "ticks" || --this.patience === 0) this.retune();
    else this.slide();
    if (this.form === "ticks") this.readTicks();
  }

  get inTicks(): boolean {
    return this.form === "ticks";
  }

  /**
   * While `inTicks`: `advance` for a run of whole ticks in the arena, two at a time. Stops before one that is too far
   * from its origin, and returns where.
   */
  slideRun(run: Run, from: number, limit: number): number {
    const { x, y, length } = this;
    const { xs, ys, xLeads, yLeads } = run;
    const xTo = x.endOfReach(xs, from, limit);
    const count = ((y === x ? xTo : y.endOfReach(ys, from, xTo)) - from) & ~1;
    if (count === 0) return from;
    const to = from + count;
    const turn = x.pushPairs(xs, xLeads, from, to);
    if (y !== x) y.pushPairs(ys, yLeads, from, to);
    this.slideVectors(run, from, turn, xLeads.byteOffset + 8 * from, yLeads.byteOffset + 8 * from);
    if (turn < to)
      this.slideVectors(run, turn, to, xs.byteOffset + 8 * (turn - length), ys.byteOffset + 8 * (turn - length));
    return to;
  }

  /** Once the window is full: takes in a run of values and gives no figures, which is quicker for a long run. */
  skip({ xs, ys }: Run, from: number, to: number): void {
    const { x, y, length } = this;
    for (let i = Math.max(from, to - length); i < to; i++) {
      x.window.push(xs[i]);
      if (y !== x) y.window.push(ys[i]);
    }
    if (this.startTicks()) return;
    this.form = "filling";
    this.patience = 1;
  }

  /** `xLeaving` and `yLeaving` are the addresses of the values that leave. */
  private slideVectors(run: Run, from: number, to: number, xLeaving: number, yLeaving: number): void {
    const { x, y, length, tickProducts } = this;
    const at = (array: Float64Array): number => array.byteOffset + 8 * from;
    // biome-ignore format: a row for each kind of argument
    if (y === x) {
      simd.slideSquares(
        at(run.xs), xLeaving,
        at(run.values), at(run.xLeads),
        to - from, length, tickProducts,
        x.scale, x.origin, UNIT / x.scale, x.tickSum,
      );
    } else {
      simd.slidePairs(
        at(run.xs), xLeaving, at(run.ys), yLeaving,
        at(run.values), at(run.xLeads), at(run.yLeads),
        to - from, length, tickProducts,
        x.scale, x.origin, UNIT / x.scale, x.tickSum,
        y.scale, y.origin, UNIT / y.scale, y.tickSum,
      );
    }
    this.tickProducts = simd.lastSum(0);
    x.tickSum = simd.lastSum(1);
    y.tickSum = simd.lastSum(2);
  }

  private slide(): void {
    if (this.form === "sums") this.slideSums();
    else if (this.form !== "estimate") return;
    else if (this.estimate.slide()) this.value = this.estimate.comoment.high;
    else this.refillSums();
  }

  private slideTicks(): void {
    const { x, y } = this;
    const xIn = x.ticks(x.entering);
    const xOut = x.ticks(x.leaving);
    const yIn = y.ticks(y.entering);
    const yOut = y.ticks(y.leaving);
    this.tickProducts = this.tickProducts - xOut * yOut + xIn * yIn;
    x.tickSum += xIn - xOut;
    if (y !== x) y.tickSum += yIn - yOut;
  }

  private readTicks(): void {
    const { x, y, length } = this;
    this.value = (length * this.tickProducts - x.tickSum * y.tickSum) * this.tickWorth + 0;
    x.lead = (length * x.ticks(x.entering) - x.tickSum) * (UNIT / x.scale);
    if (y !== x) y.lead = (length * y.ticks(y.entering) - y.tickSum) * (UNIT / y.scale);
  }

  /** Moves to the quickest form that the window allows. */
  private retune(): void {
    const { x, y, length, form } = this;
    this.patience = length;
    if (this.startTicks()) return;
    if (form === "filling" || form === "ticks") this.refillSums();
    else this.slide();
    if (form !== "sums" || x.unusable + y.unusable > 0) return;
    this.form = "estimate";
    this.estimate.start(this.products);
  }

  private startTicks(): boolean {
    const { x, y, length } = this;
    if (!x.tune() || (y !== x && !y.tune())) return false;
    this.form = "ticks";
    this.tickWorth = (UNIT / x.scale) * (UNIT / y.scale);
    this.tickProducts = 0;
    for (let i = 0; i < length; i++) this.tickProducts += x.ticks(x.window.values[i]) * y.ticks(y.window.values[i]);
    return true;
  }

  /** The sums are then kept for a window's length, which pays for this. */
  private refillSums(): void {
    const { x, y, length } = this;
    this.form = "sums";
    this.patience = length;
    x.clear();
    y.clear();
    this.products.clear();
    for (let i = x.window.head, end = i + length; i < end; i++) {
      x.entering = x.window.values[i % length];
      y.entering = y.window.values[i % length];
      this.exchange(1);
    }
    this.readSums();
  }

  private slideSums(): void {
    this.exchange(-1);
    this.exchange(1);
    this.readSums();
  }

  private exchange(sign: number): void {
    const { x, y } = this;
    x.exchange(sign);
    if (y !== x) y.exchange(sign);
    this.products.addProduct(x.term, y.term, sign);
  }

  private readSums(): void {
    const { x, y, result } = this;
    result.clear();
    result.addProduct(this.size, this.products, 1);
    result.addProduct(x.sum, y.sum, -1);
    result.round();
    this.value = x.unusable + y.unusable > 0 ? Number.NaN : result.value;
    this.readLead(x);
    if (y !== x) this.readLead(y);
  }

  private readLead(variable: Variable): void {
    const { result } = this;
    result.clear();
    result.addProduct(this.size, variable.term, 1);
    result.addSum(variable.sum, -1);
    result.round();
    variable.lead = variable.unusable > 0 ? Number.NaN : result.value;
  }
}
