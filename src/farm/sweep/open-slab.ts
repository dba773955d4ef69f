import type { BatchResult } from "../work/tasks.js";
import { type Layout, Rows, widthOf } from "./rows.js";

/** A finished batch: what a registry keeps, and all that resuming needs. */
export interface Finished {
  /** The number of the slab's first set. */
  readonly slab: number;
  /** The sets' positions in the slab. */
  readonly positions: Int32Array;
  /** Their whole rows: parameters, then metrics. */
  readonly cells: Float64Array;
  /** Their block sums, if the sweep asked for any. */
  readonly sums?: Float64Array;
  /** By place in `positions`. */
  readonly failures: BatchResult["failures"];
}

/** A slab whose rows are still coming in. */
export class OpenSlab {
  missing: number;
  private readonly cells: Float64Array;
  private readonly errors: [number, string][] = [];
  readonly done: Uint8Array;
  /** Each set's block sums, in grid order. */
  readonly sums: Float64Array;

  constructor(
    private readonly layout: Layout,
    private readonly first: number,
    count: number,
    private readonly sumsPerSet = 0,
  ) {
    this.missing = count;
    this.cells = new Float64Array(count * widthOf(layout));
    this.sums = new Float64Array(count * sumsPerSet);
    this.done = new Uint8Array(count);
  }

  /** A set that is here already is left as it is, so a batch that comes twice does no harm. */
  place({ positions, cells, sums, failures }: Finished): void {
    const { sumsPerSet } = this;
    const width = widthOf(this.layout);
    for (const [place, error] of failures)
      if (!this.done[positions[place]]) this.errors.push([this.first + positions[place], error]);
    for (let place = 0; place < positions.length; place++) {
      const position = positions[place];
      if (this.done[position]) continue;
      for (let i = 0; i < width; i++) this.cells[position * width + i] = cells[place * width + i];
      if (sums)
        for (let i = 0; i < sumsPerSet; i++) this.sums[position * sumsPerSet + i] = sums[place * sumsPerSet + i];
      this.done[position] = 1;
      this.missing--;
    }
  }

  toRows(): Rows {
    return new Rows(this.layout, this.first, this.cells, new Map(this.errors.sort(([a], [b]) => a - b)));
  }
}
