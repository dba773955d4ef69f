import { lowerBound } from "../core/prices.js";
import { daysOf } from "../engine/timeline/dates.js";
import type { Grid } from "../grid/grid.js";
import { overhangBefore } from "../metrics/overhang.js";
import { calendarOf, isDated } from "../time/calendar.js";
import type { Job } from "./tasks/tasks.js";
import { traded, tradedOfJob } from "./traded.js";

type Sources = { readonly grid: Grid; readonly data: Job["data"] };

/** See `overhangOf`. */
export function overhangOfJob(job: Job): number {
  return overhangBefore(job.window.to, tradedOfJob(job));
}

/** The zones in which to show labels, if any is not UTC. See `WrittenTimes`. */
export function shownZones(setup: Sources): { zones?: string[] } {
  const sources = [...traded(setup), ...setup.data.values()];
  const zones = [...new Set(sources.map(({ barLength, zone = "UTC" }) => (isDated(barLength) ? zone : "UTC")))];
  return zones.some((zone) => zone !== "UTC") ? { zones } : {};
}

/** The day that each mark of an equity series counts for. As in the broker, days only move forward. */
export function daysOfMarks(labels: BigInt64Array, setup: Sources): Int32Array {
  const sources = traded(setup);
  const days = new Int32Array(labels.length).fill(-(2 ** 31));
  for (const prices of sources) {
    const own = daysOf(prices, calendarOf(sources[0]));
    let row = lowerBound(prices.time, labels[0]);
    for (let mark = lowerBound(labels, prices.time[row]); row < own.length && mark < labels.length; ) {
      const day = own[row];
      row = lowerBound(own, day + 1, row);
      const next = row < own.length ? lowerBound(labels, prices.time[row], mark) : labels.length;
      for (; mark < next; mark++) days[mark] = Math.max(days[mark], day);
    }
  }
  return days;
}
