import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { arg, input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { Comoment } from "../rolling/comoment.js";
import { decimals } from "../rolling/decimals.js";
import { UNIT } from "../rolling/variable.js";
import { Warmup } from "../rolling/warmup.js";

const LINE = { slope: "f64", intercept: "f64", residual: "f64" } as const;

/** a − b, or 0 if they differ by no more than the rounding that made them. */
function gap(a: number, b: number): number {
  return Math.abs(a - b) <= 4 * Number.EPSILON * Math.abs(a) ? 0 : a - b;
}

class Regression implements Behaviour {
  private readonly products: Comoment;
  private readonly squares: Comoment;
  private readonly warmup: Warmup;
  private firings = 0;
  private slope = Number.NaN;

  constructor(
    length: number,
    private readonly onTime: boolean,
  ) {
    this.products = Comoment.ofPairs(length);
    this.squares = Comoment.ofSquares(length);
    this.warmup = new Warmup(length - 1);
  }

  eval(ctx: Ctx): void {
    const x = this.onTime ? this.firings++ : ctx.f64(1);
    this.products.push(x, ctx.f64(0));
    this.squares.pushSingle(x);
    if (!this.warmup.passed()) return;
    this.fit();
    this.report(ctx);
  }

  private fit(): void {
    const { products, squares } = this;
    this.slope = products.value === 0 ? 0 : decimals.snap(products.value / squares.value);
  }

  private report(ctx: Ctx): void {
    const { slope } = this;
    const { x, y, length } = this.products;
    const meanX = this.onTime ? (length - 1) / 2 : x.entering - x.lead / (length * UNIT);
    const meanY = y.entering - y.lead / (length * UNIT);
    ctx.emit(slope, 0);
    ctx.emit(gap(meanY, slope * meanX), 1);
    ctx.emit(gap(y.lead, slope * x.lead) / (length * UNIT), 2);
  }
}

export const regression = define({
  name: "regression",
  summary:
    "The least-squares line of y on x over the last `length` pairs, and how far the newest y lies above it. The slope is 0 if x is flat.",
  inputs: [input.f64("y"), input.f64("x")],
  args: [arg.length("length", { min: 2 })],
  output: LINE,
  warmup: (length) => length - 1,
  create: (length) => new Regression(length, false),
});

export const trendline = define({
  name: "trendline",
  summary:
    "`regression` on time: the slope per value, the line's level at the oldest of the last `length` values, and how far the newest lies above it.",
  inputs: [input.f64("source")],
  args: [arg.length("length", { min: 2, default: 14 })],
  output: LINE,
  warmup: (length) => length - 1,
  create: (length) => new Regression(length, true),
});
