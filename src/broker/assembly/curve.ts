import { Slice } from "./memory";
import { highOf, lowOf, RangeTable } from "./range-table";

/** A stretch this short is cheaper to scan than to halve. */
const SHORT = 32;

/**
 * The drawdowns of an equity curve. Between fills, equity is the line `base + slope × (price − basis)`,
 * which is monotone in the price, so a stretch's extreme prices give its exact extremes.
 */
@unmanaged
export class Curve {
  /** The latest mark. */
  last: f64;
  peak: f64;
  /** The deepest fall from a peak; a share of that peak if `relative`. */
  deepest: f64;
  /** The most marks in a row below a peak, and how many there are now. */
  longest: i32;
  underwater: i32;
  relative: bool;

  /** Takes one mark. This is the definition; the rest are short cuts to the same bits. */
  @inline
  add(equity: f64): void {
    this.last = equity;
    this.peak = max(this.peak, equity);
    this.deepest = max(this.deepest, fall(this.relative, this.peak, equity));
    this.underwater = equity < this.peak ? this.underwater + 1 : 0;
    this.longest = max(this.longest, this.underwater);
  }

  /** Marks a stretch of `prices`, whose ranges are tabulated. */
  @inline
  addStretch(base: f64, slope: f64, basis: f64, prices: Slice<f64>, ranges: RangeTable, from: i32, to: i32): void {
    const range = ranges.over(from, to);
    const atHigh = base + slope * (highOf(range) - basis);
    const atLow = base + slope * (lowOf(range) - basis);
    if (max(atHigh, atLow) < this.peak) this.addBelowPeak(min(atHigh, atLow), to - from);
    else this.addReachingPeak(base, slope, basis, prices, ranges, from, to);
    this.last = base + slope * (prices[to - 1] - basis);
  }

  /** Takes `marks` marks at once that are all below the peak, given the lowest. The caller sets `last`. */
  @inline
  addBelowPeak(lowest: f64, marks: i32): void {
    this.underwater += marks;
    this.longest = max(this.longest, this.underwater);
    this.deepest = max(this.deepest, fall(this.relative, this.peak, lowest));
  }

  /** `add`, `marks` times over. */
  addLevel(equity: f64, marks: i32): void {
    this.add(equity);
    if (equity < this.peak) this.addBelowPeak(equity, marks - 1);
  }

  /** `add` for each of these marks. */
  addAll(marks: Slice<f64>, from: i32, to: i32): void {
    let highs = f64x2.splat(marks[to - 1]);
    let lows = highs;
    for (let row = from; row < to - 1; row += 2) {
      highs = f64x2.max(highs, marks.pair(row));
      lows = f64x2.min(lows, marks.pair(row));
    }
    if (i64x2.all_true(f64x2.lt(highs, f64x2.splat(this.peak)))) {
      this.addBelowPeak(min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)), to - from);
      this.last = marks[to - 1];
    } else {
      this.scan(0, 1, 0, marks, from, to);
    }
  }

  /** `add` for every price of a stretch, with the figures kept in registers. */
  private scan(base: f64, slope: f64, basis: f64, prices: Slice<f64>, from: i32, to: i32): void {
    const relative = this.relative;
    let equity = this.last;
    let peak = this.peak;
    let deepest = this.deepest;
    let underwater = this.underwater;
    let longest = this.longest;
    for (let row = from; row < to; row++) {
      equity = base + slope * (prices[row] - basis);
      peak = max(peak, equity);
      deepest = max(deepest, fall(relative, peak, equity));
      underwater = (underwater + 1) & -i32(equity < peak);
      longest = max(longest, underwater);
    }
    this.last = equity;
    this.peak = peak;
    this.deepest = deepest;
    this.underwater = underwater;
    this.longest = longest;
  }

  /** `addStretch` for a stretch that reaches the peak. It takes pieces that halve where they may set a record, and double where not. */
  private addReachingPeak(
    base: f64,
    slope: f64,
    basis: f64,
    prices: Slice<f64>,
    ranges: RangeTable,
    first: i32,
    last: i32,
  ): void {
    for (let from = first, size = last - first; from < last; ) {
      const to = min(from + size, last);
      const marks = to - from;
      const range = ranges.over(from, to);
      const atHigh = base + slope * (highOf(range) - basis);
      const atLow = base + slope * (lowOf(range) - basis);
      const ceiling = max(atHigh, atLow);
      const floor = min(atHigh, atLow);
      if (ceiling < this.peak) {
        this.addBelowPeak(floor, marks);
      } else if (floor === ceiling || this.setsNoRecord(ceiling, floor, marks)) {
        // All that matters is when the new peak was last touched.
        let row = to - 1;
        while (base + slope * (prices[row] - basis) < ceiling) row--;
        this.peak = ceiling;
        this.underwater = to - 1 - row;
      } else if (marks <= SHORT) {
        this.scan(base, slope, basis, prices, from, to);
      } else {
        size = marks >> 1;
        continue;
      }
      from = to;
      size = 2 * marks;
    }
  }

  /** Whether marks between these bounds, in any order, can neither deepen nor lengthen a drawdown. */
  private setsNoRecord(ceiling: f64, floor: f64, marks: i32): bool {
    return fall(this.relative, ceiling, floor) <= this.deepest && this.underwater + marks <= this.longest;
  }
}

function fall(relative: bool, peak: f64, equity: f64): f64 {
  return relative ? 1 - equity / peak : peak - equity;
}
