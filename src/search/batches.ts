// How a segment's sets are cut into batches.

import type { Setup } from "../backtest/setup.js";
import { programFor } from "../backtest/tasks/context.js";
import type { Tuning } from "../backtest/tasks/tuning.js";
import { lazy } from "../core/lazy.js";
import { combinationsOf } from "../graph/program/terms.js";
import type { Segment } from "../grid/sets.js";
import type { Variant } from "../strategy/strategy.js";
import { Tiler } from "./tiles.js";

/** Enough for most shared nodes to be well shared, and few enough for the sets' state to stay in cache. */
const BATCH_SETS = 4096;
/** Keeps a batch of a large graph from taking much memory. */
const BATCH_NODES = 200_000;

/** Cuts the sets of one variant. */
export class BatchCutter {
  /** The most sets that a batch may have. */
  readonly largest: number;
  private readonly tiler: () => Tiler;

  constructor(setup: Setup, variant: Variant, { batchSize }: Tuning) {
    this.largest = batchSize ?? Math.min(BATCH_SETS, Math.ceil(BATCH_NODES / (variant.blueprint.nodes.length + 1)));
    this.tiler = lazy(() => tilerFor(setup, variant));
  }

  /** Halves the positions until each part fits `size`, which is asked anew for each. */
  *cut({ rows }: Segment, positions: Int32Array, size: () => number): Generator<Int32Array> {
    const pending = positions.length > 0 ? [positions] : [];
    for (let part = pending.pop(); part; part = pending.pop()) {
      if (part.length > size()) pending.push(...this.tiler().split(part, rows).reverse());
      else yield part;
    }
  }
}

/** Cuts by the graph that the whole grid would be compiled to. */
function tilerFor(setup: Setup, variant: Variant): Tiler {
  const values = setup.grid.axes.map((axis) => axis.values);
  const lengths = values.map(({ length }) => length);
  const instances = (columns: number): number => combinationsOf(columns, lengths);
  const { template } = programFor(setup.localJob(variant), variant.catalog, { kept: [], instances });
  return new Tiler(template, values, setup.grid.width);
}

/** For each of `kinds` variants, the positions of its sets in a segment, without those that are `done`. */
export function positionsByVariant(
  { count, variants }: Segment,
  kinds: number,
  done: Uint8Array = new Uint8Array(count),
): Int32Array[] {
  const counts = new Int32Array(kinds);
  for (let position = 0; position < count; position++) counts[variants[position]] += 1 - done[position];
  const groups = Array.from(counts, (size) => new Int32Array(size));
  for (let position = count - 1; position >= 0; position--)
    if (!done[position]) groups[variants[position]][--counts[variants[position]]] = position;
  return groups;
}
