import { tradingDays } from "../backtest/days.js";
import type { Setup } from "../backtest/setup.js";
import type { CscvResult } from "../backtest/tasks/cscv.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { MOST_SUBPERIODS, type Subperiods, sumsPerSet } from "../backtest/tasks/subperiods.js";
import { forEachBounded } from "../core/bounded.js";
import { formatCount, LIMITS } from "../core/limits.js";
import type { Cap } from "../grid/census.js";
import { checkNeeds } from "../options/check.js";
import type { OptionsOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import { PBO } from "../options/table.js";
import type { Rows } from "../search/rows.js";
import { scorePercent } from "./scores.js";

/** About a quarter of a second's work. */
const TASK_SETS = 4096;

export type PboOptions = OptionsOf<typeof PBO>;

export interface Overfitting {
  readonly blocks: number;
  /** How many sets were compared: those with a Sharpe ratio. */
  readonly sets: number;
  /** How many halves had a best set, and in how many it fell to the median or below on the other half. */
  readonly halves: number;
  readonly overfit: number;
  /** One plain sentence: what the figure means, or why there is none. */
  readonly verdict: string;
}

export interface Pbo {
  /** The probability of backtest overfitting, from 0 to 1. */
  readonly pbo: number | null;
  readonly overfitting: Overfitting;
}

/** Checks the options, and returns the limit that they put on the sets. */
export function checkPbo({ pbo, pboBlocks }: PboOptions): Cap | undefined {
  checkNeeds({ pbo, pboBlocks }, PBO);
  const refusal = `${optionText("pbo")} takes at most ${formatCount(LIMITS.pboSets)} sets, and there are more; narrow the grid, or draw fewer with ${optionText("sample")}`;
  return pbo ? { sets: LIMITS.pboSets, refusal } : undefined;
}

/** Gathers a sweep's subperiod sums, and then cross-validates them. */
export class CrossValidation {
  /** What the sweep must sum. Undefined if the days allow no figure. */
  readonly subperiods: Subperiods | undefined;
  private readonly obstacle: string = "";
  private readonly segments: Float64Array[] = [];

  constructor(
    setup: Setup,
    private readonly count = MOST_SUBPERIODS,
  ) {
    const [days, ...others] = setup.grid.variants.map((variant) => tradingDays(setup.localJob(variant)));
    if (days.length < count) this.obstacle = `${count} blocks need as many days, and the window has ${days.length}`;
    else if (others.some((each) => `${each}` !== `${days}`)) this.obstacle = "the sets do not trade on the same days";
    else this.subperiods = { count, days: days.length };
  }

  /** A set with no Sharpe ratio is left out, since it would raise every other rank. */
  add(rows: Rows, sums: Float64Array): void {
    const width = sumsPerSet(this.subperiods);
    const sharpe = rows.offsetOf("sharpe");
    let kept = 0;
    for (let set = 0; set < rows.length; set++) {
      if (Number.isNaN(rows.cells[set * rows.width + sharpe])) continue;
      sums.copyWithin(width * kept++, width * set, width * (set + 1));
    }
    this.segments.push(sums.subarray(0, width * kept));
  }

  async finish(runner: TaskRunner): Promise<Pbo> {
    return this.subperiods
      ? crossValidate(this.subperiods, this.segments, runner)
      : noPbo(this.count, 0, this.obstacle);
  }
}

/**
 * Bailey, Borwein, López de Prado and Zhu, "The Probability of Backtest Overfitting", 2017.
 * One pass over the sets finds each half's winner, and a second ranks it on the other half.
 */
export async function crossValidate(
  subperiods: Subperiods,
  segments: readonly Float64Array[],
  runner: TaskRunner,
): Promise<Pbo> {
  const width = sumsPerSet(subperiods);
  const sets = segments.reduce((sum, segment) => sum + segment.length, 0) / width;
  if (sets < 2) return noPbo(subperiods.count, sets, "it needs at least 2 sets with a Sharpe ratio to compare");
  const size = width * Math.min(TASK_SETS, Math.ceil(sets / runner.workers));
  const slices = segments.flatMap((segment) =>
    Array.from({ length: Math.ceil(segment.length / size) }, (_, i) => segment.subarray(i * size, (i + 1) * size)),
  );
  const pass = async (merge: Merge, rivals?: Float64Array): Promise<CscvResult> => {
    let merged: Promise<CscvResult> | undefined;
    await forEachBounded(
      slices,
      () => 2 * runner.workers,
      async (slice) => {
        const result = runner.run({ kind: "cscv", subperiods, sums: slice.slice(), rivals });
        // Merged in the order of the sets, which is what breaks ties.
        merged = merged ? Promise.all([merged, result]).then((both) => merge(...both)) : result;
        await merged;
      },
    );
    return merged as Promise<CscvResult>;
  };

  const { best, other } = await pass(keepLeaders);
  const { beaten } = await pass(addCounts, other.toReversed());
  // The winner ties with itself, which counts a half towards a rank that starts at 1.
  const ranks = beaten.toReversed().map((count) => count + 0.5);
  const ranked = ranks.filter((_, half) => best[half] > -Infinity);
  const halves = ranked.length;
  if (halves === 0) return noPbo(subperiods.count, sets, "no set has a Sharpe ratio on any half of the days");
  const overfit = ranked.filter((rank) => 2 * rank <= sets + 1).length;
  const share = `${scorePercent("pbo", overfit / halves)} of ${formatCount(halves)} ways to halve the days`;
  const verdict = `In ${share}, the best set of one half did no better than the median set on the other.`;
  return { pbo: overfit / halves, overfitting: { blocks: subperiods.count, sets, halves, overfit, verdict } };
}

type Merge = (earlier: CscvResult, later: CscvResult) => CscvResult;

const keepLeaders: Merge = (earlier, later) => ({
  ...earlier,
  best: earlier.best.map((score, half) => Math.max(score, later.best[half])),
  other: earlier.other.map((score, half) => (later.best[half] > earlier.best[half] ? later.other[half] : score)),
});

const addCounts: Merge = (earlier, later) => ({
  ...earlier,
  beaten: earlier.beaten.map((count, half) => count + later.beaten[half]),
});

function noPbo(blocks: number, sets: number, reason: string): Pbo {
  const verdict = `There is no probability of overfitting: ${reason}.`;
  return { pbo: null, overfitting: { blocks, sets, halves: 0, overfit: 0, verdict } };
}
