import { type Blueprint, HOLDINGS, isHolding, LEVELS, type Ref, refsOf } from "../graph/blueprint/types.js";
import { Holding } from "./assembly/protocol.js";
import { hasCarry, type Terms } from "./terms.js";

/**
 * The broker has one source and several builds, which give the same bits. Each is told at compile time what it
 * will not meet, and so does less for each trade.
 *
 * - ONE: one instrument, so that an account can lie at constant addresses.
 * - SIMPLE: at most one order and one entry, since every order is for the market and due at the next bar.
 * - LEAN: a target, fixed distances, the first three holdings and fills at the open. It has a money book if and only if it is FUNDED.
 */
export const BUILDS = {
  lean: { ONE: 1, SIMPLE: 1, LEAN: 1, FUNDED: 0 },
  funded: { ONE: 1, SIMPLE: 1, LEAN: 1, FUNDED: 1 },
  simple: { ONE: 1, SIMPLE: 1, LEAN: 0, FUNDED: 0 },
  one: { ONE: 1, SIMPLE: 0, LEAN: 0, FUNDED: 0 },
  general: { ONE: 0, SIMPLE: 0, LEAN: 0, FUNDED: 0 },
} as const;

export type Build = keyof typeof BUILDS;

/** Whether a signal can come in the middle of a traded bar, and so miss its open. */
export function hasSeveralClocks({ sources, frames }: Blueprint): boolean {
  return sources.length + frames.length > 1;
}

/** How many of the HOLDINGS the broker gives: up to the last that is read. */
export function holdingCount(blueprint: Blueprint): number {
  const countFor = (ref: Ref): number => (isHolding(ref) ? HOLDINGS.indexOf(ref.holding) + 1 : 0);
  return refsOf(blueprint).reduce<number>((count, ref) => Math.max(count, countFor(ref)), Holding.AveragePrice);
}

export function buildFor(blueprint: Blueprint, terms: Terms): Build {
  const { cash, fillAtClose, leverage, maintenance } = terms;
  const [orders, ...others] = Object.values(blueprint.trade);
  if (others.length > 0 || blueprint.portfolio) return "general";
  const rests = orders.limitEntry !== undefined || orders.stopEntry !== undefined;
  if (rests || blueprint.script || hasSeveralClocks(blueprint)) return "one";
  const isFixed = (ref: Ref | undefined): boolean => typeof ref !== "object" || "param" in ref || "pips" in ref;
  const isPlain = orders.target !== undefined && LEVELS.every((level) => isFixed(orders[level]));
  const isManaged = (orders.risk ?? orders.stopAt ?? orders.takeAt) !== undefined;
  const borrows = hasCarry(terms) || (leverage ?? maintenance) !== undefined;
  if (!isPlain || borrows || isManaged || fillAtClose || holdingCount(blueprint) > Holding.AveragePrice)
    return "simple";
  return cash === undefined ? "lean" : "funded";
}
