import { randomUUID } from "node:crypto";
import { type Progress, ProgressMeter } from "../../backtest/progress.js";
import type { TaskRunner, WorkOptions } from "../../backtest/tasks/runner.js";
import type { Shuffle } from "../../backtest/tasks/tasks.js";
import { forEachBounded } from "../../core/bounded.js";
import { AuditError, RunError } from "../../core/errors.js";
import type { OptionsOf } from "../../options/declaration.js";
import type { SHUFFLES } from "../../options/table.js";
import type { Checkpoint } from "../../search/coordinator.js";
import type { Objective } from "../../search/objective.js";
import type { ShufflePlan } from "./plan.js";
import { compareWithShuffles, type ShuffleTest } from "./result.js";

export type ShuffleOptions = OptionsOf<typeof SHUFFLES>;

/**
 * Does the whole optimisation with a runner, and gives its score: higher is better, and NaN is none. If more sets
 * failed than on the real prices, the score is unknown, and it gives one of their errors.
 */
export type Optimise = (runner: TaskRunner, onProgress: (progress: Progress) => void) => Promise<number | string>;

/** Scores are kept as batches of a segment that no set is in. A position is a shuffle's number. */
const SCORES = -1;
/** A shuffle is spread over one worker for each of these rows. */
const ROWS_A_WORKER = 4096;

/** Repeats an optimisation on shuffled histories, and compares the real score with theirs. */
export class ShuffleTester {
  private readonly meter: ProgressMeter;

  /** `rows` is how many one optimisation computes. */
  constructor(
    private readonly plan: ShufflePlan,
    private readonly count: number,
    private readonly rows: number,
    private readonly options: WorkOptions & { readonly seed?: number },
  ) {
    this.meter = new ProgressMeter(rows * (count + 1), options.onProgress);
  }

  /** For the real optimisation, which is the first part of the whole. */
  readonly onProgress = (progress: Progress): void => this.advance(this, progress);

  /** `computed` counts the rows of the shuffles that were run and not recalled. */
  async test(
    real: number,
    objective: Objective,
    optimise: Optimise,
    runner: TaskRunner,
    checkpoint?: Checkpoint,
  ): Promise<{ result: ShuffleTest; computed: number }> {
    const { plan, count, rows, meter } = this;
    const scores = new Float64Array(Number.isNaN(real) ? 0 : count);
    const missing = new Set(scores.keys());
    const errors = new Map<number, string>();
    for (const { positions, cells, failures } of checkpoint?.recall(SCORES) ?? []) {
      for (const [i, error] of failures) errors.set(positions[i], error);
      for (const [i, number] of positions.entries()) if (missing.delete(number)) scores[number] = cells[i];
    }
    meter.finish(this, rows * (1 + count - missing.size));

    // Whole shuffles run side by side, since a large batch shares more nodes than several small ones.
    const workersEach = (): number =>
      Math.max(1, Math.min(runner.workers, Math.ceil(Math.max(rows / ROWS_A_WORKER, runner.workers / missing.size))));
    const test = { id: randomUUID(), sources: plan.sources, windows: plan.windows, seed: this.options.seed ?? 1 };
    await forEachBounded(
      missing,
      () => 2 * Math.max(1, Math.ceil(runner.workers / workersEach())),
      async (number) => {
        const shuffle = { ...test, number };
        const own = onShuffle(runner, shuffle, workersEach());
        const outcome = await optimise(own, (progress) => this.advance(shuffle, progress)).catch((cause) => {
          if (!(cause instanceof RunError) || cause instanceof AuditError || runner.signal.aborted) throw cause;
          throw new RunError(`on shuffled history ${number + 1}, ${cause.message}`, { cause });
        });
        const hasFailed = typeof outcome === "string";
        if (hasFailed) errors.set(number, outcome);
        scores[number] = hasFailed ? Number.NaN : outcome;
        const cells = scores.slice(number, number + 1);
        const failures: [number, string][] = hasFailed ? [[0, outcome]] : [];
        checkpoint?.keep({ segment: SCORES, positions: Int32Array.of(number), cells, failures });
        meter.finish(shuffle, rows);
      },
    );
    const result = compareWithShuffles(real, scores, { count, objective, errors, confinedTo: plan.confinedTo });
    return { result, computed: missing.size * rows };
  }

  private advance(optimisation: object, { done, total }: Progress): void {
    this.meter.update(optimisation, done * (this.rows / total));
  }
}

/** A runner whose tasks all run on one shuffled history. */
function onShuffle(runner: TaskRunner, shuffle: Shuffle, workers: number): TaskRunner {
  return { workers, signal: runner.signal, run: (task, options) => runner.run({ ...task, shuffle }, options) };
}
