import { BAR_FIELDS } from "../../core/definition.js";
import type { PriceColumns, Prices, Span } from "../../core/prices.js";
import { type Calendar, calendarOf, isDated } from "../../time/calendar.js";
import { addSpan, NANOS_PER_DAY } from "../../time/units.js";

/** Later than any record. */
export const END_OF_TIME = 1n << 63n;

/** A cursor over one instrument's records, in time order. The fields describe the record it is at. */
export interface Source {
  readonly barLength: Span;
  /** The calendar that its times are written in. */
  readonly calendar: Calendar;
  readonly done: boolean;
  /**
   * When the bar opened. A quote opens and is known at its own time. Once done, it is the start of the first
   * record withheld, so that a bucket cut short is not taken for a whole one, or else `END_OF_TIME`.
   */
  readonly start: bigint;
  /** See `timeOf`. Once done, it follows the rule of `start`. */
  readonly time: bigint;
  /** When the record became known. */
  readonly known: bigint;
  /** Open, high, low, close and volume. A quote's four prices are its mid. */
  bar(): ArrayLike<number>;
}

/** A Source over recorded prices. */
export class RecordedSource implements Source {
  readonly barLength: Span;
  readonly calendar: Calendar;
  row = -1;
  done = false;
  start = 0n;
  time = 0n;
  known = 0n;
  private readonly dated: boolean;
  private readonly columns: (Float64Array | undefined)[];
  private readonly values = new Float64Array(BAR_FIELDS.length);

  constructor(
    private readonly prices: Prices,
    private readonly rows: number,
  ) {
    this.barLength = prices.barLength;
    this.dated = isDated(prices.barLength);
    this.calendar = calendarOf(prices);
    this.columns = barColumnsOf(prices.columns);
    this.advance();
  }

  advance(): void {
    const { time } = this.prices;
    const row = ++this.row;
    this.done = row >= this.rows;
    if (row >= time.length) {
      this.start = this.time = END_OF_TIME;
      return;
    }
    this.start = startOf(this.prices, row);
    this.time = this.dated ? timeOf(this.prices, row) : this.start;
    this.known = endOf(this.prices, row);
  }

  bar(): Float64Array {
    for (let i = 0; i < this.values.length; i++) this.values[i] = this.columns[i]?.[this.row] ?? 0;
    return this.values;
  }
}

/** The columns that `Source.bar` reads. */
export function barColumnsOf(columns: PriceColumns): (Float64Array | undefined)[] {
  return BAR_FIELDS.map((field) => columns[field] ?? (field === "volume" ? undefined : columns.mid));
}

/**
 * The time that a strategy reads for a row: its bar's start, however the file labels it. A daily bar that is
 * labelled with its session's close keeps that label, since 24 hours earlier is another date.
 */
export function timeOf(prices: Prices, row: number): bigint {
  const label = prices.time[row];
  if (prices.labels === "lastDay") return label;
  return isDated(prices.barLength) && !calendarOf(prices).startsDay(label) ? label : startOf(prices, row);
}

// A bar that is shorter or longer than the rest, as when the clocks change, meets its neighbour.

export function startOf(prices: Prices, row: number): bigint {
  const { time, barLength, labels } = prices;
  if (labels === "start") return time[row];
  if (labels === "lastDay") {
    const start = barsFrom(prices, endOf(prices, row), -1);
    return row > 0 && endOf(prices, row - 1) > start ? endOf(prices, row - 1) : start;
  }
  const start = barsFrom(prices, time[row], -1);
  return row > 0 && time[row - 1] + stretchOf(barLength) >= start ? time[row - 1] : start;
}

/** When a row becomes known. */
export function endOf(prices: Prices, row: number): bigint {
  const { time, barLength, labels } = prices;
  if (labels === "end") return time[row];
  if (labels === "lastDay") return calendarOf(prices).add(time[row], { nanos: NANOS_PER_DAY });
  const end = barsFrom(prices, time[row], 1);
  return row + 1 < time.length && time[row + 1] - stretchOf(barLength) <= end ? time[row + 1] : end;
}

function barsFrom(prices: Prices, time: bigint, count: number): bigint {
  const { barLength, zone } = prices;
  return zone !== undefined && isDated(barLength)
    ? calendarOf(prices).add(time, barLength, count)
    : addSpan(time, barLength, count);
}

/** A day has 25 hours when the clocks go back, also in a file that is written in UTC. */
function stretchOf(barLength: Span): bigint {
  return isDated(barLength) ? NANOS_PER_DAY / 24n : 0n;
}
