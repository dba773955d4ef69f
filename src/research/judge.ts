import { overhangOfJob } from "../backtest/dates.js";
import { tradingDays } from "../backtest/days.js";
import { explainNoTrades } from "../backtest/no-trades/explain.js";
import type { Setup } from "../backtest/setup.js";
import type { TaskRunner, WorkOptions } from "../backtest/tasks/runner.js";
import { describeParams } from "../grid/describe.js";
import { daysAYear } from "../metrics/metrics.js";
import type { Row, Rows } from "../search/rows.js";
import type { Search } from "../search/search.js";
import { type SweepOutcome, type SweepSetsOptions, sweepSets } from "../search/sweep.js";
import { type Deflated, deflate, noDeflatedSharpe } from "./deflated-sharpe.js";
import { type Neighbourhood, noNeighbourhood, scoreNeighbourhood } from "./neighbourhood.js";
import { CrossValidation, type Pbo, type PboOptions } from "./pbo.js";
import type { ShuffleTest } from "./shuffles/result.js";

/** Whether a sweep's winner is real. `pbo` and `overfitting` are there when they were asked for. */
export interface Judgement extends Deflated, Partial<Pbo>, Partial<ShuffleTest> {
  readonly neighbourhood: Neighbourhood;
}

export interface JudgedSweep extends SweepOutcome, Judgement {}

/** What a record keeps of a sweep, besides its rows. */
export type SweepSummary = Omit<JudgedSweep, "rows">;

const NO_WINNER = "no set qualifies for the ranking";

/** Sweeps, and judges the winner. */
export async function judgeSweep(
  setup: Setup,
  sets: Search,
  runner: TaskRunner,
  options: SweepSetsOptions & PboOptions & WorkOptions,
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
  const { result, computed, winner } = await sweepSets(setup, sets, runner, { ...options, subperiods, observe });
  if (firstIdle && !traded && options.onNote) {
    const reason = await explainNoTrades(setup, firstIdle, options.signal);
    options.onNote(`no set made a trade. With ${describeParams(firstIdle.params)}, ${reason}`);
  }

  const { best, rank } = result;
  const [neighbourhood, pbo] = await Promise.all([
    best ? scoreNeighbourhood(setup, best, rank, runner) : noNeighbourhood(NO_WINNER),
    validation?.finish(runner),
  ]);
  let deflated = noDeflatedSharpe(NO_WINNER);
  if (best && winner) {
    const { job } = setup.alone(best.params);
    const days = tradingDays(job);
    const spanned = days[days.length - 1] - days[0] + 1 + overhangOfJob(job);
    deflated = deflate(best.metrics.sharpe, winner.days, daysAYear(days.length, spanned), trials);
  }
  return { result: { ...result, ...deflated, neighbourhood, ...pbo }, computed };
}
