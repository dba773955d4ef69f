import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import { optionText } from "../options/spelling.js";
import type { ParamValues, Strategy, Variant } from "../strategy/strategy.js";
import { userCodeError } from "../strategy/user-error.js";
import { type Axis, axesOf, cellValue, type ParamInputs } from "./axis.js";
import { describeParams } from "./describe.js";

/** Steps through points of a grid, in grid order. `digits` holds the position on each axis. */
export interface PointCursor {
  readonly digits: Int32Array;
  /** Moves on by one point, or by so many. False past the last. */
  next(steps?: number): boolean;
}

/** Every combination of the parameters' values: the declared order, with the last varying fastest. */
export class Grid {
  readonly axes: readonly Axis[];
  /** One for each combination of choices. */
  readonly variants: readonly Variant[];
  /** The length of a parameter row: the axes, then the derived parameters. */
  readonly width: number;
  /** The point last written, as `where` and `derive` see it, and its position on each axis. */
  private readonly plain: ParamValues = {};
  private readonly plainDigits: Int32Array;

  constructor(
    readonly strategy: Strategy,
    params?: ParamInputs,
  ) {
    this.axes = axesOf(strategy, params);
    this.plainDigits = new Int32Array(this.axes.length).fill(-1);
    const choices = this.axes.filter((axis) => axis.choices);
    const count = choices.reduce((product, axis) => product * axis.values.length, 1);
    if (count > LIMITS.variants) {
      throw new InputError(
        `the choices make ${formatCount(count)} blueprints; the limit is ${formatCount(LIMITS.variants)}`,
      );
    }
    const variants: Variant[] = [];
    for (const cursor = odometer(choices); cursor.next(); ) {
      variants.push(
        strategy.variant(Object.fromEntries(choices.map((axis, i) => [axis.name, cellValue(axis, cursor.digits[i])]))),
      );
    }
    this.variants = variants;
    this.width = this.axes.length + Math.max(...variants.map((variant) => variant.derive.length));
  }

  /** How many points there are before `where` rejects any. */
  get size(): bigint {
    return this.axes.reduce((product, axis) => product * BigInt(axis.values.length), 1n);
  }

  /** Whether every point is a set, with nothing to compute. */
  get isPlain(): boolean {
    return !this.strategy.where && this.width === this.axes.length;
  }

  /** Refuses a grid that is too large to go through. */
  points(): PointCursor {
    if (this.size > LIMITS.gridPoints) {
      throw new InputError(
        `the grid has ${formatCount(this.size)} points; the limit is ${formatCount(LIMITS.gridPoints)}. Narrow it, or draw from it with ${optionText("sample")}`,
      );
    }
    return odometer(this.axes);
  }

  /** Writes a point's row at `offset`, and returns its variant's number; −1 if `where` rejects the point. */
  write(digits: ArrayLike<number>, rows: Float64Array, offset: number): number {
    const { axes, plain, plainDigits, strategy } = this;
    let variant = 0;
    for (let i = 0; i < axes.length; i++) {
      const { name, values, choices } = axes[i];
      rows[offset + i] = values[digits[i]];
      // A store by name is slow, and most axes stand still from one point to the next.
      if (plainDigits[i] !== digits[i]) plain[name] = choices ? choices[digits[i]] : values[digits[i]];
      plainDigits[i] = digits[i];
      if (choices) variant = variant * choices.length + digits[i];
    }
    if (this.isPlain) return variant;
    const { derive } = this.variants[variant];
    for (let i = 0; i < strategy.declaredDerived; i++) rows[offset + axes.length + i] = this.derived(variant, i);
    if (strategy.where && !this.ask(strategy.where, "where")) return -1;
    for (let i = strategy.declaredDerived; i < derive.length; i++)
      rows[offset + axes.length + i] = this.derived(variant, i);
    return variant;
  }

  /** The row and the variant of a set of this grid. */
  locate(params: ParamValues): { row: Float64Array; variant: number } {
    const row = new Float64Array(this.width);
    return { row, variant: this.write(this.digitsOf(params), row, 0) };
  }

  digitsOf(params: ParamValues): number[] {
    return this.axes.map(({ name, values, choices }) => (choices ?? values).indexOf(params[name] as number));
  }

  paramsOf(rows: ArrayLike<number>, offset = 0): ParamValues {
    return Object.fromEntries(this.axes.map((axis, i) => [axis.name, cellValue(axis, rows[offset + i])]));
  }

  private derived(variant: number, index: number): number {
    const { blueprint, derive } = this.variants[variant];
    const value = this.ask(derive[index], "derive");
    if (!Number.isFinite(value)) {
      throw new InputError(
        `derive gave ${value} for ${this.describePoint()}; it must give a finite number, so check the names that it reads`,
      );
    }
    this.plain[blueprint.derived[index].name] = value;
    return value + 0;
  }

  private ask<T>(question: (params: ParamValues) => T, name: string): T {
    try {
      return question(this.plain);
    } catch (error) {
      throw error instanceof InputError ? error : userCodeError(`${name} threw for ${this.describePoint()}`, error);
    }
  }

  private describePoint(): string {
    return describeParams(Object.fromEntries(this.axes.map(({ name }) => [name, this.plain[name]])));
  }
}

function odometer(axes: readonly Axis[]): PointCursor {
  const digits = new Int32Array(axes.length);
  let started = false;
  return {
    digits,
    next(steps = 1): boolean {
      let carry = started ? steps : steps - 1;
      started = true;
      for (let i = axes.length - 1; i >= 0 && carry > 0; i--) {
        const sum = digits[i] + carry;
        const { length } = axes[i].values;
        carry = sum < length ? 0 : Math.floor(sum / length);
        digits[i] = sum - carry * length;
      }
      return carry === 0;
    },
  };
}
