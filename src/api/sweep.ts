import { onlySource } from "../backtest/each.js";
import { InputError } from "../core/errors.js";
import { withListeners } from "../core/listeners.js";
import type { UniverseInput } from "../data/universe.js";
import type { FarmOptions } from "../farm/options.js";
import { type CostOptions, costAxesOf } from "../grid/costs.js";
import { checkOptions } from "../options/check.js";
import type { CostName } from "../options/cost-lists.js";
import { optionText } from "../options/spelling.js";
import { COST_LISTS, EACH_OPTION } from "../options/table.js";
import { EACH } from "../registry/kinds/each.js";
import { SWEEP } from "../registry/kinds/sweep.js";
import { perform, type Recorded, type StoreOptions } from "../registry/recording.js";
import type { JudgedSweep } from "../research/judge.js";
import type { ByLevel } from "../research/levels.js";
import type { PboOptions } from "../research/pbo.js";
import type { ShuffleOptions } from "../research/shuffles/tester.js";
import { withGrid } from "../search/choose.js";
import type { EachOutcome } from "../search/each.js";
import type { SweepSettings } from "../search/sweep.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";

export interface SweepOptions
  extends Omit<SweepSettings, CostName>,
    CostOptions,
    PboOptions,
    ShuffleOptions,
    FarmOptions,
    StoreOptions {}

export interface SweepResult extends JudgedSweep, Partial<ByLevel>, Recorded {}

export interface EachOptions extends Omit<SweepOptions, "data" | CostName>, Pick<SweepSettings, CostName> {
  /** A universe, on every member of which the strategy runs alone. */
  readonly each: UniverseInput;
}

export interface EachResult extends EachOutcome, Recorded {}

/** Runs every set of a grid on each member of a universe alone, and ranks the sets by their median. */
export function sweep(strategy: StrategyInput, options: EachOptions): Promise<EachResult>;
/** Runs every set of a grid on worker threads, ranks them, and judges the winner. */
export function sweep(strategy: StrategyInput, options: SweepOptions): Promise<SweepResult>;
export async function sweep(
  named: StrategyInput,
  given: SweepOptions | EachOptions,
): Promise<SweepResult | EachResult> {
  checkOptions(given, { ...EACH_OPTION, ...COST_LISTS });
  const [input, options] = await withGrid(named, given);
  const { each, data } = (options ?? {}) as Partial<EachOptions & SweepOptions>;
  // Set-up takes the lists of costs out, before anything reads a cost.
  if (each === undefined) return withListeners(options as SweepSettings, (watched) => perform(SWEEP, input, watched));
  if (data !== undefined) throw new InputError("each takes the place of data; give only one of them");
  const strategy = loadStrategy(input, options.nodes);
  const [listed] = costAxesOf(options, strategy.sources);
  if (listed)
    throw new InputError(
      `${optionText("each")} ranks sets over symbols at one level of costs; give ${optionText(listed.option)} one value, and sweep once for each`,
    );
  const members = { ...(options as EachOptions), data: { [onlySource(strategy)]: each } };
  return withListeners(members, (watched) => perform(EACH, strategy, watched));
}
