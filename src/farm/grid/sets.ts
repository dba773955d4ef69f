import { InputError } from "../../core/errors.js";
import type { Terms } from "../../trading/terms.js";
import { type ColumnCheck, columnChecks } from "./checks.js";
import { describeParams, type Grid, type PointCursor } from "./grid.js";

/** Consecutive sets, in grid order. */
export interface Slab {
  /** The number of the first. */
  readonly first: number;
  readonly count: number;
  /** `grid.width` numbers for each set. */
  readonly rows: Float64Array;
  readonly variants: Int32Array;
}

/** The points of a grid that `where` keeps, checked and counted up front but never all in memory. */
export class Sets {
  readonly count: number;

  /** `points` may pick some of the grid's points; it must give the same ones each time. */
  constructor(
    readonly grid: Grid,
    terms: Terms,
    private readonly points: () => PointCursor = () => grid.points(),
  ) {
    const checks = grid.variants.map((variant) => columnChecks(variant, terms));
    const row = new Float64Array(grid.width);
    // Most columns take few values, so each is checked only when it has moved.
    const passed = checks.map((list) => new Float64Array(list.length).fill(Number.NaN));
    let count = 0;
    for (const cursor = points(); cursor.next(); ) {
      const variant = grid.write(cursor.digits, row, 0);
      if (variant < 0) continue;
      this.check(checks[variant], passed[variant], row);
      count++;
    }
    if (count === 0) {
      const what = grid.size === 1n ? describeParams(grid.paramsOf(row)) : "every point of the grid";
      throw new InputError(`the strategy's where rejects ${what}; change the values with -p`);
    }
    this.count = count;
  }

  *slabs(size: number): Generator<Slab> {
    const { grid } = this;
    const cursor = this.points();
    for (let first = 0; first < this.count; first += size) {
      const count = Math.min(size, this.count - first);
      const rows = new Float64Array(count * grid.width);
      const variants = new Int32Array(count);
      for (let set = 0; set < count; ) {
        if (!cursor.next())
          throw new InputError("where gave different answers for the same parameters; it must depend on nothing else");
        variants[set] = grid.write(cursor.digits, rows, set * grid.width);
        if (variants[set] >= 0) set++;
      }
      yield { first, count, rows, variants };
    }
  }

  private check(checks: readonly ColumnCheck[], passed: Float64Array, row: Float64Array): void {
    for (let i = 0; i < checks.length; i++) {
      const value = row[checks[i].column];
      if (value === passed[i]) continue;
      const problem = checks[i].problem(value);
      if (problem) throw new InputError(`${problem} (with ${describeParams(this.grid.paramsOf(row))})`);
      passed[i] = value;
    }
  }
}
