import type { Terms } from "../broker/terms.js";
import { type Cost, type CostAxis, type Costs, costAxesOf, levelsOf } from "../grid/costs.js";
import { Grid } from "../grid/grid.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import { unreadRateFiles } from "./rate-files.js";
import { Setup, type SetupOptions } from "./setup.js";
import { readTermsFile } from "./terms-file.js";
import { termsOf, tradingOptionsOf } from "./trading-options.js";

/** The setup at the first level of costs. */
export interface LevelsSetup extends Setup {
  readonly costAxes: readonly CostAxis[];
  readonly levels: readonly Costs[];
  /** The same grid and prices at another level. */
  atLevel(level: number): Setup;
  /** The first level, with any other cost on one axis. */
  atCost(axis: CostAxis, cost: Cost): Setup;
}

export function hasLevels(setup: Setup): setup is LevelsSetup {
  return "levels" in setup;
}

/** As `Setup.prepare`, but costs may be lists, which give a `LevelsSetup`. */
export async function prepareLevels(input: StrategyInput, options: SetupOptions): Promise<Setup> {
  const strategy = loadStrategy(input, options.nodes);
  const costAxes = costAxesOf(options, strategy.sources);
  if (costAxes.length === 0) return Setup.prepare(strategy, options);

  const levels = levelsOf(costAxes, options);
  const written = new Grid(strategy, options.params);
  const termsFile = readTermsFile(options.terms);
  const termsAt = (costs: Costs): Terms => {
    const trading = tradingOptionsOf(written, { ...options, ...costs }, termsFile);
    return termsOf(written, trading, unreadRateFiles(trading));
  };
  // Every level is checked before any prices or rates are read.
  const charged = levels.map(termsAt);
  const first = await Setup.prepare(strategy, { ...options, ...levels[0] }, termsFile);
  const charging = (terms: Terms): Setup => first.with({ terms: withCostsOf(terms, first.terms) });
  const atLevel = (level: number): Setup => (level === 0 ? first : charging(charged[level]));
  const atCost = (axis: CostAxis, cost: Cost): Setup => {
    const axes = costAxes.map((each) => ({ ...each, values: [each === axis ? cost : each.values[0]] }));
    return charging(termsAt(levelsOf(axes, options)[0]));
  };
  return Object.assign(first, { costAxes, levels, atLevel, atCost });
}

/** `terms`, with the costs of `charged`. Members go on sharing the terms of their universe. */
function withCostsOf(charged: Terms, terms: Terms): Terms {
  const replaced = new Map(
    Array.from(charged.sources, ([name, { spread, slippage, commission }]) => {
      const own = terms.sources.get(name);
      return [own, own && { ...own, spread, slippage, commission }];
    }),
  );
  return { ...terms, sources: new Map(Array.from(terms.sources, ([name, own]) => [name, replaced.get(own) ?? own])) };
}
