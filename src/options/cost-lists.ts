// The costs that a sweep takes as lists and ranges.

import type { ValueType } from "./declaration.js";

export const COST_NAMES = ["spread", "slippage", "commission"] as const;

export type CostName = (typeof COST_NAMES)[number];

/** An array, or a text such as `"0,1,2"`, `"0..3:0.5"` or `"0bps..10bps:2bps"`. */
export type CostList = string | readonly (number | string)[];

export function isCostList(option: string, value: unknown): value is CostList {
  return COST_NAMES.includes(option as CostName) && isList(value);
}

function isList(value: unknown): boolean {
  return Array.isArray(value) || (typeof value === "string" && /,|\.\./.test(value));
}

/** The same type, which says where a list belongs when it refuses one. */
export function oneCost<T>(type: ValueType<T>): ValueType<T> {
  return {
    ...type,
    expected: (value) =>
      isList(value)
        ? "one value (only sweep takes a list or a range of costs, and a fraction has a point, as in 0.5)"
        : type.expected(value),
  };
}

/** The same type, or a list of it, whose items are checked when it is expanded. */
export function orCostList<T>(type: ValueType<T>): ValueType<T | CostList> {
  return { ...type, expected: (value) => (isList(value) ? undefined : type.expected(value)) };
}
