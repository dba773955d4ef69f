// Which of a strategy's calls become nodes, and in what order.

import type { ScalarKind } from "../core/scalar.js";
import { checkGraphSize } from "../graph/blueprint/shape.js";
import { type Call, type Operand, Stream } from "../graph/streams/handles.js";
import { typeOf } from "../nodes/catalog.js";

/** The calls that these streams depend on, in the order written. Unused ones are left out. */
export function dependenciesOf(operands: Operand<ScalarKind>[]): Call[] {
  const calls = new Set<Call>();
  for (const operand of operands) {
    if (operand instanceof Stream && "frozen" in operand.origin) operands.push(operand.origin.frozen);
    const call = callOf(operand);
    if (!call || calls.has(call)) continue;
    calls.add(call);
    operands.push(...call.inputs);
  }
  checkGraphSize(calls.size);
  return inFoldOrder(
    [...calls].sort((a, b) => a.serial - b.serial),
    operands,
  );
}

/** The nodes that take any number of operands by folding them from the left. */
const FOLDS = ["and", "or", "min", "max"];

/**
 * `a && b && c` makes its first `and` before c is written, and `and(a, b, c)` after. They must give one blueprint, so a
 * step of a fold that only the next step reads is listed just before it. `reads` has each use of a stream.
 */
function inFoldOrder(calls: readonly Call[], reads: readonly Operand<ScalarKind>[]): Call[] {
  const readers = new Map<Call | undefined, number>();
  for (const read of reads) readers.set(callOf(read), (readers.get(callOf(read)) ?? 0) + 1);
  const previous = new Map<Call, Call>();
  for (const call of calls) {
    const first = callOf(call.inputs[0]);
    const folds = FOLDS.includes(typeOf(call.definition)) && first?.definition === call.definition;
    if (folds && readers.get(first) === 1 && first.serial < call.serial) previous.set(call, first);
  }
  const moved = new Set(previous.values());
  return calls.flatMap((last) => {
    const steps: Call[] = [];
    for (let step = moved.has(last) ? undefined : last; step; step = previous.get(step)) steps.push(step);
    return steps.reverse();
  });
}

function callOf(operand: Operand<ScalarKind> | undefined): Call | undefined {
  return operand instanceof Stream && "call" in operand.origin ? operand.origin.call : undefined;
}
