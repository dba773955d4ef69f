import type { Terms } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { type Cap, Census } from "./census.js";
import type { Grid, PointCursor } from "./grid.js";
import { repeat } from "./repeat.js";

/** Consecutive sets of a sweep. */
export interface Segment {
  /** The number of the first. */
  readonly first: number;
  readonly count: number;
  /** `grid.width` numbers for each set. */
  readonly rows: Float64Array;
  readonly variants: Int32Array;
}

/** A grid, and the terms that its sets are checked against. */
export interface GridAndTerms {
  readonly grid: Grid;
  readonly terms: Terms;
}

/** The points of a grid that `where` keeps, checked and counted up front but never all in memory. */
export class Sets {
  readonly count: number;

  /** Holds the thread while it counts, so a grid that may be large goes through `counted`. */
  constructor(
    readonly grid: Grid,
    terms: Terms,
    private readonly census = whole(new Census(grid, terms)),
  ) {
    this.count = census.count;
  }

  static async counted(
    { grid, terms }: GridAndTerms,
    { points, cap, signal }: { points?: () => PointCursor; cap?: Cap; signal?: AbortSignal },
  ): Promise<Sets> {
    const census = new Census(grid, terms, points, cap);
    await repeat(() => census.step(), signal);
    return new Sets(grid, terms, census);
  }

  *segments(size: number): Generator<Segment> {
    const { grid, census } = this;
    const cursor = census.points?.() ?? grid.points();
    let point = 0;
    for (let first = 0; first < this.count; first += size) {
      const count = Math.min(size, this.count - first);
      const rows = new Float64Array(count * grid.width);
      const variants = new Int32Array(count);
      for (let set = 0; set < count; set++) {
        const steps = 1 + census.rejectedFrom(point);
        point += steps;
        cursor.next(steps);
        variants[set] = grid.write(cursor.digits, rows, set * grid.width);
        if (variants[set] < 0)
          throw new InputError("where gave different answers for the same parameters; it must depend on nothing else");
      }
      yield { first, count, rows, variants };
    }
  }
}

function whole(census: Census): Census {
  while (census.step());
  return census;
}
