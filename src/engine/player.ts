import { NEVER } from "../core/block.js";
import type { Column } from "../core/column.js";
import { arrivalOf, bySchedule, type Feed, type Schedule } from "./feed.js";
import { MinHeap } from "./min-heap.js";
import type { Sim } from "./sim.js";

/** How many rows a cursor copies at a time. */
const READ_AHEAD = 32;

/**
 * Reads the feeds of one schedule, a row at a time. It copies a few rows ahead, each in one piece, since
 * a value from each of thousands of arrays in turn would miss the processor's caches every time.
 */
class ScheduleCursor {
  /** The cycle of the next row. */
  cycle: number;
  private row = 0;
  /** The feeds of numbers, and the column of each. */
  private readonly feeds: Feed[] = [];
  private readonly columns: Column[] = [];
  private readonly wides: { readonly values: BigInt64Array; readonly firstRow: number; readonly column: Column }[] = [];
  /** From this row on, no feed of numbers is withheld. */
  private readonly firstFullRow: number;
  /** For each row, its numbers and then the cycle of the row after it. */
  private readonly buffer: Float64Array;

  constructor(
    private readonly schedule: Schedule,
    sources: readonly number[],
    feeds: readonly Feed[],
    sim: Sim,
  ) {
    for (const source of sources) {
      const { values, firstRow } = feeds[source];
      if (values instanceof BigInt64Array) {
        this.wides.push({ values, firstRow, column: sim.column(source) });
      } else {
        this.feeds.push(feeds[source]);
        this.columns.push(sim.column(source));
      }
    }
    this.cycle = arrivalOf(schedule, 0);
    this.firstFullRow = this.feeds.reduce((row, { firstRow }) => Math.max(row, firstRow), 0);
    this.buffer = new Float64Array(READ_AHEAD * (this.feeds.length + 1));
  }

  pushRow(): void {
    const { row, cycle, columns, wides, buffer } = this;
    const at = (row % READ_AHEAD) * (columns.length + 1);
    if (at === 0) this.readAhead();
    for (let i = 0; i < columns.length; i++) {
      if (row < this.firstFullRow && row < this.feeds[i].firstRow) continue;
      columns[i].pushNumber(buffer[at + i]);
      columns[i].publish(cycle);
    }
    for (let i = 0; i < wides.length; i++) {
      const { column, values, firstRow } = wides[i];
      if (row < firstRow) continue;
      column.pushWide(values, row);
      column.publish(cycle);
    }
    this.row++;
    this.cycle = buffer[at + columns.length] | 0;
  }

  private readAhead(): void {
    const { row, schedule, feeds, buffer } = this;
    const width = feeds.length + 1;
    const count = Math.min(READ_AHEAD, schedule.rows - row);
    for (let i = 0; i < feeds.length; i++) {
      const { values } = feeds[i];
      // Each branch sees one type of array, so that no value is boxed.
      if (values instanceof Float64Array) for (let k = 0; k < count; k++) buffer[k * width + i] = values[row + k];
      else if (values instanceof Int32Array) for (let k = 0; k < count; k++) buffer[k * width + i] = values[row + k];
    }
    for (let k = 0; k < count; k++) buffer[k * width + feeds.length] = arrivalOf(schedule, row + k + 1);
  }
}

/** Plays recorded feeds into a Sim. */
export class Player {
  private readonly cursors: ScheduleCursor[];
  /** The cursors, by the cycle of their next row. */
  private readonly queue: MinHeap;

  constructor(
    private readonly sim: Sim,
    feeds: readonly Feed[],
  ) {
    this.cursors = Array.from(
      bySchedule(feeds),
      ([schedule, sources]) => new ScheduleCursor(schedule, sources, feeds, sim),
    );
    this.queue = new MinHeap(this.cursors.length);
    for (const [index, { cycle }] of this.cursors.entries()) this.queue.push(index, cycle);
  }

  /** Runs until `end` cycles have passed. `onCycle` is called after each. */
  playTo(end: number, onCycle?: (cycle: number) => void): void {
    const { sim, cursors, queue } = this;
    for (let { cycle } = sim; cycle < end; cycle++) {
      while (queue.size > 0 && cursors[queue.top].cycle === cycle) {
        const cursor = cursors[queue.top];
        cursor.pushRow();
        if (cursor.cycle === NEVER) queue.pop();
        else queue.postponeTop(cursor.cycle);
      }
      sim.step();
      onCycle?.(cycle);
    }
  }
}
