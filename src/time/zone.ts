import { tzOffset } from "@date-fns/tz/tzOffset";
import { InputError } from "../core/errors.js";
import { MILLIS_PER_DAY, MILLIS_PER_MINUTE } from "./units.js";

/** A time zone, in milliseconds. A "wall" time is a local reading counted as if it were UTC. */
export class Zone {
  private readonly fixed: number | undefined;
  private readonly offsetAtMidnight = new Map<number, number>();

  /** `name` is an IANA zone, `UTC`, or an offset such as `+02:00`. */
  constructor(readonly name: string) {
    this.fixed = name === "UTC" ? 0 : fixedOffset(name);
    if (this.fixed !== undefined) return;
    try {
      new Intl.DateTimeFormat("en-US", { timeZone: name });
    } catch {
      throw new InputError(`"${name}" is not a time zone; use an IANA name such as America/New_York, or +02:00`);
    }
  }

  toWall(millis: number): number {
    return millis + this.offset(millis);
  }

  /** What the clock would read under the offsets of the day before and the day after. Usually these agree. */
  readings(millis: number): number[] {
    return [-MILLIS_PER_DAY, MILLIS_PER_DAY].map((shift) => millis + this.offset(millis + shift));
  }

  /** The instant of a wall time. A repeated one is its first occurrence unless `later`; a skipped one moves forward. */
  fromWall(wall: number, later = false): number {
    const before = this.offset(wall - MILLIS_PER_DAY);
    const after = this.offset(wall + MILLIS_PER_DAY);
    if (before === after) return wall - before;
    const useAfter = this.offset(wall - after) === after && (later || this.offset(wall - before) !== before);
    return wall - (useAfter ? after : before);
  }

  /** A look-up costs microseconds, so it is made per instant only on the days when the offset changes. */
  private offset(millis: number): number {
    if (this.fixed !== undefined) return this.fixed;
    const day = Math.floor(millis / MILLIS_PER_DAY);
    const offset = this.atMidnight(day);
    return offset === this.atMidnight(day + 1) ? offset : this.lookUp(millis);
  }

  private atMidnight(day: number): number {
    let offset = this.offsetAtMidnight.get(day);
    if (offset === undefined) {
      offset = this.lookUp(day * MILLIS_PER_DAY);
      this.offsetAtMidnight.set(day, offset);
    }
    return offset;
  }

  private lookUp(millis: number): number {
    return Math.round(tzOffset(this.name, new Date(millis)) * MILLIS_PER_MINUTE);
  }
}

// `tzOffset` reads these too, but loses the sign of -00:30.
function fixedOffset(name: string): number | undefined {
  const [, sign, hours, minutes = "0"] = /^([+-])(0\d|1[0-4])(?::?([0-5]\d))?$/.exec(name) ?? [];
  return sign ? Number(`${sign}1`) * (60 * Number(hours) + Number(minutes)) * MILLIS_PER_MINUTE : undefined;
}
