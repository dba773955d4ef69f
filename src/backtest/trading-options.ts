import { type RateFiles, resolveTerms, type Terms, type TradingOptions } from "../broker/terms.js";
import { stemOf } from "../data/files.js";
import { isPriceInput, type PriceFile } from "../data/load.js";
import type { Grid } from "../grid/grid.js";
import { withAbsolutePaths } from "./rate-files.js";
import { type TermsFile, withTermsFile } from "./terms-file.js";
import { tradedIn } from "./traded.js";

export interface TermsOptions extends TradingOptions {
  /** A JSON file of trading options, which those given here override. */
  readonly terms?: string;
}

/** The trading options in full, as a record keeps them: with those of the file of terms, and with absolute paths. */
export function tradingOptionsOf<T extends TradingOptions & { readonly data?: unknown }>(
  grid: Grid,
  options: T,
  file: TermsFile | undefined,
): T {
  if (!file) return withAbsolutePaths(options);
  const { sources, universe } = grid.strategy;
  const traded = tradedIn(grid);
  const inputs = isPriceInput(options.data) ? { [sources[0]]: options.data } : (options.data ?? {});
  const aliases = sources
    .filter((source) => source === universe || traded.includes(source))
    .map((source) => [source, [source, ...namesOf(Reflect.get(inputs, source))]] as const);
  return withTermsFile(withAbsolutePaths(options), file, new Map(aliases));
}

/** What a broker's schedule may call a source: its symbol, or its file's name. */
function namesOf(input: unknown): string[] {
  const { path, symbol }: Partial<PriceFile> = typeof input === "string" ? { path: input } : (input ?? {});
  return [symbol, path && stemOf(path)].filter((name) => typeof name === "string");
}

/** For a grid of written blueprints. */
export function termsOf(grid: Grid, options: TradingOptions, files: RateFiles): Terms {
  const isPortfolio = grid.variants.some(({ blueprint }) => blueprint.universe || blueprint.rebalance);
  return resolveTerms(options, grid.strategy.sources, tradedIn(grid), isPortfolio, files);
}
