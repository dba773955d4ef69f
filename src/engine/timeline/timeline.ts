import { createHash } from "node:crypto";
import { BAR_FIELDS } from "../../core/definition.js";
import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { lowerBound, type PriceColumns, type Prices, sharedArray, sliceColumns } from "../../core/prices.js";
import type { Blueprint, Frame } from "../../graph/blueprint/types.js";
import { homeOf } from "../../graph/blueprint/types.js";
import { Calendar, calendarOf } from "../../time/calendar.js";
import type { Schedule } from "../feed.js";
import { daysOf, timesFor, timesOf } from "./dates.js";
import { Merge } from "./merge.js";
import { Resampler } from "./resampler.js";
import { RecordedSource } from "./source.js";

/** A source or a resampled frame, placed on the timeline. */
export interface Track extends Schedule, Pick<Prices, "kind" | "barLength" | "zone"> {
  /** The labels, by which windows select and outputs name a row. */
  readonly time: BigInt64Array;
  /** What a strategy reads as each row's time. See `timeOf`. */
  readonly starts: BigInt64Array;
  readonly columns: PriceColumns;
  /** The first row inside the window; earlier ones only warm the indicators up. */
  readonly firstRow: number;
  /** The day that each row's result counts for. Frames, which are never traded, have none. */
  readonly day?: Int32Array;
  /** See `Merge.opened`. A lone source needs none: whatever was decided is due at its next row. */
  readonly opened?: Int32Array;
  /** For a frame: how many of its source's rows lie in each bar and those before it. */
  readonly ends?: Int32Array;
}

/** The sources merged once into a schedule, in shared memory, so that no time is compared while running. */
export interface Timeline {
  readonly cycles: number;
  /** The first cycle by which a row inside the window has opened. */
  readonly start: number;
  readonly tracks: ReadonlyMap<string, Track>;
}

/** Selects rows by label: `from` is inclusive and `to` exclusive. */
export interface TimeWindow {
  readonly from?: bigint;
  readonly to?: bigint;
}

export function buildTimeline(
  sources: ReadonlyMap<string, Prices>,
  blueprint: Blueprint,
  window: TimeWindow,
): Timeline {
  const { frames } = blueprint;
  const home = calendarOf(sources.get(homeOf(blueprint)) as Prices);
  const tracks = new Map(Array.from(sources, ([name, prices]) => [name, cut(prices, window, home)]));
  const rows = [...tracks.values()].reduce((sum, track) => sum + track.rows, 0);
  if (rows * (1 + frames.length) > LIMITS.cycles) {
    throw new InputError(`the data has ${formatCount(rows)} rows; the limit is ${formatCount(LIMITS.cycles)} cycles`);
  }
  if (tracks.size > 1 || frames.length > 0) return merge(sources, frames, tracks);
  const [{ firstRow }] = tracks.values();
  return { cycles: rows, start: firstRow, tracks };
}

/** Which of some ascending labels a window selects: those from `firstRow` up to `rows`. */
export function rowsIn(time: BigInt64Array, { from, to }: TimeWindow): Pick<Track, "firstRow" | "rows"> {
  const rows = to === undefined ? time.length : lowerBound(time, to);
  return { firstRow: from === undefined ? 0 : lowerBound(time, from, 0, rows), rows };
}

export function cycleOfRow(track: Track, row: number): number {
  return track.cycles ? track.cycles[row] : row;
}

/** The label of the record that arrived in `cycle`, taking the sources in order. */
export function labelAt({ tracks }: Timeline, cycle: number): bigint | undefined {
  for (const track of tracks.values()) {
    const row = track.cycles ? lowerBound(track.cycles, cycle) : cycle;
    if (row >= 0 && row < track.rows && cycleOfRow(track, row) === cycle) return track.time[row];
  }
  return undefined;
}

/** The time of each of a track's rows, for a node that reads the clocks of `zone`, or else for any. */
export function timesIn({ starts, barLength, zone: own }: Track, zone?: string): BigInt64Array {
  return zone === undefined ? starts : timesFor(zone, { barLength, calendar: new Calendar(own) }, starts);
}

function cut(prices: Prices, window: TimeWindow, home: Calendar): Track {
  const { kind, time, columns, barLength, zone } = prices;
  const { firstRow, rows } = rowsIn(time, window);
  return {
    kind,
    rows,
    firstRow,
    barLength,
    zone,
    time: time.subarray(0, rows),
    starts: timesOf(prices).subarray(0, rows),
    columns: sliceColumns(columns, rows),
    day: daysOf(prices, home),
  };
}

/** Gives every track its cycles, and adds a track for each frame. */
function merge(prices: ReadonlyMap<string, Prices>, frames: readonly Frame[], tracks: Map<string, Track>): Timeline {
  const leaders = leadersOf(prices, frames, tracks);
  const names = [...new Set(leaders.values())];
  const placed = names.map((name) => {
    const track = tracks.get(name) as Track;
    const full = { ...track, cycles: sharedArray(Int32Array, track.rows), opened: sharedArray(Int32Array, track.rows) };
    tracks.set(name, full);
    return full;
  });
  const sources = names.map((name, i) => new RecordedSource(prices.get(name) as Prices, placed[i].rows));
  const byName = new Map(names.map((name, i) => [name, sources[i]]));
  const resamplers = frames.map((frame) => new Resampler(byName.get(frame.source) as RecordedSource, frame));
  const recorders = frames.map(() => new FrameRecorder());

  const merged = new Merge(sources, resamplers);
  let start: number | undefined;
  while (merged.next()) {
    for (const i of merged.finished) recorders[i].add(resamplers[i], merged.cycle);
    if (start === undefined && merged.opening.some((i) => sources[i].row >= placed[i].firstRow)) start = merged.cycle;
    for (const i of merged.taken) {
      placed[i].cycles[sources[i].row] = merged.cycle;
      placed[i].opened[sources[i].row] = merged.opened[i];
      sources[i].advance();
    }
  }
  shareCycles(placed);
  for (const [name, leader] of leaders) {
    const { cycles, opened } = tracks.get(leader) as Track;
    tracks.set(name, { ...(tracks.get(name) as Track), cycles, opened });
  }
  for (const [i, { name, source }] of frames.entries())
    tracks.set(name, recorders[i].toTrack(prices.get(source) as Prices));
  const cycles = merged.cycle + 1;
  return { cycles, start: start ?? cycles, tracks };
}

/** Sources with the same times fall in the same cycles, so one is merged for them all. One with a frame stands alone. */
function leadersOf(
  prices: ReadonlyMap<string, Prices>,
  frames: readonly Frame[],
  tracks: ReadonlyMap<string, Track>,
): Map<string, string> {
  const resampled = new Set(frames.map((frame) => frame.source));
  const byClock = new Map<string, string>();
  const leaders = new Map<string, string>();
  for (const [name, { time, barLength, labels, zone }] of prices) {
    const { rows, firstRow } = tracks.get(name) as Track;
    const clock = resampled.has(name)
      ? name
      : [
          createHash("sha256").update(time).digest("hex"),
          Object.entries(barLength),
          labels,
          zone,
          rows,
          firstRow,
        ].join();
    leaders.set(name, byClock.get(clock) ?? name);
    byClock.set(clock, leaders.get(name) as string);
  }
  return leaders;
}

/** Gives tracks that keep the same times one array of cycles, by which the executors know that they need no aligning. */
function shareCycles(tracks: readonly { cycles: Int32Array }[]): void {
  const byHash = new Map<number, Int32Array[]>();
  for (const track of tracks) {
    const { cycles } = track;
    let hash = 0;
    for (let row = 0; row < cycles.length; row++) hash = (Math.imul(hash, 0x01000193) + cycles[row] + 1) | 0;
    const alike = byHash.get(hash) ?? [];
    const same = alike.find((other) => sameCycles(other, cycles));
    if (same) track.cycles = same;
    else byHash.set(hash, [...alike, cycles]);
  }
}

function sameCycles(a: Int32Array, b: Int32Array): boolean {
  return a.length === b.length && a.every((cycle, row) => cycle === b[row]);
}

class FrameRecorder {
  private readonly time: bigint[] = [];
  private readonly cycles: number[] = [];
  private readonly ends: number[] = [];
  private readonly columns = BAR_FIELDS.map((): number[] => []);

  add({ label, bar, finishedRecords }: Resampler, cycle: number): void {
    this.time.push(label);
    this.cycles.push(cycle);
    this.ends.push(finishedRecords);
    for (let i = 0; i < bar.length; i++) this.columns[i].push(bar[i]);
  }

  /** A frame is dated as its source is. */
  toTrack({ barLength, zone }: Prices): Track {
    const rows = this.time.length;
    const time = sharedArray(BigInt64Array, rows);
    const cycles = sharedArray(Int32Array, rows);
    const ends = sharedArray(Int32Array, rows);
    time.set(this.time);
    ends.set(this.ends);
    cycles.set(this.cycles);
    const columns: PriceColumns = {};
    for (const [i, field] of BAR_FIELDS.entries()) {
      columns[field] = sharedArray(Float64Array, rows);
      columns[field].set(this.columns[i]);
    }
    return { kind: "bars", rows, firstRow: 0, barLength, zone, time, starts: time, cycles, ends, columns };
  }
}
