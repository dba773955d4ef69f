import { checkOptionNames } from "../core/options.js";
import { withFarm, withRunner } from "../farm/farming.js";
import { setsOf } from "../farm/grid/sample.js";
import { checkSweep, type SweepOptions as GridSettings } from "../farm/sweep/sweep.js";
import { judgeSweep, type JudgedSweep as Swept } from "../research/judge.js";
import { checkPbo, type PboOptions } from "../research/pbo.js";
import type { StrategyInput } from "../strategy/load.js";
import type { Kind } from "./kind.js";
import { perform, type Recorded, type StoreOptions } from "./recording.js";

interface SweepSettings extends GridSettings, PboOptions {}

export interface SweepOptions extends SweepSettings, StoreOptions {}

export interface SweepResult extends Swept, Recorded {}

export type SweepSummary = Omit<Swept, "rows">;

export const SWEEP: Kind<SweepSettings, Swept> = {
  name: "sweep",
  settings: ["rank", "top", "minTrades", "sample", "seed", "pbo", "pboBlocks"],
  resumable: true,
  sets(setup, options) {
    checkSweep(setup, options);
    const sets = setsOf(setup, options);
    checkPbo(options, sets.count);
    return sets;
  },
  execute: (setup, sets, options, checkpoints) =>
    withRunner(options, (runner) => judgeSweep(setup, sets, runner, { ...options, checkpoint: checkpoints(0) })),
  summarise: ({ rows: _, ...summary }) => summary,
};

/** Runs every set of a grid on worker threads, ranks them, and judges the winner. */
export async function sweep(strategy: StrategyInput, options: SweepOptions): Promise<SweepResult> {
  checkOptionNames<SweepOptions>(options);
  // The threads start first, so that they load while the prices do.
  return withFarm(options, (pool) => perform(SWEEP, strategy, { ...options, pool }));
}
