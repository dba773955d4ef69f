import { InputError } from "../core/errors.js";
import { isPriceInput, loadPrices } from "../data/load.js";
import { loadUniverse, type UniverseInput } from "../data/universe.js";
import { rowsIn } from "../engine/timeline/timeline.js";
import { Grid } from "../grid/grid.js";
import { optionText } from "../options/spelling.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import type { Strategy } from "../strategy/strategy.js";
import { Setup, type SetupOptions } from "./setup.js";
import { withoutReadingAdvice } from "./side-files.js";
import { extrasRead } from "./sources.js";
import { readTermsFile, refuseMemberSections } from "./terms-file.js";
import { tradingOptionsOf } from "./trading-options.js";
import { withoutUnreadColumns } from "./unread-columns.js";
import { windowOf } from "./window.js";

/** The first member's setup, which has the grid, terms and window of them all. */
export interface EachSetup extends Setup {
  /** By symbol, in the order of their names. */
  readonly each: ReadonlyMap<string, Setup>;
  /** The members that have no rows in the window. */
  readonly leftOut: readonly string[];
}

export function isEach(setup: Setup): setup is EachSetup {
  return "each" in setup;
}

export function onlySource({ name, sources, universe }: Strategy): string {
  if (sources.length === 1 && universe === undefined) return sources[0];
  const reads = universe === undefined ? sources.join(", ") : `the universe ${universe}`;
  throw new InputError(
    `${optionText("each")} needs a strategy of one source, but ${name} reads ${reads}; use ${optionText("data")}`,
  );
}

/** Sets a strategy up on each member of the universe that `data` gives for its source. */
export async function prepareEach(input: StrategyInput, options: SetupOptions): Promise<EachSetup> {
  const strategy = loadStrategy(input, options.nodes);
  const source = onlySource(strategy);
  const { signal, onNote } = options;
  const grid = new Grid(strategy, options.params);
  const blueprints = grid.variants.map(({ blueprint }) => blueprint);
  const loading = { signal, onNote, extraColumns: extrasRead(blueprints, source) };
  const given = (options.data as Record<string, UniverseInput>)[source];
  const universe = await loadUniverse(withoutUnreadColumns(given, strategy, loading.extraColumns), loading);
  const termsFile = readTermsFile(options.terms);
  refuseMemberSections(termsFile, [...universe.keys()], source);
  const trading = tradingOptionsOf(grid, options, termsFile);
  const { from, to } = windowOf(options, [...universe.values()]);
  const benchmark = isPriceInput(options.benchmark)
    ? await loadPrices(options.benchmark, { signal, onNote }).catch(withoutReadingAdvice("benchmark", "close"))
    : options.benchmark;
  const each = new Map<string, Setup>();
  const leftOut: string[] = [];
  for (const [symbol, prices] of universe) {
    const { firstRow, rows } = rowsIn(prices.time, { from, to });
    if (firstRow === rows) {
      leftOut.push(symbol);
      continue;
    }
    // What set-up notes of one member's strategy holds for them all.
    const own = {
      ...trading,
      terms: undefined,
      benchmark,
      from,
      to,
      data: { [source]: prices },
      onNote: each.size === 0 ? onNote : undefined,
    };
    try {
      each.set(symbol, await Setup.prepare(strategy, own));
    } catch (error) {
      if (error instanceof InputError && each.size > 0) error.message = `${symbol}: ${error.message}`;
      throw error;
    }
  }
  const [first] = each.values();
  const window = `between ${optionText("from")} and ${optionText("to")}`;
  if (!first) throw new InputError(`no member has rows ${window}; widen the window`);
  if (leftOut.length > 0) onNote?.(`left out, with no rows ${window}: ${leftOut.join(", ")}`);
  return Object.assign(first, { each, leftOut, termsFile });
}
