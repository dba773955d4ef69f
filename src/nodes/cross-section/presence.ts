// Reads a member's stream at a clock, if the member has a bar in the universe's latest row.

import type { Block } from "../../core/block.js";
import type { Ctx } from "../../core/ctx.js";
import type { Behaviour } from "../../core/node.js";
import { Call, type Term } from "../../graph/program/terms.js";
import { sampleAt } from "../signals/sample.js";

const [VALUE, LAST_ROW, ROW] = [1, 2, 3];

/**
 * `absent` gives what is emitted for a member without a bar, from its last value. One that `waits` is silent until the
 * member has had a bar and a value.
 */
function reading(absent: (last: number) => number, { isCondition = false, waits = true } = {}): Behaviour {
  return {
    eval(ctx: Ctx): void {
      const hasStarted = ctx.warm(VALUE) && ctx.warm(LAST_ROW);
      if (waits && !hasStarted) return;
      const isPresent = hasStarted && ctx.f64(LAST_ROW) === ctx.f64(ROW);
      const last = ctx.warm(VALUE) ? ctx.f64(VALUE) : Number.NaN;
      if (isCondition) ctx.emitBool(isPresent && last === 1);
      else ctx.emit(isPresent ? last : absent(last));
    },
    kernel(block: Block): void {
      const [values, lastRows, rows] = [block.input(VALUE), block.input(LAST_ROW), block.input(ROW)];
      const out = block.output();
      const warm = block.warmFrom(VALUE);
      out.fill(absent(Number.NaN), block.from, warm);
      for (let i = warm; i < block.to; i++) {
        const value = lastRows[i] === rows[i] ? values[i] : absent(values[i]);
        out[i] = isCondition ? +(value === 1) : value;
      }
      block.emitFrom(waits ? Math.max(warm, block.warmFrom(LAST_ROW)) : block.from);
    },
  };
}

const READINGS = {
  number: reading(() => Number.NaN),
  condition: reading(() => 0, { isCondition: true }),
  // Only a member that could be traded must have a weight.
  weight: reading((last) => (Number.isFinite(last) ? last : 0), { waits: false }),
};

const lastRows = new WeakMap<Term, Term>();

/** `bars` emits with each of the member's bars, and `row` gives the number of each of the universe's rows. */
export function readMember(as: keyof typeof READINGS, stream: Term, clock: Term, bars: Term, row: Term): Term {
  const lastRow = lastRows.get(bars) ?? sampleAt.of(bars, row);
  lastRows.set(bars, lastRow);
  const inputs = [clock, stream, lastRow, row];
  const schema = {
    inputs: inputs.map(({ kind }) => ({ kind, lookback: 1 })),
    output: as === "condition" ? "bool" : "f64",
    clocked: true,
  } as const;
  const type = `a member's ${as}`;
  return new Call({ label: type, type, schema, sparse: true, create: () => READINGS[as] }, inputs, []).outputs[0];
}
