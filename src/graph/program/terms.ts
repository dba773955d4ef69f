// The program that a blueprint is lowered to: a graph of terms, each of which stands for a stream.

import type { ArgValue } from "../../core/definition.js";
import { type Behaviour, type NodeSchema, outputKinds } from "../../core/node.js";
import type { ScalarKind } from "../../core/scalar.js";

/** A function of the latest values of its operands, with no state. A condition is 1 or 0. */
export interface Operation {
  readonly name: string;
  readonly kind: "f64" | "bool";
  /** The definition. The Sim runs this. */
  readonly apply: (a: number, b: number, c: number) => number;
  /** The same on two values at once, as WebAssembly text over the operands $0, $1 and $2. A condition is a mask. */
  readonly code?: string;
  /** Or the same in simpler operations. */
  readonly expand?: (...operands: Term[]) => Term;
  /** About how many nanoseconds a value costs in generated code. */
  readonly cost: number;
  /** How to get near the result in plain doubles, if it may be left at that. */
  readonly estimate?: (...operands: Estimate[]) => Estimate;
  /** Whether its estimate may be off even where its operands are exact. */
  readonly rounds?: boolean;
  /** Whether it compares its two operands, and so needs only estimates of them unless they are nearly equal. */
  readonly compares?: boolean;
}

/** A value that is within a few hundred roundings of `size` from the true one, unless `doubt` holds. */
export interface Estimate {
  readonly value: Term;
  readonly size: Term;
  readonly doubt?: Term;
  /** The value as a fraction, which can be compared without dividing. */
  readonly ratio?: readonly [numerator: Estimate, denominator: Estimate];
}

/** Stands for every column of a parameter row. */
const ALL_COLUMNS = -1;

let serial = 0;

export abstract class Term {
  /** Greater than those of its operands. */
  readonly id = serial++;
  /** Equal for terms that are the same stream. */
  abstract readonly key: string;

  constructor(
    readonly kind: ScalarKind,
    /** A bit for each column of a parameter row that it depends on. */
    readonly columns: number,
  ) {}
}

export type Operand = Term | number;

/** A number that is the same for a whole run. */
export class Fixed extends Term {
  constructor(
    readonly key: string,
    kind: ScalarKind,
    columns: number,
    readonly valueIn: (row: ArrayLike<number>) => number,
  ) {
    super(kind, columns);
  }
}

export function literal(value: number, kind: ScalarKind = "f64"): Fixed {
  return new Fixed(kind === "bool" ? `${value === 1}` : Object.is(value, -0) ? "-0" : `${value}`, kind, 0, () => value);
}

export function parameter(column: number): Fixed {
  return new Fixed(`p${column}`, "f64", bitOf(column), (row) => row[column]);
}

export function toTerm(operand: Operand): Term {
  return typeof operand === "number" ? literal(operand) : operand;
}

/** A term whose values arrive over time. */
export abstract class Varying extends Term {
  readonly key = `#${this.id}`;
  /** The applications whose newest operand this is, so that equal ones exist once. */
  readonly applications = new Map<string, Application>();
}

/** A source of the graph. */
export class Input extends Varying {
  constructor(
    readonly source: number,
    kind: ScalarKind,
  ) {
    super(kind, 0);
  }
}

export class Application extends Varying {
  /** The recurrence whose state it reads. */
  readonly scope: Recurrence | undefined;

  constructor(
    readonly operation: Operation,
    readonly operands: readonly Term[],
  ) {
    super(operation.kind, columnsOfAll(operands));
    this.scope = operands.map(scopeOf).find((scope) => scope !== undefined);
  }
}

/** An operation on some terms. On fixed ones it is fixed itself. */
export function apply(operation: Operation, operands: readonly Term[]): Term {
  const key = `${operation.name}(${operands.map((operand) => operand.key).join()})`;
  const newest = operands.reduce<Varying | undefined>(
    (found, operand) => (operand instanceof Varying && operand.id > (found?.id ?? -1) ? operand : found),
    undefined,
  );
  if (newest) {
    const application = newest.applications.get(key) ?? new Application(operation, operands);
    newest.applications.set(key, application);
    return application;
  }
  const [a, b = a, c = a] = operands as Fixed[];
  const valueIn = (row: ArrayLike<number>): number => operation.apply(a.valueIn(row), b.valueIn(row), c.valueIn(row));
  const columns = columnsOfAll(operands);
  return columns === 0 ? literal(valueIn([]), operation.kind) : new Fixed(key, operation.kind, columns, valueIn);
}

/** A node with a behaviour of its own: a primitive with a window, a user's node, the broker. */
export interface Callee {
  readonly label: string;
  /** Calls of one type with the same arguments and inputs exist once in a batch. One without a type is never shared. */
  readonly type: string | undefined;
  readonly schema: NodeSchema;
  readonly inputNames?: readonly string[];
  /** A user's code, which is watched while it runs, and its number in the blueprint. */
  readonly foreign?: boolean;
  readonly written?: number;
  /** Its kernel is Aura's own, though that calls a user's code. */
  readonly trusted?: boolean;
  /** It emits once or twice in a run, so that generated code may take its value as a constant. */
  readonly rare?: boolean;
  /** It may emit nothing at a firing, even once it has started. */
  readonly sparse?: boolean;
  /** Its behaviour is an `OrderReader`. */
  readonly readsOrder?: boolean;
  lookback?(...args: ArgValue[]): number;
  /** About how many values one instance keeps. */
  windowValues?(args: readonly ArgValue[]): number;
  create(...args: ArgValue[]): Behaviour;
}

export class Call {
  readonly outputs: readonly Output[];

  /** A late input may be filled in afterwards, which is how a loop is closed. */
  constructor(
    readonly callee: Callee,
    readonly inputs: Term[],
    readonly args: readonly (Fixed | string)[],
  ) {
    const fixed = args.filter((arg) => typeof arg !== "string");
    const columns = callee.schema.inputs.some((input) => input.late)
      ? ALL_COLUMNS
      : columnsOfAll([...inputs, ...fixed]);
    this.outputs = outputKinds(callee.schema).map((kind, index) => new Output(this, index, kind, columns));
  }
}

export class Output extends Varying {
  constructor(
    readonly call: Call,
    readonly index: number,
    kind: ScalarKind,
    columns: number,
  ) {
    super(kind, columns);
  }
}

/** Values that are carried from one firing to the next. It fires when any stream that it reads does. */
export class Recurrence {
  readonly states: State[] = [];
  readonly results: Result[] = [];

  addState(initial: number | boolean | Fixed): State {
    const fixed =
      initial instanceof Fixed ? initial : literal(Number(initial), typeof initial === "boolean" ? "bool" : "f64");
    const state = new State(this, fixed);
    this.states.push(state);
    return state;
  }

  /** Makes streams of some of the step's values, once every state has its `next`. */
  finish(values: readonly Term[]): Result[] {
    const columns = columnsOfAll([...this.states, ...this.states.map((state) => state.next), ...values]);
    this.results.push(...values.map((value) => new Result(this, value, columns)));
    return this.results;
  }
}

/** What a variable of a recurrence was left with by the firing before. */
export class State extends Varying {
  next: Term = this;

  constructor(
    readonly scope: Recurrence,
    readonly initial: Fixed,
  ) {
    super(initial.kind, initial.columns);
  }
}

/** A value of a recurrence's step, as a stream. */
export class Result extends Varying {
  constructor(
    readonly recurrence: Recurrence,
    public value: Term,
    columns: number,
  ) {
    super(value.kind, columns);
  }
}

/**
 * A loop over firings. `step` gets each variable as the firing before left it, and returns every variable's next value
 * and any more that are wanted. All of them come back as streams.
 */
export function recurrence<Variable extends string, Step extends Record<Variable, Operand>>(
  initial: Record<Variable, number | boolean | Fixed>,
  step: (last: Record<Variable, Term>) => Step,
): Record<keyof Step, Term> {
  const loop = new Recurrence();
  const states = Object.entries<number | boolean | Fixed>(initial).map(
    ([name, value]) => [name as Variable, loop.addState(value)] as const,
  );
  const values = step(Object.fromEntries(states) as Record<Variable, State>);
  for (const [name, state] of states) state.next = toTerm(values[name]);
  const results = loop.finish(Object.values<Operand>(values).map(toTerm));
  return Object.fromEntries(Object.keys(values).map((name, i) => [name, results[i]])) as Record<keyof Step, Result>;
}

export function scopeOf(term: Term): Recurrence | undefined {
  return term instanceof State || term instanceof Application ? term.scope : undefined;
}

function columnsOfAll(terms: readonly Term[]): number {
  return terms.reduce((columns, term) => columns | term.columns, 0);
}

/** How many combinations of values a term's `columns` have, where each column of a row has its count in `counts`. */
export function combinationsOf(columns: number, counts: readonly number[]): number {
  return counts.reduce((product, count, column) => (columns & bitOf(column) ? product * count : product), 1);
}

/** The columns from 31 on share the last bit. */
function bitOf(column: number): number {
  return 1 << Math.min(column, 31);
}
