import { InputError } from "../../core/errors.js";
import { isOperator } from "../../graph/blueprint/formula.js";
import { isBuilding } from "../../graph/streams/building.js";
import { Bundle, describe, Group, isHandle, kindOf, Param, type Stream } from "../../graph/streams/handles.js";
import * as nodes from "../../nodes/index.js";

/** What rewritten code calls. */
export interface Runtime {
  /** Whether a value is a stream, a parameter or a node's several outputs. */
  isHandle(value: unknown): boolean;
  /** An operator, a built-in function or a statement's keyword, of which some operand is a stream or a parameter. */
  apply(operator: string, ...operands: unknown[]): unknown;
  /** The callback to give to an array's method that takes its result for true or false. */
  predicate(method: string, callback: unknown): unknown;
  /** Throws if a stream or a parameter is looked for among plain values. */
  checkLookup(method: string, collection: unknown, key: unknown): void;
}

/** In place of an operator: `a ? a && b : b`, and a search whose result is only counted. */
export const PRESENCE = "a test for being there";
export const COUNTING = "a count by filter";

// biome-ignore lint/suspicious/noExplicitAny: the operands are a user's values, and each node checks its own
type Make = (...operands: any[]) => unknown;

/** How an operator is computed: on streams by a node, and as a node's argument by an operator of formulas. */
interface Implementation {
  readonly node?: Make;
  readonly formula?: string;
}

const { and, or, not, select } = nodes;
const isCondition = (value: unknown): boolean => kindOf(value) === "bool";

/** `eq` and `ne` compare numbers, so conditions become 1 or 0 first. */
function equality(compare: Make): Make {
  return (a, b) => (isCondition(a) && isCondition(b) ? compare(select(a, 1, 0), select(b, 1, 0)) : compare(a, b));
}

const choose: Make = (test, yes, no) =>
  isCondition(yes) && isCondition(no) ? or(and(test, yes), and(not(test), no)) : select(test, yes, no);

const OPERATORS: Record<string, Implementation | undefined> = {
  "+": { node: nodes.add, formula: "decimal +" },
  "-": { node: nodes.sub, formula: "decimal -" },
  "*": { node: nodes.mul, formula: "decimal *" },
  "/": { node: nodes.div, formula: "decimal /" },
  "**": { node: nodes.pow, formula: "decimal **" },
  "%": { formula: "%" },
  neg: { node: nodes.neg, formula: "neg" },
  "<": { node: nodes.lt, formula: "<" },
  "<=": { node: nodes.le, formula: "<=" },
  ">": { node: nodes.gt, formula: ">" },
  ">=": { node: nodes.ge, formula: ">=" },
  "==": { node: equality(nodes.eq), formula: "===" },
  "===": { node: equality(nodes.eq), formula: "===" },
  "!=": { node: equality(nodes.ne), formula: "!==" },
  "!==": { node: equality(nodes.ne), formula: "!==" },
  "&&": { node: and, formula: "&&" },
  "||": { node: or, formula: "||" },
  "!": { node: not, formula: "!" },
  "?": { node: choose, formula: "?" },
  "Math.abs": { node: nodes.abs, formula: "abs" },
  "Math.ceil": { formula: "ceil" },
  "Math.exp": { node: nodes.exp },
  "Math.floor": { node: nodes.floor, formula: "floor" },
  "Math.log": { node: nodes.log },
  "Math.max": { node: nodes.max, formula: "max" },
  "Math.min": { node: nodes.min, formula: "min" },
  "Math.pow": { node: nodes.pow, formula: "decimal **" },
  "Math.round": { node: (a) => nodes.round(a), formula: "decimal round" },
  "Math.sign": { node: nodes.sign, formula: "sign" },
  "Math.sqrt": { node: nodes.sqrt, formula: "sqrt" },
  "Math.trunc": { formula: "trunc" },
};

const STATEMENTS = ["if", "while", "for", "switch", PRESENCE];

const isOperand = (value: unknown): boolean => isHandle(value) || ["number", "boolean"].includes(typeof value);

/** A source is left out: `if (daily)` can only ask whether there is one, but `if (supertrend(bars))` is a mistake. */
const isOutputs = (value: unknown): value is Group => value instanceof Group && !(value instanceof Bundle);

/** Whether this only asks what a value is, as `stop === undefined` does, and so keeps JavaScript's meaning. */
export function isIdentityTest(operator: string, operands: readonly unknown[]): boolean {
  return /^[=!]==?$/.test(operator) && !operands.every(isOperand);
}

function apply(operator: string, ...operands: unknown[]): unknown {
  const [first, second] = operands;
  const isIdentity = isIdentityTest(operator, operands);
  if (!isIdentity || operands.some(isOperand)) operands.find(isOutputs)?.[Symbol.toPrimitive]();
  if (isIdentity) return operator.startsWith("!") !== (first === second);
  if (STATEMENTS.includes(operator)) throw cannotTestError(operator, first);
  switch (operator) {
    case "plus":
    case "Number":
      return isCondition(first) ? apply("?", first, 1, 0) : first;
    case "Boolean":
      if (isCondition(first)) return first;
      throw new InputError(`Boolean was given ${describe(first)}; compare it, as in value !== 0`);
    case "Array":
      if (!(first instanceof Param)) return [first];
      throw new InputError(
        "a parameter cannot be an array's length, since that changes the graph; declare it with choice",
      );
    case "isNaN":
    case "Number.isNaN":
      return apply("!==", first, first);
    case "Math.min":
    case "Math.max":
      return operands.reduce((a, b) =>
        isHandle(a) || isHandle(b)
          ? compute(operator, [a, b])
          : Math[operator === "Math.min" ? "min" : "max"](a as number, b as number),
      );
    default:
      return compute(operator, operands);
  }
}

/** Arithmetic on parameters alone is kept both ways, since its use decides: as an input it is nodes, as an argument a formula. */
function compute(operator: string, operands: unknown[]): unknown {
  const { node, formula } = OPERATORS[operator] ?? {};
  const isFixed = operands.every((each) => each instanceof Param || ["number", "boolean"].includes(typeof each));
  const stream = node && (withOperatorName(operator, () => node(...operands)) as Stream | Stream<"bool">);
  if (isFixed && isOperator(formula, operands.length) && (stream || !operands.some(isCondition))) {
    return new Param(undefined, undefined, { operator: formula as string, operands: operands as Param[], stream });
  }
  if (stream) return stream;
  const remedy = isFixed ? "compute it inside derive((p) => ...)" : "write one with defineNode";
  throw new InputError(
    `${operator} has no node, so it does not work on ${describe(operands.find(isHandle))}; ${remedy}`,
  );
}

/** Names the operator that the user wrote, beside the node that refused it. */
function withOperatorName(operator: string, make: () => unknown): unknown {
  try {
    return make();
  } catch (error) {
    if (error instanceof InputError) error.message = `${operator === "?" ? "?:" : operator} makes ${error.message}`;
    throw error;
  }
}

function cannotTestError(what: string, value: unknown): InputError {
  if (what === PRESENCE)
    return new InputError(
      `in a ? a && b : b, a is ${describe(value)}, so it would choose bar by bar; write a !== undefined to ask if there is one`,
    );
  const others = value instanceof Param ? "declare the parameter with choice" : "join conditions with && and ||";
  const remedy = what === COUNTING ? "add them up, as in Number(a) + Number(b)" : `write test ? a : b, or ${others}`;
  return new InputError(`${what} cannot test ${describe(value)}, which has no value while build runs; ${remedy}`);
}

/** Array callbacks are checked only in `build`, so that they cost nothing on a node's plain values. */
export function predicate(method: string, callback: unknown, refuse = cannotTestError): unknown {
  if (!isBuilding() || typeof callback !== "function") return callback;
  return function (this: unknown, ...args: unknown[]): unknown {
    const result = callback === Boolean ? args[0] : callback.apply(this, args);
    // `filter(Boolean)` drops the gaps from a list of streams, and loses none of them.
    if (isHandle(result) && !(method === "filter" && result === args[0])) throw refuse(method, result);
    return result;
  };
}

function checkLookup(method: string, collection: unknown, key: unknown): void {
  const keys =
    collection instanceof Map ? [...collection.keys()] : collection instanceof Set ? [...collection] : collection;
  if (!Array.isArray(keys) || keys.length === 0 || !keys.every((each) => isOperand(each) && !isHandle(each))) return;
  throw new InputError(
    `${method} cannot look for ${describe(key)}, which has no value while build runs; compare it, as in x === 1 || x === 5`,
  );
}

export const runtime: Runtime = {
  isHandle: (value) => isHandle(value) || isOutputs(value),
  apply,
  predicate,
  checkLookup,
};
