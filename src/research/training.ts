import { tradingDays } from "../backtest/days.js";
import { ProgressMeter } from "../backtest/progress.js";
import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { forEachBounded } from "../core/bounded.js";
import { guardPrices } from "../search/audit.js";
import type { Checkpoint } from "../search/coordinator.js";
import type { Row } from "../search/rows.js";
import type { Search } from "../search/search.js";
import { metricNamed, standingOf, whyIdleLeads } from "../search/standing.js";
import { type SweepOutcome, type SweepSetsOptions, sweepSets } from "../search/sweep.js";
import { type Bounds, labelsWithin, tradedPrices } from "./folds.js";
import { passesOf, SharedTraining, TrainingWindow } from "./shared-training.js";
import { ShortWarmUp } from "./warm-up.js";

/** One fold's audit leaves cores idle, which the next fold's batches fill. */
const FOLDS_AT_ONCE = 2;

/** A training window's sweep, if it could have one, and its winner or else why the fold sits out. */
export interface Training {
  readonly sweep?: SweepOutcome;
  readonly choice: Row | string;
}

/** What a fold's sets are swept on. */
export function trainingSetup(setup: Setup, { trainFrom: from, trainTo: to }: Bounds): Setup {
  return setup.with({ window: { from, to } });
}

/** Chooses a set on each fold's training window. */
export class Trainer {
  /** How many sets it has run, as opposed to recalled. */
  computed = 0;
  private readonly meter: ProgressMeter;
  private readonly warmUp: ShortWarmUp;

  constructor(
    private readonly setup: Setup,
    private readonly sets: Search,
    private readonly plan: readonly Bounds[],
    private readonly runner: TaskRunner,
    private readonly options: SweepSetsOptions,
  ) {
    this.meter = new ProgressMeter(plan.length * sets.count, options.onProgress);
    this.warmUp = new ShortWarmUp(runner);
  }

  async run(checkpoints?: (fold: number) => Checkpoint): Promise<Training[]> {
    const trained: Training[] = [];
    const checkPrices = this.options.unaudited ? () => {} : guardPrices(this.setup);
    for (const pass of passesOf(this.plan, this.sets)) {
      const first = trained.length;
      trained.push(...(await this.trainPass(pass, (fold) => checkpoints?.(first + fold), checkPrices)));
    }
    return trained;
  }

  /** Trains the folds of one pass: together as far as they can be, and then each in a sweep of its own. */
  private async trainPass(
    pass: readonly Bounds[],
    checkpoints: (fold: number) => Checkpoint | undefined,
    checkPrices: () => void,
  ): Promise<Training[]> {
    const { setup, sets, meter } = this;
    const lacks = pass.map((bounds) => lackOfRows(setup, bounds));
    const windows = pass.map(
      ({ trainFrom: from, trainTo: to }, fold) => new TrainingWindow({ from, to }, checkpoints(fold)),
    );
    const sharing = windows.filter((_, fold) => !lacks[fold]);
    if (sharing.length > 1) {
      const shared = new SharedTraining(setup, sets, sharing, this.runner, this.options);
      await shared.run((rows) => meter.update(shared, rows));
      // Each fold's sweep counts these rows as it recalls them.
      meter.finish(shared, 0);
      this.computed += shared.computed;
      checkPrices();
    }
    const trained: Training[] = [];
    await forEachBounded(
      pass.entries(),
      () => FOLDS_AT_ONCE,
      async ([fold, bounds]) => {
        const lack = lacks[fold];
        trained[fold] = lack ? { choice: lack } : await this.train(bounds, windows[fold]);
        meter.finish(bounds, sets.count);
      },
    ).finally(checkPrices);
    return trained;
  }

  private async train(bounds: Bounds, checkpoint: Checkpoint): Promise<Training> {
    const setup = trainingSetup(this.setup, bounds);
    const { result, computed } = await sweepSets(setup, this.sets, this.runner, {
      ...this.options,
      top: 1,
      checkpoint,
      guarded: true,
      confirm: (task, agrees) => this.warmUp.confirm(task, agrees),
      onRows: () => {},
      onProgress: ({ done }) => this.meter.update(bounds, done),
    });
    this.computed += computed;
    const days = result.best ? tradingDays(setup.alone(result.best.params).job).length : 0;
    return { sweep: result, choice: choose(result, days) };
  }
}

/** Why a fold cannot be traded, if a source has no rows in one of its windows. */
function lackOfRows(setup: Setup, { trainFrom, trainTo, testFrom, testTo }: Bounds): string | undefined {
  for (const [source, prices] of tradedPrices(setup)) {
    if (labelsWithin(prices, trainFrom, trainTo).length === 0) return `${source} has no rows in the training window`;
    if (labelsWithin(prices, testFrom, testTo).length === 0) return `${source} has no rows in the test window`;
  }
  return undefined;
}

/** A sweep's winner, or why it is not tested. */
function choose({ top: [first], rank }: SweepOutcome, days: number): Row | string {
  if (!first) return "no set qualifies for the ranking";
  const standing = standingOf(first, rank);
  if (standing === "ruined") return "every set that trades is ruined in the training window";
  const metric = metricNamed(rank);
  // On one day a yearly ratio is undefined whatever the risk.
  const tooShort = days < 2 && metric !== undefined && rank !== "profitFactor";
  if (standing === "scored" || (standing === "unbounded" && !tooShort)) return first;
  return standing === "idle" && !(metric && first.metrics[metric.name] === null)
    ? `${whyIdleLeads(first.metrics)} in the training window`
    : `no set has a ${metric ? rank : "score"} in the training window`;
}
