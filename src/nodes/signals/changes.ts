import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { simd } from "../simd/kernels.js";

/** Passes on its first input, a number or a condition, only when that differs from the time before. */
export class Changes implements Behaviour {
  /** NaN differs from everything, so the first value passes. */
  private last = Number.NaN;

  eval(ctx: Ctx): void {
    const value = ctx.f64(0);
    if (value === this.last) return;
    this.last = value;
    ctx.emit(value);
  }

  kernel(block: Block): void {
    const { from, to, picks } = block;
    const out = block.output();
    const count = simd.changes(block.input(0).byteOffset, this.last, out.byteOffset, picks.byteOffset, from, to);
    if (count > 0) this.last = out[count - 1];
    block.emitPicked(count);
  }
}
