import { ProgressMeter } from "../backtest/progress.js";
import type { Setup, SetupOptions } from "../backtest/setup.js";
import type { TaskRunner, WorkOptions } from "../backtest/tasks/runner.js";
import type { Subperiods } from "../backtest/tasks/subperiods.js";
import type { Trace } from "../backtest/tasks/tasks.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import { lazy } from "../core/lazy.js";
import type { Unit } from "../metrics/units.js";
import { auditWinner, type Confirm, guardPrices } from "./audit.js";
import type { SearchOptions } from "./choose.js";
import { type Checkpoint, Coordinator } from "./coordinator.js";
import { Objective } from "./objective.js";
import { Ranking, type RankOptions } from "./ranking.js";
import { type Layout, layoutOf, type Row, Rows, RowsDigest } from "./rows.js";
import type { Search } from "./search.js";
import type { RankedRow } from "./standing.js";

export interface SweepSettings extends SetupOptions, WorkOptions, RankOptions, SearchOptions, Tuning {
  /** Called with the rows in the order of their sets. The result then keeps none, so memory stays flat. It is awaited. */
  readonly onRows?: (rows: Rows) => unknown;
}

export interface SweepOutcome {
  readonly strategy: string;
  readonly unit: Unit;
  readonly sets: number;
  /** The SHA-256 of all rows, in the order of their sets. */
  readonly digest: string;
  /** A metric's name, an expression, or "a function". */
  readonly rank: string;
  /** How many sets meet `where`, if it was given. */
  readonly matched?: number;
  /** The fewest trades of a set that is ranked, if that was given. */
  readonly minTrades?: number;
  /** The first of `top`, which has passed an audit on the per-cycle Sim. Null if no set that qualifies has traded. */
  readonly best: RankedRow | null;
  readonly top: readonly RankedRow[];
  /** How many sets failed, and the first few. */
  readonly failed: number;
  readonly failures: readonly Row[];
  /** Every row; none if `onRows` was given. */
  readonly rows: Rows;
}

export interface SweepSetsOptions extends Omit<SweepSettings, keyof SetupOptions> {
  readonly checkpoint?: Checkpoint;
  /** The columns of the record that is being run again, which lack any metric that was added since. */
  readonly layout?: Layout;
  /** Asks for each set's subperiod sums, which `observe` gets with its row. They are no part of the digest. */
  readonly subperiods?: Subperiods;
  readonly observe?: (rows: Rows, sums: Float64Array) => void;
  readonly confirm?: Confirm;
  /** Whether the caller checks that the prices stay as they are. */
  readonly guarded?: boolean;
  /** Skips the audit and leaves the digest empty, for a shuffle of a sweep that has had both. */
  readonly unaudited?: boolean;
}

export const FAILURES_KEPT = 10;

/** Refuses bad options, before `sweepSets` and before anything is recorded. */
export function checkSweep(setup: Setup, options: RankOptions & Tuning): void {
  new Objective(layoutOf(setup), options).rehearse(setup.grid.axes.map(({ values }) => values[0]));
}

/** A sweep's result, with what a walk and the winner's statistics need as well. */
interface SweepPass {
  readonly result: SweepOutcome;
  /** How many sets were run and not recalled. */
  readonly computed: number;
  /** The winner's run on the per-cycle Sim. */
  readonly winner: Trace | undefined;
}

export async function sweepSets(
  setup: Setup,
  sets: Search,
  runner: TaskRunner,
  options: SweepSetsOptions,
): Promise<SweepPass> {
  const layout = options.layout ?? layoutOf(setup);
  const ranking = new Ranking(layout, options);
  const digest = new RowsDigest(layout);
  const kept: Rows[] = [];
  const failures: Row[] = [];
  let failed = 0;
  const checkPrices = options.guarded || options.unaudited ? undefined : guardPrices(setup);
  const audit = lazy(async () => {
    checkPrices?.();
    const [best] = ranking.top;
    return !best || options.unaudited ? undefined : auditWinner(setup, best, runner, options.confirm);
  });
  const onRows = async (rows: Rows, sums: Float64Array): Promise<void> => {
    if (!options.unaudited) digest.add(rows);
    ranking.add(rows);
    options.observe?.(rows, sums);
    for (const set of rows.errors.keys()) if (failed++ < FAILURES_KEPT) failures.push(rows.at(set - rows.first));
    // A worker audits the winner while the last rows are written. Its failure is thrown below.
    if (rows.first + rows.length === sets.count) audit().catch(() => {});
    if (options.onRows) await options.onRows(rows);
    else kept.push(rows);
  };

  const coordinator = new Coordinator(
    setup,
    sets,
    layout,
    onRows,
    new ProgressMeter(sets.count, options.onProgress),
    options,
  );
  await coordinator.run(runner);
  const winner = await audit();
  const { top, best, rank, matched } = ranking;
  const result = {
    strategy: setup.grid.strategy.name,
    unit: setup.unit,
    sets: sets.count,
    digest: digest.finish(),
    rank,
    ...(ranking.objective.hasConditions && { matched }),
    ...(options.minTrades && { minTrades: options.minTrades }),
    best,
    top,
    failed,
    failures,
    rows: Rows.concat(layout, kept),
  };
  return { result, computed: coordinator.computed, winner };
}
