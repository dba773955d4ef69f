/** The highest high and lowest low of any range of rows in O(1): a sparse table, built when first asked. */
export class Extremes {
  /** Level k holds, for each row, the high and the low of the 2^k rows from it, side by side. */
  private table = new Float64Array(0);
  private rows = 0;
  private stale = true;

  constructor(
    private readonly highs: Float64Array,
    private readonly lows: Float64Array,
  ) {}

  /** Says that the arrays now hold `rows` new rows. */
  reset(rows: number): void {
    this.rows = rows;
    this.stale = true;
  }

  highest(from: number, to: number): number {
    if (this.stale) this.build();
    const level = 31 - Math.clz32(to - from);
    const base = level * this.rows;
    return Math.max(this.table[2 * (base + from)], this.table[2 * (base + to - (1 << level))]);
  }

  lowest(from: number, to: number): number {
    if (this.stale) this.build();
    const level = 31 - Math.clz32(to - from);
    const base = level * this.rows;
    return Math.min(this.table[2 * (base + from) + 1], this.table[2 * (base + to - (1 << level)) + 1]);
  }

  private build(): void {
    const { rows, highs, lows } = this;
    const levels = 32 - Math.clz32(rows);
    if (this.table.length < 2 * rows * levels) this.table = new Float64Array(2 * rows * levels);
    const { table } = this;
    for (let row = 0; row < rows; row++) {
      table[2 * row] = highs[row];
      table[2 * row + 1] = lows[row];
    }
    for (let level = 1; level < levels; level++) {
      const half = 1 << level;
      const below = 2 * (level - 1) * rows;
      const end = below + 2 * (rows - (1 << level));
      for (let at = below; at <= end; at += 2) {
        table[at + 2 * rows] = Math.max(table[at], table[at + half]);
        table[at + 2 * rows + 1] = Math.min(table[at + 1], table[at + half + 1]);
      }
    }
    this.stale = false;
  }
}
