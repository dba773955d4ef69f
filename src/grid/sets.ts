import type { Terms } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { optionText } from "../options/spelling.js";
import { type ColumnCheck, columnChecks } from "./checks.js";
import { describeParams } from "./describe.js";
import type { Grid, PointCursor } from "./grid.js";

/** Consecutive sets of a sweep. */
export interface Segment {
  /** The number of the first. */
  readonly first: number;
  readonly count: number;
  /** `grid.width` numbers for each set. */
  readonly rows: Float64Array;
  readonly variants: Int32Array;
}

/** A limit on the number of sets, at which counting stops. */
export interface Cap {
  readonly sets: number;
  readonly refusal: string;
}

/** A grid of this many points is gone through in a moment. */
const QUICK_POINTS = 100_000;
const MOST_CORNERS = 1024;

/** The points of a grid that `where` keeps, checked and counted up front but never all in memory. */
export class Sets {
  readonly count: number;
  /** A bit for each point that `where` rejects, so that a long run of them does not hold the thread a second time. */
  private rejected = new Uint8Array(0);

  /** `points` may pick some of the grid's points; it must give the same ones each time. */
  constructor(
    readonly grid: Grid,
    terms: Terms,
    private readonly points?: () => PointCursor,
    cap?: Cap,
  ) {
    const cursor = points?.() ?? grid.points();
    const checkers = grid.variants.map(
      (variant) =>
        new Checker(
          grid,
          columnChecks(variant, terms).filter((check) => !alwaysPasses(check, grid)),
        ),
    );
    const row = new Float64Array(grid.width);
    const admit = (digits: ArrayLike<number>): boolean => {
      const variant = grid.write(digits, row, 0);
      if (variant >= 0) checkers[variant].check(row);
      return variant >= 0;
    };
    // A value past a limit is most often at the end of a range, where going in order would find it last.
    if (!points && grid.size > QUICK_POINTS) for (const corner of cornersOf(grid)) admit(corner);
    let count = 0;
    for (let point = 0; cursor.next(); point++) {
      if (admit(cursor.digits)) count++;
      else this.reject(point);
      if (cap && count > cap.sets) throw new InputError(cap.refusal);
    }
    if (count === 0) {
      const what = grid.size === 1n ? describeParams(grid.paramsOf(row)) : "every point of the grid";
      throw new InputError(`the strategy's where rejects ${what}; change the values with ${optionText("params")}`);
    }
    this.count = count;
  }

  *segments(size: number): Generator<Segment> {
    const { grid, rejected } = this;
    const cursor = this.points?.() ?? grid.points();
    let point = 0;
    for (let first = 0; first < this.count; first += size) {
      const count = Math.min(size, this.count - first);
      const rows = new Float64Array(count * grid.width);
      const variants = new Int32Array(count);
      for (let set = 0; set < count && cursor.next(); point++) {
        if (point >> 3 < rejected.length && (rejected[point >> 3] >> (point & 7)) & 1) continue;
        variants[set] = grid.write(cursor.digits, rows, set * grid.width);
        if (variants[set++] < 0)
          throw new InputError("where gave different answers for the same parameters; it must depend on nothing else");
      }
      yield { first, count, rows, variants };
    }
  }

  private reject(point: number): void {
    const byte = point >> 3;
    if (byte >= this.rejected.length) {
      const grown = new Uint8Array(2 * byte + 1024);
      grown.set(this.rejected);
      this.rejected = grown;
    }
    this.rejected[byte] |= 1 << (point & 7);
  }
}

/** Runs a variant's checks. Most columns take few values, so a check runs only when one of its own has moved. */
class Checker {
  private readonly passed: Float64Array;
  private started = false;

  constructor(
    private readonly grid: Grid,
    private readonly checks: readonly ColumnCheck[],
  ) {
    this.passed = new Float64Array(grid.width);
  }

  check(row: Float64Array): void {
    const { checks, passed } = this;
    if (checks.length === 0) return;
    for (let i = 0; i < checks.length; i++) {
      const { columns } = checks[i];
      let moved = !this.started;
      for (let k = 0; k < columns.length; k++) moved ||= row[columns[k]] !== passed[columns[k]];
      const problem = moved && checks[i].problem(row);
      if (problem) throw new InputError(`${problem} (with ${describeParams(this.grid.paramsOf(row))})`);
    }
    for (let column = 0; column < row.length; column++) passed[column] = row[column];
    this.started = true;
  }
}

/** Whether a check reads one short axis and passes all its values, so that no set need be put to it. */
function alwaysPasses({ columns, problem }: ColumnCheck, { axes, width }: Grid): boolean {
  const axis = columns.length === 1 ? axes[columns[0]] : undefined;
  if (!axis || axis.values.length > QUICK_POINTS) return false;
  const row = new Float64Array(width);
  try {
    return axis.values.every((value) => !problem(row.fill(value)));
  } catch {
    // A node's lookback may throw for a value that `where` rejects.
    return false;
  }
}

/** Points at which every axis is at one of its ends. */
function cornersOf({ axes }: Grid): number[][] {
  return axes.reduce<number[][]>(
    (corners, { values }) =>
      [...new Set([values.length - 1, 0])]
        .flatMap((end) => corners.map((corner) => [...corner, end]))
        .slice(0, MOST_CORNERS),
    [[]],
  );
}
