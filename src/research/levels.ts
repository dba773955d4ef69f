import type { LevelsSetup } from "../backtest/levels.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import type { Costs } from "../grid/costs.js";
import type { Checkpoint } from "../search/coordinator.js";
import { JoinedRows, sweepParts } from "../search/parts.js";
import { layoutOf } from "../search/rows.js";
import type { Search } from "../search/search.js";
import { type CostCurve, costCurves } from "./break-even.js";
import { type JudgedSweep, judgeSweep, type SweepSummary } from "./judge.js";

/** What a sweep at one level's costs alone gives. */
export type Level = SweepSummary & { readonly costs: Costs };

/** What lists of costs add to a sweep, whose own `best`, `top` and judgement are then those of the first level. */
export interface ByLevel {
  readonly levels: readonly Level[];
  /** How the first level's winner fares along each axis of costs. There are none without a winner. */
  readonly costCurves: readonly CostCurve[];
}

/** The summary of a sweep that may have had lists of costs. */
export type LevelsSummary = SweepSummary & Partial<ByLevel>;

/** Sweeps at each level of costs, and ranks and judges the sets within it. */
export async function judgeLevels(
  setup: LevelsSetup,
  sets: Search,
  runner: TaskRunner,
  options: Parameters<typeof judgeSweep>[3],
  checkpoints?: (part: number) => Checkpoint,
): Promise<{ result: JudgedSweep & ByLevel; computed: number }> {
  const { layout = layoutOf(setup), onNote } = options;
  const noted = new Set<string>();
  const noteOnce = (note: string): void => {
    if (!noted.has(note)) onNote?.(note);
    noted.add(note);
  };
  const { results, rows, computed, ...whole } = await sweepParts(
    {
      labels: setup.levels.map((costs) => ({ costs })),
      layout,
      sets: sets.count,
      checkpoints,
      sweep: (level, own) =>
        judgeSweep(setup.atLevel(level), sets, runner, { ...options, ...own, onNote: onNote && noteOnce }),
    },
    options,
  );
  const levels = results.map(({ rows: _, ...summary }, level) => ({ costs: setup.levels[level], ...summary }));
  const { best, matched } = results[0];
  const result = {
    ...results[0],
    ...whole,
    sets: levels.reduce((sum, level) => sum + level.sets, 0),
    ...(matched !== undefined && { matched: levels.reduce((sum, level) => sum + (level.matched ?? 0), 0) }),
    levels,
    costCurves: best ? await costCurves(setup, best.params, runner) : [],
    rows: new JoinedRows(layout, rows),
  };
  return { result, computed };
}
