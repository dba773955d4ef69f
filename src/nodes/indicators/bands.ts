import type { Ctx } from "../../core/ctx.js";
import { decimals } from "../rolling/decimals.js";

/** The outputs of a channel. */
export const BANDS = { upper: "f64", middle: "f64", lower: "f64" } as const;

/** A channel whose bands lie `width` times a spread either side of its middle. */
export class Bands {
  constructor(
    private readonly middle: { readonly value: number },
    private readonly spread: { readonly value: number },
    private readonly width: number,
  ) {}

  report(ctx: Ctx): void {
    const middle = this.middle.value;
    const distance = this.width * this.spread.value;
    ctx.emit(decimals.shift(middle, distance), 0);
    ctx.emit(middle, 1);
    ctx.emit(decimals.shift(middle, -distance), 2);
  }
}
