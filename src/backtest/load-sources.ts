import { tradedBy } from "../broker/compile.js";
import { type Terms, withMemberTerms } from "../broker/terms.js";
import { InputError } from "../core/errors.js";
import type { Prices } from "../core/prices.js";
import { isPriceInput, type LoadOptions, loadSource, type PriceInput } from "../data/load.js";
import { onWrittenDates } from "../data/members/dates.js";
import { loadUniverse, type UniverseInput } from "../data/universe.js";
import type { TimeWindow } from "../engine/timeline/timeline.js";
import type { ParamInputs } from "../grid/axis.js";
import { Grid } from "../grid/grid.js";
import { optionText } from "../options/spelling.js";
import type { Strategy } from "../strategy/strategy.js";
import type { TimeInput } from "../time/iso.js";
import { calendarOfPortfolio, forMembers } from "./portfolio.js";
import { checkWindowCovered, coverCheck, loadRateFiles, unreadRateFiles } from "./rate-files.js";
import { extrasRead, matchSources, noteUnused } from "./sources.js";
import { refuseMemberSections, type TermsFile } from "./terms-file.js";
import { type TermsOptions, termsOf, tradingOptionsOf } from "./trading-options.js";
import { withoutUnreadColumns } from "./unread-columns.js";
import { windowOf } from "./window.js";

/** The prices of a strategy's one source, or of each by name. */
export type DataInput = PriceInput | Readonly<Record<string, PriceInput | UniverseInput>>;

export interface SourceOptions extends TermsOptions, LoadOptions {
  readonly data: DataInput;
  readonly params?: ParamInputs;
  /** The first label to trade. Earlier rows warm the indicators up. */
  readonly from?: TimeInput;
  /** The first label to leave out. */
  readonly to?: TimeInput;
}

/** For a portfolio, each of these holds the members, and `data` holds the calendar too. */
export interface LoadedSources {
  readonly grid: Grid;
  readonly terms: Terms;
  readonly data: ReadonlyMap<string, Prices>;
  readonly window: TimeWindow;
}

/** Loads the prices of a grid of written blueprints, and gives it its members. */
export async function loadSources(
  written: Grid,
  options: SourceOptions,
  termsFile?: TermsFile,
): Promise<LoadedSources> {
  const { strategy } = written;
  const { sources, universe } = strategy;
  const { signal, onNote } = options;
  const blueprints = written.variants.map((variant) => variant.blueprint);
  const trading = tradingOptionsOf(written, options, termsFile);
  // Options that do not fit together are refused before any file is read.
  termsOf(written, trading, unreadRateFiles(trading));
  const rates = await loadRateFiles(trading, { signal, onNote });
  const terms = termsOf(written, trading, rates);
  const inputs = sourceInputs(strategy, options.data);
  const read = new Map<string, Prices>();
  let members: string[] = [];
  for (const [name, given] of inputs) {
    const loading = { signal, onNote, extraColumns: extrasRead(blueprints, name) };
    const prices = withoutUnreadColumns(given, strategy, loading.extraColumns);
    const loaded = name === universe ? await loadUniverse(prices as UniverseInput, loading) : undefined;
    if (loaded) members = [...loaded.keys()];
    for (const each of loaded ?? [[name, await loadSource(prices as PriceInput, loading)] as const]) read.set(...each);
  }
  refuseMemberSections(termsFile, members, universe);
  noteUnused(sources, blueprints, onNote);
  const weighted = blueprints.filter((each) => each.rebalance).flatMap(tradedBy);
  const data = onWrittenDates(read, universe ? members : [...new Set(weighted)]);
  const window = windowOf(options, [...data.values()]);
  if (rates.size > 0) {
    for (const name of new Set([...members, ...blueprints.flatMap(tradedBy)])) {
      const prices = data.get(name);
      const source = sources.includes(name) ? name : (universe as string);
      if (prices) checkWindowCovered(coverCheck(trading, rates, source), prices, window);
    }
  }
  if (!blueprints.some((each) => each.universe || each.rebalance)) return { grid: written, terms, data, window };

  const grid = new Grid(forMembers(strategy, members), options.params);
  const [portfolio] = grid.variants.flatMap(({ blueprint }) => blueprint.portfolio ?? []);
  const calendar = calendarOfPortfolio(portfolio, data, universe);
  return {
    grid,
    terms: withMemberTerms(terms, universe, members),
    data: new Map([[portfolio.calendar, calendar], ...data]),
    window,
  };
}

function sourceInputs(strategy: Strategy, data: DataInput | undefined): [string, PriceInput | UniverseInput][] {
  const { sources } = strategy;
  if (isPriceInput(data) && sources.length === 1) return [[sources[0], data]];
  if (Array.isArray(data))
    throw new InputError("data is a list; give an array for each column, as in { time, open, high, low, close }");
  if (
    data &&
    !isPriceInput(data) &&
    sources.length === 1 &&
    strategy.universe &&
    !Object.hasOwn(data, strategy.universe) &&
    Object.keys(data).length > 0
  )
    return [[strategy.universe, data as UniverseInput]];
  const remedy = (source: string): string =>
    `add ${optionText("data", "FILE", sources.length > 1 ? source : undefined)}`;
  return matchSources(strategy, isPriceInput(data) ? {} : (data ?? {}), remedy);
}
