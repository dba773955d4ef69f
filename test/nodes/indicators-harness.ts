import { Scalar, Sim } from "aura-sim";
import { slotsOf } from "../../src/core/definition.js";
import { outputNames } from "../../src/core/node.js";

/**
 * What a node emits at each row, undefined for nothing. `columns` is a list for a node of one input, and otherwise has
 * a list for each slot by name.
 */
export function emitted({ definition }, columns, args = [], output = undefined) {
  const slots = slotsOf(definition);
  const inputs = slots.map(({ name }) => (Array.isArray(columns) ? columns : columns[name]));
  const behaviour = definition.create(...definition.args.map((arg, i) => args[i] ?? arg.default));
  const index = output === undefined ? 0 : outputNames(definition).indexOf(output);
  const node = {
    schema: () => ({ inputs: slots.map(({ kind }) => ({ kind, lookback: 1 })), output: "f64" }),
    eval: (ctx) =>
      behaviour.eval({
        f64: (slot) => ctx.f64(slot),
        timestamp: (slot) => ctx.timestamp(slot),
        emit: (value, to = 0) => to === index && ctx.emit(value),
      }),
  };
  const targets = slots.map((_slot, slot) => ({ node: 0, slot, source: slot }));
  const sim = Sim.bootstrap(
    [node],
    targets,
    [],
    slots.map(({ kind }) => kind),
    0,
  );
  const records = inputs[0].map((_value, i) => [
    BigInt(i),
    ...slots.map(({ kind }, slot) => Scalar[kind](inputs[slot][i])),
  ]);
  return sim.run(records).map((scalar) => scalar?.value);
}

/** The rows at which two series differ by more than 1e-9 of the expected value, or of `floor` if that is larger. */
export function differences(actual, expected, floor = 0) {
  const near = (a, b) => Object.is(a, b) || Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(b), floor);
  return expected.flatMap((value, row) =>
    near(actual[row], value) ? [] : { row, actual: actual[row], expected: value },
  );
}
