import { InputError } from "../core/errors.js";
import type { Prices } from "../core/prices.js";
import type { TimeWindow } from "../engine/timeline/timeline.js";
import { checkNanos, isLocalTime, parseTime, type TimeInput } from "../time/iso.js";
import { fromMillis, toMillis } from "../time/units.js";
import { Zone } from "../time/zone.js";

/** A bound that states no zone is read as the labels of the files are, so that it selects the rows that it names. */
export function windowOf(bounds: { from?: TimeInput; to?: TimeInput }, sources: readonly Prices[]): TimeWindow {
  const zones = [...new Set(sources.map(({ zone = "UTC" }) => zone))];
  const read = (bound: TimeInput | undefined, flag: string): bigint | undefined => {
    if (bound === undefined) return undefined;
    const time = parseTime(bound, flag);
    if (typeof bound === "bigint") checkNanos(time, time, flag);
    if (!isLocalTime(bound)) return time;
    const wall = toMillis(time);
    const [instant = wall, ...others] = new Set(zones.map((zone) => new Zone(zone).fromWall(wall)));
    if (others.length > 0) {
      throw new InputError(
        `the sources' times are in ${zones.join(" and ")}, so ${flag} must state its zone, as in 2024-03-01T00:00Z or 2024-03-01T00:00+09:00`,
      );
    }
    return time + fromMillis(instant - wall);
  };
  const [from, to] = [read(bounds.from, "--from"), read(bounds.to, "--to")];
  if (from !== undefined && to !== undefined && from >= to) throw new InputError("--from must be earlier than --to");
  return { from, to };
}
