import type { ProgressMeter } from "../backtest/progress.js";
import type { Setup } from "../backtest/setup.js";
import { programFor } from "../backtest/tasks/context.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { type Subperiods, sumsPerSet } from "../backtest/tasks/subperiods.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import { forEachBounded } from "../core/bounded.js";
import { lazy } from "../core/lazy.js";
import type { Segment } from "../grid/sets.js";
import type { Variant } from "../strategy/strategy.js";
import { computeBatch } from "./compute.js";
import { type FinishedBatch, OpenSegment } from "./open-segment.js";
import type { Layout, Rows } from "./rows.js";
import type { Proposer, Search } from "./search.js";
import { Tiler } from "./tiles.js";

/** Enough for most shared nodes to be well shared, and few enough for the sets' state to stay in cache. */
const BATCH_SETS = 4096;
/** Below this, a batch's fixed costs show. */
const SMALL_BATCH_SETS = 128;
/** Keeps a batch of a large graph from taking much memory. */
const BATCH_NODES = 200_000;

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
  private readonly tilers: (() => Tiler)[];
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
    this.tilers = setup.grid.variants.map((variant) => lazy(() => tilerFor(setup, variant)));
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
      for (const [variant, missing] of missingByVariant(segment, open, this.tilers.length).entries()) {
        const pending = missing.length > 0 ? [missing] : [];
        for (let positions = pending.pop(); positions; positions = pending.pop()) {
          if (positions.length > this.batchSize(variant, runner.workers)) {
            pending.push(...this.tilers[variant]().split(positions, segment.rows).reverse());
          } else {
            this.unsent -= positions.length;
            yield { segment, open, positions };
          }
        }
      }
    }
  }

  /** Batches shrink towards the end, so that the workers finish together. */
  private batchSize(variant: number, workers: number): number {
    const { nodes } = this.setup.grid.variants[variant].blueprint;
    const largest = this.options.batchSize ?? Math.min(BATCH_SETS, Math.ceil(BATCH_NODES / (nodes.length + 1)));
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

/** Cuts by the graph that the whole grid would be compiled to. */
export function tilerFor(setup: Setup, variant: Variant): Tiler {
  const values = setup.grid.axes.map((axis) => axis.values);
  const instances = (columns: number): number =>
    values.reduce((count, { length }, axis) => (columns & (1 << Math.min(axis, 31)) ? count * length : count), 1);
  const { template } = programFor(setup.localJob(variant), variant.catalog, { kept: [], instances });
  return new Tiler(template, values, setup.grid.width);
}

function missingByVariant({ count, variants }: Segment, { done }: OpenSegment, kinds: number): Int32Array[] {
  const counts = new Int32Array(kinds);
  for (let position = 0; position < count; position++) counts[variants[position]] += 1 - done[position];
  const groups = Array.from(counts, (size) => new Int32Array(size));
  for (let position = count - 1; position >= 0; position--)
    if (!done[position]) groups[variants[position]][--counts[variants[position]]] = position;
  return groups;
}
