import { seededRandom } from "../data/random.js";
import type { Metrics } from "./metrics.js";

/** With 999, the 50th and the 950th in order bound 90%. */
const RESAMPLES = 999;
const TAIL = 50;
const FEWEST_DAYS = 30;
/** These bound the work on a long history. */
const MOST_STARTS = 1000;
const FEWEST_STARTS_IN_BLOCK = 4;

/** An account's days, as its Sharpe ratio and its drawdown take them. */
export interface DailyResults {
  /** Each day's change in pips or, with a money account, its return less what cash earned. */
  readonly excess: Float64Array;
  /** The same with nothing taken off. */
  readonly changes: Float64Array;
  readonly daysAYear: number;
}

export interface Range {
  readonly low: number;
  readonly high: number;
}

/** The middle 90% of what the same days give when they are drawn again in blocks. */
export interface Bootstrap {
  readonly sharpe: Range | null;
  /** Of daily closes. There is one of the two: the percentage with a money account. */
  readonly maxDrawdownPips?: Range | null;
  readonly maxDrawdownPct?: Range | null;
  readonly days: number;
  readonly blockDays: number;
  /** One plain sentence: how the ranges were made, or why there are none. */
  readonly verdict: string;
}

/** The circular block bootstrap of Politis and Romano, 1992. */
export function bootstrap(daily: DailyResults, metrics: Metrics, seed = 1): Bootstrap {
  const days = daily.excess.length;
  const blockDays = blockLength(days);
  const compounds = "maxDrawdownPct" in metrics;
  const drawdown = compounds ? "maxDrawdownPct" : "maxDrawdownPips";
  const obstacle = obstacleTo(days, metrics);
  if (obstacle)
    return { sharpe: null, [drawdown]: null, days, blockDays, verdict: `There are no 90% ranges: ${obstacle}.` };

  const { sharpes, falls } = resample(daily, blockDays, compounds, seed);
  return {
    sharpe: rangeOf(sharpes, Math.sqrt(daily.daysAYear)),
    [drawdown]: rangeOf(falls, compounds ? 100 : 1),
    days,
    blockDays,
    verdict: `The ranges hold 90% of ${RESAMPLES} redrawings of the daily results, in blocks of ${blockDays} days.`,
  };
}

function obstacleTo(days: number, { sharpe, ruined }: Metrics): string | undefined {
  if (days < FEWEST_DAYS) return `they need ${FEWEST_DAYS} days with prices, and the window has ${days}`;
  if (ruined) return "the account was ruined";
  return sharpe === null ? "the daily results do not vary" : undefined;
}

/** The days from one block's start to the next. */
const strideOf = (days: number): number => Math.max(1, Math.ceil(days / MOST_STARTS));

/**
 * At least the cube root: the rate that estimates a variance best (Hall, Horowitz and Jing, 1995).
 * It is a whole number of strides, so that every day is in as many blocks.
 */
function blockLength(days: number): number {
  const stride = strideOf(days);
  let length = FEWEST_STARTS_IN_BLOCK * stride;
  while (length * length * length < days) length += stride;
  return length;
}

function rangeOf(values: Float64Array, scale: number): Range {
  values.sort();
  return { low: scale * values[TAIL - 1] + 0, high: scale * values[RESAMPLES - TAIL] + 0 };
}

/** What a block does to an account. Changes are from its start, and falls, which are negative, from its own peak. */
enum Field {
  Sum,
  Squares,
  Change,
  LowestChange,
  LastFall,
  DeepestFall,
  Count,
}

/** One change after another. `compounding` is 1 for returns and 0 for pips. */
const then = (first: number, second: number, compounding: number): number =>
  first + second + compounding * first * second;

/** Every block is summed up once, so that a resample takes a step for each block and not for each day. */
function resample(daily: DailyResults, blockDays: number, compounds: boolean, seed: number) {
  const days = daily.excess.length;
  const compounding = Number(compounds);
  const whole = Math.floor(days / blockDays);
  const stride = strideOf(days);
  const starts = Math.ceil(days / stride);
  // The last place is for the shorter block that makes up the days.
  const blocks = new Float64Array((starts + 1) * Field.Count);
  for (let i = 0; i < starts; i++) sumUp(daily, i * stride, blockDays, compounding, blocks, i);

  const random = seededRandom(seed);
  const drawn = new Int32Array(whole + 1);
  const [sharpes, falls] = [new Float64Array(RESAMPLES), new Float64Array(RESAMPLES)];
  for (let i = 0; i < RESAMPLES; i++) {
    draw(random, starts, drawn);
    sumUp(daily, drawn[whole] * stride, days % blockDays, compounding, blocks, starts);
    drawn[whole] = starts;
    [sharpes[i], falls[i]] = measure(blocks, drawn, days, compounding);
  }
  return { sharpes, falls };
}

function draw(random: { next(): number }, starts: number, into: Int32Array): void {
  for (let i = 0; i < into.length; i++) into[i] = (random.next() >>> 0) * (starts / 2 ** 32);
}

function sumUp(
  { excess, changes }: DailyResults,
  start: number,
  length: number,
  compounding: number,
  blocks: Float64Array,
  place: number,
): void {
  let sum = 0;
  let squares = 0;
  let change = 0;
  let lowest = 0;
  let fall = 0;
  let deepest = 0;
  for (let i = 0, day = start; i < length; i++, day = day + 1 < excess.length ? day + 1 : 0) {
    sum += excess[day];
    squares += excess[day] * excess[day];
    change = then(change, changes[day], compounding);
    fall = Math.min(0, then(fall, changes[day], compounding));
    lowest = Math.min(lowest, change);
    deepest = Math.min(deepest, fall);
  }
  const at = place * Field.Count;
  blocks[at + Field.Sum] = sum;
  blocks[at + Field.Squares] = squares;
  blocks[at + Field.Change] = change;
  blocks[at + Field.LowestChange] = lowest;
  blocks[at + Field.LastFall] = fall;
  blocks[at + Field.DeepestFall] = deepest;
}

/** The daily Sharpe ratio and the deepest drawdown of some blocks, end to end. */
function measure(blocks: Float64Array, drawn: Int32Array, days: number, compounding: number): [number, number] {
  let sum = 0;
  let squares = 0;
  let fall = 0;
  let deepest = 0;
  for (let i = 0; i < drawn.length; i++) {
    const at = drawn[i] * Field.Count;
    sum += blocks[at + Field.Sum];
    squares += blocks[at + Field.Squares];
    deepest = Math.min(
      deepest,
      blocks[at + Field.DeepestFall],
      then(fall, blocks[at + Field.LowestChange], compounding),
    );
    fall = Math.min(blocks[at + Field.LastFall], then(fall, blocks[at + Field.Change], compounding));
  }
  const variance = (squares - (sum * sum) / days) / (days - 1);
  // A strategy that seldom trades may draw only idle days.
  return [variance > 0 ? sum / days / Math.sqrt(variance) : 0, -deepest];
}
