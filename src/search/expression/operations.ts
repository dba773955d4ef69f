import { portable } from "../../nodes/math/portable.js";

/** Gives a number for the row that starts at `at`. NaN is undefined, and a condition is 1, 0 or undefined. */
export type Evaluate = (cells: Float64Array, at: number) => number;

type Operation = (...operands: Evaluate[]) => Evaluate;

/** An undefined value stays undefined, even to the power of 0. */
const power: Operation = (a, b) => (cells, at) => {
  const base = a(cells, at);
  return Number.isNaN(base) ? base : portable().pow(base, b(cells, at));
};

export const ARITHMETIC: Readonly<Record<string, Operation>> = {
  "+": (a, b) => (cells, at) => a(cells, at) + b(cells, at),
  "-": (a, b) => (cells, at) => a(cells, at) - b(cells, at),
  "*": (a, b) => (cells, at) => a(cells, at) * b(cells, at),
  "/": (a, b) => (cells, at) => a(cells, at) / b(cells, at),
  "**": power,
};

/** A comparison with an undefined value is undefined, so that neither it nor its opposite is met. */
const comparison =
  (below: number, equal: number, above: number): Operation =>
  (a, b) =>
  (cells, at) => {
    const left = a(cells, at);
    const right = b(cells, at);
    return left < right ? below : left > right ? above : left === right ? equal : Number.NaN;
  };

export const COMPARISONS: Readonly<Record<string, Operation>> = {
  "<": comparison(1, 0, 0),
  "<=": comparison(1, 1, 0),
  ">": comparison(0, 0, 1),
  ">=": comparison(0, 1, 1),
  "==": comparison(0, 1, 0),
  "===": comparison(0, 1, 0),
  "!=": comparison(1, 0, 1),
  "!==": comparison(1, 0, 1),
};

/** Either side settles it by being `decisive`, even if the other is undefined. */
const logical =
  (decisive: number): Operation =>
  (a, b) =>
  (cells, at) => {
    const left = a(cells, at);
    if (left === decisive) return left;
    const right = b(cells, at);
    return right === decisive || !Number.isNaN(left) ? right : left;
  };

export const LOGIC: Readonly<Record<string, Operation>> = { "&&": logical(0), "||": logical(1) };

export const not: Operation = (a) => (cells, at) => 1 - a(cells, at);
export const negate: Operation = (a) => (cells, at) => -a(cells, at);

export const conditional: Operation = (test, yes, no) => (cells, at) => {
  const met = test(cells, at);
  return met === 1 ? yes(cells, at) : met === 0 ? no(cells, at) : met;
};

const fold =
  (pick: (a: number, b: number) => number): Operation =>
  (...operands) =>
    operands.reduce((a, b) => (cells, at) => pick(a(cells, at), b(cells, at)));

/** An `arity` of Infinity stands for two or more. */
export const FUNCTIONS: ReadonlyMap<string, { readonly arity: number; readonly apply: Operation }> = new Map([
  ["abs", { arity: 1, apply: (a) => (cells, at) => Math.abs(a(cells, at)) }],
  ["min", { arity: Infinity, apply: fold(Math.min) }],
  ["max", { arity: Infinity, apply: fold(Math.max) }],
  ["sqrt", { arity: 1, apply: (a) => (cells, at) => Math.sqrt(a(cells, at)) }],
  ["log", { arity: 1, apply: (a) => (cells, at) => portable().ln(a(cells, at)) }],
  ["exp", { arity: 1, apply: (a) => (cells, at) => portable().exp(a(cells, at)) }],
  ["pow", { arity: 2, apply: power }],
]);
