import type { Resampler } from "./resampler.js";
import type { Source } from "./source.js";

/**
 * The k-way merge that turns sources into cycles, for recorded prices and live feeds alike. It looks
 * only at the record that each source is at; the caller advances those that a cycle took.
 */
export class Merge {
  cycle = -1;
  /** Which sources gave a record to this cycle. */
  readonly took: boolean[];
  /** Which resamplers finished a bar in it. */
  readonly finished: boolean[];
  /** For each source's record, the last cycle at or before its open: an order decided by then fills on it. */
  readonly opened: number[];
  /** The instant of this cycle. */
  now: bigint | undefined;

  constructor(
    private readonly sources: readonly Source[],
    private readonly resamplers: readonly Resampler[],
  ) {
    this.took = sources.map(() => false);
    this.finished = resamplers.map(() => false);
    this.opened = sources.map(() => -1);
  }

  /** Moves to the next cycle. False when there is none. */
  next(): boolean {
    const { sources, resamplers, took, finished, opened } = this;
    const now = this.nextInstant();
    if (now === undefined) return false;
    for (let i = 0; i < sources.length; i++) {
      if (took[i] || (this.now !== undefined && this.now <= sources[i].start)) opened[i] = this.cycle;
      took[i] = !sources[i].done && sources[i].known === now;
    }
    for (let i = 0; i < resamplers.length; i++) {
      const resampler = resamplers[i];
      const { due, source } = resampler;
      finished[i] = due !== undefined && due <= now;
      if (finished[i]) resampler.finish();
      if (source.done || source.known !== now) continue;
      resampler.add();
      if (finished[i] || !resampler.endsBy(now)) continue;
      resampler.finish();
      finished[i] = true;
    }
    this.now = now;
    this.cycle++;
    return true;
  }

  /**
   * Whether a source's record has opened by this cycle. The window starts when its first record has, so that
   * a decision made during that bar cannot replace the one that was due at its open.
   */
  underway(source: number): boolean {
    const { done, start } = this.sources[source];
    return this.took[source] || (!done && start < (this.now as bigint));
  }

  /** Time stops with the last record, so a bucket that ends after it is never finished. */
  private nextInstant(): bigint | undefined {
    let next: bigint | undefined;
    for (const { done, known } of this.sources) if (!done && (next === undefined || known < next)) next = known;
    if (next === undefined) return undefined;
    for (const { due } of this.resamplers) if (due !== undefined && due < next) next = due;
    return this.now !== undefined && next < this.now ? this.now : next;
  }
}
