import { RollingSum } from "./rolling-sum.js";

/**
 * An exponential average that starts from the mean of its first `length` values. `value` is NaN until
 * then, and for an input that is not finite, which is otherwise skipped. Smoothers can therefore be chained.
 */
export class Smoother {
  value = Number.NaN;
  private average = Number.NaN;
  private seed: RollingSum | undefined;

  private constructor(
    length: number,
    /** The share of the old average that a step keeps. */
    readonly decay: number,
  ) {
    this.seed = RollingSum.mean(length);
  }

  static ema(length: number): Smoother {
    return new Smoother(length, (length - 1) / (length + 1));
  }

  static wilder(length: number): Smoother {
    return new Smoother(length, (length - 1) / length);
  }

  push(value: number): void {
    this.value = value;
    this.advance();
  }

  /** `push` for an input that is in `value` already. */
  advance(): void {
    // This form is exact both for a constant input and for a length of 1.
    const next = this.value + this.decay * (this.average - this.value);
    if (Number.isFinite(next)) {
      this.average = next;
      this.value = next;
    } else this.seedOrSkip();
  }

  private seedOrSkip(): void {
    const { seed, value } = this;
    this.value = Number.NaN;
    if (!seed || !Number.isFinite(value)) return;
    seed.push(value);
    if (!seed.full) return;
    this.average = seed.value;
    this.value = seed.value;
    this.seed = undefined;
  }
}
