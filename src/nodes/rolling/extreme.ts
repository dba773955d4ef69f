/** The highest or lowest of the last `length` values, in amortised O(1). NaN while one of them is. */
export class Extreme {
  value = Number.NaN;
  /** How many pushes ago the extreme was last reached. */
  age = 0;

  /** A circular queue of the values that nothing later has matched, times `sign`, and when each came. */
  private readonly peaks: Float64Array;
  private readonly times: Int32Array;
  private readonly mask: number;
  private front = 0;
  private back = 0;
  private now = 0;
  /** Pushes until the last NaN has left. */
  private spoilt = 0;

  private constructor(
    private readonly length: number,
    private readonly sign: number,
  ) {
    const capacity = 1 << (32 - Math.clz32(length));
    this.peaks = new Float64Array(capacity);
    this.times = new Int32Array(capacity);
    this.mask = capacity - 1;
  }

  static highest(length: number): Extreme {
    return new Extreme(length, 1);
  }

  static lowest(length: number): Extreme {
    return new Extreme(length, -1);
  }

  push(value: number): void {
    this.value = value;
    this.advance();
  }

  /** `push` for an input that is in `value` already. */
  advance(): void {
    const { peaks, times, mask, length, now } = this;
    const peak = this.sign * this.value;
    let { front, back } = this;
    if (front !== back && ((now - times[front]) | 0) === length) front = (front + 1) & mask;
    // A NaN empties the queue, and the next value removes it.
    while (front !== back && !(peaks[(back - 1) & mask] > peak)) back = (back - 1) & mask;
    peaks[back] = peak;
    times[back] = now;
    this.front = front;
    this.back = (back + 1) & mask;
    this.now = (now + 1) | 0;

    if (Number.isNaN(peak)) this.spoilt = length;
    else if (this.spoilt > 0) this.spoilt--;
    this.age = (now - times[front]) | 0;
    this.value = this.spoilt > 0 ? Number.NaN : this.sign * peaks[front];
  }
}
