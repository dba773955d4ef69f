import type { Terms } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { optionText } from "../options/spelling.js";
import { type ColumnCheck, columnChecks } from "./checks.js";
import { describeParams } from "./describe.js";
import type { Grid, PointCursor } from "./grid.js";

/** A limit on the number of sets, at which counting stops. */
export interface Cap {
  readonly sets: number;
  readonly refusal: string;
}

/** A grid of this many points is gone through in a moment. */
const QUICK_POINTS = 100_000;
const MOST_CORNERS = 1024;

/** Goes through points one at a time, to check and count those that `where` keeps. */
export class Census {
  count = 0;
  private point = 0;
  /** A bit for each point that `where` rejects, so that it is not asked again. */
  private rejected = new Uint8Array(0);
  private readonly cursor: PointCursor;
  private readonly checkers: readonly Checker[];
  private readonly row: Float64Array;

  /** `points` may pick some of the grid's points; it must give the same ones each time. */
  constructor(
    private readonly grid: Grid,
    terms: Terms,
    readonly points?: () => PointCursor,
    private readonly cap?: Cap,
  ) {
    this.cursor = points?.() ?? grid.points();
    this.checkers = grid.variants.map((variant) => {
      const checks = columnChecks(variant, terms).filter((check) => !alwaysPasses(check, grid));
      return new Checker(grid, checks);
    });
    this.row = new Float64Array(grid.width);
    // A value past a limit is most often at the end of a range, where going in order would find it last.
    if (!points && grid.size > QUICK_POINTS) for (const corner of cornersOf(grid)) this.admit(corner);
  }

  /** Takes the next point. False if there is none. */
  step(): boolean {
    const { cursor, cap, grid } = this;
    if (!cursor.next()) {
      if (this.count > 0) return false;
      const what = grid.size === 1n ? describeParams(grid.paramsOf(this.row)) : "every point of the grid";
      throw new InputError(`the strategy's where rejects ${what}; change the values with ${optionText("params")}`);
    }
    if (this.admit(cursor.digits)) this.count++;
    else this.reject(this.point);
    this.point++;
    if (cap && this.count > cap.sets) throw new InputError(cap.refusal);
    return true;
  }

  /** How many points in a row were rejected, from this one on. */
  rejectedFrom(first: number): number {
    const { rejected } = this;
    let point = first;
    while (point >> 3 < rejected.length && (rejected[point >> 3] >> (point & 7)) & 1)
      point = rejected[point >> 3] === 0xff ? (point | 7) + 1 : point + 1;
    return point - first;
  }

  private admit(digits: ArrayLike<number>): boolean {
    const variant = this.grid.write(digits, this.row, 0);
    if (variant >= 0) this.checkers[variant].check(this.row);
    return variant >= 0;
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
