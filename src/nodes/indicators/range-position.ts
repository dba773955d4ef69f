import type { Ctx } from "../../core/ctx.js";
import { decimals } from "../rolling/decimals.js";
import { Extreme } from "../rolling/extreme.js";

/** Where the close lies in the range of the last `length` bars, for a node whose slots are high, low and close. */
export class RangePosition {
  /** The close less the lowest low. */
  height = Number.NaN;
  /** The highest high less the lowest low. */
  range = Number.NaN;
  private readonly high: Extreme;
  private readonly low: Extreme;

  constructor(length: number) {
    this.high = Extreme.highest(length);
    this.low = Extreme.lowest(length);
  }

  read(ctx: Ctx): void {
    this.high.push(ctx.f64(0));
    this.low.push(ctx.f64(1));
    this.height = decimals.sum.of(ctx.f64(2), -this.low.value);
    this.range = decimals.sum.of(this.high.value, -this.low.value);
  }
}
