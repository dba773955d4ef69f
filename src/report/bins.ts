// How a heat map's axes are cut into cells.

import { lowerBound } from "../core/prices.js";
import type { Axis } from "../grid/axis.js";
import type { Row } from "../search/rows.js";

/** The numbers take 4.5 MB of the file. */
const MOST = { numbers: 420_000, bins: 250 };

/** A parameter's values in ascending order, `per` to a bin. */
export interface Binned {
  readonly axis: Axis;
  /** Where it lies in a row. */
  readonly offset: number;
  readonly per: number;
  readonly firsts: Float64Array;
  readonly lasts: Float64Array;
}

/** The most that fit. A sample gets about three sets to a cell, so that its map is not mostly holes. */
export function binsPerSide(axes: readonly Axis[], cellWidth: number, sampled = Infinity): number {
  for (let side = MOST.bins; side > 4; side--) {
    const bins = axes.map(({ values }) => Math.min(side, values.length)).sort((a, b) => b - a);
    const cells = bins.reduce((sum, rows, j) => sum + rows * bins.slice(0, j).reduce((a, b) => a + b, 1), 0);
    if (cells * cellWidth <= MOST.numbers && 3 * bins[0] * (bins[1] ?? 1) <= sampled) return side;
  }
  return 4;
}

export function binned(axis: Axis, offset: number, side: number): Binned {
  const values = axis.values.toSorted();
  const per = Math.ceil(values.length / side);
  const firsts = values.filter((_, i) => i % per === 0);
  const lasts = firsts.map((_, bin) => values[Math.min((bin + 1) * per, values.length) - 1]);
  return { axis, offset, per, firsts, lasts };
}

export function binOf({ axis, lasts }: Binned, { params }: Row): number {
  const value = params[axis.name];
  return lowerBound(lasts, axis.choices?.indexOf(value) ?? (value as number));
}
