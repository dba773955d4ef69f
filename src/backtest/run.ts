import { setImmediate as nextTurn } from "node:timers/promises";
import type { SourceResult } from "../broker/broker.js";
import { tradedBy } from "../broker/compile.js";
import { InputError, RunError } from "../core/errors.js";
import type { Table } from "../core/table.js";
import { cycleOfRow, type Track } from "../engine/timeline/timeline.js";
import { type Segment, Sets } from "../grid/sets.js";
import { type Bootstrap, bootstrap } from "../metrics/bootstrap.js";
import { type Metrics, nameMetrics } from "../metrics/metrics.js";
import type { Unit } from "../metrics/units.js";
import type { ParamValues } from "../strategy/strategy.js";
import { dailyResults } from "./daily-results.js";
import { shownZones } from "./dates.js";
import { digestOf } from "./digest.js";
import { type Fill, positionsAtRows, timedFills } from "./fills.js";
import type { Setup } from "./setup.js";
import type { TaskRunner, WorkOptions } from "./tasks/runner.js";
import type { Job, Signal, Trace, TraceTask } from "./tasks/tasks.js";
import { traceOnSim } from "./tasks/trace.js";
import { type Trade, withTimes } from "./trades.js";

export interface Equity {
  /** The label of each bar that a traded source had inside the window. */
  readonly time: BigInt64Array;
  readonly pips: Float64Array;
  /** Only with a money account. */
  readonly money?: Float64Array;
  /** The zones that the bars' dates were written in. Only with bars of a day or more that are not in UTC. */
  readonly zones?: readonly string[];
}

/** A plotted stream's held value at each row of the first source. */
export interface Plot {
  /** NaN before `first`. A condition is 1 or 0. */
  readonly values: Float64Array;
  /** The first row by which it had emitted. */
  readonly first: number;
}

export interface RunOutcome {
  readonly strategy: string;
  readonly params: ParamValues;
  readonly unit: Unit;
  readonly metrics: Metrics;
  /** The SHA-256 of the equity series. */
  readonly digest: string;
  readonly sources: Readonly<Record<string, SourceResult>>;
  readonly trades: Table<Trade>;
  readonly fills: Table<Fill>;
  readonly equity: Equity;
  readonly series: {
    readonly time: BigInt64Array;
    readonly plots: Readonly<Record<string, Plot>>;
    /** By traded source, the units held at each row, negative if short. In targets without a money account. */
    readonly positions: Readonly<Record<string, Float64Array>>;
  };
}

export interface BootstrappedRun extends RunOutcome {
  readonly bootstrap: Bootstrap;
}

/** What a record keeps of a run. Early records have no bootstrap. */
export type RunSummary = Omit<RunOutcome, "trades" | "fills" | "equity" | "series"> & {
  readonly bootstrap?: Bootstrap;
};

/** Runs one set on the per-cycle Sim, with `runner` or else in this thread. */
export async function runPrepared(
  setup: Setup,
  options: WorkOptions & { readonly seed?: number },
  runner?: TaskRunner,
): Promise<BootstrappedRun> {
  const { rows, variants } = onlySet(setup);
  const variant = setup.grid.variants[variants[0]];
  const job = runner ? setup.job(variants[0]) : setup.localJob(variant);
  const task: TraceTask = { kind: "trace", executor: "sim", detail: "plots", job, sets: 1, rows };
  const onProgress = (done: number): void => options.onProgress?.({ done, total: 1 });
  const present = (trace: Trace): BootstrappedRun => {
    const run = presentRun(setup, task, trace);
    return { ...run, bootstrap: bootstrap(dailyResults(job, trace), run.metrics, options.seed) };
  };
  if (runner) {
    const { traces } = await runner.run(task, { onProgress });
    onProgress(1);
    return present(traces[0]);
  }
  options.signal?.throwIfAborted();
  const slices = traceOnSim(task, 0, { catalog: variant.catalog, tick: onProgress });
  for (let slice = slices.next(); ; slice = slices.next()) {
    if (slice.done) return present(slice.value);
    await nextTurn();
    options.signal?.throwIfAborted();
  }
}

/** The one set of a grid that must have no more. */
export function onlySet({ grid, terms }: Pick<Setup, "grid" | "terms">): Segment {
  const several = grid.axes.find((axis) => axis.values.length > 1);
  if (several)
    throw new InputError(
      `parameter ${several.name} has ${several.values.length} values, but a run takes one; use sweep`,
    );
  const [segment] = new Sets(grid, terms).segments(1);
  return segment;
}

/** Gives a trace its names and times. */
function presentRun(setup: Setup, task: TraceTask, trace: Trace): RunOutcome {
  const { timeline, blueprint } = task.job;
  const first = timeline.tracks.get(blueprint.sources[0]) as Track;
  return {
    ...presentAccount(setup, task, trace),
    series: {
      time: first.time.slice(),
      plots: Object.fromEntries(trace.signals.map((signal) => [signal.label, heldAtRows(signal, first)])),
      positions: positionsAtRows(trace.fills, Object.keys(trace.sources), timeline, first),
    },
  };
}

/** The same without the series, which start at the first row however short the window is. */
export function presentAccount(setup: Setup, { job, rows }: TraceTask, trace: Trace): Omit<RunOutcome, "series"> {
  if (trace.error !== undefined) throw new RunError(trace.error);
  const { pips, money } = trace.equity;
  const time = markLabels(job, trace.equity.cycles);
  return {
    strategy: job.blueprint.name,
    params: setup.grid.paramsOf(rows),
    unit: setup.unit,
    metrics: nameMetrics(setup.metrics, trace.metrics),
    digest: digestOf(pips, money),
    sources: trace.sources,
    trades: withTimes(trace.trades, job.timeline),
    fills: timedFills(trace.fills, job.timeline),
    equity: { time, pips, ...(job.terms.cash !== undefined && { money }), ...shownZones(setup) },
  };
}

const EARLIEST = -(1n << 63n);

/** The label of each mark: the latest among the traded sources' records so far. */
function markLabels({ blueprint, timeline }: Job, cycles: Int32Array): BigInt64Array {
  const tracks = tradedBy(blueprint).map((source) => timeline.tracks.get(source) as Track);
  if (tracks.length === 1) return tracks[0].time.slice(tracks[0].firstRow);
  const latestIn = new BigInt64Array(timeline.cycles - timeline.start).fill(EARLIEST);
  for (const track of tracks) {
    for (let row = track.firstRow; row < track.rows; row++) {
      const cycle = cycleOfRow(track, row) - timeline.start;
      if (track.time[row] > latestIn[cycle]) latestIn[cycle] = track.time[row];
    }
  }
  const labels = new BigInt64Array(cycles.length);
  let latest = EARLIEST;
  for (let mark = 0; mark < cycles.length; mark++) {
    const label = latestIn[cycles[mark] - timeline.start];
    if (label > latest) latest = label;
    labels[mark] = latest;
  }
  return labels;
}

function heldAtRows({ values, emitted }: Signal, track: Track): Plot {
  const held = new Float64Array(track.rows);
  let first = track.rows;
  let value = Number.NaN;
  for (let row = 0, cycle = 0; row < track.rows; row++) {
    for (const known = cycleOfRow(track, row); cycle <= known; cycle++) {
      if (emitted[cycle] === 0) continue;
      value = values[cycle];
      first = Math.min(first, row);
    }
    held[row] = value;
  }
  return { values: held, first };
}
