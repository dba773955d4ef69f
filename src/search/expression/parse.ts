import { createRequire } from "node:module";
import type { Expression, Identifier, Literal } from "acorn";
import { lazy } from "../../core/lazy.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import type { Layout } from "../rows.js";

/** Loaded on first use, since most rankings and conditions can do without it. */
const acorn = lazy((): typeof import("acorn") => createRequire(import.meta.url)("acorn"));

const COMPARISON = /^([^<>=!\s]+)\s*(<=|>=|==|!=|<|>|=)\s*(\S.*)$/s;
const QUOTED_OR_LONE_EQUALS = /("[^"]*"|'[^']*')|(?<![<>=!])=(?!=)/g;
const NOWHERE = { start: 0, end: 0 };

/** What is wrong with an expression, and the remedy. The caller says which option it came from. */
export class BadExpression extends Error {}

/** The syntax tree of an expression, in which `=` compares. Nothing is ever run. */
export function parse(text: string, layout: Layout): Expression {
  if (text.length > LIMITS.expressionLength)
    throw new BadExpression(`it is longer than ${formatCount(LIMITS.expressionLength)} characters; shorten it`);
  return plainComparison(text.trim(), layout) ?? parseInFull(text.trim());
}

/** A column against a value. A choice needs no quotes here, whatever it holds: `span=1h`. */
function plainComparison(text: string, { params, metrics }: Layout): Expression | undefined {
  const [, name, operator, operand] = COMPARISON.exec(text) ?? [];
  const param = params.find((each) => each.name === name);
  if (!param && !metrics.some((metric) => metric === name)) return undefined;
  const value = param?.choices?.find((choice) => String(choice) === operand) ?? Number(operand);
  if (Number.isNaN(value)) return undefined;
  const left: Identifier = { type: "Identifier", name, ...NOWHERE };
  const right: Literal = { type: "Literal", value, ...NOWHERE };
  return { type: "BinaryExpression", operator: operator === "=" ? "==" : (operator as "<"), left, right, ...NOWHERE };
}

function parseInFull(text: string): Expression {
  const source = text.replace(QUOTED_OR_LONE_EQUALS, (_, quoted) => quoted ?? "==");
  const onComment = (): never => {
    throw new BadExpression("it cannot hold a comment; divide with one /");
  };
  let tree: Expression;
  try {
    const options = { ecmaVersion: 2022, sourceType: "module", preserveParens: true, onComment } as const;
    tree = acorn().parseExpressionAt(source, 0, options);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    if (error.message.includes("stack space")) throw tooDeep();
    throw unreadable(source, Reflect.get(error, "pos"));
  }
  if (tree.end < source.length) throw unreadable(source, tree.end);
  return tree;
}

export function tooDeep(): BadExpression {
  return new BadExpression(`it nests more than ${LIMITS.expressionNesting} deep; simplify it`);
}

function unreadable(source: string, from: number): BadExpression {
  if (/%\s*($|[)&|?:])/.test(source))
    return new BadExpression("write a percentage as a plain number, as in winRatePct > 50");
  if (/=[<>]/.test(source)) return new BadExpression("write >= and <= that way round, and an expression without =>");
  const rest = source.slice(from).trim();
  if (rest === "") return new BadExpression("it ends too soon; look for a missing value or bracket");
  const remedy = /^(and|or|not)\b/i.test(rest)
    ? "write && for and, || for or, and ! for not"
    : rest.startsWith("**")
      ? "put brackets around the power or its base, as in -(a ** 2)"
      : "write numbers, names and operators as in JavaScript, and a choice in quotes";
  return new BadExpression(`it cannot be read from "${rest.slice(0, 20)}" on; ${remedy}`);
}
