import { forEachBounded, type ProgressMeter, type Runner } from "../farming.js";
import type { Sets, Slab } from "../grid/sets.js";
import { Tiler } from "../grid/tiles.js";
import type { Setup } from "../setup.js";
import { type Blocks, sumsPerSet } from "../work/blocks.js";
import type { BatchTask } from "../work/tasks.js";
import { type Finished, OpenSlab } from "./open-slab.js";
import type { Layout, Rows } from "./rows.js";
import type { Tuning } from "./tuning.js";

/** Sets are enumerated, reordered and handed on in slabs of this many, which bounds the coordinator's memory. */
export const SLAB_SETS = 65_536;
/** Enough for most shared nodes to be well shared, and few enough for the sets' state to stay in cache. */
const BATCH_SETS = 4096;
/** Below this, a batch's fixed costs show. */
const SMALL_BATCH_SETS = 128;
/** Keeps a batch of a large graph from taking much memory. */
const BATCH_NODES = 200_000;

/** Where finished batches are kept, so that an interrupted sweep can go on. */
export interface Checkpoint {
  recall(slab: number): Iterable<Finished>;
  keep(batch: Finished): void;
}

interface Batch {
  readonly slab: Slab;
  readonly open: OpenSlab;
  readonly variant: number;
  readonly positions: Int32Array;
}

/** Deals a sweep's sets out to a farm in batches, and hands the rows on in grid order. */
export class Coordinator {
  /** How many sets it has run, as opposed to recalled. */
  computed = 0;
  private readonly open: OpenSlab[] = [];
  private readonly tilers: Tiler[];
  private undealt: number;

  constructor(
    private readonly setup: Setup,
    private readonly sets: Sets,
    private readonly layout: Layout,
    private readonly onRows: (rows: Rows, sums: Float64Array) => void,
    private readonly meter: ProgressMeter,
    private readonly options: Tuning & { readonly checkpoint?: Checkpoint; readonly blocks?: Blocks },
  ) {
    const { variants, axes, width } = setup.grid;
    const values = axes.map((axis) => axis.values);
    this.tilers = variants.map(({ blueprint }) => new Tiler(blueprint, values, width));
    this.undealt = sets.count;
  }

  async run(runner: Runner): Promise<void> {
    // One task waits for each that runs, so that no worker idles while the coordinator is busy.
    await forEachBounded(
      this.batches(runner),
      () => 2 * runner.workers,
      (batch) => this.compute(batch, runner),
    );
    this.flush();
  }

  private *batches(runner: Runner): Generator<Batch> {
    for (const slab of this.sets.slabs(SLAB_SETS)) {
      const open = new OpenSlab(this.layout, slab.first, slab.count, sumsPerSet(this.options.blocks));
      this.open.push(open);
      for (const batch of this.options.checkpoint?.recall(slab.first) ?? []) open.place(batch);
      this.undealt -= slab.count - open.missing;
      this.meter.finish(slab, slab.count - open.missing);
      this.flush();
      for (const [variant, missing] of missingByVariant(slab, open, this.tilers.length).entries()) {
        const pending = missing.length > 0 ? [missing] : [];
        for (let positions = pending.pop(); positions; positions = pending.pop()) {
          if (positions.length > this.batchSize(variant, runner.workers)) {
            pending.push(...this.tilers[variant].split(positions, slab.rows).reverse());
          } else {
            this.undealt -= positions.length;
            yield { slab, open, variant, positions };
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
    const smallest = Math.min(SMALL_BATCH_SETS, Math.ceil(this.sets.count / workers));
    return Math.min(largest, Math.max(smallest, Math.ceil(this.undealt / (1.5 * workers))));
  }

  private async compute({ slab, open, variant, positions }: Batch, runner: Runner): Promise<void> {
    const { layout, meter } = this;
    const sets = positions.length;
    const { width } = this.setup.grid;
    const rows = gather(slab.rows, width, positions);
    const task: BatchTask = {
      kind: "batch",
      job: this.setup.job(variant),
      sets,
      rows,
      blockSize: this.options.blockSize,
      blocks: this.options.blocks,
    };
    const { metrics, sums, failures } = await runner.run(task, {
      onProgress: (share) => meter.update(task, share * sets),
    });
    runner.signal.throwIfAborted();

    const cells = wholeRows(layout, sets, rows, metrics);
    const finished = { slab: slab.first, positions, cells, sums: task.blocks && sums, failures };
    this.options.checkpoint?.keep(finished);
    open.place(finished);
    this.computed += sets;
    meter.finish(task, sets);
    this.flush();
  }

  private flush(): void {
    while (this.open[0]?.missing === 0) {
      const slab = this.open.shift() as OpenSlab;
      this.onRows(slab.toRows(), slab.sums);
    }
  }
}

function missingByVariant({ count, variants }: Slab, { done }: OpenSlab, kinds: number): Int32Array[] {
  const counts = new Int32Array(kinds);
  for (let position = 0; position < count; position++) counts[variants[position]] += 1 - done[position];
  const groups = Array.from(counts, (size) => new Int32Array(size));
  for (let position = count - 1; position >= 0; position--)
    if (!done[position]) groups[variants[position]][--counts[variants[position]]] = position;
  return groups;
}

function gather(rows: Float64Array, width: number, positions: Int32Array): Float64Array {
  const picked = new Float64Array(positions.length * width);
  for (let set = 0; set < positions.length; set++) {
    for (let i = 0; i < width; i++) picked[set * width + i] = rows[positions[set] * width + i];
  }
  return picked;
}

/** Each set's parameters, without the derived ones, and then its metrics. */
function wholeRows(layout: Layout, sets: number, rows: Float64Array, metrics: Float64Array): Float64Array {
  const [params, measured, width] = [layout.params.length, layout.metrics.length, rows.length / sets];
  const cells = new Float64Array(sets * (params + measured));
  for (let set = 0, at = 0; set < sets; set++) {
    for (let i = 0; i < params; i++) cells[at++] = rows[set * width + i];
    for (let i = 0; i < measured; i++) cells[at++] = metrics[set * measured + i];
  }
  return cells;
}
