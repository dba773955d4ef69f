/** The drawdowns of an equity curve. */
export class Curve {
  /** The latest mark. */
  last: number;
  peak: number;
  /** The deepest fall from a peak; a share of that peak if `relative`. */
  deepest = 0;
  /** The most marks in a row below a peak. */
  longest = 0;
  private underwater = 0;

  constructor(
    start: number,
    private readonly relative: boolean,
  ) {
    this.last = start;
    this.peak = start;
  }

  mark(equity: number): void {
    this.last = equity;
    if (equity >= this.peak) {
      this.peak = equity;
      this.underwater = 0;
    } else {
      this.sink(equity, 1);
    }
  }

  /** Takes `marks` marks at once that are all below the peak, given the lowest. The caller sets `last`. */
  sink(lowest: number, marks: number): void {
    this.underwater += marks;
    this.longest = Math.max(this.longest, this.underwater);
    this.deepest = Math.max(this.deepest, this.fallTo(lowest));
  }

  /** Whether a mark this low would be the deepest fall yet. */
  wouldDeepen(equity: number): boolean {
    return this.fallTo(equity) > this.deepest;
  }

  private fallTo(equity: number): number {
    return this.relative ? (this.peak - equity) / this.peak : this.peak - equity;
  }
}
