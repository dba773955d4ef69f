import type { Fill } from "../backtest/fills.js";
import { addDecimal } from "../core/decimal.js";
import { rowsOf, type Table } from "../core/table.js";
import type { TimeAxis } from "./time-axis.js";

/** A fill, and the units held after it: negative if short. */
type HeldFill = Fill & { readonly held: number };
export type FillsBySource = ReadonlyMap<string, readonly HeldFill[]>;

export function fillsBySource(fills: Table<Fill>): FillsBySource {
  const bySource = new Map<string, HeldFill[]>();
  for (const fill of rowsOf(fills)) {
    const own = bySource.get(fill.source) ?? [];
    const held = addDecimal(own.at(-1)?.held ?? 0, fill.side === "buy" ? fill.units : -fill.units);
    // Sums of fractional units leave a rounding error where the position is in fact closed.
    own.push({ ...fill, held: Math.abs(held) < 1e-9 * fill.units ? 0 : held });
    bySource.set(fill.source, own);
  }
  return bySource;
}

/** The units held at each bar's close, from one source's fills. */
export function positionAtBars(fills: readonly HeldFill[], axis: TimeAxis): Float64Array {
  const position = new Float64Array(axis.labels.length);
  for (const [i, { time, held }] of fills.entries())
    position.fill(held, axis.barAt(time), fills[i + 1] && axis.barAt(fills[i + 1].time));
  return position;
}
