import type { EachSetup } from "../backtest/each.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { computeBatch } from "./compute.js";
import type { Checkpoint } from "./coordinator.js";
import { MedianRanking, type MedianRow } from "./medians.js";
import { sweepParts } from "./parts.js";
import { type Layout, layoutOf, type Row, Rows, widthOf } from "./rows.js";
import { openingSegments, type Search } from "./search.js";
import { type SweepOutcome, type SweepSetsOptions, sweepSets } from "./sweep.js";

/** What a record keeps of a sweep over each member of a universe. `failed` counts rows. */
export interface EachSummary extends Omit<SweepOutcome, "best" | "top" | "rows"> {
  readonly rankedBy: "median";
  readonly symbols: readonly string[];
  /** The members that have no rows in the window. */
  readonly leftOut: readonly string[];
  readonly best: MedianRow | null;
  readonly top: readonly MedianRow[];
}

export interface EachOutcome extends EachSummary {
  /** Every row, in runs of one symbol; none if `onRows` was given. */
  readonly rows: readonly Rows[];
}

/** Sweeps the sets on one member after another, and ranks them by their median. */
export async function sweepEach(
  setup: EachSetup,
  sets: Search,
  runner: TaskRunner,
  options: SweepSetsOptions,
  checkpoints?: (part: number) => Checkpoint,
): Promise<{ result: EachOutcome; computed: number }> {
  const symbols = [...setup.each.keys()];
  const members = [...setup.each.values()];
  const { layout = layoutOf(setup) } = options;
  const ranking = new MedianRanking(layout, sets.count, symbols.length, options);
  const { digest, failed, failures, rows, computed } = await sweepParts(
    {
      labels: symbols.map((symbol) => ({ symbol })),
      layout,
      sets: sets.count,
      checkpoints,
      sweep: (part, own) => sweepSets(members[part], sets, runner, { ...options, ...own, top: 1 }),
      observe: (some) => ranking.add(some),
    },
    options,
  );
  const { rank, best, top } = ranking.outcome(await runAgain(ranking.best(), setup, sets, layout, runner));
  const result: EachOutcome = {
    strategy: setup.grid.strategy.name,
    unit: setup.unit,
    sets: sets.count,
    symbols,
    leftOut: setup.leftOut,
    digest,
    rank,
    ...(ranking.objective.hasConditions && { matched: ranking.matched }),
    rankedBy: "median",
    best,
    top,
    failed,
    failures,
    rows,
  };
  return { result, computed };
}

/** Each chosen set's row on every symbol. Running these few again saves holding every metric of every row. */
async function runAgain(
  chosen: readonly number[],
  { each }: EachSetup,
  sets: Search,
  layout: Layout,
  runner: TaskRunner,
): Promise<Row[][]> {
  const found = new Map(chosen.map((set) => [set, [] as Row[]]));
  const width = widthOf(layout);
  for (const segment of openingSegments(sets)) {
    const inside = Int32Array.from(chosen, (set) => set - segment.first).filter((at) => at >= 0 && at < segment.count);
    for (const variant of new Set(inside.map((at) => segment.variants[at]))) {
      const positions = inside.filter((at) => segment.variants[at] === variant);
      for (const setup of each.values()) {
        const { cells } = await computeBatch({ setup, layout }, segment, positions, runner);
        for (const [i, at] of positions.entries()) {
          const set = segment.first + at;
          found.get(set)?.push(new Rows(layout, set, cells.subarray(i * width, (i + 1) * width), new Map()).at(0));
        }
      }
    }
  }
  return [...found.values()];
}
