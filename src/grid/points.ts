// A point of a grid is named by its digits, which are its positions on the axes, or by its number in grid order.

import type { Axis } from "./axis.js";
import type { PointCursor } from "./grid.js";

export function numberOf(axes: readonly Axis[], digits: ArrayLike<number>): bigint {
  return axes.reduce((point, { values }, i) => point * BigInt(values.length) + BigInt(digits[i]), 0n);
}

export function writeDigits(axes: readonly Axis[], point: bigint, digits: Int32Array): void {
  for (let i = axes.length - 1, rest = point; i >= 0; i--) {
    const length = BigInt(axes[i].values.length);
    digits[i] = Number(rest % length);
    rest /= length;
  }
}

export function cursorOver(axes: readonly Axis[], points: readonly bigint[]): PointCursor {
  const digits = new Int32Array(axes.length);
  let at = -1;
  return {
    digits,
    next(steps = 1): boolean {
      at += steps;
      if (at >= points.length) return false;
      writeDigits(axes, points[at], digits);
      return true;
    },
  };
}
