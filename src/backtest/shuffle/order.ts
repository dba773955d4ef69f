// Which moves of a history may change places, and a seeded order of them.

import { createHash } from "node:crypto";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { Prices } from "../../core/prices.js";
import { shuffle } from "../../data/random.js";
import { timesOf } from "../../engine/timeline/dates.js";
import type { TimeWindow } from "../../engine/timeline/timeline.js";
import { rowsIn } from "../../engine/timeline/timeline.js";

/** One source's rows in a window, and the slot of each. */
export interface Placement {
  readonly firstRow: number;
  readonly slots: Int32Array;
}

/**
 * A window's slots: the times at which any source has a row. Slots change places only within a group, in which the same
 * sources have a row, and each of those had one in the slot before. So every source keeps its own times and moves, and
 * the moves that change places span the same time in all sources.
 *
 * A source's first and last slots stay, which keeps its prices at both ends. So does the slot after a pause: its move
 * goes with the sum of the others' moves during the pause, which are therefore a group of their own.
 */
export class Slots {
  readonly count: number;
  readonly groups: readonly Int32Array[];
  /** The size of each slot's group; 0 for one that stays. */
  readonly groupSizes: Int32Array;
  readonly placements: readonly Placement[];

  constructor(sources: readonly Prices[], window: TimeWindow) {
    this.placements = sources.map(({ time }) => {
      const { firstRow, rows } = rowsIn(time, window);
      return { firstRow, slots: new Int32Array(rows - firstRow) };
    });
    const times = this.placements.map(({ firstRow, slots }, i) =>
      timesOf(sources[i]).subarray(firstRow, firstRow + slots.length),
    );
    const taken = new Int32Array(sources.length);
    const groups = new Map<string, number[]>();
    let group: number[] | undefined;
    let slot = 0;
    for (let now = nextTime(times, taken); now !== undefined; now = nextTime(times, taken), slot++) {
      let stays = false;
      for (let i = 0; i < times.length; i++) {
        const { slots } = this.placements[i];
        const hadRow = taken[i] > 0 && slots[taken[i] - 1] === slot - 1;
        const hasRow = taken[i] < slots.length && times[i][taken[i]] === now;
        if (hasRow !== hadRow) group = undefined;
        if (!hasRow) continue;
        slots[taken[i]++] = slot;
        stays ||= !hadRow || taken[i] === slots.length;
      }
      if (stays) continue;
      if (!group) {
        // The rows that an absent source has had tell its pauses apart.
        const absent = this.placements.map(({ slots }, i) => (slots[taken[i] - 1] === slot ? "" : taken[i]));
        const key = createHash("sha256").update(absent.join()).digest("base64");
        group = groups.get(key) ?? [];
        groups.set(key, group);
      }
      group.push(slot);
    }
    this.count = slot;
    this.groups = [...groups.values()].filter(({ length }) => length > 1).map((each) => Int32Array.from(each));
    this.groupSizes = new Int32Array(slot);
    for (const each of this.groups) for (const member of each) this.groupSizes[member] = each.length;
  }

  /** For each slot, the slot whose moves it gets. Every order of a group is as likely. */
  order(seed: string): Int32Array {
    const hash = createHash("sha256").update(seed).digest();
    const random = xoroshiro128plusFromState([0, 4, 8, 12].map((at) => hash.readInt32LE(at)));
    const order = new Int32Array(this.count);
    for (let slot = 0; slot < order.length; slot++) order[slot] = slot;
    for (const group of this.groups) {
      const moved = shuffle(group.slice(), random);
      for (let i = 0; i < group.length; i++) order[group[i]] = moved[i];
    }
    return order;
  }
}

function nextTime(times: readonly BigInt64Array[], taken: Int32Array): bigint | undefined {
  let next: bigint | undefined;
  for (let i = 0; i < times.length; i++)
    if (taken[i] < times[i].length && (next === undefined || times[i][taken[i]] < next)) next = times[i][taken[i]];
  return next;
}
