import { forEachBounded } from "../core/bounded.js";
import { AuditError } from "../core/errors.js";
import { Grid } from "../grid/grid.js";
import { type SampleOptions, setsOf } from "../grid/sample.js";
import type { Sets } from "../grid/sets.js";
import type { StrategyInput } from "../strategy/load.js";
import type { ParamValues } from "../strategy/strategy.js";
import { type Divergence, firstDifference } from "./difference.js";
import { ProgressMeter } from "./progress.js";
import { checkPurity, reload } from "./purity.js";
import { Setup, type SetupOptions } from "./setup.js";
import type { TaskRunner, WorkOptions } from "./tasks/runner.js";
import type { BatchResult, Trace, TraceTask } from "./tasks/tasks.js";
import type { Tuning } from "./tasks/tuning.js";

export interface VerifySettings extends SetupOptions, WorkOptions, SampleOptions, Tuning {}

export interface Difference extends Divergence {
  readonly params: ParamValues;
  /** The two runs that disagree. */
  readonly between: readonly [string, string];
}

export interface VerifyResult {
  /** Whether every set was compared, and none differed. */
  readonly identical: boolean;
  /** How many sets were compared. A difference ends the check early. */
  readonly sets: number;
  /** The fewest distinct threads that ran any set. */
  readonly threads: number;
  /** The first in grid order. */
  readonly difference?: Difference;
  /** How many sets failed in every run, and so have no series to compare, and the first of them. */
  readonly failed: number;
  readonly failure?: { readonly params: ParamValues; readonly error: string };
}

/** About how much one run's series may take for a batch. */
const BATCH_BYTES = 16 * 1024 * 1024;
const BATCH_SETS = 64;
const SIM = "the per-cycle Sim";

/** Compares three traces of every set and its metrics in a batch, and then checks that the strategy's code is pure. */
export async function verifySets(
  strategy: StrategyInput,
  options: VerifySettings,
  runner: TaskRunner,
): Promise<VerifyResult> {
  const setup = await Setup.prepare(strategy, options);
  const sets = await setsOf(setup, options);
  const result = await new Verification(setup, sets, options).run(runner);
  // This comes last, so that code which reads the clock sees another time.
  const reloaded = reload(setup.grid.strategy);
  await checkPurity(sets, () => {
    const grid = new Grid(reloaded, options.params);
    return setsOf({ grid, terms: setup.terms }, { ...options, onNote: undefined });
  });
  return result;
}

/** A trace with the metrics, or the failure, that a batch gave for its set. */
function withOutcome(trace: Trace, { metrics, failures }: BatchResult, set: number): Trace {
  const width = trace.metrics.length;
  const error = failures.find(([failed]) => failed === set)?.[1];
  return { ...trace, signals: [], error, metrics: metrics.subarray(set * width, (set + 1) * width) };
}

/** A cluster refuses the batch of a worker that is wrong. The traces may still say where it goes wrong. */
function keepAuditError(error: unknown): AuditError {
  if (error instanceof AuditError) return error;
  throw error;
}

interface Batch {
  readonly task: TraceTask;
  /** Each set's number in grid order. */
  readonly numbers: readonly number[];
}

class Verification {
  private readonly meter: ProgressMeter;
  private compared = 0;
  private threads = Infinity;
  private failed = 0;
  private difference: [number, Difference] | undefined;
  private failure: [number, VerifyResult["failure"]] | undefined;

  constructor(
    private readonly setup: Setup,
    private readonly sets: Sets,
    private readonly options: VerifySettings,
  ) {
    this.meter = new ProgressMeter(this.sets.count, options.onProgress);
  }

  async run(runner: TaskRunner): Promise<VerifyResult> {
    await forEachBounded(
      this.batches(),
      () => runner.workers,
      (batch) => this.compare(batch, runner),
    );
    const { compared: sets, threads, failed, difference, failure } = this;
    return {
      identical: !difference && failed === 0,
      sets,
      threads,
      difference: difference?.[1],
      failed,
      failure: failure?.[1],
    };
  }

  private *batches(): Generator<Batch> {
    const { setup, options } = this;
    const { width, variants } = setup.grid;
    const setBytes =
      10 * setup.job(0).timeline.cycles * Math.max(...variants.map(({ blueprint }) => blueprint.nodes.length + 2));
    const size = options.batchSize ?? Math.max(1, Math.min(BATCH_SETS, Math.floor(BATCH_BYTES / setBytes)));
    for (const segment of this.sets.segments(size)) {
      if (this.difference) return;
      for (const variant of new Set(segment.variants)) {
        const positions = [...segment.variants.keys()].filter((position) => segment.variants[position] === variant);
        const rows = Float64Array.from(
          positions.flatMap((position) => [...segment.rows.subarray(position * width, (position + 1) * width)]),
        );
        const { blockSize } = options;
        yield {
          task: {
            kind: "trace",
            executor: "block",
            detail: "nodes",
            job: setup.job(variant),
            sets: positions.length,
            rows,
            blockSize,
          },
          numbers: positions.map((position) => segment.first + position),
        };
      }
    }
  }

  private async compare({ task, numbers }: Batch, runner: TaskRunner): Promise<void> {
    const first = await runner.run(task);
    const { job, sets, rows, blockSize } = task;
    const [second, sim, batch] = await Promise.all([
      runner.run(task, { avoid: first.thread }),
      runner.run({ ...task, executor: "sim" }),
      // Recording every node stops loops from being fused or estimated, so the code of a sweep is run as well.
      runner.run({ kind: "batch", job, sets, rows, blockSize }).catch(keepAuditError),
    ]);
    this.threads = Math.min(this.threads, new Set([first.thread, second.thread]).size);
    for (const [set, trace] of first.traces.entries()) {
      const number = numbers[set];
      const params = this.setup.grid.paramsOf(task.rows, set * this.setup.grid.width);
      const pairs: [Trace, Trace, Difference["between"]][] = [
        [trace, second.traces[set], [`thread ${first.thread}`, `thread ${second.thread}`]],
        [trace, sim.traces[set], [`thread ${first.thread}`, SIM]],
      ];
      if (!(batch instanceof AuditError))
        pairs.push([withOutcome(sim.traces[set], batch, set), sim.traces[set], ["a sweep's batch", SIM]]);
      for (const [a, b, between] of pairs) {
        const divergence = firstDifference(job, a, b);
        if (!divergence || (this.difference && this.difference[0] <= number)) continue;
        this.difference = [number, { params, between, ...divergence }];
      }
      if (trace.error === undefined) continue;
      this.failed++;
      if (!this.failure || number < this.failure[0]) this.failure = [number, { params, error: trace.error }];
    }
    if (batch instanceof AuditError && !this.difference) throw batch;
    this.compared += task.sets;
    this.meter.finish(task, task.sets);
  }
}
