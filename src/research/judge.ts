import { dailyResults } from "../backtest/daily-results.js";
import { explainNoTrades } from "../backtest/no-trades/explain.js";
import type { Setup } from "../backtest/setup.js";
import type { TaskRunner, WorkOptions } from "../backtest/tasks/runner.js";
import { describeParams } from "../grid/describe.js";
import { bootstrap } from "../metrics/bootstrap.js";
import { Objective } from "../search/objective.js";
import { layoutOf, type Row, type Rows } from "../search/rows.js";
import type { Search } from "../search/search.js";
import { type SweepOutcome, type SweepSetsOptions, sweepSets } from "../search/sweep.js";
import { type Concluded, concludeSweep, type Judgement } from "./conclusion.js";
import { deflate, noDeflatedSharpe } from "./deflated-sharpe.js";
import { noNeighbourhood, scoreNeighbourhood } from "./neighbourhood.js";
import { CrossValidation, type PboOptions } from "./pbo.js";
import { SweepShuffles } from "./shuffles/sweep.js";
import type { ShuffleOptions } from "./shuffles/tester.js";

export interface JudgedSweep extends SweepOutcome, Judgement, Concluded {}

/** What a record keeps of a sweep, besides its rows. */
export type SweepSummary = Omit<JudgedSweep, "rows">;

/** Sweeps, and judges the winner. */
export async function judgeSweep(
  setup: Setup,
  sets: Search,
  runner: TaskRunner,
  options: SweepSetsOptions & PboOptions & ShuffleOptions & WorkOptions,
): Promise<{ result: JudgedSweep; computed: number }> {
  let trials = 0;
  let traded = false;
  let firstIdle: Row | undefined;
  const validation = options.pbo ? new CrossValidation(setup, options.pboBlocks) : undefined;
  const observe = (rows: Rows, sums: Float64Array): void => {
    for (let at = rows.offsetOf("sharpe"); at < rows.cells.length; at += rows.width)
      if (!Number.isNaN(rows.cells[at])) trials++;
    for (let i = 0; i < rows.length && !traded; i++) {
      const trades = rows.cells[i * rows.width + rows.offsetOf("trades")];
      if (trades === 0) firstIdle ??= rows.at(i);
      traded = trades > 0;
    }
    validation?.add(rows, sums);
  };
  const subperiods = validation?.subperiods;
  const shuffles = SweepShuffles.of(setup, sets, options);
  const own = { subperiods, observe, onProgress: shuffles?.onProgress ?? options.onProgress };
  const { result, computed, winner } = await sweepSets(setup, sets, runner, { ...options, ...own });
  if (firstIdle && !traded && options.onNote) {
    const reason = await explainNoTrades(setup, firstIdle, options.signal);
    options.onNote(`no set made a trade. With ${describeParams(firstIdle.params)}, ${reason}`);
  }

  const { best, top } = result;
  const noWinner = top.length > 0 ? "no set in the ranking made a trade" : "no set qualifies for the ranking";
  const [neighbourhood, pbo] = await Promise.all([
    best ? scoreNeighbourhood(setup, best, new Objective(layoutOf(setup), options), runner) : noNeighbourhood(noWinner),
    validation?.finish(runner),
  ]);
  const daily = best && winner && dailyResults(setup.alone(best.params).job, winner);
  const ofWinner = daily
    ? {
        ...deflate(best.metrics.sharpe, daily.excess, daily.daysAYear, options.search ? sets.count : trials),
        bootstrap: bootstrap(daily, best.metrics, options.seed),
      }
    : noDeflatedSharpe(noWinner);
  const shuffled = await shuffles?.run(result, runner);
  return {
    result: concludeSweep({ ...result, ...ofWinner, neighbourhood, ...pbo, ...shuffled?.result }),
    computed: computed + (shuffled?.computed ?? 0),
  };
}
