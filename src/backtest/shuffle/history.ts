import { BAR_FIELDS, QUOTE_FIELDS } from "../../core/definition.js";
import type { PriceColumns, Prices } from "../../core/prices.js";
import type { TimeWindow } from "../../engine/timeline/timeline.js";
import { Moves } from "./moves.js";
import { Slots } from "./order.js";

/** A strategy's own columns are not among them: they stay at their times, and so lose their link to the moves. */
const SHUFFLED_FIELDS = [...BAR_FIELDS, ...QUOTE_FIELDS];

/** Makes histories with the same moves as the real one, in other orders. Rows outside the windows stay as they are. */
export class Shuffler {
  private readonly windows: readonly { readonly slots: Slots; readonly moves: readonly Moves[] }[];

  /** No move leaves its window. */
  constructor(
    private readonly sources: readonly Prices[],
    windows: readonly TimeWindow[],
  ) {
    this.windows = windows.map((window) => {
      const slots = new Slots(sources, window);
      const moves = slots.placements.map(
        ({ firstRow, slots: { length } }, i) => new Moves(sources[i], firstRow, firstRow + length),
      );
      return { slots, moves };
    });
  }

  /** The columns of each source, for `shuffle` to write into as often as it is asked. */
  copy(): PriceColumns[] {
    return this.sources.map(({ columns }) => {
      const copied = { ...columns };
      // A series of closes has one array for its four prices.
      const close = columns.close?.slice();
      for (const field of SHUFFLED_FIELDS) {
        const real = columns[field];
        if (real) copied[field] = real === columns.close ? close : real.slice();
      }
      return copied;
    });
  }

  /** Writes the history that a seed and a number stand for. */
  shuffle(seed: number, number: number, into: readonly PriceColumns[]): void {
    for (const [window, { slots, moves }] of this.windows.entries()) {
      const order = slots.order(`${seed} ${number} ${window}`);
      const rowAt = new Int32Array(slots.count);
      const rows = new Int32Array(slots.count);
      for (const [source, { firstRow, slots: own }] of slots.placements.entries()) {
        for (let i = 0; i < own.length; i++) rowAt[own[i]] = firstRow + i;
        for (let i = 0; i < own.length; i++) rows[i] = rowAt[order[own[i]]];
        moves[source].write(rows.subarray(0, own.length), into[source]);
      }
    }
  }
}
