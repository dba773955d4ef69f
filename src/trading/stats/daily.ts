/** Receives each day's result: a change in pip units, or a return. */
export interface DayLog {
  add(result: number): void;
}

/** The moments of the daily results. */
export class Daily {
  days = 0;
  /** The sum of the squares of the losing days' results. */
  downside = 0;
  log: DayLog | undefined = undefined;
  // Sums are taken about the first result, so that equal results have a deviation of exactly 0.
  private origin = 0;
  private sum = 0;
  private squares = 0;

  constructor(
    private opening: number,
    private readonly relative: boolean,
  ) {}

  get mean(): number {
    return this.origin + this.sum / this.days;
  }

  /** The sample deviation. */
  get deviation(): number {
    return Math.sqrt(Math.max(0, this.squares - (this.sum * this.sum) / this.days) / (this.days - 1));
  }

  close(equity: number): void {
    const { opening } = this;
    const result = !this.relative ? equity - opening : opening > 0 ? (equity - opening) / opening : 0;
    this.opening = equity;
    if (this.days++ === 0) this.origin = result;
    const offset = result - this.origin;
    const loss = Math.min(result, 0);
    this.sum += offset;
    this.squares += offset * offset;
    this.downside += loss * loss;
    if (this.log !== undefined) this.log.add(result);
  }
}
