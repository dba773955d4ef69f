import type { ExitCosts, SourceResult } from "../../broker/broker.js";
import type { TradeRecord } from "../../broker/journal.js";
import type { Terms } from "../../broker/terms.js";
import type { Prices } from "../../core/prices.js";
import type { Table } from "../../core/table.js";
import type { Timeline, TimeWindow } from "../../engine/timeline/timeline.js";
import type { Blueprint } from "../../graph/blueprint/types.js";
import type { Code } from "../../strategy/code.js";
import type { TracedFill } from "../fills.js";
import type { CscvResult, CscvTask } from "./cscv.js";
import type { Subperiods } from "./subperiods.js";

/** All that a worker needs to run sets of one blueprint. The big parts are in shared memory, so it is cheap to send. */
export interface Job {
  readonly blueprint: Blueprint;
  /** For a portfolio: the blueprint before it was given its members. */
  readonly written?: Blueprint;
  readonly terms: Terms;
  readonly data: ReadonlyMap<string, Prices>;
  readonly window: TimeWindow;
  /** Follows from the blueprint's frames, the data and the window. */
  readonly timeline: Timeline;
  /** Present if the blueprint has users' nodes. */
  readonly code?: Code;
}

/** Names a history with the moves of a job's prices in another order. */
export interface Shuffle {
  /** The same for shuffles that differ only in `number`, so that a thread prepares them once. It changes no result. */
  readonly id: string;
  readonly sources: readonly string[];
  /** Each is shuffled within itself. */
  readonly windows: readonly TimeWindow[];
  readonly seed: number;
  readonly number: number;
}

interface TaskBase {
  readonly job: Job;
  /** Runs the sets on this history, in place of the real one. */
  readonly shuffle?: Shuffle;
  /** How many parameter rows there are. */
  readonly sets: number;
  readonly rows: Float64Array;
  /** Overrides the executor's choice. It never changes a result. */
  readonly blockSize?: number;
}

/** Runs sets on the block executor for their metrics alone. */
export interface BatchTask extends TaskBase {
  readonly kind: "batch";
  /** Asks for subperiod sums of the daily results as well. */
  readonly subperiods?: Subperiods;
  /**
   * Trades each of these on an account of its own, in place of the job's window, which holds them all. See `spanOf`.
   * A set then has a row of metrics for each, and one that fails in any has failed, for a reason that may name no bar.
   */
  readonly windows?: readonly TimeWindow[];
}

export interface BatchResult {
  /** A row of metrics for each set; NaN is null, and a failed set's row is all NaN. */
  readonly metrics: Float64Array;
  /** Each set's subperiod sums; empty unless the task had `subperiods`. */
  readonly sums: Float64Array;
  /** The failed sets' numbers within the batch, and why. */
  readonly failures: readonly (readonly [number, string])[];
}

/** Runs sets and keeps their series. */
export interface TraceTask extends TaskBase {
  readonly kind: "trace";
  readonly executor: "block" | "sim";
  /** `days` keeps only the daily results; `equity` adds equity, trades and fills, `plots` the plots too, and `nodes` every node. */
  readonly detail: "days" | "equity" | "plots" | "nodes";
}

/** What one output emitted, by cycle. */
export interface Signal {
  readonly label: string;
  /** 0 where nothing was emitted. An i64 or a timestamp keeps its bits. */
  readonly values: Float64Array;
  readonly emitted: Uint8Array;
}

export interface Trace {
  readonly error?: string;
  readonly metrics: Float64Array;
  /** Each day's change in pips or, with a money account, its return. */
  readonly days: Float64Array;
  /** What the yearly ratios were scaled by. */
  readonly daysAYear: number;
  /** One entry for each cycle in which a traded source had a record inside the window. `money` is empty without cash. */
  readonly equity: { readonly cycles: Int32Array; readonly pips: Float64Array; readonly money: Float64Array };
  readonly trades: Table<TradeRecord>;
  readonly fills: Table<TracedFill>;
  readonly sources: Readonly<Record<string, SourceResult>>;
  readonly exitCosts: ExitCosts;
  readonly signals: readonly Signal[];
}

export interface TraceResult {
  /** Tells the threads of a farm apart. */
  readonly thread: string;
  readonly traces: readonly Trace[];
}

/** A task that runs sets. */
export type Task = BatchTask | TraceTask;
export type FarmTask = Task | CscvTask;
export type ResultOf<T extends FarmTask> = { batch: BatchResult; trace: TraceResult; cscv: CscvResult }[T["kind"]];

export interface TaskOptions {
  readonly signal?: AbortSignal;
  /** Called with the share of the task that is done. */
  readonly onProgress?: (share: number) => void;
  /** A thread that must not run it. */
  readonly avoid?: string;
  /** Seconds that one call of a user's node may take before it counts as hung. */
  readonly timeout?: number;
  /** Identifies the piece of work that the task is part of. A worker loads modules anew for each. */
  readonly call?: string;
}

/** Somewhere to run tasks. */
export interface Farm {
  /** How many tasks it runs at once. */
  readonly workers: number;
  run<T extends FarmTask>(task: T, options?: TaskOptions): Promise<ResultOf<T>>;
  close(): Promise<void>;
}

export function rowOf({ rows, sets }: Task, set: number): Float64Array {
  const width = rows.length / sets;
  return rows.subarray(set * width, (set + 1) * width);
}

/** The same task for some of its sets. */
export function sliceOf<T extends Task>(task: T, from: number, to: number): T {
  const width = rowOf(task, 0).length;
  return { ...task, sets: to - from, rows: task.rows.slice(from * width, to * width) };
}

export function codeOf(task: FarmTask): Code | undefined {
  return "job" in task ? task.job.code : undefined;
}
