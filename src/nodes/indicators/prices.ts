import type { Ctx } from "../../core/ctx.js";
import { addDecimal, snap } from "../../core/decimal.js";

/** The outputs of a channel. */
export const BANDS = { upper: "f64", middle: "f64", lower: "f64" } as const;

/** What the summary of a recursive indicator says about NaN. */
export const SKIPS_NAN = "A NaN gives NaN for that step and is otherwise skipped.";

/** `part` as a percentage of `whole`, exact where that is a short decimal. Of a whole of 0 it is `otherwise`. */
export function percent(part: number, whole: number, otherwise: number): number {
  return whole === 0 ? otherwise : snap((100 * part) / whole);
}

/** `level` + `distance`, landing exactly on a price that it is within rounding of. */
export function shift(level: number, distance: number): number {
  return distance === 0 ? level : snap(level + distance);
}

/** Three times the typical price, exact in decimal, for a node whose first slots are high, low and close. */
export function tripleTypical(ctx: Ctx): number {
  return addDecimal(addDecimal(ctx.f64(0), ctx.f64(1)), ctx.f64(2));
}
