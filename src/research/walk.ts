import { RunError } from "../core/errors.js";
import { digestOf } from "../farm/digest.js";
import { type FarmOptions, forEachBounded, ProgressMeter, type Runner } from "../farm/farming.js";
import type { SampleOptions } from "../farm/grid/sample.js";
import type { Sets } from "../farm/grid/sets.js";
import { presentRun, type Ran } from "../farm/run.js";
import type { Setup, SetupOptions } from "../farm/setup.js";
import type { Checkpoint } from "../farm/sweep/coordinator.js";
import type { RankOptions } from "../farm/sweep/ranking.js";
import { FAILURES_KEPT, type Swept, sweepSets } from "../farm/sweep/sweep.js";
import type { Tuning } from "../farm/sweep/tuning.js";
import { describeParams } from "../farm/wording.js";
import type { Trace, TraceTask } from "../farm/work/tasks.js";
import type { ParamValues } from "../strategy/strategy.js";
import { formatTime } from "../time/iso.js";
import { type MetricName, type Metrics, nameMetrics } from "../trading/metrics.js";
import { type Bounds, type FoldOptions, labelsWithin, planFolds, tradedPrices } from "./folds.js";
import { Spread } from "./moments.js";
import { Stitch } from "./stitch.js";
import { measureStitch } from "./stitched-metrics.js";
import type { Fold, Walked } from "./walk-result.js";

export interface WalkSettings
  extends SetupOptions,
    FarmOptions,
    FoldOptions,
    SampleOptions,
    Omit<RankOptions, "top">,
    Tuning {}

/** One fold's audit leaves cores idle, which the next fold's batches fill. */
const FOLDS_AT_ONCE = 2;

/** Chooses a set on each fold's training window, and then trades it on the test window. */
export class Walk {
  /** How many sets it has run in training, as opposed to recalled. */
  computed = 0;
  private readonly plan: readonly Bounds[];
  private readonly stitch: Stitch;
  private readonly meter: ProgressMeter;

  constructor(
    private readonly setup: Setup,
    private readonly sets: Sets,
    private readonly runner: Runner,
    private readonly options: WalkSettings,
  ) {
    this.plan = planFolds(setup, options);
    this.stitch = new Stitch(setup.terms.cash);
    this.meter = new ProgressMeter(this.plan.length * sets.count, options.onProgress);
  }

  async run(checkpoints: (fold: number) => Checkpoint | undefined): Promise<Walked> {
    const { setup, plan, stitch, options } = this;
    const trained: (Swept | string)[] = [];
    await forEachBounded(
      plan.entries(),
      () => FOLDS_AT_ONCE,
      async ([fold, bounds]) => {
        trained[fold] = await this.train(bounds, checkpoints(fold));
        this.meter.finish(bounds, this.sets.count);
      },
    );
    const folds: Fold[] = [];
    for (const [fold, bounds] of plan.entries()) folds.push(await this.test(bounds, trained[fold]));

    const sweeps = trained.filter((sweep) => typeof sweep !== "string");
    const equity = stitch.equity();
    const metrics = { ...measureStitch(stitch, equity), ...(await this.buyAndHold(folds)) };
    const inSample = meanInSample(setup.metrics, folds);
    const curves = digestOf(equity.pips, equity.money ?? new Float64Array(0));
    const content = [sweeps.map((sweep) => sweep.digest), folds.map((fold) => [fold.testFrom, fold.params]), curves];
    return {
      strategy: setup.grid.strategy.name,
      unit: setup.unit,
      sets: this.sets.count,
      rank: options.rank ?? "sharpe",
      train: options.train,
      test: options.test,
      anchored: Boolean(options.anchored),
      digest: digestOf(JSON.stringify(content)),
      metrics,
      inSample,
      ...compareSharpe(inSample.sharpe, metrics.sharpe),
      folds,
      failed: sweeps.reduce((sum, sweep) => sum + sweep.failed, 0),
      failures: sweeps.flatMap((sweep) => sweep.failures).slice(0, FAILURES_KEPT),
      equity,
      trades: stitch.trades,
    };
  }

  /** Sweeps a training window, or says why it cannot be. */
  private async train(bounds: Bounds, checkpoint: Checkpoint | undefined): Promise<Swept | string> {
    const { trainFrom: from, testFrom: to, testTo } = bounds;
    for (const [source, prices] of tradedPrices(this.setup)) {
      if (labelsWithin(prices, from, to).length === 0) return `${source} has no rows in the training window`;
      if (labelsWithin(prices, to, testTo).length === 0) return `${source} has no rows in the test window`;
    }
    const { result, computed } = await sweepSets(this.setup.with({ window: { from, to } }), this.sets, this.runner, {
      ...this.options,
      top: 1,
      checkpoint,
      onRows: () => {},
      onProgress: ({ done }) => this.meter.update(bounds, done),
    });
    this.computed += computed;
    return result;
  }

  /** Scores a fold's choice, and adds its test window to the stitched account. */
  private async test({ trainFrom, testFrom, testTo, short }: Bounds, sweep: Swept | string): Promise<Fold> {
    const { stitch } = this;
    const times = {
      trainFrom: formatTime(trainFrom),
      testFrom: formatTime(testFrom),
      testTo: formatTime(testTo),
      short,
    };
    const sitOut = (satOut: string): Fold => {
      const labels = [...tradedPrices(this.setup).values()].flatMap((it) => [...labelsWithin(it, testFrom, testTo)]);
      stitch.rest(BigInt64Array.from(new Set(labels)).sort());
      return { ...times, params: null, inSample: null, metrics: null, satOut };
    };
    if (typeof sweep === "string") return sitOut(sweep);
    const { best, rank } = sweep;
    if (!best) return sitOut("no set qualifies for the ranking");
    if (best.metrics[rank] === null) return sitOut(`no set has a ${rank} in the training window`);

    const setup = this.setup.with({ window: { from: testFrom, to: testTo } });
    // Lots, fees and fixed sizes do not scale with the account, so it is run again with the money that it has by now.
    const rerun = stitch.money !== stitch.cash && !stitch.ruined;
    const [scored, carried = scored] = await Promise.all([
      this.trade(setup, best.params, stitch.cash),
      rerun ? this.trade(setup, best.params, stitch.money) : undefined,
    ]);
    if (stitch.ruined) stitch.rest(scored.run.equity.time);
    else stitch.add(carried.run, carried.trace.exitCosts);
    return { ...times, params: best.params, inSample: best.metrics, metrics: scored.run.metrics };
  }

  private async trade(setup: Setup, params: ParamValues, cash?: number): Promise<{ run: Ran; trace: Trace }> {
    const set = setup.alone(params);
    const job = { ...set.job, terms: { ...setup.terms, cash } };
    const task: TraceTask = { kind: "trace", executor: "sim", detail: "equity", ...set, job };
    const [trace] = (await this.runner.run(task)).traces;
    if (trace.error === undefined) return { run: presentRun(setup, task, trace), trace };
    const from = formatTime(setup.window.from as bigint);
    throw new RunError(`${describeParams(params)} failed in the test window from ${from}: ${trace.error}`);
  }

  /** Holding spans the gaps between folds too, so it is read off one run over all the test windows. */
  private async buyAndHold(folds: readonly Fold[]): Promise<Partial<Metrics>> {
    const params = folds.findLast((fold) => fold.params)?.params;
    if (!params) return {};
    const setup = this.setup.with({ window: { from: this.plan[0].testFrom, to: this.plan[folds.length - 1].testTo } });
    const { metrics } = await this.runner.run({ kind: "batch", ...setup.alone(params) });
    const { buyHoldPips, buyHoldPct } = nameMetrics(setup.metrics, metrics);
    return buyHoldPct === undefined ? { buyHoldPips } : { buyHoldPips, buyHoldPct };
  }
}

function meanInSample(names: readonly MetricName[], folds: readonly Fold[]): Metrics {
  const spreads = names.map((name) => Spread.of(folds.flatMap((fold) => fold.inSample?.[name] ?? [])));
  const means = spreads.map(({ count, mean }) => (count > 0 ? mean : Number.NaN));
  return nameMetrics(names, means);
}

function compareSharpe(inside: number | null, outside: number | null): Pick<Walked, "efficiency" | "verdict"> {
  if (inside === null || outside === null) {
    const where = inside === null ? "in" : "out of";
    return { efficiency: null, verdict: `There is no Sharpe ratio ${where} sample, for lack of days or trades.` };
  }
  return {
    efficiency: inside > 0 ? outside / inside : null,
    verdict: `The chosen sets had a Sharpe ratio of ${inside.toFixed(2)} where they were chosen, and ${outside.toFixed(2)} on prices they had not seen.`,
  };
}
