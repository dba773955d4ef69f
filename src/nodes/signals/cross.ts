import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { simd, sketchOf } from "../simd/kernels.js";

/** The sign of a − b, or 0 if they are equal or either is NaN. */
export function sideOf(a: number, b: number): number {
  return a > b ? 1 : a < b ? -1 : 0;
}

class Cross implements Behaviour {
  /** The last non-zero sign. */
  private side = 0;

  eval(ctx: Ctx): void {
    const side = sideOf(ctx.f64(0), ctx.f64(1));
    if (side === 0 || side === this.side) return;
    if (this.side !== 0) ctx.emit(side);
    this.side = side;
  }

  kernel(block: Block): void {
    const a = block.input(0);
    const b = block.input(1);
    const out = block.output();
    let i = block.from;
    for (; this.side === 0 && i < block.to; i++) this.side = sideOf(a[i], b[i]);
    const count = simd.crossings(
      a.byteOffset,
      b.byteOffset,
      sketchOf(block, 0),
      sketchOf(block, 1),
      this.side,
      out.byteOffset,
      block.picks.byteOffset,
      i,
      block.to,
    );
    if (count % 2 === 1) this.side = -this.side;
    block.emitPicked(count);
  }
}

export const cross = define({
  name: "cross",
  summary: "+1 when a crosses above b, −1 when it crosses below, and otherwise nothing. Touching is not crossing.",
  inputs: [input.f64("a"), input.f64("b")],
  sparse: true,
  create: () => new Cross(),
});
