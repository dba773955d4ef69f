/**
 * A sum of finite doubles with no rounding error, held as partial sums that do not overlap (Shewchuk,
 * 1997). Subtracting a value therefore leaves no trace of it.
 */
export class ExactSum {
  /** Smallest first. */
  readonly partials: number[] = [0.5];
  count = 0;
  /** The nearest double, as of the last `round`. */
  value = Number.NaN;
  /** Carries a double into `absorb`, which is too long to inline: a call would box it. */
  private operand = 0.5;

  clear(): void {
    this.count = 0;
  }

  add(value: number): void {
    this.operand = value;
    this.absorb();
  }

  private absorb(): void {
    const { partials, count } = this;
    let carry = this.operand;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const partial = partials[i];
      const sum = carry + partial;
      const absorbed = sum - carry;
      const error = carry - (sum - absorbed) + (partial - absorbed);
      if (error !== 0) partials[kept++] = error;
      carry = sum;
    }
    if (carry !== 0) partials[kept++] = carry;
    this.count = kept;
  }

  /** Sets `value` to the double nearest to the sum, whatever order built it. */
  round(): void {
    const { partials } = this;
    let i = this.count;
    let sum = 0;
    let error = 0;
    while (i > 0 && error === 0) {
      const before = sum;
      sum += partials[--i];
      error = partials[i] - (sum - before);
    }
    // A tie was rounded to even, but the partials still below say which side the true sum is on.
    if (i > 0 && error < 0 === partials[i - 1] < 0) {
      const other = sum + 2 * error;
      if (other - sum === 2 * error) sum = other;
    }
    this.value = sum;
  }
}
