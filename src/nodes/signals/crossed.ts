import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { simd, sketchOf } from "../simd/kernels.js";
import { sideOf } from "./cross.js";

/** Says at every firing whether `cross` would emit `direction`. */
class Crossed implements Behaviour {
  /** The last non-zero sign. */
  private side = 0;

  constructor(private readonly direction: 1 | -1) {}

  eval(ctx: Ctx): void {
    const side = sideOf(ctx.f64(0), ctx.f64(1));
    ctx.emitBool(side === this.direction && this.side === -side);
    if (side !== 0) this.side = side;
  }

  kernel(block: Block): void {
    const { from, to, picks } = block;
    const a = block.input(0);
    const b = block.input(1);
    const out = block.output();
    let i = from;
    for (; this.side === 0 && i < to; i++) this.side = sideOf(a[i], b[i]);
    const count = simd.crossings(
      a.byteOffset,
      b.byteOffset,
      sketchOf(block, 0),
      sketchOf(block, 1),
      this.side,
      out.byteOffset,
      picks.byteOffset,
      i,
      to,
    );
    out.fill(0, from, to);
    // Crossings alternate, so every other one is in this direction.
    for (let k = this.side === this.direction ? 1 : 0; k < count; k += 2) out[picks[k]] = 1;
    if (count % 2 === 1) this.side = -this.side;
    block.emitFrom(from);
  }
}

const crossing = { inputs: [input.f64("a"), input.f64("b")], output: "bool" } as const;

export const crossAbove = define({
  ...crossing,
  name: "crossAbove",
  summary: "True where a crosses above b, and false on every other bar. Touching is not crossing.",
  create: () => new Crossed(1),
});

export const crossBelow = define({
  ...crossing,
  name: "crossBelow",
  summary: "True where a crosses below b, and false on every other bar. Touching is not crossing.",
  create: () => new Crossed(-1),
});
