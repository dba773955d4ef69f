/** The mean and sample variance of values that come one by one, by Welford's method. */
export class Moments {
  count = 0;
  mean = 0;
  private squares = 0;

  static of(values: Iterable<number>): Moments {
    const moments = new Moments();
    for (const value of values) moments.add(value);
    return moments;
  }

  add(value: number): void {
    const offset = value - this.mean;
    this.mean += offset / ++this.count;
    this.squares += offset * (value - this.mean);
  }

  get variance(): number {
    return this.squares / (this.count - 1);
  }
}

/** The third and fourth standardised moments. A normal distribution's kurtosis is 3. */
export function shapeOf(values: Float64Array): { skew: number; kurtosis: number } {
  const { mean, count } = Moments.of(values);
  let [second, third, fourth] = [0, 0, 0];
  for (const value of values) {
    const offset = value - mean;
    const square = offset * offset;
    second += square / count;
    third += (square * offset) / count;
    fourth += (square * square) / count;
  }
  return { skew: third / (second * Math.sqrt(second)), kurtosis: fourth / (second * second) };
}
