import type { Terms } from "../broker/terms.js";
import { type CostAxis, type Costs, costAxesOf, levelsOf } from "../grid/costs.js";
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
  // Every level is checked before any prices or rates are read.
  const charged = levels.map((costs) => {
    const trading = tradingOptionsOf(written, { ...options, ...costs }, termsFile);
    return termsOf(written, trading, unreadRateFiles(trading));
  });
  const first = await Setup.prepare(strategy, { ...options, ...levels[0] }, termsFile);
  const atLevel = (level: number): Setup =>
    level === 0 ? first : first.with({ terms: withCostsOf(charged[level], first.terms) });
  return Object.assign(first, { costAxes, levels, atLevel });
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
