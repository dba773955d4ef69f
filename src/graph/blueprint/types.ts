import type { Field } from "../../core/definition.js";
import type { Period } from "../../time/buckets.js";

export const BLUEPRINT_FORMAT = "aura-blueprint";
export const BLUEPRINT_VERSION = 1;

export const RULES = ["enterLong", "exitLong", "enterShort", "exitShort"] as const;
/** What is sampled when an entry is decided. */
export const LEVELS = [
  "stop",
  "take",
  "trail",
  "exitAfter",
  "limitEntry",
  "stopEntry",
  "expireAfter",
  "risk",
  "stopAt",
  "takeAt",
] as const;
/** The slots of `atEntry`. Each is a key that is sampled with the levels, and a holding that gives the sample back. */
export const FROZEN = [
  "atEntry0",
  "atEntry1",
  "atEntry2",
  "atEntry3",
  "atEntry4",
  "atEntry5",
  "atEntry6",
  "atEntry7",
] as const;
/** What decides which entries are made. Every traded source has the same `maxPositions`. */
const SLOT_KEYS = ["priority", "maxPositions"] as const;
/** What `build` may return for a source. */
export const INSTRUCTIONS = ["target", ...RULES, ...LEVELS] as const;
export const ORDER_KEYS = [...INSTRUCTIONS, ...FROZEN, ...SLOT_KEYS] as const;
export const HOLDINGS = ["position", "entryPrice", "barsInTrade", "averagePrice", "equity", ...FROZEN] as const;

export type OrderKey = (typeof ORDER_KEYS)[number];
export type Holding = (typeof HOLDINGS)[number];
export type ParamValue = number | string | boolean;

/** A number that is fixed for a run. */
export type Amount = number | { readonly param: string };

/** Names a stream. */
export type Ref =
  | Amount
  | boolean
  | { readonly pips: Amount; readonly source: string }
  | { readonly source: string; readonly field: Field }
  | { readonly source: string; readonly holding: Holding }
  | { readonly node: number; readonly output?: string; readonly member?: number };

export interface BlueprintNode {
  readonly type: string;
  readonly inputs: readonly Ref[];
  readonly args: readonly (Amount | string)[];
  /** @internal With members: when a node that looks across them is computed. It has an input for each. */
  readonly clock?: Ref;
}

/** A resampled source. Streams name it as they name a source. */
export interface Frame extends Period {
  readonly name: string;
  readonly source: string;
}

/** A pure expression over the parameters, as an operator and its operands. */
export type Formula = ParamValue | { readonly param: string } | readonly [string, ...Formula[]];

/** The values that a search or a sample takes from, where it is given none. */
export interface ParamRange {
  readonly min: number;
  readonly max: number;
  readonly step?: number;
}

export interface BlueprintParam {
  readonly name: string;
  /** A choice is settled when the blueprint is built, and keeps that value. */
  readonly type: "int" | "real" | "choice";
  readonly default: ParamValue;
  readonly range?: ParamRange;
}

export interface DerivedParam {
  readonly name: string;
  /** Its value at the defaults. Without a formula, the blueprint runs only at those. */
  readonly default?: number;
  readonly formula?: Formula;
}

export type Orders = { readonly [K in OrderKey]?: Ref };

export interface BlueprintScript {
  /** Names its code, as a node's type does. */
  readonly type: string;
  /** The streams whose values it is given. */
  readonly watch: Readonly<Record<string, Ref>>;
}

/** @internal What a blueprint with a universe or weights gains when it is given its members. */
export interface Portfolio {
  /** A source that has a row wherever a member has one. */
  readonly calendar: string;
  readonly members: readonly string[];
  /** With weights: a stream that emits when each period ends. */
  readonly periodEnds?: Ref;
}

/** A strategy as plain JSON, generic in its parameters. A row holds `params`, then `derived`. */
export interface Blueprint {
  readonly format: typeof BLUEPRINT_FORMAT;
  readonly version: typeof BLUEPRINT_VERSION;
  readonly name: string;
  readonly params: readonly BlueprintParam[];
  readonly derived: readonly DerivedParam[];
  readonly where?: Formula;
  /** `where` is only its answer at the defaults, so the blueprint runs only at those. */
  readonly defaultsOnly?: true;
  readonly sources: readonly string[];
  /** The source that has members. */
  readonly universe?: string;
  /** Makes the targets weights, which are decided at the end of each such period. */
  readonly rebalance?: string;
  /** @internal */
  readonly portfolio?: Portfolio;
  readonly frames: readonly Frame[];
  readonly nodes: readonly BlueprintNode[];
  /** What to trade, by source. */
  readonly trade: Readonly<Record<string, Orders>>;
  /** It places the orders, and each source in `trade` has none of its own. */
  readonly script?: BlueprintScript;
  readonly plot: Readonly<Record<string, Ref>>;
}

export function isNode(ref: Ref | undefined): ref is Extract<Ref, { node: number }> {
  return typeof ref === "object" && "node" in ref;
}

export function isHolding(ref: Ref): ref is Extract<Ref, { holding: Holding }> {
  return typeof ref === "object" && "holding" in ref;
}

export function isFrozen(name: string): name is (typeof FROZEN)[number] {
  return (FROZEN as readonly string[]).includes(name);
}

/** Every stream that the blueprint reads. */
export function refsOf(blueprint: Blueprint): Ref[] {
  const { nodes, trade, script, plot, portfolio } = blueprint;
  return [
    ...nodes.flatMap((node) => node.inputs),
    ...Object.values(trade).flatMap(Object.values),
    ...Object.values(script?.watch ?? {}),
    ...Object.values(plot),
    ...(portfolio ? [{ source: portfolio.calendar, field: "close" } as const] : []),
  ];
}

/** The names of a parameter row's columns. */
export function columnsOf({ params, derived }: Blueprint): string[] {
  return [...params, ...derived].map((param) => param.name);
}

/** The first traded source, at whose midnights the daily results are cut. */
export function homeOf({ sources, trade }: Blueprint): string {
  return sources.find((source) => Object.hasOwn(trade, source)) ?? sources[0];
}
