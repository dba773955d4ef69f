import { shownZones } from "../backtest/dates.js";
import { tradingDays } from "../backtest/days.js";
import { digestOf } from "../backtest/digest.js";
import { ProgressMeter } from "../backtest/progress.js";
import type { Setup, SetupOptions } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import { forEachBounded } from "../core/bounded.js";
import type { FarmOptions } from "../farm/options.js";
import { bootstrap } from "../metrics/bootstrap.js";
import { type MetricName, type Metrics, nameMetrics } from "../metrics/metrics.js";
import { guardPrices } from "../search/audit.js";
import type { SearchOptions } from "../search/choose.js";
import type { Checkpoint } from "../search/coordinator.js";
import { Objective } from "../search/objective.js";
import type { RankOptions } from "../search/ranking.js";
import { layoutOf, type Row } from "../search/rows.js";
import type { Search } from "../search/search.js";
import { metricNamed, standingOf } from "../search/standing.js";
import { FAILURES_KEPT, type SweepOutcome, type SweepSetsOptions, sweepSets } from "../search/sweep.js";
import { WrittenTimes } from "../time/written.js";
import { concludeWalk } from "./conclusion.js";
import { type Bounds, type FoldOptions, labelsWithin, planFolds, tradedPrices } from "./folds.js";
import { Spread } from "./moments.js";
import { buyAndHoldOf, OutOfSample } from "./out-of-sample.js";
import { passesOf, SharedTraining, TrainingWindow } from "./shared-training.js";
import type { ShuffleOptions } from "./shuffles/tester.js";
import { stitchedDays } from "./stitched-days.js";
import { measureStitch } from "./stitched-metrics.js";
import type { Fold, WalkOutcome } from "./walk-result.js";
import { ShortWarmUp } from "./warm-up.js";

export interface WalkSettings
  extends SetupOptions,
    FarmOptions,
    FoldOptions,
    SearchOptions,
    Omit<RankOptions, "top">,
    ShuffleOptions,
    Tuning {}

/** One fold's audit leaves cores idle, which the next fold's batches fill. */
const FOLDS_AT_ONCE = 2;

/** A training window's sweep, if it could have one, and its winner or else why the fold sits out. */
interface Training {
  readonly sweep?: SweepOutcome;
  readonly choice: Row | string;
}

interface Traded extends Pick<WalkOutcome, "folds" | "equity" | "metrics"> {
  readonly trained: readonly Training[];
}

/** What a fold's sets are swept on. */
export function trainingSetup(setup: Setup, { trainFrom: from, trainTo: to }: Bounds): Setup {
  return setup.with({ window: { from, to } });
}

/** Chooses a set on each fold's training window, and then trades it on the test window. */
export class Walk {
  /** How many sets it has run in training, as opposed to recalled. */
  computed = 0;
  private readonly plan: readonly Bounds[];
  private readonly objective: Objective;
  private readonly account: OutOfSample;
  private readonly meter: ProgressMeter;
  private readonly warmUp: ShortWarmUp;

  constructor(
    private readonly setup: Setup,
    private readonly sets: Search,
    private readonly runner: TaskRunner,
    private readonly options: WalkSettings & Pick<SweepSetsOptions, "unaudited">,
  ) {
    this.plan = planFolds(setup, options);
    this.objective = new Objective(layoutOf(setup), options);
    this.account = new OutOfSample(setup, runner, options.unaudited);
    this.warmUp = new ShortWarmUp(runner);
    this.meter = new ProgressMeter(this.plan.length * sets.count, options.onProgress);
  }

  /** Trains and tests every fold, and measures the stitched account. */
  async trade(checkpoints?: (fold: number) => Checkpoint): Promise<Traded> {
    const { setup, plan, options } = this;
    const { stitch } = this.account;
    const trained: Training[] = [];
    const checkPrices = options.unaudited ? () => {} : guardPrices(setup);
    for (const pass of passesOf(plan, this.sets)) {
      const first = trained.length;
      trained.push(...(await this.trainAll(pass, (fold) => checkpoints?.(first + fold), checkPrices)));
    }
    const folds: Fold[] = [];
    for (const [fold, bounds] of plan.entries()) folds.push(await this.test(bounds, trained[fold].choice));

    const equity = stitch.equity();
    const metrics = { ...measureStitch(stitch, equity), ...(await this.buyAndHold(folds)) };
    return { trained, folds, equity, metrics };
  }

  async run(checkpoints?: (fold: number) => Checkpoint): Promise<WalkOutcome> {
    const { setup, options } = this;
    const { stitch } = this.account;
    const { trained, folds, equity, metrics } = await this.trade(checkpoints);
    const sweeps = trained.flatMap(({ sweep }) => sweep ?? []);
    const inSample = meanInSample(setup.metrics, folds);
    const curves = digestOf(equity.pips, equity.money ?? new Float64Array(0));
    const choices = trained.map(({ choice }, i) => [
      folds[i].testFrom,
      typeof choice === "string" ? null : choice.params,
    ]);
    const content = [sweeps.map((sweep) => sweep.digest), choices, curves];
    return concludeWalk({
      strategy: setup.grid.strategy.name,
      unit: setup.unit,
      sets: this.sets.count,
      rank: this.objective.name,
      train: options.train,
      test: options.test,
      anchored: Boolean(options.anchored),
      digest: digestOf(JSON.stringify(content)),
      metrics,
      inSample,
      ...compareSharpe(inSample.sharpe, metrics.sharpe),
      bootstrap: bootstrap(stitchedDays(equity, setup), metrics, options.seed),
      folds,
      failed: sweeps.reduce((sum, sweep) => sum + sweep.failed, 0),
      failures: sweeps.flatMap((sweep) => sweep.failures).slice(0, FAILURES_KEPT),
      equity,
      trades: stitch.trades,
      fills: stitch.fills,
    });
  }

  /** Trains the folds of one pass: together as far as they can be, and then each in a sweep of its own. */
  private async trainAll(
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

  /** Adds a fold's test window to the stitched account. */
  private async test(bounds: Bounds, choice: Row | string): Promise<Fold> {
    const { account, objective } = this;
    const { trainFrom, trainTo, testFrom, testTo, short } = bounds;
    const written = new WrittenTimes(shownZones(this.setup).zones);
    const times = {
      trainFrom: written.format(trainFrom),
      ...(trainTo < testFrom && { trainTo: written.format(trainTo) }),
      testFrom: written.format(testFrom),
      testTo: written.format(testTo),
      short,
    };
    const sitOut = (satOut: string): Fold => {
      account.sitOut(bounds);
      return { ...times, params: null, inSample: null, metrics: null, satOut };
    };
    if (account.stitch.ruined) return sitOut("not traded, since the account was ruined");
    if (typeof choice === "string") return sitOut(choice);
    const { params, metrics: inSample } = choice;
    const metrics = await account.trade(bounds, params);
    const figure = (of: Metrics): number | null =>
      objective.describe(objective.figureOf({ params, metrics: of })).objective ?? null;
    return {
      ...times,
      params,
      inSample,
      metrics,
      ...(!objective.metric && { inSampleObjective: figure(inSample), objective: figure(metrics) }),
    };
  }

  /** Holding spans the gaps between folds too, so it is read off one run over all the test windows. */
  private async buyAndHold(folds: readonly Fold[]): Promise<Partial<Metrics>> {
    const params = folds.findLast((fold) => fold.params)?.params;
    if (!params) return {};
    const setup = this.setup.with({ window: { from: this.plan[0].testFrom, to: this.plan[folds.length - 1].testTo } });
    const { metrics } = await this.runner.run({ kind: "batch", ...setup.alone(params) });
    return buyAndHoldOf(nameMetrics(setup.metrics, metrics));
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
    ? "no set trades in the training window"
    : `no set has a ${metric ? rank : "score"} in the training window`;
}

function meanInSample(names: readonly MetricName[], folds: readonly Fold[]): Metrics {
  const spreads = names.map((name) => Spread.of(folds.flatMap((fold) => fold.inSample?.[name] ?? [])));
  const means = spreads.map(({ count, mean }) => (count > 0 ? mean : Number.NaN));
  return nameMetrics(names, means);
}

function compareSharpe(inside: number | null, outside: number | null): Pick<WalkOutcome, "efficiency" | "verdict"> {
  if (inside === null || outside === null) {
    const where = inside === null ? "in" : "out of";
    return { efficiency: null, verdict: `There is no Sharpe ratio ${where} sample, for lack of days or trades.` };
  }
  return {
    efficiency: inside > 0 ? outside / inside : null,
    verdict: `The chosen sets had a Sharpe ratio of ${inside.toFixed(2)} where they were chosen, and ${outside.toFixed(2)} on prices they had not seen.`,
  };
}
