/** The last `length` values. */
export class Ring {
  readonly values: Float64Array;
  /** The cell of the oldest value, which the next push overwrites. */
  head = 0;
  full = false;

  constructor(length: number) {
    this.values = new Float64Array(length);
  }

  get oldest(): number {
    return this.values[this.head];
  }

  push(value: number): void {
    this.values[this.head++] = value;
    if (this.head < this.values.length) return;
    this.head = 0;
    this.full = true;
  }
}
