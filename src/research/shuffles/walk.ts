import type { Setup } from "../../backtest/setup.js";
import type { TaskRunner } from "../../backtest/tasks/runner.js";
import { describeFailedSet } from "../../grid/describe.js";
import type { Checkpoint } from "../../search/coordinator.js";
import { Objective } from "../../search/objective.js";
import { layoutOf } from "../../search/rows.js";
import type { Search } from "../../search/search.js";
import { concludeWalk } from "../conclusion.js";
import { planFolds } from "../folds.js";
import { TestWindowFailure } from "../out-of-sample.js";
import { Walk, type WalkSettings } from "../walk.js";
import type { WalkOutcome } from "../walk-result.js";
import { planShuffles, type ShufflePlan } from "./plan.js";
import { type Optimise, ShuffleTester } from "./tester.js";

/**
 * Refuses a walk that cannot be shuffled. Undefined if it is not to be. The moves before the first test window are
 * shuffled apart from the rest, so that holding through the test windows gains the same in every history.
 */
export function planWalkShuffles(setup: Setup, options: WalkSettings): ShufflePlan | undefined {
  if (!options.shuffles) return undefined;
  const [{ trainFrom, testFrom }] = planFolds(setup, options);
  const windows = [
    { from: trainFrom, to: testFrom },
    { from: testFrom, to: setup.window.to },
  ];
  return planShuffles(setup, options, windows);
}

/** Walks, and with `shuffles` tests the stitched result against those of the same walk on shuffled histories. */
export async function walkAndShuffle(
  setup: Setup,
  sets: Search,
  runner: TaskRunner,
  options: WalkSettings,
  checkpoints?: (fold: number) => Checkpoint,
): Promise<{ result: WalkOutcome; computed: number }> {
  const plan = planWalkShuffles(setup, options);
  const tester =
    plan && new ShuffleTester(plan, options.shuffles as number, planFolds(setup, options).length * sets.count, options);
  const walk = new Walk(setup, sets, runner, tester ? { ...options, onProgress: tester.onProgress } : options);
  const result = await walk.run(checkpoints);
  if (!tester) return { result, computed: walk.computed };

  // The conditions choose among sets in training. They are no test of the stitched account.
  const objective = new Objective(layoutOf(setup), { rank: options.rank });
  const optimise: Optimise = async (own, onProgress) => {
    const shuffled = new Walk(setup, sets, own, { ...options, onProgress, onNote: undefined, unaudited: true });
    try {
      const traded = await shuffled.trade();
      return traded.failed > result.failed ? describeFailedSet(traded.failures[0]) : scoreOf(traded, objective);
    } catch (error) {
      if (error instanceof TestWindowFailure) return error.message;
      throw error;
    }
  };
  const test = await tester.test(scoreOf(result, objective), objective, optimise, runner, checkpoints?.(0));
  return { result: concludeWalk({ ...result, ...test.result }), computed: walk.computed + test.computed };
}

/** An objective may read parameters, and each fold has its own, so the median over the folds counts. */
function scoreOf({ folds, metrics }: Pick<WalkOutcome, "folds" | "metrics">, objective: Objective): number {
  const scores = Float64Array.from(
    folds.flatMap(({ params }) => (params ? objective.scoreOf({ params, metrics }) : [])),
  );
  return scores.sort()[(scores.length - 1) >> 1] ?? Number.NaN;
}
