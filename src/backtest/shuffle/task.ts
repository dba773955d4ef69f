// A task names a shuffle, and the thread that runs it makes those prices. So only the real prices are ever shared or
// sent, their timeline serves every shuffle, and a thread writes each history over an earlier one.

import { type PriceColumns, type Prices, sliceColumns } from "../../core/prices.js";
import { resampleAgain } from "../../engine/timeline/resampler.js";
import type { Track } from "../../engine/timeline/timeline.js";
import type { Job, Shuffle, Task } from "../tasks/tasks.js";
import { Shuffler } from "./history.js";

/** The tasks of a few shuffles take turns on a thread, which keeps that many histories if they fit in `KEPT_BYTES`. */
const MOST_KEPT = 4;
const KEPT_BYTES = 128 << 20;

/** A thread's latest histories of one test. */
class Histories {
  private readonly shuffler: Shuffler;
  private readonly room: number;
  /** The most recently used is last. */
  private readonly kept = new Map<number, PriceColumns[]>();

  constructor(
    readonly test: Omit<Shuffle, "number">,
    data: Job["data"],
  ) {
    const sources = test.sources.map((name) => data.get(name) as Prices);
    const bytes = sources.reduce((sum, { time, columns }) => sum + time.byteLength * Object.keys(columns).length, 0);
    this.shuffler = new Shuffler(sources, test.windows);
    this.room = Math.max(1, Math.min(MOST_KEPT, Math.floor(KEPT_BYTES / bytes)));
  }

  get(number: number): PriceColumns[] {
    const { kept, shuffler } = this;
    const known = kept.get(number);
    const [oldest] = kept.keys();
    const reused = known || kept.size < this.room ? number : oldest;
    const history = kept.get(reused) ?? shuffler.copy();
    kept.delete(reused);
    if (!known) shuffler.shuffle(this.test.seed, number, history);
    kept.set(number, history);
    return history;
  }
}

let histories: Histories | undefined;

/** The task on the prices that it names. They are good until the next call. */
export function withItsPrices<T extends Task>(task: T): T {
  const { shuffle, job } = task;
  if (histories?.test.id !== shuffle?.id) histories = shuffle && new Histories(shuffle, job.data);
  if (!shuffle || !histories) return task;

  const data = new Map(job.data);
  const tracks = new Map(job.timeline.tracks);
  for (const [i, columns] of histories.get(shuffle.number).entries()) {
    const name = shuffle.sources[i];
    const track = tracks.get(name) as Track;
    data.set(name, { ...(data.get(name) as Prices), columns });
    tracks.set(name, { ...track, columns: sliceColumns(columns, track.rows) });
  }
  for (const { name, source } of job.blueprint.frames) {
    const track = tracks.get(name) as Track;
    const ends = (track.ends as Int32Array).subarray(0, track.rows);
    tracks.set(name, { ...track, columns: resampleAgain((data.get(source) as Prices).columns, ends) });
  }
  return { ...task, job: { ...job, data, timeline: { ...job.timeline, tracks } } };
}
