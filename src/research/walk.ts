import { shownZones } from "../backtest/dates.js";
import { digestOf } from "../backtest/digest.js";
import type { Setup, SetupOptions } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import type { FarmOptions } from "../farm/options.js";
import { bootstrap } from "../metrics/bootstrap.js";
import { type MetricName, type Metrics, nameMetrics } from "../metrics/metrics.js";
import type { SearchOptions } from "../search/choose.js";
import { metricsOf } from "../search/compute.js";
import type { Checkpoint } from "../search/coordinator.js";
import { Objective } from "../search/objective.js";
import type { RankOptions } from "../search/ranking.js";
import { layoutOf } from "../search/rows.js";
import type { Search } from "../search/search.js";
import { FAILURES_KEPT, type SweepSetsOptions } from "../search/sweep.js";
import { WrittenTimes } from "../time/written.js";
import { concludeWalk } from "./conclusion.js";
import { type Bounds, type FoldOptions, planFolds } from "./folds.js";
import { Moments } from "./moments.js";
import { buyAndHoldOf, OutOfSample } from "./out-of-sample.js";
import type { ShuffleOptions } from "./shuffles/tester.js";
import { stitchedDays } from "./stitched-days.js";
import { measureStitch } from "./stitched-metrics.js";
import { Trainer, type Training } from "./training.js";
import type { Fold, WalkOutcome } from "./walk-result.js";

export interface WalkSettings
  extends SetupOptions,
    FarmOptions,
    FoldOptions,
    SearchOptions,
    Omit<RankOptions, "top">,
    ShuffleOptions,
    Tuning {}

interface Traded extends Pick<WalkOutcome, "folds" | "equity" | "metrics" | "failed" | "failures"> {
  readonly trained: readonly Training[];
}

/** Chooses a set on each fold's training window, and then trades it on the test window. */
export class Walk {
  private readonly plan: readonly Bounds[];
  private readonly objective: Objective;
  private readonly account: OutOfSample;
  private readonly trainer: Trainer;

  constructor(
    private readonly setup: Setup,
    private readonly sets: Search,
    private readonly runner: TaskRunner,
    private readonly options: WalkSettings & Pick<SweepSetsOptions, "unaudited">,
  ) {
    this.plan = planFolds(setup, options);
    this.objective = new Objective(layoutOf(setup), options);
    this.account = new OutOfSample(setup, runner, options.unaudited);
    this.trainer = new Trainer(setup, sets, this.plan, runner, options);
  }

  /** How many sets it has run in training, as opposed to recalled. */
  get computed(): number {
    return this.trainer.computed;
  }

  /** Trains and tests every fold, and measures the stitched account. */
  async trade(checkpoints?: (fold: number) => Checkpoint): Promise<Traded> {
    const { stitch } = this.account;
    const trained = await this.trainer.run(checkpoints);
    const folds: Fold[] = [];
    for (const [fold, bounds] of this.plan.entries()) folds.push(await this.test(bounds, trained[fold]));

    const equity = stitch.equity();
    const metrics = { ...measureStitch(stitch, equity), ...(await this.buyAndHold(folds)) };
    const failed = trained.reduce((sum, { sweep }) => sum + (sweep?.failed ?? 0), 0);
    const failures = trained.flatMap(({ sweep }) => sweep?.failures ?? []).slice(0, FAILURES_KEPT);
    return { trained, folds, equity, metrics, failed, failures };
  }

  async run(checkpoints?: (fold: number) => Checkpoint): Promise<WalkOutcome> {
    const { setup, options } = this;
    const { stitch } = this.account;
    const { trained, folds, equity, metrics, failed, failures } = await this.trade(checkpoints);
    const inSample = meanInSample(setup.metrics, folds);
    const curves = digestOf(equity.pips, equity.money ?? new Float64Array(0));
    const choices = trained.map(({ choice }, i) => [
      folds[i].testFrom,
      typeof choice === "string" ? null : choice.params,
    ]);
    const content = [trained.flatMap(({ sweep }) => sweep?.digest ?? []), choices, curves];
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
      failed,
      failures,
      equity,
      trades: stitch.trades,
      fills: stitch.fills,
    });
  }

  /** Adds a fold's test window to the stitched account. */
  private async test(bounds: Bounds, { sweep, choice }: Training): Promise<Fold> {
    const { account, objective } = this;
    const { trainFrom, trainTo, testFrom, testTo, short } = bounds;
    const written = new WrittenTimes(shownZones(this.setup).zones);
    const always = {
      trainFrom: written.format(trainFrom),
      ...(trainTo < testFrom && { trainTo: written.format(trainTo) }),
      testFrom: written.format(testFrom),
      testTo: written.format(testTo),
      short,
      ...(sweep?.failed ? { failed: sweep.failed } : {}),
    };
    const sitOut = (satOut: string): Fold => {
      account.sitOut(bounds);
      return { ...always, params: null, inSample: null, metrics: null, satOut };
    };
    if (account.stitch.ruined) return sitOut("not traded, since the account was ruined");
    if (typeof choice === "string") return sitOut(choice);
    const { params, metrics: inSample } = choice;
    const { metrics, cash } = await account.trade(bounds, params);
    const [inside, outside] = [inSample, metrics].map((of) =>
      objective.describe(objective.figureOf({ params, metrics: of })),
    );
    return {
      ...always,
      params,
      inSample,
      metrics,
      ...(cash !== undefined && { cash }),
      ...(!objective.metric && { inSampleObjective: inside.objective }),
      ...(inside.unbounded && { inSampleUnbounded: true }),
      ...outside,
    };
  }

  /** Holding spans the gaps between folds too, so it is read off one run over all the test windows. */
  private async buyAndHold(folds: readonly Fold[]): Promise<Partial<Metrics>> {
    const params = folds.findLast((fold) => fold.params)?.params;
    if (!params) return {};
    const setup = this.setup.with({ window: { from: this.plan[0].testFrom, to: this.plan[folds.length - 1].testTo } });
    return buyAndHoldOf(await metricsOf(setup, params, this.runner));
  }
}

function meanInSample(names: readonly MetricName[], folds: readonly Fold[]): Metrics {
  const moments = names.map((name) => Moments.of(folds.flatMap((fold) => fold.inSample?.[name] ?? [])));
  const means = moments.map(({ count, mean }) => (count > 0 ? mean : Number.NaN));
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
