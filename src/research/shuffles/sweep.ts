import type { Setup } from "../../backtest/setup.js";
import type { TaskRunner } from "../../backtest/tasks/runner.js";
import { describeFailedSet } from "../../grid/describe.js";
import { Objective } from "../../search/objective.js";
import { layoutOf, type Row } from "../../search/rows.js";
import type { Search } from "../../search/search.js";
import { type SweepOutcome, type SweepSetsOptions, sweepSets } from "../../search/sweep.js";
import { planShuffles, type ShufflePlan } from "./plan.js";
import type { ShuffleTest } from "./result.js";
import { type Optimise, type ShuffleOptions, ShuffleTester } from "./tester.js";

type Options = SweepSetsOptions & ShuffleOptions;

/** Refuses a sweep that cannot be shuffled. Undefined if it is not to be. */
export function planSweepShuffles(setup: Setup, options: Options): ShufflePlan | undefined {
  return options.shuffles ? planShuffles(setup, options, [setup.window]) : undefined;
}

/** Tests a sweep's winner against the winners of the same search on shuffled histories. */
export class SweepShuffles extends ShuffleTester {
  /** Undefined if no shuffles were asked for. */
  static of(setup: Setup, sets: Search, options: Options): SweepShuffles | undefined {
    const plan = planSweepShuffles(setup, options);
    return plan && new SweepShuffles(plan, setup, sets, options);
  }

  private constructor(
    plan: ShufflePlan,
    private readonly setup: Setup,
    private readonly sets: Search,
    private readonly settings: Options,
  ) {
    super(plan, settings.shuffles as number, sets.count, settings);
  }

  run(
    { best, failed }: Pick<SweepOutcome, "best" | "failed">,
    runner: TaskRunner,
  ): Promise<{ result: ShuffleTest; computed: number }> {
    const { setup, sets } = this;
    const { checkpoint, ...options } = this.settings;
    const objective = new Objective(options.layout ?? layoutOf(setup), options);
    const scoreOf = (row: Row | null): number => (row ? objective.scoreOf(row) : Number.NaN);
    const optimise: Optimise = async (own, onProgress) => {
      const quiet = { onProgress, onRows: () => {}, onNote: undefined };
      const { result } = await sweepSets(setup, sets, own, { ...options, ...quiet, top: 1, unaudited: true });
      return result.failed > failed ? describeFailedSet(result.failures[0]) : scoreOf(result.best);
    };
    return this.test(scoreOf(best), objective, optimise, runner, checkpoint);
  }
}
