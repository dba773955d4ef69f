import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { MILLIS_PER_DAY, NANOS_PER_DAY } from "../../time/units.js";
import { quoted } from "../messages.js";
import { wordsOf } from "./names.js";

const SINCE_MIDNIGHT = /midnight|of day$/;
const PACKED_CLOCK = /^([01]\d|2[0-3])[0-5]\d[0-5]\d\d{3}$/;
/** Counts of 100 ns from 1970 to 2100, by the option that reads them. As nanoseconds they are in 1973 to 1991. */
const TICKS = [
  { format: "ticks", what: ".NET ticks", from: 6.21e17, to: 6.63e17 },
  { format: "filetime", what: "Windows file times", from: 1.16e17, to: 1.58e17 },
];

/** Where spreadsheets, Python and counts since midnight put a time of day that has no date. */
const PLACEHOLDER_DATES = ["1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1970-01-01"];
const UNITS = [1n, 1_000n, 1_000_000n, 1_000_000_000n];

/** Refuses numbers that would pass for counts since 1970, but more likely count from another start. */
export function refuseOtherCounts(name: string, title: string, cells: readonly string[]): void {
  const counts = cells.filter((cell) => /^\d+$/.test(cell));
  if (counts.length === 0) return;
  const ticks = TICKS.find(({ from, to }) => Number(counts[0]) >= from && Number(counts[0]) < to);
  // Bars of those years are on whole minutes.
  if (ticks && (counts.length === 1 || counts.some((count) => BigInt(count) % 60_000_000_000n !== 0n))) {
    throw new InputError(
      `${name} has times like ${quoted(counts[0])}, which could be ${ticks.what} or nanoseconds since 1970; give ${optionText("dateFormat", ticks.format)} or ${optionText("dateFormat", "ns")}`,
    );
  }
  if (SINCE_MIDNIGHT.test(wordsOf(title).join(" ")) || areSinceMidnight(counts.map(Number)))
    throw new InputError(
      `${name} has times like ${quoted(counts[0])}, which seem to count from midnight; add their dates, or give ${optionText("dateFormat", "s")}, ms, us or ns if they count from 1970`,
    );
  // As seconds, clocks such as 093000250 are in the 1970s, whose prices are daily.
  const first = Number(counts[0]);
  const isClock = counts.every((count) => PACKED_CLOCK.test(count));
  if (isClock && counts.some((count) => (Number(count) - first) % 86_400 !== 0)) {
    throw new InputError(
      `${name} has times like ${quoted(counts[0])}, which seem to be times of day; add a column of dates, or give ${optionText("dateFormat", "s")} if they are seconds since 1970`,
    );
  }
}

/** Whole seconds of one day, in micro- or nanoseconds. Counts from 1970 end in so many zeros only on whole days. */
function areSinceMidnight(counts: readonly number[]): boolean {
  const areSeconds = (unit: number): boolean => counts.every((count) => count % unit === 0 && count < 86_400 * unit);
  return counts.length > 1 && [1e6, 1e9].some(areSeconds) && counts.some((count) => count % MILLIS_PER_DAY !== 0);
}

/** Refuses times of day that were given a date only because they had none. Whole days pass, and so do row numbers. */
export function refuseUndated(name: string, time: BigInt64Array): void {
  const [first, last] = [time[0], time[time.length - 1]];
  // A zone moves the times by less than a day either way.
  const isAround = (day: string): boolean => {
    const midnight = BigInt(Date.parse(day)) * 1_000_000n;
    return first >= midnight - NANOS_PER_DAY && last < midnight + 2n * NANOS_PER_DAY;
  };
  const day = PLACEHOLDER_DATES.find(isAround);
  const origin = time.length > 1 ? first : 0n;
  if (!day || time.every((each) => (each - origin) % NANOS_PER_DAY === 0n)) return;
  if (UNITS.some((unit) => first >= 0n && first <= unit && last - first === unit * BigInt(time.length - 1))) return;
  throw new InputError(`${name} has times of day without a date, which would all fall on ${day}; add their dates`);
}
