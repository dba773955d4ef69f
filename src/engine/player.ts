import { bySchedule, type Feed, type Schedule } from "./feed.js";
import type { Sim } from "./sim.js";

interface Outlet<T> {
  readonly source: number;
  readonly values: T;
  readonly firstRow: number;
}

/** The feeds of one schedule, split by array type to keep each read monomorphic. */
class Deck {
  private row = 0;
  private readonly floats: Outlet<Float64Array>[] = [];
  private readonly ints: Outlet<Int32Array>[] = [];
  private readonly wides: Outlet<BigInt64Array>[] = [];

  constructor(
    private readonly schedule: Schedule,
    sources: readonly number[],
    feeds: readonly Feed[],
  ) {
    for (const source of sources) {
      const { values, firstRow } = feeds[source];
      if (values instanceof Float64Array) this.floats.push({ source, values, firstRow });
      else if (values instanceof Int32Array) this.ints.push({ source, values, firstRow });
      else this.wides.push({ source, values, firstRow });
    }
  }

  deal(sim: Sim): void {
    const { row, schedule, floats, ints, wides } = this;
    if (row === schedule.rows || (schedule.cycles !== undefined && schedule.cycles[row] !== sim.cycle)) return;
    for (let i = 0; i < floats.length; i++) {
      if (row >= floats[i].firstRow) sim.push(floats[i].source, floats[i].values[row]);
    }
    for (let i = 0; i < ints.length; i++) {
      if (row >= ints[i].firstRow) sim.push(ints[i].source, ints[i].values[row]);
    }
    for (let i = 0; i < wides.length; i++) {
      if (row >= wides[i].firstRow) sim.pushWide(wides[i].source, wides[i].values, row);
    }
    this.row++;
  }
}

/** Plays recorded feeds into a Sim. */
export class Player {
  private readonly decks: Deck[];

  constructor(
    private readonly sim: Sim,
    feeds: readonly Feed[],
  ) {
    this.decks = Array.from(bySchedule(feeds), ([schedule, sources]) => new Deck(schedule, sources, feeds));
  }

  /** Runs until `end` cycles have passed. `onCycle` is called after each. */
  playTo(end: number, onCycle?: (cycle: number) => void): void {
    const { sim, decks } = this;
    while (sim.cycle < end) {
      for (let i = 0; i < decks.length; i++) decks[i].deal(sim);
      sim.step();
      onCycle?.(sim.cycle - 1);
    }
  }
}
