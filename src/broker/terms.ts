import { addDecimal } from "../core/decimal.js";
import { InputError } from "../core/errors.js";
import { isRecord } from "../core/keys.js";
import { readCost, readRate, readSwap } from "../options/carry-types.js";
import { checkNeeds } from "../options/check.js";
import type { OptionsOf, ValueOf } from "../options/declaration.js";
import { optionText } from "../options/spelling.js";
import { TRADING } from "../options/table.js";
import { readSize } from "../options/value-types.js";
import { constantRate, type Rates } from "./carry/rates.js";

/** How orders are filled and what they cost. docs/options.md has the meanings, and docs/simulation.md the rules. */
export type TradingOptions = OptionsOf<typeof TRADING>;

/** The checked terms of one source. */
export interface SourceTerms {
  /** Undefined where results are in price units. */
  readonly pip: number | undefined;
  readonly spread: number;
  readonly slippage: number;
  readonly commission: number;
  readonly fee: number;
  /** Undefined where none was given: the default depends on the strategy. */
  readonly size: number | undefined;
  /** Whether `size` is a share of equity and not a count of units. */
  readonly sizeIsShare: boolean;
  /** 0 for no rounding. */
  readonly lot: number;
  readonly pointValue: number;
  /** In pips for a long, and for a short. */
  readonly swap?: readonly [number, number];
  readonly funding?: Rates;
  /** A yearly share. */
  readonly borrowRate?: Rates;
  /** The account's money for one unit of the quote currency. */
  readonly convert?: Rates | "inverse";
}

/** A benchmark on the days of the traded sources. */
export interface Benchmark {
  readonly days: Int32Array;
  /** Its close as known before the first day, and at the end of each. NaN where it has none. */
  readonly levels: Float64Array;
  /** The place among the days of the one on which it begins, or −1, and its first price. */
  readonly opening: number;
  readonly open: number;
}

export interface Terms {
  readonly fillAtClose: boolean;
  readonly side: "both" | "long" | "short";
  readonly cash: number | undefined;
  readonly benchmark?: Benchmark;
  /** The strategy has a universe or weights. */
  readonly portfolio?: true;
  /** Yearly shares. */
  readonly interest?: Rates;
  readonly marginRate?: Rates;
  readonly leverage?: number;
  readonly maintenance?: number;
  readonly sources: ReadonlyMap<string, SourceTerms>;
}

/** The trading options, with one source's value for each that may differ by source. */
type SourceOptions = { readonly [Name in keyof typeof TRADING]?: ValueOf<(typeof TRADING)[Name]> };

/** What each option that names a file stands for, by the option's text. */
export type RateFiles = ReadonlyMap<string, Rates>;

const PORTFOLIO_CASH = 100_000;

/** Checks that the options agree with each other and with the sources, and settles each source's terms. */
export function resolveTerms(
  given: TradingOptions,
  sources: readonly string[],
  traded: readonly string[],
  isPortfolio = false,
  files: RateFiles = new Map(),
): Terms {
  const options = isPortfolio ? { ...given, cash: given.cash ?? PORTFOLIO_CASH } : given;
  checkNeeds(options, TRADING);
  checkSourceNames(options, sources);
  const { fill = "open", side = "both", cash } = options;
  const terms = new Map(sources.map((source) => [source, sourceTerms(optionsFor(source, options), files)]));
  const anyInPips = traded.some((source) => terms.get(source)?.pip !== undefined);

  for (const source of traded) {
    const { pip, spread, slippage, swap } = terms.get(source) as SourceTerms;
    if (pip === undefined && spread > 0) throw missingPip(optionText("spread"), source, sources);
    if (pip === undefined && slippage > 0) throw missingPip(optionText("slippage"), source, sources);
    if (pip === undefined && swap) throw missingPip(optionText("swap"), source, sources);
    if (pip === undefined && anyInPips) {
      throw missingPip("another traded source's result", source, sources);
    }
    if (
      cash !== undefined &&
      !isPortfolio &&
      traded.length > 1 &&
      optionsFor(source, options).pointValue === undefined
    ) {
      throw new InputError(
        `one account trades several sources, so each needs its value in account money; add ${optionText("pointValue", "X", source)}`,
      );
    }
  }
  const { interest, marginRate, leverage, maintenance } = options;
  const rates = { interest: ratesOf(interest, files), marginRate: ratesOf(marginRate, files) };
  return {
    fillAtClose: fill === "close",
    side,
    cash,
    ...(isPortfolio && { portfolio: true }),
    ...rates,
    leverage,
    maintenance,
    sources: terms,
  };
}

/** Gives each member the terms of its universe. */
export function withMemberTerms(terms: Terms, universe: string | undefined, members: readonly string[]): Terms {
  const shared = terms.sources.get(universe as string) as SourceTerms;
  return { ...terms, sources: new Map([...terms.sources, ...members.map((name) => [name, shared] as const)]) };
}

export function missingPip(what: string, source: string, sources: readonly string[]): InputError {
  const remedy =
    sources.length > 1
      ? optionText("pip", "SIZE", source)
      : `${optionText("pip", "SIZE")}, such as ${optionText("pip", 0.0001)}`;
  return new InputError(`${what} is in pips, but the size of a pip is not set; add ${remedy}`);
}

const NAMES = Object.keys(TRADING) as (keyof TradingOptions)[];

function checkSourceNames(options: TradingOptions, sources: readonly string[]): void {
  const known = new Set(sources);
  for (const name of NAMES) {
    const value = options[name];
    const unknown = isRecord(value) ? Object.keys(value).find((source) => !known.has(source)) : undefined;
    if (unknown !== undefined)
      throw new InputError(
        `${optionText(name)} names the source ${unknown}, but the sources are ${sources.join(", ")}`,
      );
  }
}

function optionsFor(source: string, options: TradingOptions): SourceOptions {
  const own = (value: TradingOptions[keyof TradingOptions]): unknown =>
    !isRecord(value) ? value : Object.hasOwn(value, source) ? value[source] : undefined;
  return Object.fromEntries(NAMES.map((name) => [name, own(options[name])]));
}

function sourceTerms(options: SourceOptions, files: RateFiles): SourceTerms {
  const { pip, commission = 0, fee = 0, lot = 0, pointValue = 1, swap, convert } = options;
  const { amount: size, isShare: sizeIsShare } =
    options.size === undefined ? { amount: undefined, isShare: true } : readSize(options.size);
  const [spread, slippage] = [readCost(options.spread ?? 0), readCost(options.slippage ?? 0)];
  return {
    pip,
    spread: spread.pips,
    slippage: slippage.pips,
    // A cost in basis points is a share of each fill's value, as a commission is.
    commission: addDecimal(commission, addDecimal(spread.share / 2, slippage.share)),
    fee,
    size,
    sizeIsShare,
    lot,
    pointValue,
    swap: swap === undefined ? undefined : readSwap(swap),
    funding: ratesOf(options.funding, files),
    borrowRate: ratesOf(options.borrowRate, files),
    convert: convert === "inverse" ? convert : ratesOf(convert, files),
  };
}

function ratesOf(given: number | string | undefined, files: RateFiles): Rates | undefined {
  if (given === undefined) return undefined;
  const rate = readRate(given);
  return typeof rate === "number" ? constantRate(rate) : files.get(rate);
}

/** Whether time alone changes the account. */
export function hasCarry(terms: Terms): boolean {
  return paysCarry(terms) || [...terms.sources.values()].some(({ convert }) => convert);
}

/** Whether anything is paid or earned for holding. Conversion is not: it only revalues. */
export function paysCarry({ interest, marginRate, sources }: Terms): boolean {
  if (interest ?? marginRate) return true;
  for (const { swap, funding, borrowRate } of sources.values()) if (swap ?? funding ?? borrowRate) return true;
  return false;
}
