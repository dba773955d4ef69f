// Puts a benchmark's prices on the days of the account.

import type { Benchmark } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { closesOf, lowerBound, type Prices, sharedArray } from "../core/prices.js";
import { daysOf } from "../engine/timeline/dates.js";
import { endOf, startOf } from "../engine/timeline/source.js";
import { optionText } from "../options/spelling.js";
import { type Calendar, calendarOf } from "../time/calendar.js";
import { formatSpan, MILLIS_PER_DAY, NANOS_PER_DAY, spanNanos } from "../time/units.js";
import { tradingDays } from "./days.js";
import { riskFreeOn } from "./risk-free.js";
import type { Job } from "./tasks/tasks.js";
import { tradedOfJob } from "./traded.js";

/** A longer gap in a benchmark is missing data and not a holiday. */
const LONGEST_CLOSURE_DAYS = 14;

const lengthOf = ({ barLength }: Prices): bigint => spanNanos(barLength);
const dateOf = (day: number): Date => new Date(day * MILLIS_PER_DAY);

/** The benchmark's level on every day of the traded sources. The first of them sets the calendar. */
export function alignBenchmark(prices: Prices, traded: readonly Prices[]): Benchmark {
  if (lengthOf(prices) > NANOS_PER_DAY && traded.some((each) => lengthOf(each) < lengthOf(prices)))
    throw new InputError(
      `the benchmark has ${formatSpan(prices.barLength)} bars, which are longer than the traded ones; give ${optionText("benchmark")} daily bars`,
    );
  const home = calendarOf(traded[0]);
  const ends = endsOfDays(traded, home);
  const days = sharedArray(Int32Array, ends.size);
  days.set([...ends.keys()].sort((a, b) => a - b));

  const known = lastDaysOf(prices, home);
  const close = closesOf(prices);
  const lastDay = known[known.length - 1];
  const levelAt = (day: number, end: number): number => {
    const row = lowerBound(known, end + 1) - 1;
    const isOver = day > lastDay && !onlyWeekendBetween(lastDay, day);
    return row < 0 || isOver || day - known[row] > LONGEST_CLOSURE_DAYS ? Number.NaN : close[row];
  };
  const levels = sharedArray(Float64Array, days.length + 1);
  const eve = traded.reduce((first, each) => Math.min(first, firstDayOf(each, home)), days[0]) - 1;
  levels[0] = levelAt(eve, eve);
  for (const [i, day] of days.entries()) levels[i + 1] = levelAt(day, ends.get(day) as number);
  // On its own first day a benchmark has no earlier close, so it starts from its open, as the account does.
  const first = days.findIndex((day) => (ends.get(day) as number) >= known[0]);
  const opening = first >= 0 && (first > 0 || known[0] > eve) ? first : -1;
  return { days, levels, opening, open: (prices.columns.open ?? close)[0] };
}

/** The benchmark's level before the first of these days, and at the end of each. NaN where it has none. */
export function levelsOn({ days, levels, opening, open }: Benchmark, own: readonly number[]): Float64Array {
  const first = lowerBound(days, own[0]);
  const start = first === opening ? open : levels[first];
  return Float64Array.from([start, ...own.map((day) => levels[lowerBound(days, day) + 1])]);
}

/** Net of what cash earns, as an account's daily results are. */
export function returnsOn(benchmark: Benchmark, days: readonly number[], riskFree: ArrayLike<number>): Float64Array {
  const levels = levelsOn(benchmark, days);
  return levels.subarray(1).map((level, day) => (level - levels[day]) / levels[day] - riskFree[day]);
}

/** The benchmark's return on each day of a job's account, if there is a benchmark. */
export function benchmarkReturns(job: Job): Float64Array | undefined {
  const { benchmark, interest } = job.terms;
  if (!benchmark) return undefined;
  const days = tradingDays(job);
  return returnsOn(benchmark, days, riskFreeOn(interest, days, tradedOfJob(job)));
}

export function checkCoverage(job: Job, prices: Prices): void {
  const days = tradingDays(job);
  const levels = levelsOn(job.terms.benchmark as Benchmark, days);
  const bad = levels.findIndex((level) => !(level > 0));
  if (bad < 0) return;
  const text = (day: number): string => dateOf(day).toISOString().slice(0, 10);
  const when = bad === 0 ? `the start of ${text(days[0])}` : text(days[bad - 1]);
  if (levels[bad] <= 0)
    throw new InputError(`the benchmark is ${levels[bad]} at ${when}, so it has no return; give prices above 0`);
  const own = daysOf(prices, calendarOf(prices));
  throw new InputError(
    `the benchmark does not cover the window: it runs from ${text(own[0])} to ${text(own[own.length - 1])} and has no price for ${when}; give ${optionText("benchmark")} prices from ${text(days[0])} to ${text(days[days.length - 1])}, or narrow the window with ${optionText("from")} and ${optionText("to")}`,
  );
}

/** For each day that a result counts for, the day on which its bars end. They differ for bars longer than a day. */
function endsOfDays(traded: readonly Prices[], home: Calendar): Map<number, number> {
  const ends = new Map<number, number>();
  for (const prices of traded) {
    const [days, lastDays] = [daysOf(prices, home), lastDaysOf(prices, home)];
    for (let row = 0; row < days.length; row = lowerBound(days, days[row] + 1, row))
      ends.set(days[row], Math.min(lastDays[row], ends.get(days[row]) ?? Infinity));
  }
  return ends;
}

/** The day by whose end each row is known. */
function lastDaysOf(prices: Prices, home: Calendar): Int32Array {
  const days = daysOf(prices, home);
  if (lengthOf(prices) <= NANOS_PER_DAY) return days;
  return days.map((_, row) => calendarOf(prices).dayOf(endOf(prices, row) - 1n));
}

function firstDayOf(prices: Prices, home: Calendar): number {
  return lengthOf(prices) <= NANOS_PER_DAY ? daysOf(prices, home)[0] : calendarOf(prices).dayOf(startOf(prices, 0));
}

/** Whether the days after `from`, up to and with `to`, are all Saturday or Sunday. */
function onlyWeekendBetween(from: number, to: number): boolean {
  return to - from <= 2 && [from + 1, to].every((day) => dateOf(day).getUTCDay() % 6 === 0);
}
