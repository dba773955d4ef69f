import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { BatchTask } from "../backtest/tasks/tasks.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import { MOST_WINDOWS, spanOf } from "../backtest/tasks/windows.js";
import { forEachBounded } from "../core/bounded.js";
import type { TimeWindow } from "../engine/timeline/timeline.js";
import type { Segment } from "../grid/sets.js";
import { BatchCutter, positionsByVariant } from "../search/batches.js";
import { gather, wholeRows } from "../search/compute.js";
import type { Checkpoint } from "../search/coordinator.js";
import type { FinishedBatch } from "../search/open-segment.js";
import { layoutOf } from "../search/rows.js";
import { openingSegments, type Search } from "../search/search.js";
import type { SweepSetsOptions } from "../search/sweep.js";
import { earliest, latest } from "./folds.js";

/** The most rows, over all its folds, that a pass leaves in memory for their sweeps. */
const PASS_ROWS = 1 << 19;
/** A batch's sets times its windows. */
const BATCH_ACCOUNTS = 1 << 16;
/** Each window that is open needs a tape, of about a megabyte. */
const MOST_OVERLAPPING = 64;

/** A fold's training window, and the rows that its sweep need not compute. */
export class TrainingWindow implements Checkpoint {
  private readonly supplied: FinishedBatch[] = [];

  constructor(
    readonly window: Required<TimeWindow>,
    private readonly stored: Checkpoint | undefined,
  ) {}

  *recall(segment: number): Iterable<FinishedBatch> {
    yield* this.stored?.recall(segment) ?? [];
    yield* this.supplied.filter((batch) => batch.segment === segment);
  }

  keep(batch: FinishedBatch): void {
    this.stored?.keep(batch);
  }

  supply(batch: FinishedBatch): void {
    this.keep(batch);
    this.supplied.push(batch);
  }
}

/** Cuts consecutive folds into those that one pass over the bars can train. */
export function* passesOf<T extends { readonly trainFrom: bigint; readonly trainTo: bigint }>(
  folds: readonly T[],
  sets: Search,
): Generator<T[]> {
  const most = Math.min(MOST_WINDOWS, PASS_ROWS / sets.count);
  let pass: T[] = [];
  for (const fold of folds) {
    const open = new Set(pass.filter(({ trainTo }) => trainTo > fold.trainFrom).map(({ trainFrom }) => trainFrom));
    if (pass.length > 0 && (pass.length + 1 > most || open.size >= MOST_OVERLAPPING)) {
      yield pass;
      pass = [];
    }
    pass.push(fold);
  }
  yield pass;
}

interface Batch {
  readonly segment: Segment;
  readonly positions: Int32Array;
  /** The folds that it is run for, and which of the segment's sets each has already. */
  readonly folds: readonly { readonly fold: TrainingWindow; readonly known: Uint8Array }[];
}

/**
 * Computes the rows of several folds in one pass over the bars, so that their indicators are computed once. It leaves
 * to each fold's own sweep the folds that cannot share a pass, the sets that fail in any fold, and those that a search
 * chooses by its results.
 */
export class SharedTraining {
  /** How many rows it has supplied. */
  computed = 0;
  private readonly setup: Setup;

  constructor(
    setup: Setup,
    private readonly sets: Search,
    private readonly folds: readonly TrainingWindow[],
    private readonly runner: TaskRunner,
    private readonly options: Tuning & Pick<SweepSetsOptions, "layout">,
  ) {
    const from = earliest(folds.map(({ window }) => window.from));
    const to = latest(folds.map(({ window }) => window.to));
    this.setup = setup.with({ window: { from, to } });
  }

  /** `onProgress` is told how many rows are done. */
  async run(onProgress: (rows: number) => void): Promise<void> {
    const running = new Map<Batch, number>();
    await forEachBounded(
      this.batches(),
      () => 2 * this.runner.workers,
      async (batch) => {
        await this.compute(batch, (share) => {
          running.set(batch, share * batch.positions.length * batch.folds.length);
          onProgress([...running.values()].reduce((sum, rows) => sum + rows, this.computed));
        });
        running.delete(batch);
      },
    );
  }

  private *batches(): Generator<Batch> {
    const { setup } = this;
    const { variants } = setup.grid;
    const fitting = variants.map((_, variant) => this.folds.filter(({ window }) => spanOf(setup.job(variant), window)));
    if (fitting.every((folds) => folds.length < 2)) return;
    const cutters = variants.map((variant) => new BatchCutter(setup, variant, this.options));
    for (const segment of openingSegments(this.sets)) {
      const known = new Map(this.folds.map((fold) => [fold, knownIn(segment, fold)]));
      for (const [variant, all] of positionsByVariant(segment, variants.length).entries()) {
        const folds = fitting[variant]
          .map((fold) => ({ fold, known: known.get(fold) as Uint8Array }))
          .filter(({ known }) => all.some((position) => !known[position]));
        if (folds.length < 2) continue;
        const missing = all.filter((position) => folds.some(({ known }) => !known[position]));
        const size = this.batchSize(cutters[variant], folds.length);
        for (const positions of cutters[variant].cut(segment, missing, () => size)) yield { segment, positions, folds };
      }
    }
  }

  private batchSize({ largest }: BatchCutter, folds: number): number {
    const { workers } = this.runner;
    const even = workers === 1 ? Infinity : this.sets.count / (2 * workers);
    return Math.ceil(Math.min(largest, BATCH_ACCOUNTS / folds, even));
  }

  private async compute({ segment, positions, folds }: Batch, onProgress: (share: number) => void): Promise<void> {
    const { setup, runner } = this;
    const task: BatchTask = {
      kind: "batch",
      job: setup.job(segment.variants[positions[0]]),
      sets: positions.length,
      rows: gather(segment.rows, setup.grid.width, positions),
      blockSize: this.options.blockSize,
      windows: folds.map(({ fold }) => fold.window),
    };
    const result = await runner.run(task, { onProgress });
    runner.signal.throwIfAborted();
    const layout = this.options.layout ?? layoutOf(setup);
    const failed = new Set(result.failures.map(([set]) => set));
    for (const [window, { fold, known }] of folds.entries()) {
      const sets = Int32Array.from(positions.keys()).filter((set) => !failed.has(set) && !known[positions[set]]);
      if (sets.length === 0) continue;
      const metrics = gather(
        result.metrics,
        setup.metrics.length,
        sets.map((set) => set * folds.length + window),
      );
      const cells = wholeRows(setup, layout, gather(task.rows, setup.grid.width, sets), metrics);
      fold.supply({ segment: segment.first, positions: sets.map((set) => positions[set]), cells, failures: [] });
      this.computed += sets.length;
    }
  }
}

function knownIn({ first, count }: Segment, checkpoint: Checkpoint): Uint8Array {
  const known = new Uint8Array(count);
  for (const { positions } of checkpoint.recall(first)) for (const position of positions) known[position] = 1;
  return known;
}
