import type { ProgressMeter } from "../backtest/progress.js";
import type { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { type Subperiods, sumsPerSet } from "../backtest/tasks/subperiods.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import { forEachBounded } from "../core/bounded.js";
import type { Segment } from "../grid/sets.js";
import { BatchCutter, positionsByVariant } from "./batches.js";
import { computeBatch } from "./compute.js";
import { type FinishedBatch, OpenSegment } from "./open-segment.js";
import type { Layout, Rows } from "./rows.js";
import type { Proposer, Search } from "./search.js";

/** Below this, a batch's fixed costs show. */
const SMALL_BATCH_SETS = 128;
/** Where finished batches are kept, so that an interrupted sweep can go on. */
export interface Checkpoint {
  recall(segment: number): Iterable<FinishedBatch>;
  keep(batch: FinishedBatch): void;
}

interface Batch {
  readonly segment: Segment;
  readonly open: OpenSegment;
  readonly positions: Int32Array;
}

/** Sends a search's sets to a runner in batches, and delivers the rows in the order of the sets. */
export class Coordinator {
  /** How many sets it has run, as opposed to recalled. */
  computed = 0;
  private readonly open: OpenSegment[] = [];
  private readonly cutters: BatchCutter[];
  private readonly proposer: Proposer;
  /** The sets that can run before the search must be told their rows, and how many of them are not yet sent. */
  private round = 0;
  private unsent = 0;
  private delivered = Promise.resolve();

  constructor(
    private readonly setup: Setup,
    search: Search,
    private readonly layout: Layout,
    private readonly onRows: (rows: Rows, sums: Float64Array) => Promise<void>,
    private readonly meter: ProgressMeter,
    private readonly options: Tuning & { readonly checkpoint?: Checkpoint; readonly subperiods?: Subperiods },
  ) {
    this.cutters = setup.grid.variants.map((variant) => new BatchCutter(setup, variant, options));
    this.proposer = search.start();
  }

  async run(runner: TaskRunner): Promise<void> {
    while (this.proposer.ready > 0) {
      this.round = this.unsent = this.proposer.ready;
      // One task waits for each that runs, so that no worker idles while the coordinator is busy.
      await forEachBounded(
        this.batches(runner),
        () => 2 * runner.workers,
        (batch) => this.compute(batch, runner),
      );
      await this.flush(runner);
    }
  }

  private async *batches(runner: TaskRunner): AsyncGenerator<Batch> {
    while (this.unsent > 0) {
      const segment = this.proposer.ask();
      const open = new OpenSegment(this.layout, segment.first, segment.count, sumsPerSet(this.options.subperiods));
      this.open.push(open);
      for (const batch of this.options.checkpoint?.recall(segment.first) ?? []) open.place(batch);
      this.unsent -= segment.count - open.missing;
      this.meter.finish(segment, segment.count - open.missing);
      await this.flush(runner);
      for (const [variant, missing] of positionsByVariant(segment, this.cutters.length, open.done).entries()) {
        const cutter = this.cutters[variant];
        for (const positions of cutter.cut(segment, missing, () => this.batchSize(cutter, runner.workers))) {
          this.unsent -= positions.length;
          yield { segment, open, positions };
        }
      }
    }
  }

  /** Batches shrink towards the end, so that the workers finish together. */
  private batchSize({ largest }: BatchCutter, workers: number): number {
    if (workers === 1) return largest;
    const smallest = Math.min(SMALL_BATCH_SETS, Math.ceil(this.round / workers));
    return Math.min(largest, Math.max(smallest, Math.ceil(this.unsent / (1.5 * workers))));
  }

  private async compute({ segment, open, positions }: Batch, runner: TaskRunner): Promise<void> {
    const { setup, layout, meter } = this;
    const { subperiods, blockSize, checkpoint } = this.options;
    const sets = positions.length;
    const onProgress = (share: number): void => meter.update(positions, share * sets);
    const finished = await computeBatch(
      { setup, layout, subperiods, blockSize },
      segment,
      positions,
      runner,
      onProgress,
    );
    checkpoint?.keep(finished);
    open.place(finished);
    this.computed += sets;
    meter.finish(positions, sets);
    await this.flush(runner);
  }

  /** Delivers the segments that are complete, one at a time. Batches wait for this, so a slow listener slows the sweep. */
  private flush({ signal }: TaskRunner): Promise<void> {
    this.delivered = this.delivered.then(async () => {
      while (this.open[0]?.missing === 0) {
        signal.throwIfAborted();
        const segment = this.open.shift() as OpenSegment;
        const rows = segment.toRows();
        this.proposer.tell(rows);
        await this.onRows(rows, segment.sums);
      }
    });
    return this.delivered;
  }
}
