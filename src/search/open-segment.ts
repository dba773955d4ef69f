import type { BatchResult } from "../backtest/tasks/tasks.js";
import { type Layout, Rows, widthOf } from "./rows.js";

/** A finished batch: what a registry keeps, and all that resuming needs. */
export interface FinishedBatch {
  /** The number of the segment's first set. */
  readonly segment: number;
  /** The sets' positions in the segment. */
  readonly positions: Int32Array;
  /** Their whole rows: parameters, then metrics. */
  readonly cells: Float64Array;
  /** Their subperiod sums, if the sweep asked for any. */
  readonly sums?: Float64Array;
  /** By place in `positions`. */
  readonly failures: BatchResult["failures"];
}

/** A segment whose rows are still coming in. */
export class OpenSegment {
  missing: number;
  private readonly cells: Float64Array;
  private readonly errors: [number, string][] = [];
  readonly done: Uint8Array;
  /** Each set's subperiod sums, by position. */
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
  place({ positions, cells, sums, failures }: FinishedBatch): void {
    const { sumsPerSet, done } = this;
    const width = widthOf(this.layout);
    for (const [place, error] of failures)
      if (!done[positions[place]]) this.errors.push([this.first + positions[place], error]);
    for (let from = 0, to = 1; from < positions.length; from = to++) {
      const position = positions[from];
      if (done[position]) continue;
      // Neighbours mostly stay together in a batch, and are copied together.
      while (to < positions.length && positions[to] === position + to - from && !done[positions[to]]) to++;
      this.cells.set(cells.subarray(from * width, to * width), position * width);
      if (sums) this.sums.set(sums.subarray(from * sumsPerSet, to * sumsPerSet), position * sumsPerSet);
      done.fill(1, position, position + to - from);
      this.missing -= to - from;
    }
  }

  toRows(): Rows {
    return new Rows(this.layout, this.first, this.cells, new Map(this.errors.sort(([a], [b]) => a - b)));
  }
}
