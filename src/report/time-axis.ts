import type { Equity } from "../backtest/run.js";
import { formatCount, plural } from "../core/limits.js";
import { lowerBound, type Prices } from "../core/prices.js";
import { WrittenTimes } from "../time/written.js";
import type { Pane, Series, Timeline } from "./model.js";
import { merge } from "./thin.js";

/** Cuts a run's bars into buckets of equal length, and puts series with labels of their own into them. */
export class TimeAxis {
  readonly step: number;
  readonly times: WrittenTimes;
  readonly labels: BigInt64Array;
  private readonly starts: number[];
  readonly noun: Timeline["noun"];

  constructor({ time: labels, zones }: Equity, data: ReadonlyMap<string, Prices>, mostBuckets: number) {
    this.labels = labels;
    this.times = new WrittenTimes(zones);
    this.noun = [...data.values()].every(({ kind }) => kind === "quotes") ? "quote" : "bar";
    this.step = Math.ceil(labels.length / Math.floor(mostBuckets));
    this.starts = Array.from({ length: Math.ceil(labels.length / this.step) }, (_, bucket) => bucket * this.step);
  }

  get buckets(): number {
    return this.starts.length;
  }

  get period(): string {
    const { labels, noun, times } = this;
    return `${plural(labels.length, noun)}, ${dates(times.format(labels[0]), times.format(labels[labels.length - 1]))}`;
  }

  get notes(): string[] {
    if (this.step === 1) return [];
    return [
      `Thinned: the ${plural(this.labels.length, this.noun)} are merged ${formatCount(this.step)} to a point, which keeps their highest, lowest and last values. For single ${this.noun}s, report a shorter window with --from and --to.`,
    ];
  }

  /** The first bar at or after a label, or else the last. */
  barAt(label: bigint): number {
    return Math.min(lowerBound(this.labels, label), this.labels.length - 1);
  }

  thin(time: BigInt64Array, series: Series): Series {
    const { labels } = this;
    // Rows that share a label are assigned to consecutive bars.
    const rowAt = (bar: number): number =>
      Math.min(lowerBound(time, labels[bar]) + bar - this.barAt(labels[bar]), lowerBound(time, labels[bar] + 1n));
    return merge(series, [...this.starts.map(rowAt), lowerBound(time, labels[labels.length - 1] + 1n)]);
  }

  timeline(panes: readonly Pane[]): Timeline {
    const { labels, noun, step, starts } = this;
    const time = Float64Array.from(starts, (bar) => this.times.millis(labels[bar]));
    return { type: "timeline", bars: labels.length, noun, step, time, panes };
  }
}

/** Two ISO times as days, unless they are of one day. */
export function dates(first: string, last: string): string {
  const [from, to] = [first, last].map((time) => time.slice(0, 10));
  return from === to ? `${from} ${first.slice(11, 19)} to ${last.slice(11, 19)}` : `${from} to ${to}`;
}
