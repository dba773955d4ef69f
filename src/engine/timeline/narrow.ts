import { sliceColumns } from "../../core/prices.js";
import { arrivalOf, rowFrom } from "../feed.js";
import type { Timeline, TimeWindow, Track } from "./timeline.js";
import { rowsIn } from "./timeline.js";

/**
 * The timeline of a window that ends no later than this one's, without merging again. Undefined unless it is the first
 * cycles of this one, which it is not if a row from `to` on is known as early as one before `to`.
 */
export function narrow(timeline: Timeline, window: TimeWindow): Timeline | undefined {
  const tracks = new Map<string, Track>();
  let [start, cycles, firstLeftOut] = [Infinity, 0, Infinity];
  for (const [name, track] of timeline.tracks) {
    if (isFrame(track)) continue;
    const { firstRow, rows } = rowsIn(track.time, window);
    if (firstRow < rows) start = Math.min(start, track.opened ? track.opened[firstRow] + 1 : firstRow);
    if (rows > 0) cycles = Math.max(cycles, arrivalOf(track, rows - 1) + 1);
    firstLeftOut = Math.min(firstLeftOut, arrivalOf(track, rows));
    tracks.set(name, { ...firstRows(track, rows), firstRow });
  }
  if (firstLeftOut < cycles) return undefined;
  for (const [name, track] of timeline.tracks) {
    if (isFrame(track)) tracks.set(name, firstRows(track, rowFrom(track, cycles)));
  }
  return { cycles, start: Math.min(start, cycles), tracks };
}

function isFrame(track: Track): boolean {
  return track.day === undefined;
}

/** `cycles` stays whole, since tracks that keep step are known by sharing it. */
function firstRows(track: Track, rows: number): Track {
  const { time, starts, columns } = track;
  return {
    ...track,
    rows,
    time: time.subarray(0, rows),
    starts: starts.subarray(0, rows),
    columns: sliceColumns(columns, rows),
  };
}
