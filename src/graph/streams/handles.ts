import type { ArgValue, ExtraField, Field, NodeDefinition } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import type { ScalarKind } from "../../core/scalar.js";
import type { Period } from "../../time/buckets.js";
import type { Holding, ParamValue } from "../blueprint/types.js";
import { refuseUnknownMembers } from "./building.js";
import type * as typed from "./types.js";

/** A parameter's plain values by name, as `derive` sees them. */
// biome-ignore lint/suspicious/noExplicitAny: derive is written apart from the parameters, so it cannot know their types
export type PlainParams = Record<string, any>;

/** An operator applied to parameters and numbers alone. */
export interface Expression {
  /** An operator of formulas. */
  readonly operator: string;
  readonly operands: readonly (Param | number | boolean)[];
  /** The same as nodes, if the operator has one. */
  readonly stream: Stream | Stream<"bool"> | undefined;
}

/** A number that is fixed for a run but not yet known while `build` runs. */
export class Param {
  constructor(
    readonly name: string | undefined,
    /** @internal Set by `derive`. */
    readonly compute?: (params: Record<string, ParamValue>) => number,
    /** @internal Set by an operator. */
    readonly expression?: Expression,
  ) {}

  [Symbol.toPrimitive](): never {
    throw new NoValue(this.name ? `params.${this.name}` : "a derived parameter", "derive((p) => p.fast * 2) or choice");
  }
}

/** JavaScript asked a handle for its value: the operator has no node, or the code was not rewritten. */
export class NoValue extends InputError {
  constructor(what: string, functions: string) {
    super(
      `${what} has no value while build runs, so it cannot be made a text, an index or a plain number. Arithmetic, ` +
        `comparisons and calls that are written as Math.abs(x) work on it, but only in a strategy file that Aura loads ` +
        `by its path, and in its local imports; otherwise use ${functions}`,
    );
  }
}

let calls = 0;

/** One use of a node in a strategy. */
export class Call {
  /** Blueprints list nodes in the order that they were written. */
  readonly serial = calls++;

  constructor(
    readonly definition: NodeDefinition,
    readonly inputs: Operand<ScalarKind>[],
    readonly args: readonly (ArgValue | Param)[],
  ) {}
}

export type StreamOrigin =
  | { readonly call: Call; readonly output?: string }
  | { readonly bundle: Bundle; readonly field: Field }
  | { readonly bundle: Bundle | undefined; readonly holding: Holding }
  | { readonly bundle: Bundle | undefined; readonly frozen: Operand }
  | { readonly bundle: Bundle | undefined; readonly pips: number | Param };

/** An immutable handle to values that arrive over time. */
export class Stream<K extends ScalarKind = "f64"> {
  static {
    refuseUnknownMembers(Stream, (key) =>
      /^-?\d+$/.test(key)
        ? `a stream has no [${key}]; write lag(stream, n) for its value n bars ago`
        : `a stream has no ${key}; it is one series of values, so use it as it is`,
    );
  }

  constructor(
    readonly kind: K,
    /** @internal */
    readonly origin: StreamOrigin,
  ) {
    Object.freeze(this);
  }

  [Symbol.toPrimitive](): never {
    throw new NoValue("a stream", "gt(a, b), sub(a, b) and the like, or defineNode");
  }
}

/** A stream, or a constant that stands for one. */
export type Operand<K extends ScalarKind = "f64"> =
  Stream<K> | (K extends "f64" ? number | Param : K extends "bool" ? boolean : never);

/** Streams under names: a source's, or a node's outputs. Taken for one stream, it would be NaN or false without a sign. */
export class Group {
  static {
    refuseUnknownMembers(Group, (key, group) => `${group.#name} has no ${key}; it has ${group.#listed()}`);
  }

  readonly #name: string;

  constructor(name: string) {
    this.#name = name;
  }

  [Symbol.toPrimitive](): never {
    throw new InputError(`${this.#name} is several streams, not one value; pick one of ${this.#listed()}`);
  }

  #listed(): string {
    return Object.entries(this)
      .flatMap(([key, value]) => (value instanceof Stream ? `.${key}` : []))
      .join(", ");
  }
}

/** A source's streams. Bars have `open` to `volume`; quotes have `bid`, `ask` and `mid`. */
export class Bundle extends Group {
  /** When the bar starts, however its file labels it; a quote's own time. */
  readonly time: typed.Stream<"timestamp"> = new Stream("timestamp", { bundle: this, field: "time" });
  readonly open = this.price("open");
  readonly high = this.price("high");
  readonly low = this.price("low");
  readonly close = this.price("close");
  readonly volume = this.price("volume");
  readonly bid = this.price("bid");
  readonly ask = this.price("ask");
  readonly mid = this.price("mid");

  constructor(
    /** @internal */
    readonly source: string,
    /** @internal Set by `resample`. */
    readonly period?: Period,
    extras: readonly ExtraField[] = [],
  ) {
    super(source);
    Object.assign(this, Object.fromEntries(extras.map((name) => [name, this.price(name)])));
    Object.freeze(this);
  }

  /** @internal The source that it is resampled from, or itself. */
  unsampled(): Bundle {
    return new Bundle(this.source);
  }

  private price(field: Field): typed.Stream {
    return asNumber(new Stream("f64", { bundle: this, field }));
  }
}

/** A handle, under the type that lets TypeScript accept operators on it. */
export function asNumber(handle: Stream | Param): number {
  return handle as unknown as number;
}

export function isHandle(value: unknown): value is Stream<ScalarKind> | Param {
  return value instanceof Stream || value instanceof Param;
}

const KIND_WORDS: Record<ScalarKind, string> = {
  f64: "a stream of numbers (f64)",
  bool: "a condition (bool)",
  i64: "a stream of 64-bit integers (i64)",
  timestamp: "a stream of times (timestamp)",
};

const REMEDIES: Record<string, string> = {
  "f64 bool": "; turn it into numbers with condition ? 1 : 0, or select(condition, 1, 0)",
  "bool f64": "; make a condition of it, as with value > 0 or crossAbove(a, b)",
  "f64 timestamp": "; read it with timeOfDay or dayOfWeek, or leave dates to the window of the run",
  "f64 bundle": "; pick one of its streams, such as bars.close",
};

/** Checks what a user passed where a stream of `kind` belongs. `where` names that place in the error. */
export function checkOperand<K extends ScalarKind>(value: unknown, kind: K, where: string): Operand<K> {
  const got = kindOf(value);
  if (got === kind) return ((value instanceof Param && value.expression?.stream) || value) as Operand<K>;
  throw new InputError(
    `${where} must be ${KIND_WORDS[kind]}, not ${describe(value)}${REMEDIES[`${kind} ${got}`] ?? ""}`,
  );
}

export function checkBundle(value: unknown, where: string): Bundle {
  if (value instanceof Bundle) return value;
  throw new InputError(`${where} must be a whole source, such as bars, not ${describe(value)}`);
}

export function kindOf(value: unknown): ScalarKind | "bundle" | undefined {
  if (value instanceof Stream) return value.kind;
  if (value instanceof Bundle) return "bundle";
  if (value instanceof Param) return value.expression?.stream?.kind ?? "f64";
  if (typeof value === "number") return "f64";
  return typeof value === "boolean" ? "bool" : undefined;
}

export function describe(value: unknown): string {
  if (value instanceof Stream) return KIND_WORDS[value.kind as ScalarKind];
  if (value instanceof Bundle) return "a whole source";
  if (value instanceof Param) return kindOf(value) === "bool" ? "a condition on parameters" : "a parameter";
  if (typeof value === "function") return "a function";
  if (typeof value === "object" && value !== null)
    return `an object with ${Object.keys(value).join(", ") || "nothing"}`;
  return typeof value === "string" ? `"${value}"` : String(value);
}
