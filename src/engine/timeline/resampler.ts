import { addDecimal } from "../../core/decimal.js";
import { BAR_FIELDS } from "../../core/definition.js";
import type { PriceColumns } from "../../core/prices.js";
import { Buckets, type Period } from "../../time/buckets.js";
import { SOURCE_ZONE } from "../../time/zone.js";
import { keepsDate } from "./dates.js";
import { barColumnsOf, type Source } from "./source.js";

const [HIGH, LOW, CLOSE, VOLUME] = [1, 2, 3, 4];

/** Gathers a source's records into longer bars. */
export class Resampler {
  /** The last finished bar: its label, then open, high, low, close and volume. */
  label = 0n;
  readonly bar = new Float64Array(BAR_FIELDS.length);
  /** How many records the finished bars hold. */
  finishedRecords = 0;
  private records = 0;
  private readonly growing = new Float64Array(BAR_FIELDS.length);
  private buckets: Buckets;
  /** The zone of `buckets`. */
  private zone: string | undefined;
  /** The time of the growing bar's first record. */
  private first = 0n;
  /** Whether the growing bar is cut in its source's zone: by request, or because its records keep their dates. */
  private inSourceZone = false;
  private empty = true;

  constructor(
    readonly source: Source,
    private readonly period: Period,
  ) {
    this.buckets = new Buckets(period);
    this.zone = period.zone;
  }

  /** When the growing bar is complete, unless the source's next record still belongs to it. */
  get due(): bigint | undefined {
    if (this.empty) return undefined;
    // A live feed's zone grows with each new offset that it writes, which may move the bucket's end.
    if (this.inSourceZone && this.zone !== this.source.calendar.zone) this.seek();
    return this.source.time < this.buckets.end ? undefined : this.buckets.end;
  }

  /** Adds the record that the source is at. */
  add(): void {
    const { growing } = this;
    const record = this.source.bar();
    this.records++;
    if (this.empty) {
      this.first = this.source.time;
      this.inSourceZone = this.period.zone === SOURCE_ZONE || keepsDate(this.source, this.first, this.period.zone);
      this.seek();
      growing.set(record);
      this.empty = false;
      return;
    }
    extend(growing, record);
  }

  endsBy(time: bigint): boolean {
    return !this.empty && this.buckets.end <= time;
  }

  finish(): void {
    this.label = this.buckets.start;
    this.bar.set(this.growing);
    this.finishedRecords = this.records;
    this.empty = true;
  }

  /** Finds the growing bar's bucket. */
  private seek(): void {
    const zone = this.inSourceZone ? this.source.calendar.zone : this.period.zone;
    if (zone !== this.zone) this.buckets = new Buckets({ ...this.period, zone });
    this.zone = zone;
    this.buckets.seek(this.first);
  }
}

/** A frame's columns from other prices at the same times. Each bar takes the rows up to its entry in `ends`. */
export function resampleAgain(columns: PriceColumns, ends: Int32Array): PriceColumns {
  const given = barColumnsOf(columns);
  const made = BAR_FIELDS.map(() => new Float64Array(ends.length));
  const [growing, record] = [new Float64Array(BAR_FIELDS.length), new Float64Array(BAR_FIELDS.length)];
  for (let bar = 0, row = 0; bar < ends.length; bar++) {
    for (const first = row; row < ends[bar]; row++) {
      for (let i = 0; i < record.length; i++) record[i] = given[i]?.[row] ?? 0;
      if (row === first) growing.set(record);
      else extend(growing, record);
    }
    for (let i = 0; i < made.length; i++) made[i][bar] = growing[i];
  }
  return Object.fromEntries(BAR_FIELDS.map((field, i) => [field, made[i]]));
}

function extend(bar: Float64Array, record: ArrayLike<number>): void {
  bar[HIGH] = Math.max(bar[HIGH], record[HIGH]);
  bar[LOW] = Math.min(bar[LOW], record[LOW]);
  bar[CLOSE] = record[CLOSE];
  bar[VOLUME] = addDecimal(bar[VOLUME], record[VOLUME]);
}
