import { uniformInt } from "pure-rand/distribution/uniformInt";
import type { Terms } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import { type Random, seededRandom } from "../data/random.js";
import type { OptionsOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import type { SAMPLING } from "../options/table.js";
import type { Grid } from "./grid.js";
import { cursorOver, numberOf } from "./points.js";
import { type Cap, Sets } from "./sets.js";

export type SampleOptions = OptionsOf<typeof SAMPLING>;

/** Drawing stops once it has taken this many tries for each set found, and for a hundred more. */
const TRIES_PER_SET = 10_000;
/** Past this share of a grid, going through it is quicker than drawing. */
const DRAWN_SHARE = 1 / 8;

/** The sets of a grid: all of them, or the sample that the options ask for. */
export function setsOf(
  { grid, terms }: { readonly grid: Grid; readonly terms: Terms },
  { sample, seed, onNote }: SampleOptions & { readonly onNote?: (note: string) => void },
  cap?: Cap,
): Sets {
  if (sample === undefined) return new Sets(grid, terms, undefined, cap);
  if (cap && sample > cap.sets && grid.size > cap.sets) throw new InputError(cap.refusal);

  const points = samplePoints(grid, sample, seededRandom(seed)).sort((a, b) => (a < b ? -1 : 1));
  const sets = new Sets(grid, terms, () => cursorOver(grid.axes, points));
  if (sets.count < sample)
    onNote?.(
      `${optionText("sample")} asks for more sets than the grid's ${formatCount(sets.count)}, so all of them are run`,
    );
  return sets;
}

/** The numbers of so many distinct sets, each as likely as any other, or of all if there are fewer. */
export function samplePoints(grid: Grid, count: number, random: Random): bigint[] {
  return draw(grid, count, random) ?? reservoirSample(grid, count, random);
}

/** Draws points until enough are distinct sets, and gives their numbers. Undefined if a pass over the grid would be quicker. */
function draw(grid: Grid, count: number, random: Random): bigint[] | undefined {
  const { axes, size } = grid;
  const mostTries = size <= LIMITS.gridPoints ? DRAWN_SHARE * Number(size) : Infinity;
  if (count > mostTries) return undefined;
  const digits = new Int32Array(axes.length);
  const row = new Float64Array(grid.width);
  const found = new Set<bigint>();
  for (let tries = 0; found.size < count; tries++) {
    if (tries > mostTries) return undefined;
    if (tries === TRIES_PER_SET * (found.size + 100)) {
      if (mostTries < Infinity) return undefined;
      throw new InputError(
        `the strategy's where kept only ${formatCount(found.size)} of ${formatCount(tries)} points drawn, too few to sample from; narrow the ranges to where it holds`,
      );
    }
    for (let i = 0; i < axes.length; i++) digits[i] = uniformInt(random, 0, axes[i].values.length - 1);
    if (grid.write(digits, row, 0) < 0) continue;
    found.add(numberOf(axes, digits));
  }
  return [...found];
}

/** Goes through every point, and keeps an even sample of the sets in a reservoir. */
function reservoirSample(grid: Grid, count: number, random: Random): bigint[] {
  const row = new Float64Array(grid.width);
  const kept: bigint[] = [];
  for (let point = 0, seen = 0, cursor = grid.points(); cursor.next(); point++) {
    if (grid.write(cursor.digits, row, 0) < 0) continue;
    const place = seen < count ? seen : uniformInt(random, 0, seen);
    if (place < count) kept[place] = BigInt(point);
    seen++;
  }
  // With no set at all, one rejected point makes `Sets` throw its usual error.
  return kept.length > 0 ? kept : [0n];
}
