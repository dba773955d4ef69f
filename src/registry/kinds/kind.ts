import type { Setup, SetupOptions } from "../../backtest/setup.js";
import type { TaskRunner } from "../../backtest/tasks/runner.js";
import type { FarmOptions } from "../../farm/options.js";
import type { Content } from "../../report/document.js";
import type { RowSource } from "../../search/compute.js";
import type { Checkpoint } from "../../search/coordinator.js";
import type { Rows } from "../../search/rows.js";
import type { Search } from "../../search/search.js";
import type { SweepSettings } from "../../search/sweep.js";
import type { StrategyInput } from "../../strategy/load.js";
import type { Outcome, Request, RequestKind, Work } from "../request.js";

export type KindOptions = SetupOptions & FarmOptions & Pick<SweepSettings, "onRows">;

/** A kind of work that can be recorded. Listed in index.ts, it can be resumed, replayed and reported too. */
export interface Kind<
  Options extends KindOptions = KindOptions,
  Result extends Outcome = Outcome,
  Summary extends Outcome = Outcome,
> extends RequestKind<Options> {
  readonly name: string;
  /** Whether it keeps batches. If not, it is recorded only once it has finished. */
  readonly resumable: boolean;
  /** Provides the runner that `execute` needs. */
  withRunner<T>(options: FarmOptions, use: (runner: TaskRunner) => Promise<T>): Promise<T>;
  /** Loads the work, where that is not `Setup.prepare`. */
  prepare?(strategy: StrategyInput, options: SetupOptions): Promise<Setup>;
  /** Refuses bad options too, so that they leave no record. */
  sets(setup: Setup, options: Options): Search | Promise<Search>;
  /** What its sweep number `part` runs on, where that is not simply the setup. */
  part?(setup: Setup, options: Options, part: number): Partial<RowSource>;
  /** `checkpoints` is given when batches are stored. `computed` counts the sets that were run and not recalled. */
  execute(
    work: Work<Options>,
    runner: TaskRunner,
    checkpoints?: (part: number) => Checkpoint,
  ): Promise<{ readonly result: Result; readonly computed: number }>;
  /** What a record keeps of a result. */
  summarise(result: Result): Summary;
  /** The whole result of a finished record. Undefined if running it again gives another. */
  restore(stored: Stored<Summary>, work: Work<Options>): Promise<Result | undefined>;
  /** Begins the report of work that is about to be done. */
  startReport(request: Request, options: Options): Promise<ReportDraft<Result>>;
  /** The report of a finished record. Curves are not stored, so they need `work`. */
  storedReport(stored: Stored<Summary>, work?: Work<Options>): Promise<StoredReport>;
}

export interface Prepared<Options extends KindOptions = KindOptions, Result extends Outcome = Outcome>
  extends Work<Options> {
  readonly kind: Kind<Options, Result>;
}

/** What the registry holds of finished work. */
export interface Stored<Summary extends Outcome = Outcome> {
  readonly request: Request;
  readonly summary: Summary;
  /** A sweep's rows, in the order of their sets. */
  rows(): Iterable<Rows>;
}

export interface ReportDraft<Result> {
  /** Takes the rows that go to `onRows`, and so are not in the result. */
  add?(rows: Rows): void;
  finish(result: Result, setup: Setup, runner: TaskRunner): Content | Promise<Content>;
}

export interface StoredReport {
  readonly content: Content;
  readonly hasCurves: boolean;
}
