import { availableParallelism } from "node:os";
import { type VerifyResult, type VerifySettings, verifySets } from "../backtest/verify.js";
import { InputError } from "../core/errors.js";
import { withListeners } from "../core/listeners.js";
import { withRunner } from "../farm/open.js";
import type { FarmOptions } from "../farm/options.js";
import { checkOptions } from "../options/check.js";
import { withGrid } from "../search/choose.js";
import type { StrategyInput } from "../strategy/load.js";

export interface VerifyOptions extends VerifySettings, FarmOptions {}

/** Runs each set on two distinct threads' block executors and on the per-cycle Sim, and compares every node's series. */
export async function verify(input: StrategyInput, given: VerifyOptions): Promise<VerifyResult> {
  checkOptions(given);
  const [strategy, options] = await withGrid(input, { ...given, search: undefined, sets: undefined });
  // The comparison needs two threads, so a request for one gets two.
  const workers = options?.workers === 1 ? 2 : (options?.workers ?? Math.max(2, availableParallelism()));
  return withListeners({ ...options, workers }, (watched) =>
    withRunner(watched, (runner) => {
      // A cluster has this machine for its second thread.
      if (runner.workers < 2 && watched.redis === undefined)
        throw new InputError("verify compares two threads, so it needs a pool of at least 2 workers");
      return verifySets(strategy, watched, runner);
    }),
  );
}
