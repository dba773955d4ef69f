import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import { lazy } from "../../core/lazy.js";
import type { Behaviour } from "../../core/node.js";
import { specialise } from "../../core/specialise.js";
import { input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { type SimdTest, simd } from "../simd/kernels.js";

type Test = (a: number, b: number) => boolean;

function testBehaviour(holds: Test, testAll: (typeof simd)[SimdTest], first: number): Behaviour {
  return {
    eval(ctx: Ctx): void {
      ctx.emitBool(holds(ctx.f64(0), ctx.f64(1)));
    },
    kernel(block: Block): void {
      testAll(
        block.input(first).byteOffset,
        block.input(1 - first).byteOffset,
        block.output().byteOffset,
        block.from,
        block.to,
      );
      block.emitFrom(block.from);
    },
  };
}

/** A test of two inputs, and the SIMD loop that agrees with it, given them in order or `swapped`. */
function test(holds: Test, kernel: SimdTest, order?: "swapped"): () => Behaviour {
  return lazy(() => specialise(testBehaviour)(holds, simd[kernel], order ? 1 : 0));
}

const comparison = { inputs: [input.f64("a"), input.f64("b")], output: "bool" } as const;

export const gt = define({ ...comparison, name: "gt", summary: "a > b.", create: test((a, b) => a > b, "gt") });

export const lt = define({
  ...comparison,
  name: "lt",
  summary: "a < b.",
  create: test((a, b) => a < b, "gt", "swapped"),
});
