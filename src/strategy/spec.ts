// What `strategy` is given: its type, and the checks that stand in for that in plain JavaScript.

import { isExtraField } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import type { ByMember, Script, ScriptAccount, ScriptSource, ScriptUniverse } from "../core/script.js";
import { type Bundle, describe, Param } from "../graph/streams/handles.js";
import type { Operand, Stream, Param as TypedParam } from "../graph/streams/types.js";
import type { ChoiceSpec, ParamSpec } from "./params.js";

/** What to trade in one source: a `target`, or the four rules. docs/simulation.md says how each is filled. */
export interface Instructions {
  /** The position wanted: positive is long, negative short, 0 flat. A condition counts as 1 or 0. */
  readonly target?: Operand | Operand<"bool">;
  readonly enterLong?: Operand<"bool">;
  readonly exitLong?: Operand<"bool">;
  readonly enterShort?: Operand<"bool">;
  readonly exitShort?: Operand<"bool">;
  /** Price distances from the entry. 0 means none. */
  readonly stop?: Operand;
  readonly take?: Operand;
  readonly trail?: Operand;
  /** Prices, which follow their streams while the trade is open. A stop only tightens. 0 and NaN mean none. */
  readonly stopAt?: Operand;
  readonly takeAt?: Operand;
  /** Sizes the entry to lose this share of equity at its stop: 0.01 is 1%. It needs `cash`. */
  readonly risk?: Operand;
  /** Leaves the trade after this many bars. */
  readonly exitAfter?: Operand;
  /** Enters only at this price or better. 0 means at the market. */
  readonly limitEntry?: Operand;
  /** Enters only once the market reaches this price. 0 means at the market. */
  readonly stopEntry?: Operand;
  /** Cancels a limit or stop entry that has rested for this many bars. */
  readonly expireAfter?: Operand;
  /** Under `maxPositions`, the entries with the highest are made first. At the top level it serves every source. */
  readonly priority?: Operand;
}

/** What `build` returns: instructions for the first source, or for several under `trade`. */
export interface Decisions<S extends string = string> extends Instructions {
  readonly trade?: { readonly [K in S]?: Instructions };
  /** Shares of equity: a stream over the universe, or one for each named source. */
  readonly weights?: Operand | { readonly [K in S]?: Operand };
  /** The period, such as "1mo", at whose end the weights are decided. */
  readonly rebalance?: string;
  /** Caps how many sources or members are held or being entered, and gives each that fraction of equity. */
  readonly maxPositions?: Operand;
  /** The streams whose values a script is given. */
  readonly watch?: Readonly<Record<string, Operand | Operand<"bool">>>;
  readonly plot?: Readonly<Record<string, Operand | Operand<"bool">>>;
}

export type Declared = Readonly<Record<string, ParamSpec | TypedParam>>;
type AsBuilt<P extends Declared> = { readonly [K in keyof P]: P[K] extends ChoiceSpec<infer T> ? T : TypedParam };
type AsPlain<P extends Declared> = { readonly [K in keyof P]: P[K] extends ChoiceSpec<infer T> ? T : number };

/** TypeScript does not look for unknown keys in what a callback returns, so this gives each an impossible type. */
type Only<R, Keys> = { readonly [K in keyof R]: K extends Keys ? unknown : never };
type KnownKeys<R, S> = Only<R, keyof Decisions> & {
  readonly trade?: R extends { readonly trade: infer T }
    ? { readonly [K in keyof T]: K extends S ? Only<T[K], keyof Instructions> : never }
    : unknown;
};

type Watched<R> = R extends { readonly watch: infer W }
  ? { readonly [K in keyof W]: W[K] extends Operand<"bool"> ? boolean : number }
  : Record<never, never>;

type WatchedByMember<R> = { readonly [K in keyof Watched<R>]: ByMember<Watched<R>[K]> };

export interface StrategySpec<
  P extends Declared = Declared,
  S extends string = string,
  R = Decisions<S>,
  U extends string = string,
  C extends string = never,
> {
  readonly name: string;
  /** A source with members. Its streams have a value for each. */
  readonly universe?: U;
  /** The default is `["bars"]`, or none beside a universe. */
  readonly sources?: readonly S[];
  /** Columns of your own in the data. Each is a stream of its source, known with its bar. */
  readonly columns?: readonly C[];
  readonly params?: P;
  /** Keeps only some sets of a grid. */
  where?(params: AsPlain<P>): boolean;
  /** Makes the streams. A strategy with a script may leave it out. */
  build?(
    sources: Readonly<Record<S | U, Bundle & Readonly<Record<C, Stream>>>>,
    params: AsBuilt<P>,
  ): R & NoInfer<KnownKeys<R, S | U>>;
  /** Places orders itself, in place of a target or rules. It is called once for each set. */
  script?(
    sources: Readonly<Record<S, ScriptSource>> & (string extends U ? unknown : Readonly<Record<U, ScriptUniverse>>),
    params: AsPlain<P>,
    account: ScriptAccount,
  ): Script<NoInfer<[U] extends [never] ? Watched<R> : WatchedByMember<R>>>;
}

export function checkSpec(spec: StrategySpec): StrategySpec {
  if (typeof spec?.name !== "string" || typeof (spec.build ?? spec.script) !== "function") {
    throw new InputError("strategy needs a name and a build function: strategy({ name, params, build })");
  }
  if (spec.script !== undefined && typeof spec.script !== "function") {
    throw new InputError(`strategy ${spec.name}: script must be a function such as ({ bars }) => ({ onBar() { … } })`);
  }
  const stray = Object.keys(spec).find(
    (key) => !["name", "universe", "sources", "columns", "params", "where", "build", "script"].includes(key),
  );
  if (stray)
    throw new InputError(
      `strategy ${spec.name}: there is no setting ${stray}; use name, universe, sources, columns, params, where, build and script`,
    );
  if (spec.where !== undefined && typeof spec.where !== "function") {
    throw new InputError(`strategy ${spec.name}: where must be a function such as (p) => p.fast < p.slow`);
  }
  if (spec.sources !== undefined && !Array.isArray(spec.sources)) {
    throw new InputError(`strategy ${spec.name}: sources must be a list of names, such as ["eur", "gbp"]`);
  }
  const { columns = [] } = spec;
  if (!Array.isArray(columns))
    throw new InputError(`strategy ${spec.name}: columns must be a list of names, such as ["pred"]`);
  for (const column of columns as unknown[]) {
    if (isExtraField(column)) continue;
    throw new InputError(`strategy ${spec.name}: a column of your own cannot be named ${describe(column)}; rename it`);
  }
  for (const [key, param] of Object.entries(spec.params ?? {}) as [string, ParamSpec | Param][]) {
    if (param instanceof Param ? param.compute : ["int", "real", "choice"].includes(param?.type)) continue;
    throw new InputError(
      `strategy ${spec.name}: parameter ${key} must be made by int, real, choice or derive, not be ${describe(param)}`,
    );
  }
  return spec;
}
