import { type Blueprint, type BlueprintNode, isNode, LEVELS, type Ref } from "../graph/blueprint/types.js";
import { NO_LEVEL } from "./assembly/protocol.js";

/** A price of 0 is always none, and a risk of 0 always skips its entry. */
const MARKED = LEVELS.filter((level) => !["risk", "stopAt", "takeAt"].includes(level));

export const RISK_RANGE = "a share of equity from 0 to 1, such as 0.01 for 1%";

/**
 * Makes each level's stream carry NO_LEVEL where the strategy wrote "none": a number or parameter of 0, a product
 * with one, or a choice that falls on one. Any other 0 was computed from prices.
 */
export function markAbsentLevels(blueprint: Blueprint): Blueprint {
  const nodes: BlueprintNode[] = [...blueprint.nodes];
  const add = (type: string, ...inputs: Ref[]): Ref => ({ node: nodes.push({ type, inputs, args: [] }) - 1 });

  /** NO_LEVEL where `ref` means none, and −∞ elsewhere. Undefined if it never does. */
  const absence = (ref: Ref): Ref | undefined => {
    if (typeof ref !== "object") return ref === 0 ? NO_LEVEL : undefined;
    if ("pips" in ref) return absence(ref.pips);
    if ("param" in ref) return add("select", add("eq", ref, 0), NO_LEVEL, -Infinity);
    if (!("node" in ref)) return undefined;
    const { type, inputs } = nodes[ref.node];
    if (type === "div") return absence(inputs[0]);
    if (type !== "mul" && type !== "select") return undefined;
    const [a, b] = inputs.slice(-2).map(absence);
    if (a === undefined && b === undefined) return undefined;
    if (type === "select") return add("select", inputs[0], a ?? -Infinity, b ?? -Infinity);
    return a === undefined || b === undefined ? (a ?? b) : add("max", a, b);
  };

  const trade = Object.entries(blueprint.trade).map(([source, orders]) => {
    const marked = MARKED.flatMap((level) => {
      const ref = orders[level];
      const absent = isNode(ref) ? absence(ref) : undefined;
      return absent === undefined ? [] : [[level, add("max", ref as Ref, absent)]];
    });
    return [source, { ...orders, ...Object.fromEntries(marked) }];
  });
  return { ...blueprint, nodes, trade: Object.fromEntries(trade) };
}

/** Whether a stream is made of numbers and parameters alone. */
export function isConstant(ref: Ref, { nodes }: Blueprint): boolean {
  const seen = new Set<number>();
  const visit = (each: Ref): boolean => {
    if (typeof each !== "object" || "param" in each || "pips" in each) return true;
    if (!("node" in each)) return false;
    return seen.has(each.node) || (seen.add(each.node) && nodes[each.node].inputs.every(visit));
  };
  return visit(ref);
}

/** A stream that has once been this small beside the price is a distance, whatever a crash makes of it later. */
export function isPlainlyDistance(distance: number, price: number): boolean {
  return distance < price / 4 || price <= 0;
}

/** What seems to have been meant by a distance that no trade would travel. `pip` is given for a fixed number. */
export function distanceMistake(key: string, distance: number, price: number, pip?: number): string | undefined {
  const nearPrice = distance > price / 1.5 && distance < price * 1.5;
  if (pip !== undefined && !(pip < price / 1000 && distance > price / 1.5)) return undefined;
  if (pip !== undefined && !nearPrice)
    return `which is more than the price of ${price}; for pips, write pips(${distance})`;
  if (!nearPrice) return undefined;
  return `which looks like a price beside the entry at ${price}; ${key} is a distance from the entry, so give a price as ${key === "take" ? "takeAt" : "stopAt"}, or subtract it from the close`;
}

/** A `stopAt` or `takeAt` that has once been this near the entry is a price, wherever it goes later. */
export function isPlainlyPrice(level: number, price: number): boolean {
  return level > price / 2 || price <= 0;
}

/** What seems to have been meant by a `stopAt` or `takeAt` that is tiny beside the entry. */
export function priceMistake(key: string, level: number, price: number): string | undefined {
  if (Math.abs(level) >= price / 4) return undefined;
  return `which looks like a distance beside the entry at ${price}; ${key} is a price, so give a distance as ${key.slice(0, -2)}`;
}
