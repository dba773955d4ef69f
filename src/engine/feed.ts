/** When a source's rows arrive. Feeds of one source share the object, and so need no aligning. */
export interface Schedule {
  readonly rows: number;
  /** The cycle of each row. Without it, row i arrives in cycle i. */
  readonly cycles?: Int32Array;
}

/** The recorded values of one of a graph's sources. */
export interface Feed {
  readonly schedule: Schedule;
  readonly values: Float64Array | Int32Array | BigInt64Array;
  /** Rows before this one are withheld. */
  readonly firstRow: number;
}

/** The indices of the feeds that follow each schedule. */
export function bySchedule(feeds: readonly Feed[]): Map<Schedule, number[]> {
  const groups = new Map<Schedule, number[]>();
  for (const [index, { schedule }] of feeds.entries()) groups.set(schedule, [...(groups.get(schedule) ?? []), index]);
  return groups;
}
