import type { Setup } from "../backtest/setup.js";
import { tradedBy } from "../broker/compile.js";
import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import { lowerBound, type Prices, type Span } from "../core/prices.js";
import { endOf, startOf } from "../engine/timeline/source.js";
import { membersOf } from "../graph/blueprint/members.js";
import type { OptionsOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import type { FOLDS } from "../options/table.js";
import { Calendar, calendarOf, isDated } from "../time/calendar.js";
import { formatTime } from "../time/iso.js";
import { NANOS_PER_MILLI, parseSpan, spanNanos } from "../time/units.js";

export type FoldOptions = OptionsOf<typeof FOLDS>;

/** A fold trains from `trainFrom` to `trainTo`, and is tested from `testFrom` to `testTo`. Ends are exclusive. */
export interface Bounds {
  readonly trainFrom: bigint;
  readonly trainTo: bigint;
  readonly testFrom: bigint;
  readonly testTo: bigint;
  /** Whether the data or `to` cut the test window short. */
  readonly short: boolean;
}

/** The folds that have a row to be tested on. Their bounds depend on times alone, and never on a price. */
export function planFolds(setup: Setup, options: FoldOptions): Bounds[] {
  const [train, test] = [parseSpan(options.train, optionText("train")), parseSpan(options.test, optionText("test"))];
  const traded = [...tradedPrices(setup).values()];
  const { from: start = latest(traded.map(({ time }) => time[0])), to } = setup.window;
  const dataEnd = latest(traded.map(pastTheEnd));
  const end = earliest([dataEnd, to ?? dataEnd]);
  const calendar = datesOf(traded[0]);
  const firstTest = calendar.add(start, train);
  const stepTo = (step: number): bigint => betweenBars(calendar.add(firstTest, test, step), traded);
  const longestBar = latest(traded.map(({ barLength }) => spanNanos(barLength)));
  if (spanNanos(train) < longestBar) {
    const remedy = /\dm$/.test(options.train)
      ? `m is minutes, so write ${options.train}o for months`
      : "make it longer";
    throw new InputError(`${optionText("train", options.train)} is shorter than a bar; ${remedy}`);
  }

  const folds: Bounds[] = [];
  for (let step = 0; ; step++) {
    const next = earliest(traded.map(({ time }) => time[lowerBound(time, stepTo(step))] ?? end));
    if (next >= end) break;
    step = Math.max(step, stepsWithin(next - firstTest - 2n * BigInt(traded.length - 1) * longestBar, test));
    while (stepTo(step + 1) <= next) step++;
    const [testFrom, due] = [stepTo(step), stepTo(step + 1)];
    const trainFrom = options.anchored || step === 0 ? start : latest([start, calendar.add(testFrom, train, -1)]);
    const trainTo = endOfTraining(testFrom, traded);
    if (folds.push({ trainFrom, trainTo, testFrom, testTo: earliest([due, end]), short: due > end }) > LIMITS.folds)
      throw new InputError(
        `${optionText("test", options.test)} makes more than ${formatCount(LIMITS.folds)} folds; make it longer`,
      );
  }
  if (folds.length > 0) return folds;
  throw new InputError(
    `${optionText("train", options.train)} leaves nothing to test on, since the prices run from ${formatTime(start)} to ${formatTime(end)}; shorten it, or give more data`,
  );
}

/** The prices of every source that any variant trades. Members come and go, so their calendar stands for them. */
export function tradedPrices({ grid, data }: Setup): Map<string, Prices> {
  const sources = grid.variants.flatMap(({ blueprint }) => {
    const members = new Set(membersOf(blueprint));
    return tradedBy(blueprint).map((source) => (members.has(source) ? (blueprint.universe as string) : source));
  });
  return new Map(sources.map((source) => [source, data.get(source) as Prices]));
}

export function labelsWithin({ time }: Prices, from: bigint, to: bigint): BigInt64Array {
  return time.subarray(lowerBound(time, from), lowerBound(time, to));
}

/**
 * The first label that training must leave out. Windows select by label, so a bar of one source may close after
 * another's first test bar has opened, and would reveal that bar's prices.
 */
function endOfTraining(testFrom: bigint, traded: readonly Prices[]): bigint {
  const opens = traded.flatMap((prices) => {
    const row = lowerBound(prices.time, testFrom);
    return row < prices.time.length ? startOf(prices, row) : [];
  });
  const testOpens = earliest(opens);
  const overlapping = traded.map((prices) => {
    let row = lowerBound(prices.time, testFrom);
    while (row > 0 && endOf(prices, row - 1) > testOpens) row--;
    return prices.time[row] ?? testFrom;
  });
  return earliest([testFrom, ...overlapping]);
}

/** Moves a bound past any bar that it would cut, so that all the sources pass from fold to fold together. */
function betweenBars(bound: bigint, traded: readonly Prices[]): bigint {
  if (traded.length === 1) return bound;
  const pastCuts = (time: bigint): bigint =>
    latest([
      time,
      ...traded.flatMap((prices) => {
        const row = lowerBound(prices.time, time) - 1;
        return row < 0 ? [] : endOf(prices, row);
      }),
    ]);
  return traded.reduce(pastCuts, bound);
}

/** Steps between bars of a day or more go by their written dates, through summer time and the ends of months. */
function datesOf(prices: Prices): Calendar {
  return isDated(prices.barLength) ? calendarOf(prices) : new Calendar();
}

/** Just past the last label. A quote has no length. */
function pastTheEnd(prices: Prices): bigint {
  const { time, barLength } = prices;
  const last = time[time.length - 1];
  return latest([datesOf(prices).add(last, barLength), last + NANOS_PER_MILLI]);
}

/** How many whole spans fit, so that a long gap in the data is skipped at once. Months are few enough to count one by one. */
function stepsWithin(nanos: bigint, span: Span): number {
  const steps = "nanos" in span ? Number(nanos / span.nanos) : 0;
  if (Number.isSafeInteger(steps + 1)) return steps;
  throw new InputError(`${optionText("test")} is too short for data this long; make it longer`);
}

const ascending = (a: bigint, b: bigint): number => (a < b ? -1 : +(a > b));
export const earliest = (times: readonly bigint[]): bigint => times.toSorted(ascending)[0];
export const latest = (times: readonly bigint[]): bigint => times.toSorted(ascending)[times.length - 1];
