// A body as one firing in JavaScript: each operation's own definition, in order, with nothing estimated.

import type { Ctx } from "../../core/ctx.js";
import { specialise } from "../../core/specialise.js";
import { type Body, Slot, termsUnder } from "../../graph/program/body.js";
import { type Application, Fixed, type Operation, type Term } from "../../graph/program/terms.js";

/** `values` holds the body's arguments. The first of them are its states. */
export type Step = (ctx: Ctx, values: Float64Array) => void;

/** V8 boxes a double that crosses a call, and inlines only small functions for certain. The others go through here. */
const operands = new Float64Array(3);
const callers = new WeakMap<Operation, (operands: Float64Array) => void>();

function caller(apply: Operation["apply"]): (operands: Float64Array) => void {
  return (values) => {
    values[0] = apply(values[0], values[1], values[2]);
  };
}

function functionOf(operation: Operation): unknown {
  if (isSmall(operation)) return operation.apply;
  if (!callers.has(operation)) callers.set(operation, specialise(caller)(operation.apply));
  return callers.get(operation);
}

const isSmall = ({ rounds, code }: Operation): boolean => code !== undefined || !rounds;

export function compileStep({ nexts, outputs }: Body): Step {
  const functions: unknown[] = [];
  const names = new Map<string, string>();
  const nameOf = (term: Term): string => names.get(term.key) as string;

  const lines = termsUnder([...nexts, ...outputs]).map((term, i) => {
    names.set(term.key, `t${i}`);
    if (term instanceof Fixed) return `const t${i} = ${term.kind === "bool" ? term.valueIn([]) : term.key};`;
    if (term instanceof Slot) {
      const isInput = term.role === "input" || term.role === "rare";
      return `const t${i} = ${isInput ? `ctx.column(${term.index}).newest` : `values[${term.index}]`};`;
    }
    const { operation, operands: given } = term as Application;
    const index = functions.push(functionOf(operation)) - 1;
    if (isSmall(operation)) return `const t${i} = f${index}(${given.map(nameOf).join()});`;
    const passed = given.map((operand, at) => `operands[${at}] = ${nameOf(operand)};`);
    // V8 does not inline a call made this way. If it did, it could run out of budget half-way into the operation.
    return `${passed.join(" ")} functions[${index}].call(undefined, operands); const t${i} = operands[0];`;
  });
  // A long step uses up what V8 will inline, so no double is passed to `ctx` or returned by it.
  lines.push(
    ...nexts.map((next, state) => `values[${state}] = ${nameOf(next)};`),
    ...outputs.map((output, i) =>
      output.kind === "bool"
        ? `ctx.emitBool(${nameOf(output)} === 1, ${i});`
        : `operands[0] = ${nameOf(output)}; ctx.emitFirst(operands, ${i});`,
    ),
  );
  const source = `"use strict"; return (ctx, values) => { ${lines.join("\n")} };`;
  const bind = new Function("operands", "functions", ...functions.map((_, i) => `f${i}`), source);
  return bind(operands, functions, ...functions);
}
