import { InputError } from "../../core/errors.js";
import type { Formula, ParamValue } from "./types.js";

// Operands keep JavaScript's own meaning, since a formula stands for the function it was read from.
type Operator = (...operands: number[]) => unknown;

const OPERATORS: Record<string, Operator> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
  // biome-ignore-start lint/suspicious/noDoubleEquals: they stand for the user's own loose comparisons
  "==": (a, b) => a == b,
  "!=": (a, b) => a != b,
  // biome-ignore-end lint/suspicious/noDoubleEquals: as above
  "&&": (a, b) => a && b,
  "||": (a, b) => a || b,
  "!": (a) => !a,
  "?": (test, yes, no) => (test ? yes : no),
  neg: (a) => -a,
  abs: Math.abs,
  ceil: Math.ceil,
  floor: Math.floor,
  // An operator is always handed three operands, and these would count the missing one as NaN.
  max: (a, b) => Math.max(a, b),
  min: (a, b) => Math.min(a, b),
  round: Math.round,
  sqrt: Math.sqrt,
  trunc: Math.trunc,
};

export function isOperator(name: unknown, operands: number): boolean {
  return typeof name === "string" && Object.hasOwn(OPERATORS, name) && OPERATORS[name].length === operands;
}

export function checkFormula(formula: unknown, params: readonly string[]): void {
  if (Array.isArray(formula) && isOperator(formula[0], formula.length - 1)) {
    for (const operand of formula.slice(1)) checkFormula(operand, params);
    return;
  }
  const literal = typeof formula !== "object";
  if (literal || params.includes((formula as { param: string } | null)?.param as string)) return;
  throw new InputError(`blueprint: ${JSON.stringify(formula).slice(0, 80)} is not a formula over ${params.join(", ")}`);
}

/** The function that a checked formula stands for. */
export function compileFormula(formula: Formula): (params: Record<string, ParamValue>) => unknown {
  if (typeof formula !== "object") return () => formula;
  if ("param" in formula) return (params) => params[formula.param];
  const [name, ...rest] = formula;
  const operator = OPERATORS[name];
  const [a, b, c] = rest.map(compileFormula) as ((params: Record<string, ParamValue>) => number)[];
  return (params) => operator(a(params), b?.(params), c?.(params));
}
