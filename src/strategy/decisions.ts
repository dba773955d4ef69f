// Checks what `build` returned, and puts its several forms into one.

import { InputError } from "../core/errors.js";
import type { ScalarKind } from "../core/scalar.js";
import { INSTRUCTIONS, RULES } from "../graph/blueprint/types.js";
import { checkOperand, describe, Group, kindOf, type Operand, Stream } from "../graph/streams/handles.js";

export type AnyOperand = Operand<ScalarKind>;
export type Named = readonly (readonly [string, AnyOperand])[];

/** What the strategy declares beside its `build`. */
interface Declared {
  readonly sources: readonly string[];
  readonly universe: string | undefined;
  readonly hasScript: boolean;
}

export interface CheckedDecisions {
  /** For each traded source. Weights have become its target. */
  readonly orders: readonly (readonly [source: string, Named])[];
  readonly watched: Named;
  readonly plots: Named;
  /** Only with weights. */
  readonly rebalance: string | undefined;
}

export function readDecisions(decisions: unknown, declared: Declared): CheckedDecisions {
  const { sources, universe, hasScript } = declared;
  const {
    trade = {},
    plot = {},
    watch,
    weights,
    rebalance,
    maxPositions,
    priority,
    ...first
  } = checkRecord(decisions, "what build returns");
  const legs = Object.entries(checkRecord(trade, "trade"));
  if (Object.keys(first).length > 0) legs.unshift([sources[0], first]);
  if (weights !== undefined || rebalance !== undefined)
    legs.push(...weightsAsTargets(weights, rebalance, legs.splice(0), declared));
  if (new Set(legs.map(([source]) => source)).size < legs.length) {
    throw new InputError(`${sources[0]} is traded both at the top level and under trade; keep one`);
  }
  if (watch !== undefined && !hasScript) throw new InputError("build returned watch, but the strategy has no script");
  if (hasScript && legs.length === 0)
    legs.push(...(universe ? [universe] : sources).map((source): [string, unknown] => [source, {}]));

  const watched = checkStreams(checkRecord(watch ?? {}, "watch"), "watch");
  const orders = legs.map(([source, given]) => {
    const { priority: own = priority, ...rest } = checkRecord(given, `trade.${source}`);
    return [source, [...checkOrders(rest), ...checkSlots({ priority: own, maxPositions })]] as const;
  });
  const plots = checkPlots(checkRecord(plot, "plot"));
  return { orders, watched, plots, rebalance: rebalance as string | undefined };
}

/** The other instructions, such as a stop, apply to each source that has one. */
function weightsAsTargets(
  weights: unknown,
  rebalance: unknown,
  legs: [string, unknown][],
  { sources, universe }: Declared,
): [string, unknown][] {
  if (weights === undefined) throw new InputError("build returned rebalance without weights; add them, or drop it");
  if (typeof rebalance !== "string") {
    throw new InputError(
      `weights need a period, as in rebalance: "1mo", or a choice of them, not ${describe(rebalance)}`,
    );
  }
  const given = new Map(legs.map(([source, orders]) => [source, checkRecord(orders, `trade.${source}`)]));
  const clash = ["target", ...RULES].find((key) => [...given.values()].some((orders) => orders[key] !== undefined));
  if (clash) throw new InputError(`build returned both weights and ${clash}; use one of them`);
  const isOne = kindOf(weights) !== undefined;
  if (isOne && !universe && sources.length > 1) {
    throw new InputError(`weights must name their sources, as in { ${sources[0]}: 0.6, ${sources[1]}: 0.4 }`);
  }
  const named = isOne ? { [sources[0]]: weights } : checkRecord(weights, "weights");
  return Object.entries(named).map(([source, weight]) => [
    source,
    {
      ...(given.get(source) ?? given.get(sources[0])),
      target: checkOperand(weight, "f64", isOne ? "weights" : `weights.${source}`),
    },
  ]);
}

function checkRecord(value: unknown, what: string): Record<string, unknown> {
  const prototype = value ? Object.getPrototypeOf(value) : undefined;
  if (prototype === Object.prototype || prototype === Group.prototype) return value as Record<string, unknown>;
  const got = value instanceof Promise ? "a promise; build cannot be async" : describe(value);
  throw new InputError(`${what} must be an object such as { target }, not ${got}`);
}

function checkOrders(orders: Record<string, unknown>): Named {
  return Object.entries(orders).flatMap(([key, value]) => {
    if (!(INSTRUCTIONS as readonly string[]).includes(key)) {
      throw new InputError(`build returned ${key}, which is none of ${INSTRUCTIONS.join(", ")}, trade and plot`);
    }
    if (value === undefined) return [];
    if (key.endsWith("Entry") && value instanceof Stream && "pips" in value.origin)
      throw new InputError(`${key} is a price, not a distance; write it as in bars.close - pips(5)`);
    const isCondition = (RULES as readonly string[]).includes(key) || (key === "target" && kindOf(value) === "bool");
    return [[key, checkOperand(value, isCondition ? "bool" : "f64", key)] as const];
  });
}

function checkPlots(plots: Record<string, unknown>): Named {
  if ("time" in plots)
    throw new InputError("a plot cannot be named time, which is the series' first column; rename it");
  return checkStreams(plots, "plot");
}

function checkStreams(streams: Record<string, unknown>, what: string): Named {
  return Object.entries(streams).map(([key, value]) => [
    key,
    checkOperand(value, kindOf(value) === "bool" ? "bool" : "f64", `${what}.${key}`),
  ]);
}

function checkSlots(given: Record<string, unknown>): Named {
  return Object.entries(given).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, checkOperand(value, "f64", key)] as const],
  );
}
