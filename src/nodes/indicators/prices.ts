import type { Ctx } from "../../core/ctx.js";
import { decimals } from "../rolling/decimals.js";

/** What the summary of a recursive indicator says about NaN. */
export const SKIPS_NAN = "A NaN gives NaN for that step and is otherwise skipped.";

/** Three times the typical price, exact in decimal, for a node whose first slots are high, low and close. */
export function tripleTypical(ctx: Ctx): number {
  return decimals.sum.of(decimals.sum.of(ctx.f64(0), ctx.f64(1)), ctx.f64(2));
}
