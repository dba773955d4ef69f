import { uniformInt } from "pure-rand/distribution/uniformInt";
import { InputError } from "../core/errors.js";
import { formatCount, LIMITS } from "../core/limits.js";
import { type Random, seededRandom } from "../data/random.js";
import type { OptionsOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import type { SAMPLING } from "../options/table.js";
import type { Cap } from "./census.js";
import type { Grid } from "./grid.js";
import { cursorOver, numberOf } from "./points.js";
import { repeat } from "./repeat.js";
import { type GridAndTerms, Sets } from "./sets.js";

export type SampleOptions = OptionsOf<typeof SAMPLING>;

/** Drawing stops once it has taken this many tries for each set found, and for a hundred more. */
const TRIES_PER_SET = 10_000;
/** Past this share of a grid, going through it is quicker than drawing. */
const DRAWN_SHARE = 1 / 8;

/** The sets of a grid: all of them, or the sample that the options ask for. */
export async function setsOf(
  { grid, terms }: GridAndTerms,
  {
    sample,
    seed,
    onNote,
    signal,
  }: SampleOptions & { readonly onNote?: (note: string) => void; readonly signal?: AbortSignal },
  cap?: Cap,
): Promise<Sets> {
  if (sample === undefined) return Sets.counted({ grid, terms }, { cap, signal });
  if (cap && sample > cap.sets && grid.size > cap.sets) throw new InputError(cap.refusal);

  const points = (await samplePoints(grid, sample, seededRandom(seed), signal)).sort((a, b) => (a < b ? -1 : 1));
  const sets = await Sets.counted({ grid, terms }, { points: () => cursorOver(grid.axes, points), signal });
  if (sets.count < sample)
    onNote?.(
      `${optionText("sample")} asks for more sets than the grid's ${formatCount(sets.count)}, so all of them are run`,
    );
  return sets;
}

/** The numbers of so many distinct sets, each as likely as any other, or of all if there are fewer. */
export async function samplePoints(grid: Grid, count: number, random: Random, signal?: AbortSignal): Promise<bigint[]> {
  return (await draw(grid, count, random, signal)) ?? reservoirSample(grid, count, random, signal);
}

/** Draws points until enough are distinct sets, and gives their numbers. Undefined if a pass over the grid would be quicker. */
async function draw(grid: Grid, count: number, random: Random, signal?: AbortSignal): Promise<bigint[] | undefined> {
  const { axes, size } = grid;
  const mostTries = size <= LIMITS.gridPoints ? DRAWN_SHARE * Number(size) : Infinity;
  if (count > mostTries) return undefined;
  const digits = new Int32Array(axes.length);
  const row = new Float64Array(grid.width);
  const found = new Set<bigint>();
  let tries = 0;
  await repeat(() => {
    if (found.size === count || tries > mostTries) return false;
    if (tries === TRIES_PER_SET * (found.size + 100)) {
      if (mostTries < Infinity) return false;
      throw new InputError(
        `the strategy's where kept only ${formatCount(found.size)} of ${formatCount(tries)} points drawn, too few to sample from; narrow the ranges to where it holds`,
      );
    }
    for (let i = 0; i < axes.length; i++) digits[i] = uniformInt(random, 0, axes[i].values.length - 1);
    if (grid.write(digits, row, 0) >= 0) found.add(numberOf(axes, digits));
    tries++;
    return true;
  }, signal);
  return found.size === count ? [...found] : undefined;
}

/** Goes through every point, and keeps an even sample of the sets in a reservoir. */
async function reservoirSample(grid: Grid, count: number, random: Random, signal?: AbortSignal): Promise<bigint[]> {
  const row = new Float64Array(grid.width);
  const kept: bigint[] = [];
  const cursor = grid.points();
  let [point, seen] = [-1, 0];
  await repeat(() => {
    if (!cursor.next()) return false;
    point++;
    if (grid.write(cursor.digits, row, 0) < 0) return true;
    const place = seen < count ? seen : uniformInt(random, 0, seen);
    if (place < count) kept[place] = BigInt(point);
    seen++;
    return true;
  }, signal);
  // With no set at all, one rejected point makes `Sets` throw its usual error.
  return kept.length > 0 ? kept : [0n];
}
