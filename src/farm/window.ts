import { InputError } from "../core/errors.js";
import type { PriceInput } from "../data/load.js";
import type { TimeWindow } from "../engine/timeline/timeline.js";
import { checkNanos, isLocalTime, parseTime, type TimeInput } from "../time/iso.js";
import { fromMillis, toMillis } from "../time/units.js";
import { Zone } from "../time/zone.js";

/** A bound that states no zone is read as the labels of the files are, so that it selects the rows that it names. */
export function windowOf(bounds: { from?: TimeInput; to?: TimeInput }, inputs: readonly PriceInput[]): TimeWindow {
  const zones = [...new Set(inputs.map((input) => (Object(input).timeZone as string | undefined) ?? "UTC"))];
  const read = (bound: TimeInput | undefined, flag: string): bigint | undefined => {
    if (bound === undefined) return undefined;
    const time = parseTime(bound, flag);
    if (typeof bound === "bigint") checkNanos(time, time, flag);
    if (!isLocalTime(bound)) return time;
    if (zones.length > 1) {
      throw new InputError(
        `the sources' times are in ${zones.join(" and ")}, so ${flag} must state its zone, as in 2024-03-01T00:00Z or 2024-03-01T00:00+09:00`,
      );
    }
    const wall = toMillis(time);
    return time + fromMillis(new Zone(zones[0] ?? "UTC").fromWall(wall) - wall);
  };
  const [from, to] = [read(bounds.from, "--from"), read(bounds.to, "--to")];
  if (from !== undefined && to !== undefined && from >= to) throw new InputError("--from must be earlier than --to");
  return { from, to };
}
