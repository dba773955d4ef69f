import { lazy } from "../../core/lazy.js";
import type { Behaviour } from "../../core/node.js";
import { specialise } from "../../core/specialise.js";
import { Warmup } from "./warmup.js";

/** The arithmetic of an indicator with one input and one output. */
export interface Step {
  /** The input before `advance`, and the result after it. A double passed in a call would be boxed. */
  value: number;
  advance(): void;
}

function stepBehaviour(step: Step, warmup: Warmup): Behaviour {
  return {
    eval(ctx) {
      step.value = ctx.f64(0);
      step.advance();
      if (warmup.passed()) ctx.emit(step.value);
    },
    kernel(block) {
      const source = block.input(0);
      const out = block.output();
      for (let i = block.from, { to } = block; i < to; i++) {
        step.value = source[i];
        step.advance();
        out[i] = step.value;
      }
      block.emitFrom(warmup.firstOf(block));
    },
  };
}

/** The `warmup` and `create` of an indicator of one stream and a length. Its `eval` and kernel run the same step. */
export function series(
  warmup: (length: number) => number,
  step: (length: number) => Step,
): { warmup(length: number): number; create(length: number): Behaviour } {
  const behaviour = lazy(() => specialise(stepBehaviour));
  return { warmup, create: (length) => behaviour()(step(length), new Warmup(warmup(length))) };
}
