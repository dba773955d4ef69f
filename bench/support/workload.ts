import type { Prices } from "aura-sim";
import { aura } from "./built.js";

export const COSTS = { pip: 0.0001, spread: 1 };

/** Made-up bars that move about as much as a currency does in a minute. */
export function minuteBars(bars: number): Prices {
  return aura.syntheticBars({ bars, barLength: "1m", volatility: 12 });
}

/** Every pair of lengths up to these. */
export function lengths(fast: number, slow: number): { fast: string; slow: string } {
  return { fast: `2..${fast}`, slow: `3..${slow}` };
}

/** How many of `lengths` have fast < slow. */
export function pairCount(fast: number, slow: number): number {
  return (fast - 1) * slow - (fast * (fast + 1)) / 2 + 1;
}
