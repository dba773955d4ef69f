import { BAR_FIELDS } from "../../core/definition.js";
import type { Prices, Span } from "../../core/prices.js";
import { addSpan, NANOS_PER_DAY, spanNanos } from "../../time/units.js";

/** Later than any record. */
export const END_OF_TIME = 1n << 63n;

/** A cursor over one instrument's records, in time order. The fields describe the record it is at. */
export interface Source {
  readonly done: boolean;
  /**
   * When the bar opened. A quote opens and is known at its own time. Once done, it is the start of the first
   * record withheld, so that a bucket cut short is not taken for a whole one, or else `END_OF_TIME`.
   */
  readonly start: bigint;
  /** When the record became known. */
  readonly known: bigint;
  /** Open, high, low, close and volume. A quote's four prices are its mid. */
  bar(): ArrayLike<number>;
}

/** A Source over recorded prices. */
export class RecordedSource implements Source {
  row = -1;
  done = false;
  start = 0n;
  known = 0n;
  private readonly columns: (Float64Array | undefined)[];
  private readonly values = new Float64Array(BAR_FIELDS.length);

  constructor(
    private readonly prices: Prices,
    private readonly rows: number,
  ) {
    this.columns = BAR_FIELDS.map(
      (field) => prices.columns[field] ?? (field === "volume" ? undefined : prices.columns.mid),
    );
    this.advance();
  }

  advance(): void {
    const { time } = this.prices;
    const row = ++this.row;
    this.done = row >= this.rows;
    if (row >= time.length) {
      this.start = END_OF_TIME;
      return;
    }
    this.start = startOf(this.prices, row);
    this.known = endOf(this.prices, row);
  }

  bar(): Float64Array {
    for (let i = 0; i < this.values.length; i++) this.values[i] = this.columns[i]?.[this.row] ?? 0;
    return this.values;
  }
}

// A bar that is shorter or longer than the rest, as when the clocks change, meets its neighbour.

function startOf({ time, barLength, labels }: Prices, row: number): bigint {
  if (labels === "start") return time[row];
  const start = addSpan(time[row], barLength, -1);
  return row > 0 && time[row - 1] + stretchOf(barLength) >= start ? time[row - 1] : start;
}

/** When a row becomes known. */
export function endOf({ time, barLength, labels }: Prices, row: number): bigint {
  if (labels === "end") return time[row];
  const end = addSpan(time[row], barLength);
  return row + 1 < time.length && time[row + 1] - stretchOf(barLength) <= end ? time[row + 1] : end;
}

/** A day has 25 hours when the clocks go back. */
function stretchOf(barLength: Span): bigint {
  return spanNanos(barLength) >= NANOS_PER_DAY ? NANOS_PER_DAY / 24n : 0n;
}
