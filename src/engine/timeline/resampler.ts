import { addDecimal } from "../../core/decimal.js";
import { BAR_FIELDS } from "../../core/definition.js";
import { Buckets, type Period } from "../../time/buckets.js";
import type { Source } from "./source.js";

const [HIGH, LOW, CLOSE, VOLUME] = [1, 2, 3, 4];

/** Gathers a source's records into longer bars. */
export class Resampler {
  /** The last finished bar: its label, then open, high, low, close and volume. */
  label = 0n;
  readonly bar = new Float64Array(BAR_FIELDS.length);
  private readonly growing = new Float64Array(BAR_FIELDS.length);
  private readonly buckets: Buckets;
  private empty = true;

  constructor(
    readonly source: Source,
    period: Period,
  ) {
    this.buckets = new Buckets(period);
  }

  /** When the bar in hand is complete, unless the source's next record still belongs to it. */
  get due(): bigint | undefined {
    const { source, buckets } = this;
    return this.empty || source.start < buckets.end ? undefined : buckets.end;
  }

  /** Adds the record that the source is at. */
  add(): void {
    const { growing } = this;
    const record = this.source.bar();
    if (this.empty) {
      this.buckets.seek(this.source.start);
      growing.set(record);
      this.empty = false;
      return;
    }
    growing[HIGH] = Math.max(growing[HIGH], record[HIGH]);
    growing[LOW] = Math.min(growing[LOW], record[LOW]);
    growing[CLOSE] = record[CLOSE];
    growing[VOLUME] = addDecimal(growing[VOLUME], record[VOLUME]);
  }

  endsBy(time: bigint): boolean {
    return !this.empty && this.buckets.end <= time;
  }

  finish(): void {
    this.label = this.buckets.start;
    this.bar.set(this.growing);
    this.empty = true;
  }
}
