// The adaptive search: a random draw, and then generations that are bred from the best sets so far.

import { type Random, seededRandom, shuffle } from "../data/random.js";
import { type ColumnCheck, columnChecks } from "../grid/checks.js";
import type { Grid } from "../grid/grid.js";
import { cursorOver, numberOf, writeDigits } from "../grid/points.js";
import { samplePoints } from "../grid/sample.js";
import { type GridAndTerms, type Segment, Sets } from "../grid/sets.js";
import { Mutation } from "./mutation.js";
import { Ranking, type RankOptions } from "./ranking.js";
import type { Rows } from "./rows.js";
import { type Proposer, SEGMENT_SETS, type Search } from "./search.js";

/** The share of the sets that is drawn at random, before any result is known. */
const OPENING_SHARE = 1 / 4;
const GENERATIONS = 20;
const SMALLEST_GENERATION = 4;
const [FEWEST_PARENTS, MOST_PARENTS] = [2, 256];
/** How many of the best sets are looked at for each parent, since many may have made the same trades. */
const CANDIDATES = 6;
/** After so many children in a row that were run before or cannot run, a set is drawn at random instead. */
const MOST_TRIES = 50;

/** What every start of one search shares. */
interface Space {
  readonly grid: Grid;
  /** For each variant. */
  readonly checks: readonly (readonly ColumnCheck[])[];
  readonly mutation: Mutation;
  /** As many random sets as the search may spend, so that it never runs out of new ones. */
  readonly reserve: readonly bigint[];
  readonly random: Random;
}

/** Spends `budget` sets, or fewer if the grid has no more. */
export async function evolutionSearch(
  { grid, terms }: GridAndTerms,
  budget: number,
  options: RankOptions & { readonly seed?: number; readonly signal?: AbortSignal },
): Promise<Search> {
  const { signal } = options;
  const random = seededRandom(options.seed);
  const reserve = shuffle(await samplePoints(grid, budget, random, signal), random);
  // This refuses a bad range now, as a sample would.
  const { count } = await Sets.counted({ grid, terms }, { points: () => cursorOver(grid.axes, reserve), signal });
  const checks = grid.variants.map((variant) => columnChecks(variant, terms));
  const space = { grid, checks, mutation: new Mutation(grid.axes), reserve, random };
  return { count, start: () => new Evolution(space, options) };
}

/** How many of a search's first sets are a plain random draw. */
export function openingSets(count: number): number {
  return Math.ceil(OPENING_SHARE * count);
}

class Evolution implements Proposer {
  ready: number;
  private readonly random: Random;
  private readonly generation: number;
  private readonly seen = new Set<bigint>();
  /** The digits of every set so far, in order. */
  private readonly tried: Int32Array;
  private ranking: Ranking | undefined;
  private parents: Int32Array[] = [];
  private told = 0;
  private drawn = 0;

  constructor(
    private readonly space: Space,
    private readonly options: RankOptions,
  ) {
    const count = space.reserve.length;
    this.random = space.random.clone();
    this.ready = openingSets(count);
    this.generation = Math.max(SMALLEST_GENERATION, Math.ceil((count - this.ready) / GENERATIONS));
    this.tried = new Int32Array(count * space.grid.axes.length);
  }

  ask(): Segment {
    const { grid } = this.space;
    const first = this.seen.size;
    const count = Math.min(this.ready, SEGMENT_SETS);
    const rows = new Float64Array(count * grid.width);
    const variants = new Int32Array(count);
    for (let set = 0; set < count; set++) {
      const digits = this.digitsOf(first + set);
      const row = rows.subarray(set * grid.width, (set + 1) * grid.width);
      variants[set] = this.breed(digits, row) ?? this.draw(digits, row);
    }
    this.ready -= count;
    return { first, count, rows, variants };
  }

  tell(rows: Rows): void {
    const count = this.space.reserve.length;
    const most = Math.min(this.generation, MOST_PARENTS);
    this.ranking ??= new Ranking(rows.layout, { ...this.options, top: CANDIDATES * most });
    this.ranking.add(rows);
    this.told += rows.length;
    if (this.ready > 0 || this.told < this.seen.size) return;
    // Parents grow fewer as the sets are spent, so the search looks at many peaks before it climbs the highest.
    const wanted = Math.max(FEWEST_PARENTS, Math.ceil(most * (1 - this.told / count)));
    // Sets that differ only in a parameter that had no effect would crowd out every other region.
    const distinct = new Map<string, number>();
    for (const { index, metrics } of this.ranking.top) {
      const result = `${metrics.trades} ${metrics.netPips} ${metrics.maxDrawdownPips} ${metrics.finalEquity}`;
      if (distinct.size < wanted && !distinct.has(result)) distinct.set(result, index);
    }
    this.parents = Array.from(distinct.values(), (set) => this.digitsOf(set));
    this.ready = Math.min(this.generation, count - this.told);
  }

  private digitsOf(set: number): Int32Array {
    const { length } = this.space.grid.axes;
    return this.tried.subarray(set * length, (set + 1) * length);
  }

  /** Writes a new set that is near a parent, and gives its variant. Undefined if none is found. */
  private breed(digits: Int32Array, row: Float64Array): number | undefined {
    const { grid, checks, mutation } = this.space;
    for (let tries = 0; tries < MOST_TRIES && this.parents.length > 0; tries++) {
      mutation.breed(this.parents, digits, this.random);
      const point = numberOf(grid.axes, digits);
      const variant = this.seen.has(point) ? -1 : grid.write(digits, row, 0);
      if (variant < 0 || checks[variant].some((check) => check.problem(row))) continue;
      this.seen.add(point);
      return variant;
    }
    return undefined;
  }

  private draw(digits: Int32Array, row: Float64Array): number {
    const { grid, reserve } = this.space;
    while (this.seen.has(reserve[this.drawn])) this.drawn++;
    this.seen.add(reserve[this.drawn]);
    writeDigits(grid.axes, reserve[this.drawn], digits);
    return grid.write(digits, row, 0);
  }
}
