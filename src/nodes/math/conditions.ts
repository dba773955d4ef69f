import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import { lazy } from "../../core/lazy.js";
import type { Behaviour } from "../../core/node.js";
import { specialise } from "../../core/specialise.js";
import { input } from "../../stream/declare.js";
import { define } from "../../stream/define.js";
import { demandArena, type SimdTest, simd } from "../simd/kernels.js";
import { TWO, ternary } from "./pointwise.js";

type Test = (a: number, b: number) => boolean;

function testBehaviour(
  holds: Test,
  testAll: (typeof simd)[SimdTest],
  first: number,
  check: typeof demandArena,
): Behaviour {
  return {
    eval(ctx: Ctx): void {
      ctx.emitBool(holds(ctx.f64(0), ctx.f64(1)));
    },
    kernel(block: Block): void {
      check(block);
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
  return lazy(() => specialise(testBehaviour)(holds, simd[kernel], order ? 1 : 0, demandArena));
}

const comparison = { inputs: TWO, output: "bool" } as const;

export const gt = define({ ...comparison, name: "gt", summary: "a > b.", create: test((a, b) => a > b, "gt") });

export const lt = define({
  ...comparison,
  name: "lt",
  summary: "a < b.",
  create: test((a, b) => a < b, "gt", "swapped"),
});

export const ge = define({ ...comparison, name: "ge", summary: "a ≥ b.", create: test((a, b) => a >= b, "ge") });

export const le = define({
  ...comparison,
  name: "le",
  summary: "a ≤ b.",
  create: test((a, b) => a <= b, "ge", "swapped"),
});

export const eq = define({ ...comparison, name: "eq", summary: "a = b.", create: test((a, b) => a === b, "eq") });

export const ne = define({
  ...comparison,
  name: "ne",
  summary: "a ≠ b. It is the only comparison that is true of NaN.",
  create: test((a, b) => a !== b, "ne"),
});

const connective = { inputs: [input.bool("a"), input.bool("b")], output: "bool" } as const;

export const and = define({
  ...connective,
  name: "and",
  summary: "Whether both hold.",
  create: test((a, b) => a === 1 && b === 1, "and"),
});

export const or = define({
  ...connective,
  name: "or",
  summary: "Whether either holds. Like any node, it waits until both have a value.",
  create: test((a, b) => a === 1 || b === 1, "or"),
});

const negation: Behaviour = {
  eval(ctx: Ctx): void {
    ctx.emitBool(!ctx.bool(0));
  },
  kernel(block: Block): void {
    const { from, to } = block;
    const a = block.input(0);
    const out = block.output();
    for (let i = from; i < to; i++) out[i] = 1 - a[i];
    block.emitFrom(from);
  },
};

export const not = define({
  name: "not",
  summary: "Whether a does not hold.",
  inputs: [input.bool("a")],
  output: "bool",
  create: () => negation,
});

export const select = define({
  name: "select",
  summary: "a where the condition holds, and otherwise b.",
  inputs: [input.bool("condition"), input.f64("a"), input.f64("b")],
  create: ternary((condition, a, b) => (condition === 1 ? a : b)),
});
