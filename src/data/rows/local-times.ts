import type { Zone } from "../../time/zone.js";
import type { RowStore } from "./store.js";

interface Repeated {
  readonly row: number;
  /** In seconds: by the local clock, and as the later of the two instants. */
  readonly wall: number;
  readonly later: number;
  readonly nanos: number;
}

const HOURS_APART = 3 * 3600;

/** Turns one file's local times into instants. The order of its rows tells apart the two passes of a repeated hour. */
export class LocalTimes {
  private readonly repeated: Repeated[] = [];

  /** Seconds since 1970, or NaN for a time that the clocks skipped. A repeated one is its first pass until `settle`. */
  instant(zone: Zone, row: number, wall: number, nanos: number): number {
    const millis = zone.fromWall(wall * 1000);
    const later = zone.fromWall(wall * 1000, true);
    if (later !== millis) this.repeated.push({ row, wall, later: later / 1000, nanos });
    // The moment of the jump has two names, and a day may start with it.
    const exists = zone.toWall(millis) === wall * 1000 || zone.toWall(millis - 1000) === (wall - 1) * 1000;
    return exists ? Math.floor(millis / 1000) : Number.NaN;
  }

  settle(store: RowStore, newestFirst: boolean): void {
    const nights: Repeated[][] = [];
    for (const time of newestFirst ? this.repeated.toReversed() : this.repeated) {
      const night = nights.at(-1);
      if (night && Math.abs(time.wall - night[0].wall) < HOURS_APART) night.push(time);
      else nights.push([time]);
    }
    for (const night of nights) {
      let turn = night.findIndex((time, index) => index > 0 && time.wall < night[index - 1].wall);
      // Hourly bars never go back: they name the same hour twice.
      if (
        turn < 0 &&
        night.length === 2 &&
        night[0].wall === night[1].wall &&
        night[0].wall % 1800 === 0 &&
        night[1].nanos === 0
      )
        turn = 1;
      if (turn > 0) for (const { row, later, nanos } of night.slice(turn)) store.setTime(row, later, nanos);
    }
  }
}
