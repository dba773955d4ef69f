import { formatCount } from "../core/limits.js";
import { lowerBound } from "../core/prices.js";
import { toMillis } from "../time/units.js";
import type { Pane, Series, Timeline } from "./model.js";
import { merge } from "./thin.js";

/** Cuts a run's bars into buckets of equal length, and puts series with labels of their own into them. */
export class TimeAxis {
  readonly step: number;
  private readonly starts: number[];

  constructor(
    private readonly labels: BigInt64Array,
    mostBuckets: number,
  ) {
    this.step = Math.ceil(labels.length / Math.floor(mostBuckets));
    this.starts = Array.from({ length: Math.ceil(labels.length / this.step) }, (_, bucket) => bucket * this.step);
  }

  get notes(): string[] {
    if (this.step === 1) return [];
    return [
      `Thinned: the ${formatCount(this.labels.length)} bars are merged ${formatCount(this.step)} to a point, which keeps their highest, lowest and last values. For single bars, report a shorter window with --from and --to.`,
    ];
  }

  /** The first bar at or after a label, or else the last. */
  barAt(label: bigint): number {
    return Math.min(lowerBound(this.labels, label), this.labels.length - 1);
  }

  thin(time: BigInt64Array, series: Series): Series {
    const { labels } = this;
    // Rows that share a label are dealt out one to a bar.
    const rowAt = (bar: number): number =>
      Math.min(lowerBound(time, labels[bar]) + bar - this.barAt(labels[bar]), lowerBound(time, labels[bar] + 1n));
    return merge(series, [...this.starts.map(rowAt), lowerBound(time, labels[labels.length - 1] + 1n)]);
  }

  timeline(panes: readonly Pane[]): Timeline {
    const { labels, step, starts } = this;
    const time = Float64Array.from(starts, (bar) => toMillis(labels[bar]));
    return { type: "timeline", bars: labels.length, step, time, panes };
  }
}
