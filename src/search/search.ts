import type { Segment, Sets } from "../grid/sets.js";
import type { Rows } from "./rows.js";

/** Sets are asked for, reordered and delivered in segments of at most this many, which bounds the coordinator's memory. */
export const SEGMENT_SETS = 65_536;

/** Decides which sets a sweep runs: a grid's, a sample, a given list, or those that earlier results point to. */
export interface Search {
  readonly count: number;
  /** Each fold, symbol or shuffle starts the search afresh. The same rows always lead to the same sets. */
  start(): Proposer;
}

export interface Proposer {
  /** How many sets it can give before it must be told their rows. If it has been told all, 0 ends the search. */
  readonly ready: number;
  /** The next of those sets. */
  ask(): Segment;
  /** Takes each segment's rows, in order. */
  tell(rows: Rows): void;
}

/** A search that no result changes. */
export function fixedSearch(sets: Sets): Search {
  return {
    count: sets.count,
    start() {
      const segments = sets.segments(SEGMENT_SETS);
      const proposer = {
        ready: sets.count,
        ask(): Segment {
          const segment: Segment = segments.next().value;
          proposer.ready -= segment.count;
          return segment;
        },
        tell() {},
      };
      return proposer;
    },
  };
}

/** The sets that a search runs whatever the prices. */
export function* openingSegments(search: Search): Generator<Segment> {
  for (const proposer = search.start(); proposer.ready > 0; ) yield proposer.ask();
}
