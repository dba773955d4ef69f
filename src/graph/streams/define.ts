import {
  type ArgDefinition,
  type ArgValue,
  argProblem,
  type Field,
  type InputDefinition,
  type NodeDefinition,
  type StreamInput,
  slotsOf,
} from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { type Behaviour, type Firing, type NodeSchema, outputNames } from "../../core/node.js";
import type { ScalarKind } from "../../core/scalar.js";
import { lowerNode } from "../program/call.js";
import { type Fixed, literal, type Term } from "../program/terms.js";
import {
  type Bundle,
  Call,
  checkBundle,
  checkOperand,
  describe,
  Group,
  kindOf,
  type Operand,
  Param,
  Stream,
} from "./handles.js";
import type * as typed from "./types.js";

type Inputs = readonly InputDefinition[];
type Args = readonly ArgDefinition<ArgValue>[];
type Output = NodeSchema["output"];

type Plain<A> = A extends { readonly type: "text" } ? string : number;
type PlainArgs<A extends Args> = { -readonly [P in keyof A]: Plain<A[P]> };
type WrittenInputs<I extends Inputs> = {
  -readonly [P in keyof I]: I[P] extends StreamInput<infer K> ? typed.Operand<K> : WrittenBars<I[P]>;
};
type WrittenBars<I> = I extends { readonly fields: readonly (infer F extends keyof Bundle)[] }
  ? Pick<Bundle, F>
  : Bundle;
type WrittenArgs<A> = A extends readonly [infer First, ...infer Rest]
  ? First extends { readonly default: ArgValue }
    ? [Plain<First>?, ...Partial<WrittenArgs<Rest>>]
    : [Plain<First>, ...WrittenArgs<Rest>]
  : [];
type Streams<O extends Output> = O extends ScalarKind
  ? typed.Stream<O>
  : { readonly [P in keyof O]: O[P] extends ScalarKind ? typed.Stream<O[P]> : never };

/** A type of node, as its author writes it. */
export interface NodeSpec<I extends Inputs, A extends Args, O extends Output> {
  readonly name: string;
  readonly summary?: string;
  readonly inputs: I;
  readonly args?: A;
  /** The default is one f64. Several are named: `{ upper: "f64", lower: "f64" }`. */
  readonly output?: O;
  readonly firing?: Firing;
  /** Emits on some firings only, even when warm. */
  readonly sparse?: boolean;
  /** @internal Its only silence is at the start, for as long as the data makes it. */
  readonly startsLate?: boolean;
  /** @internal It emits once or twice in a run, so that generated code may take its value as a constant. */
  readonly rare?: boolean;
  /** @internal Its behaviour is an `OrderReader`. */
  readonly readsOrder?: boolean;
  /** @internal Only its first input wakes it, and it waits for no other. */
  readonly clocked?: boolean;
  /** How many values `ctx.window` keeps of each input. The default is 1. */
  lookback?(...args: PlainArgs<A>): number;
  /** How many firings pass before every output has emitted. The default is 0. */
  warmup?(...args: PlainArgs<A>): number;
  /** Makes one instance. All of the node's state belongs in here. */
  create(...args: PlainArgs<A>): Behaviour;
}

type SlotTerms<I> = I extends readonly [infer First, ...infer Rest]
  ? First extends { readonly fields: infer Fields extends readonly unknown[] }
    ? [...{ -readonly [P in keyof Fields]: Term }, ...SlotTerms<Rest>]
    : [Term, ...SlotTerms<Rest>]
  : [];
type ArgTerms<A extends Args, T> = { -readonly [P in keyof A]: A[P] extends { readonly type: "text" } ? string : T };
type OutputTerms<O extends Output> = O extends ScalarKind ? Term : { readonly [P in keyof O]: Term };

/** A standard node that is made of operations and other nodes. Sets share its parts, and what is not read is dropped. */
export interface CompositeSpec<I extends Inputs, A extends Args, O extends Output>
  extends Omit<NodeSpec<I, A, O>, "create"> {
  lower(...operands: [...SlotTerms<I>, ...ArgTerms<A, Term>]): NoInfer<OutputTerms<O>>;
}

/** The function that puts a node into a strategy: its inputs first, then its arguments. */
export interface NodeFunction<I extends Inputs = Inputs, A extends Args = Args, O extends Output = Output> {
  (...given: [...WrittenInputs<I>, ...WrittenArgs<A>]): Streams<O>;
  readonly definition: NodeDefinition;
  /** @internal The same for a composite's use: a term for each slot, and then every argument. */
  of(...operands: [...SlotTerms<I>, ...ArgTerms<A, Term | number>]): OutputTerms<O>;
}

/** Turns a node's definition into its builder function. */
export function define<const I extends Inputs, const A extends Args = [], const O extends Output = "f64">(
  spec: NodeSpec<I, A, O>,
  origin?: string,
): NodeFunction<I, A, O> {
  const definition = { ...spec, args: spec.args ?? [], output: spec.output ?? "f64", origin } as NodeDefinition;
  const call = (...given: unknown[]): unknown => streamsOf(checkCall(definition, given));
  const of = (...operands: unknown[]): unknown => termsOf(definition, operands);
  return Object.assign(call, { definition, of }) as NodeFunction<I, A, O>;
}

export function composite<const I extends Inputs, const A extends Args = [], const O extends Output = "f64">(
  spec: CompositeSpec<I, A, O>,
): NodeFunction<I, A, O> {
  return define(spec as unknown as NodeSpec<I, A, O>);
}

function termsOf(definition: NodeDefinition, operands: readonly unknown[]): unknown {
  const slots = slotsOf(definition).length;
  const args = operands.slice(slots).map((arg) => (typeof arg === "number" ? literal(arg) : (arg as Fixed | string)));
  const outputs = lowerNode(definition, operands.slice(0, slots) as Term[], args);
  const names = outputNames(definition);
  return names.length === 0 ? outputs[0] : Object.fromEntries(names.map((name, i) => [name, outputs[i]]));
}

/** The definition behind a builder function; undefined for anything else. */
export function definitionOf(value: unknown): NodeDefinition | undefined {
  return typeof value === "function" ? (value as Partial<NodeFunction>).definition : undefined;
}

/** How the node is called, such as `sma(source, length)`. */
export function signatureOf({ name, inputs, args }: NodeDefinition): string {
  const written = args.map((arg) =>
    arg.default === undefined ? arg.name : `${arg.name} = ${JSON.stringify(arg.default)}`,
  );
  return `${name}(${[...inputs.map((input) => input.name), ...written].join(", ")})`;
}

function checkCall(definition: NodeDefinition, given: readonly unknown[]): Call {
  const { name, inputs, args } = definition;
  if (given.length > inputs.length + args.length) {
    throw new InputError(`${name} was given ${given.length} arguments, but it is ${signatureOf(definition)}`);
  }
  const operands = inputs.flatMap((input, i): Operand<ScalarKind>[] => {
    const where = `${name}: ${input.name}`;
    if ("fields" in input) return checkBars(given[i], input.fields, where);
    return [checkOperand(given[i], input.kind, where)];
  });
  const values = args.map((arg, i) => {
    const position = inputs.length + i;
    // An explicit undefined is a misspelt parameter more often than a wish for the default.
    const value = position < given.length ? given[position] : arg.default;
    if (value instanceof Param && kindOf(value) === "f64" && arg.type !== "text") return value;
    if (typeof value !== "number" && typeof value !== "string") {
      const wanted = arg.type === "text" ? "a text" : "a number or a declared parameter";
      throw new InputError(`${name}: ${arg.name} must be ${wanted}, not ${describe(value)}`);
    }
    const problem = argProblem(arg, value);
    if (problem) throw new InputError(`${name}: ${problem}`);
    return value;
  });
  return new Call(definition, operands, values);
}

/** A source, or streams under the names of its fields, as `heikinAshi` gives. */
function checkBars(value: unknown, fields: readonly Field[], where: string): Operand<ScalarKind>[] {
  const given = Object(value);
  const bars = fields.every((field) => field in given && given[field] instanceof Stream)
    ? (value as Bundle)
    : checkBundle(value, where);
  return fields.map((field) => checkOperand(bars[field], field === "time" ? "timestamp" : "f64", `${where}.${field}`));
}

function streamsOf(call: Call): unknown {
  const { output } = call.definition;
  if (typeof output === "string") return new Stream(output, { call });
  const named = Object.entries(output).map(([name, kind]) => [name, new Stream(kind, { call, output: name })]);
  return Object.freeze(Object.assign(new Group(call.definition.name), Object.fromEntries(named)));
}
