/** When a source's rows arrive. Feeds that share the object, or its `cycles`, keep step and need no aligning. */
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
export function bySchedule(feeds: readonly Feed[]): [Schedule, number[]][] {
  const groups = new Map<object, [Schedule, number[]]>();
  for (const [index, { schedule }] of feeds.entries()) {
    const key = schedule.cycles ?? schedule;
    groups.set(key, [schedule, [...(groups.get(key)?.[1] ?? []), index]]);
  }
  return [...groups.values()];
}
