import type { Ctx } from "../../core/ctx.js";

/** Emits a value on each output from `first`. V8 has no room to inline several calls of `emit`, and would box for them. */
export function emitEach(ctx: Ctx, values: Float64Array, first = 0): void {
  for (let output = first; output < values.length; output++) ctx.emit(values[output], output);
}
