import { explainNoTrades } from "../backtest/no-trades/explain.js";
import { type RowArrays, withRowArrays } from "../backtest/row-arrays.js";
import type { BootstrappedRun } from "../backtest/run.js";
import type { SetupOptions } from "../backtest/setup.js";
import { withListeners } from "../core/listeners.js";
import type { FarmOptions } from "../farm/options.js";
import type { SampleOptions } from "../grid/sample.js";
import { checkOptions } from "../options/check.js";
import { RUN } from "../registry/kinds/run.js";
import { perform, type Recorded, type StoreOptions } from "../registry/recording.js";
import type { StrategyInput } from "../strategy/load.js";

export interface RunOptions
  extends SetupOptions,
    Pick<SampleOptions, "seed">,
    Omit<FarmOptions, "workers" | "redis" | "patience">,
    Pick<StoreOptions, "store" | "onReport"> {}

export interface RunResult extends Omit<BootstrappedRun, keyof RowArrays>, RowArrays, Recorded {}

/** A run that says why, if it makes no trade. */
const EXPLAINED_RUN: typeof RUN = {
  ...RUN,
  async execute(work, runner) {
    const { setup, options } = work;
    const done = await RUN.execute(work, runner);
    if (done.result.metrics.trades === 0)
      options.onNote?.(`no trade was made: ${await explainNoTrades(setup, done.result, options.signal)}`);
    return done;
  },
};

/** Runs one set on the per-cycle Sim, in this thread unless given a pool. */
export async function run(strategy: StrategyInput, options: RunOptions): Promise<RunResult> {
  return withRowArrays(await performRun(strategy, options));
}

/** `run`, with the trades and fills left in columns. */
export async function performRun(strategy: StrategyInput, options: RunOptions): Promise<BootstrappedRun & Recorded> {
  checkOptions(options);
  return withListeners(options, (watched) => perform(EXPLAINED_RUN, strategy, watched));
}
