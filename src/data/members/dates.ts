// Daily bars of several exchanges start at different instants, so they share a row only by their written dates.

import { InputError } from "../../core/errors.js";
import { type Prices, sharedArray } from "../../core/prices.js";
import { optionText } from "../../options/spelling.js";
import { calendarOf, isDated } from "../../time/calendar.js";
import { dayOf, formatSpan, NANOS_PER_DAY } from "../../time/units.js";
import { WrittenTimes } from "../../time/written.js";

/** If the members' bars are dated in different zones, every source as if its file gave bare dates. Otherwise `data`. */
export function onWrittenDates(
  data: ReadonlyMap<string, Prices>,
  members: readonly string[],
): ReadonlyMap<string, Prices> {
  const own = members.map((name) => data.get(name) as Prices);
  if (!own.every(({ barLength }) => isDated(barLength)) || !differInZone(own)) return data;
  return new Map(Array.from(data, ([name, prices]) => [name, withBareDates(name, prices)]));
}

/** Names cannot tell: files of one exchange list other changes of offset if they cover other years. */
function differInZone(members: readonly Prices[]): boolean {
  if (members.every(({ zone }) => zone === members[0].zone)) return false;
  const offsets = new Map<number, bigint>();
  for (const prices of members) {
    const calendar = calendarOf(prices);
    for (const label of prices.time) {
      const wall = calendar.toWall(label);
      const [day, offset] = [dayOf(wall), wall - label];
      if ((offsets.get(day) ?? offset) !== offset) return true;
      offsets.set(day, offset);
    }
  }
  return false;
}

function withBareDates(name: string, prices: Prices): Prices {
  const { time: written, barLength, labels } = prices;
  const calendar = calendarOf(prices);
  const refuse = (problem: string): never => {
    throw new InputError(`members of different time zones meet on their dates, but ${name} ${problem}`);
  };
  const shown = (row: number): string => new WrittenTimes([calendar.zone]).format(written[row]);
  // Wherever a shared day began, it would hold one exchange's open too late, or another's close too early.
  if (!isDated(barLength))
    refuse(`has ${prices.kind === "bars" ? `${formatSpan(barLength)} bars` : "quotes"}; give it daily bars`);
  const time = sharedArray(BigInt64Array, written.length);
  for (let row = 0; row < time.length; row++) {
    const wall = calendar.toWall(labels === "end" ? written[row] - 1n : written[row]);
    time[row] = BigInt(dayOf(wall)) * NANOS_PER_DAY;
    // Such a bar's close belongs to the next date, whose opens it would give away.
    if (labels === "start" && wall - time[row] >= NANOS_PER_DAY / 2n)
      refuse(
        `has a bar that starts late in its day, at ${shown(row)}; give ${optionText("labels", "end")} if that is its close, or write the date that it trades on`,
      );
    if (row > 0 && time[row] === time[row - 1] && written[row] !== written[row - 1])
      refuse(`has a second bar on one date, at ${shown(row)}; remove one`);
  }
  const dated = formatSpan(barLength) === "1d" ? "start" : "lastDay";
  return { ...prices, time, labels: labels === "end" ? dated : labels, zone: undefined };
}
