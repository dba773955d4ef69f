import { withFarm } from "../farm/farming.js";
import { Sets } from "../farm/grid/sets.js";
import {
  checkSweep,
  type SweepOptions as SweepSettings,
  type SweepResult as Swept,
  sweepSets,
} from "../farm/sweep/sweep.js";
import type { StrategyInput } from "../strategy/load.js";
import type { Kind } from "./kind.js";
import { perform, type Recorded, type StoreOptions } from "./recording.js";

export interface SweepOptions extends SweepSettings, StoreOptions {}

export interface SweepResult extends Swept, Recorded {}

export type SweepSummary = Omit<Swept, "rows">;

export const SWEEP: Kind<SweepSettings, Swept> = {
  name: "sweep",
  settings: ["rank", "top", "minTrades"],
  resumable: true,
  sets(setup, options) {
    checkSweep(setup, options);
    return new Sets(setup.grid, setup.terms);
  },
  execute: (setup, sets, options, checkpoints) =>
    withFarm(options, (farm, each) => sweepSets(setup, sets, farm, each, { ...options, checkpoint: checkpoints(0) })),
  summarise: ({ rows: _, ...summary }) => summary,
};

/** Runs every set of a grid on worker threads, and ranks them. */
export function sweep(strategy: StrategyInput, options: SweepOptions): Promise<SweepResult> {
  // The threads start first, so that they load while the prices do.
  return withFarm(options, (pool) => perform(SWEEP, strategy, { ...options, pool }));
}
