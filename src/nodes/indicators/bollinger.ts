import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { arg, input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { decimals } from "../rolling/decimals.js";
import { RollingSum } from "../rolling/rolling-sum.js";
import { BANDS } from "./prices.js";
import { Deviation } from "./stddev.js";

class Bollinger implements Behaviour {
  private readonly mean: RollingSum;
  private readonly deviation: Deviation;

  constructor(
    length: number,
    private readonly width: number,
  ) {
    this.mean = RollingSum.mean(length);
    this.deviation = new Deviation(length);
  }

  eval(ctx: Ctx): void {
    this.mean.push(ctx.f64(0));
    this.deviation.push(ctx.f64(0));
    if (this.mean.full) this.report(ctx);
  }

  private report(ctx: Ctx): void {
    const distance = this.width * this.deviation.value;
    ctx.emit(decimals.shift(this.mean.value, distance), 0);
    ctx.emit(this.mean.value, 1);
    ctx.emit(decimals.shift(this.mean.value, -distance), 2);
  }
}

export const bollinger = define({
  name: "bollinger",
  summary: "The mean of the last `length` values, and bands `width` population deviations either side.",
  inputs: [input.f64("source")],
  args: [arg.length("length", { default: 20 }), arg.real("width", { min: 0, default: 2 })],
  output: BANDS,
  warmup: (length) => length - 1,
  create: (length, width) => new Bollinger(length, width),
});
