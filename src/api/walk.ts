import { type RowArrays, withRowArrays } from "../backtest/row-arrays.js";
import type { Trade } from "../backtest/trades.js";
import { withListeners } from "../core/listeners.js";
import { checkOptions } from "../options/check.js";
import { WALK } from "../registry/kinds/walk.js";
import { perform, type Recorded, type StoreOptions } from "../registry/recording.js";
import type { WalkSettings } from "../research/walk.js";
import type { WalkOutcome } from "../research/walk-result.js";
import { withGrid } from "../search/choose.js";
import type { StrategyInput } from "../strategy/load.js";

export interface WalkOptions extends WalkSettings, StoreOptions {}

export interface WalkResult extends Omit<WalkOutcome, keyof RowArrays>, RowArrays, Recorded {
  /** One marked `open` was closed by the end of its fold, and has paid for that exit. */
  readonly trades: readonly Trade[];
}

/** Chooses parameters on each fold's past, trades them on what came next, and stitches those results together. */
export async function walk(strategy: StrategyInput, options: WalkOptions): Promise<WalkResult> {
  return withRowArrays(await performWalk(strategy, options));
}

/** `walk`, with the trades and fills left in columns. */
export async function performWalk(input: StrategyInput, given: WalkOptions): Promise<WalkOutcome & Recorded> {
  checkOptions(given);
  const [strategy, options] = await withGrid(input, given);
  return withListeners(options, (watched) => perform(WALK, strategy, watched));
}
