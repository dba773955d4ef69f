import { Arena } from "../../core/arena.js";
import { lazy } from "../../core/lazy.js";
import { kernelsIn } from "../../engine/simd/kernels.js";
import type { Comoment, Run } from "./comoment.js";
import type { Ring } from "./ring.js";

/** The cells of each array of the work space: a window, a run, and two to make their counts even. */
const CELLS = 8200;
const LONGEST_WINDOW = 4096;
/** A longer run has a wider range, and so coarser grids. */
const LONGEST_RUN = 1024;
const X = 0;
const Y = 4 * CELLS;
const VALUES = 8 * CELLS;
const ALL_CELLS = 10 * CELLS;
const PAGES = 16;

/** It is in an arena of its own, since the executor's is emptied between jobs. */
const workSpace = lazy(() => {
  const arena = new Arena(PAGES);
  const address = arena.allocate(8 * ALL_CELLS);
  return { simd: kernelsIn(arena), cells: new Float64Array(arena.memory.buffer, address, ALL_CELLS) };
});

/** Where an estimate that starts at `from` should end; `from` itself if reading the window again would not pay. */
export function endOfEstimate({ length, x }: Comoment, from: number, to: number): number {
  if (!x.window.full || length > LONGEST_WINDOW || 8 * (to - from) < length + 64) return from;
  return Math.min(to, from + Math.max(LONGEST_RUN, length));
}

/**
 * Writes the figures that a comoment would give along a run, without moving it. The value is NaN wherever any figure
 * is in doubt, which is everywhere if the run has a value that is not finite or is of an extreme size.
 */
export function estimateRun({ x, y, length }: Comoment, run: Run, from: number, to: number): void {
  const { simd, cells } = workSpace();
  const { values, xLeads, yLeads } = run;
  const yStart = y === x ? X : Y;
  load(cells, X, x.window, run.xs, from, to);
  if (y !== x) load(cells, Y, y.window, run.ys, from, to);
  const at = (cell: number): number => cells.byteOffset + 8 * cell;
  const count = to - from;
  if (!simd.estimateMoments(at(X), at(yStart), at(VALUES), 8 * CELLS, length, count + (count & 1))) {
    values.fill(Number.NaN, from, to);
    return;
  }
  for (let i = 0; i < count; i++) {
    const xLead = cells[X + i];
    const yLead = cells[yStart + i];
    xLeads[from + i] = xLead;
    yLeads[from + i] = yLead;
    values[from + i] = Number.isNaN(xLead + yLead) ? Number.NaN : cells[VALUES + i];
  }
}

function load(cells: Float64Array, start: number, window: Ring, source: Float64Array, from: number, to: number): void {
  let cell = start;
  for (let age = window.length - 1; age >= 0; age--) cells[cell++] = window.at(age);
  for (let i = from; i < to; i++) cells[cell++] = source[i];
  cells[cell] = cells[cell + 1] = source[to - 1];
}
