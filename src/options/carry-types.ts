// The values of the options that say what holding costs.

import { mulDecimal } from "../core/decimal.js";
import type { ValueType } from "./declaration.js";
import { NUMBER, PLAIN_NUMBER, parseNumber } from "./value-types.js";

const PERCENT = new RegExp(`^(${NUMBER}) ?%$`, "i");
const BASIS_POINTS = new RegExp(`^(${NUMBER}) ?bps?$`, "i");
const PAIR = new RegExp(`^(${NUMBER}), ?(${NUMBER})$`, "i");
/** A larger plain number may as well be a percentage. */
const LARGEST_SHARE = 0.2;

/** A yearly share, or else the path of a file of them. */
export function readRate(rate: number | string): number | string {
  const percent = PERCENT.exec(String(rate).trim());
  return percent ? mulDecimal(Number(percent[1]), 0.01) : rate;
}

export const yearlyRate: ValueType<number | string> = {
  placeholder: "rate",
  parse: parseNumber,
  expected: (value) =>
    (
      typeof value === "number"
        ? Math.abs(value) <= LARGEST_SHARE
        : typeof value === "string" && !PLAIN_NUMBER.test(value)
    )
      ? undefined
      : "a yearly rate with its percent sign, such as 4%, or a file of dated rates",
};

export function readSwap(swap: string | readonly [number, number]): readonly [number, number] | undefined {
  if (Array.isArray(swap)) return swap.length === 2 && swap.every(Number.isFinite) ? [swap[0], swap[1]] : undefined;
  const pair = typeof swap === "string" ? PAIR.exec(swap.trim()) : null;
  return pair ? [Number(pair[1]), Number(pair[2])] : undefined;
}

export const longAndShort: ValueType<string | readonly [number, number]> = {
  placeholder: "long,short",
  expected: (value) => (readSwap(value as string) ? undefined : "pips for a long and for a short, such as -0.5,0.2"),
};

/** A cost in pips, or as a share of the price. */
export function readCost(cost: number | string): { readonly pips: number; readonly share: number } {
  if (typeof cost === "number") return { pips: cost, share: 0 };
  return { pips: 0, share: mulDecimal(Number(BASIS_POINTS.exec(cost.trim())?.[1]), 0.0001) };
}

export const pipsOrBasisPoints: ValueType<number | string> = {
  placeholder: "pips",
  parse: parseNumber,
  expected(value) {
    const { pips, share } = readCost(typeof value === "number" ? value : String(value));
    return pips >= 0 && pips < Infinity && share >= 0 && share < 1
      ? undefined
      : "a number of 0 or more, or basis points such as 5bps";
  },
};
