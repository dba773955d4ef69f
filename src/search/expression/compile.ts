import type { AnyNode, BinaryExpression, CallExpression } from "acorn";
import { InputError } from "../../core/errors.js";
import { LIMITS, plural } from "../../core/limits.js";
import type { ParamValue } from "../../graph/blueprint/types.js";
import { amountOf, type Cost, type Costs, withoutUnits } from "../../grid/costs.js";
import { findMetric, METRICS } from "../../metrics/metrics.js";
import { optionText } from "../../options/spelling.js";
import { type Layout, labelColumns, offsetIn } from "../rows.js";
import { ARITHMETIC, COMPARISONS, conditional, type Evaluate, FUNCTIONS, LOGIC, negate, not } from "./operations.js";
import { BadExpression, parse, tooDeep } from "./parse.js";

export interface Compiled {
  readonly evaluate: Evaluate;
  /** Where in a row the columns that it reads lie. */
  readonly reads: readonly number[];
}

interface Term {
  readonly evaluate: Evaluate;
  /** A condition may stand for a number, 1 or 0, but not the reverse. */
  readonly isCondition?: boolean;
}

interface Column {
  readonly name: string;
  readonly offset: number;
  readonly choices?: readonly ParamValue[];
}

const REMEDIES: Readonly<Record<string, string>> = {
  "^": "write ** for a power",
  "&": "write && for and",
  "|": "write || for or",
};

/** Turns the text of `rank`, a number, or of `where`, a condition, into a function of a row's cells. */
export function compile(option: "rank" | "where", text: string, layout: Layout, costs?: Costs): Compiled {
  try {
    const columns = new Map(labelColumns({ costs }, layout));
    const compiler = new Compiler(layout, columns);
    const hasUnits = [...columns.values()].some((cost) => typeof cost === "string");
    const { evaluate, isCondition } = compiler.term(parse(hasUnits ? withoutUnits(text) : text, layout));
    if (option === "where" && !isCondition)
      throw new BadExpression("it is not a condition; compare it with something, as in 'trades>=30'");
    if (option === "rank" && isCondition)
      throw new BadExpression(`it is a condition, not a number to rank by; give it to ${optionText("where")}`);
    return { evaluate, reads: [...compiler.reads] };
  } catch (error) {
    if (!(error instanceof BadExpression || error instanceof InputError)) throw error;
    const shown = text.length > 80 ? `${text.slice(0, 77)}...` : text;
    throw new InputError(`${optionText(option)} "${shown}": ${error.message}`);
  }
}

class Compiler {
  readonly reads = new Set<number>();
  private depth = 0;

  constructor(
    private readonly layout: Layout,
    private readonly costs: ReadonlyMap<string, Cost>,
  ) {}

  term(node: AnyNode): Term {
    if (++this.depth > LIMITS.expressionNesting) throw tooDeep();
    const cost = this.cost(node);
    const column = cost ? undefined : this.columnOf(node);
    const term = cost ?? (column ? this.read(column) : this.operation(node));
    this.depth--;
    return term;
  }

  /** A cost is the same in every row of a level. Its name may have dots, as `costs.spread.eur` does. */
  private cost(node: AnyNode): Term | undefined {
    const cost = this.costs.get(pathOf(node));
    if (cost === undefined) return undefined;
    const amount = amountOf(cost);
    return { evaluate: () => amount };
  }

  private operation(node: AnyNode): Term {
    switch (node.type) {
      case "ParenthesizedExpression":
        return this.term(node.expression);
      case "Literal": {
        if (typeof node.value !== "number" && typeof node.value !== "boolean")
          throw new BadExpression(`${node.raw} is not a number; text can only be compared with a choice`);
        const value = Number(node.value);
        return { evaluate: () => value, isCondition: typeof node.value === "boolean" };
      }
      case "UnaryExpression":
        if (node.operator === "!") return { evaluate: not(this.condition(node.argument, "!")), isCondition: true };
        if (node.operator === "-") return { evaluate: negate(this.number(node.argument)) };
        if (node.operator === "+") return { evaluate: this.number(node.argument) };
        throw unsupported(node.operator);
      case "BinaryExpression":
        if (node.operator in COMPARISONS) return { evaluate: this.comparison(node), isCondition: true };
        if (!(node.operator in ARITHMETIC)) throw unsupported(node.operator);
        return { evaluate: ARITHMETIC[node.operator](this.number(node.left), this.number(node.right)) };
      case "LogicalExpression": {
        if (!(node.operator in LOGIC)) throw unsupported(node.operator);
        const sides = [node.left, node.right].map((side) => this.condition(side, node.operator));
        return { evaluate: LOGIC[node.operator](...sides), isCondition: true };
      }
      case "ConditionalExpression": {
        const [test, yes, no] = [this.condition(node.test, "?"), this.term(node.consequent), this.term(node.alternate)];
        const isCondition = yes.isCondition && no.isCondition;
        return { evaluate: conditional(test, yes.evaluate, no.evaluate), isCondition };
      }
      case "CallExpression":
        return { evaluate: this.call(node) };
      case "SequenceExpression":
        throw new BadExpression("it cannot hold a list; join conditions with &&, and write numbers without commas");
      default:
        throw unsupported();
    }
  }

  private number(node: AnyNode): Evaluate {
    return this.term(node).evaluate;
  }

  private condition(node: AnyNode, operator: string): Evaluate {
    const { evaluate, isCondition } = this.term(node);
    if (isCondition) return evaluate;
    throw new BadExpression(`${operator} takes a condition, not a number; write one such as trades > 0`);
  }

  private comparison({ operator, left, right }: BinaryExpression): Evaluate {
    if ([left, right].some((side) => side.type === "BinaryExpression" && side.operator in COMPARISONS))
      throw new BadExpression("comparisons cannot be chained; write a < b && b < c");
    for (const [side, other] of [
      [left, right],
      [right, left],
    ]) {
      const param = this.layout.params.find(({ name }) => name === nameOf(side)?.name);
      if (!param?.choices?.some((choice) => typeof choice !== "number")) continue;
      const column = this.columnOf(side);
      if (!column?.choices) continue;
      const written = other.type === "Literal" ? String(other.value) : nameOf(other)?.name;
      const chosen = column.choices.findIndex((choice) => String(choice) === written);
      if (chosen < 0 || /[<>]/.test(operator)) throw misusedChoice(column);
      return COMPARISONS[operator](this.cell(column), () => chosen);
    }
    return COMPARISONS[operator](this.number(left), this.number(right));
  }

  private call({ callee, arguments: given }: CallExpression): Evaluate {
    const { name = "", owner = "Math" } = nameOf(callee) ?? {};
    const found = owner === "Math" ? FUNCTIONS.get(name) : undefined;
    if (!found) throw new BadExpression(`it can call only ${[...FUNCTIONS.keys()].join(", ")}`);
    const { arity, apply } = found;
    if (arity === Infinity ? given.length < 2 : given.length !== arity)
      throw new BadExpression(`${name} takes ${arity === Infinity ? "2 values or more" : plural(arity, "value")}`);
    return apply(...given.map((each) => this.number(each)));
  }

  /** The column that a node names, if it is a name. */
  private columnOf(node: AnyNode): Column | undefined {
    const { name, owner } = nameOf(node) ?? {};
    if (name === undefined || (owner && owner !== "params" && owner !== "metrics")) return undefined;
    const { params, metrics } = this.layout;
    const offset = owner === "metrics" ? -1 : params.findIndex((param) => param.name === name);
    if (offset >= 0 && !owner && metrics.some((metric) => metric === name))
      throw new BadExpression(`${name} is both a metric and a parameter; write metrics.${name} or params.${name}`);
    if (offset >= 0) return { ...params[offset], offset };
    if (owner === "params")
      throw new BadExpression(`there is no parameter ${name}; choose from ${params.map((p) => p.name).join(", ")}`);
    if (owner || METRICS.some((metric) => metric.name === name)) findMetric(name, metrics);
    return { name, offset: offsetIn(this.layout, name) };
  }

  private read(column: Column): Term {
    const { name, offset, choices } = column;
    const cell = this.cell(column);
    if (!choices) return { evaluate: cell, isCondition: name === "ruined" && offset >= this.layout.params.length };
    if (choices.some((choice) => typeof choice === "string")) throw misusedChoice(column);
    const values = Float64Array.from(choices, Number);
    const isCondition = choices.every((choice) => typeof choice === "boolean");
    return { evaluate: (cells, at) => values[cell(cells, at)], isCondition };
  }

  private cell({ offset }: Column): Evaluate {
    this.reads.add(offset);
    return (cells, at) => cells[at + offset];
  }
}

/** The parts of `name` or `owner.name`. */
function nameOf(node: AnyNode): { readonly name: string; readonly owner?: string } | undefined {
  if (node.type === "Identifier") return { name: node.name };
  if (node.type !== "MemberExpression" || node.computed) return undefined;
  const { object, property } = node;
  if (object.type !== "Identifier" || property.type !== "Identifier") return undefined;
  return { name: property.name, owner: object.name };
}

function pathOf(node: AnyNode): string {
  if (node.type === "MemberExpression" && !node.computed) return `${pathOf(node.object)}.${pathOf(node.property)}`;
  return node.type === "Identifier" ? node.name : "";
}

function misusedChoice({ name, choices = [] }: Column): BadExpression {
  return new BadExpression(`compare ${name} by = or != with one of ${choices.join(", ")}`);
}

function unsupported(operator?: string): BadExpression {
  const allowed = "use metrics, parameters, numbers, + - * / **, comparisons, && || ! and ?:";
  if (operator === undefined) return new BadExpression(`it is more than arithmetic; ${allowed}`);
  return new BadExpression(`there is no operator ${operator}; ${REMEDIES[operator] ?? allowed}`);
}
