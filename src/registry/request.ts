import { createHash } from "node:crypto";
import { digestOf } from "../backtest/digest.js";
import { isEach } from "../backtest/each.js";
import { hasLevels } from "../backtest/levels.js";
import type { Setup, SetupOptions } from "../backtest/setup.js";
import { tradingOptionsOf } from "../backtest/trading-options.js";
import { type Versions, versions } from "../backtest/versions.js";
import type { Terms } from "../broker/terms.js";
import { bytesOf } from "../core/bytes.js";
import { InputError } from "../core/errors.js";
import type { PriceInput } from "../data/load.js";
import type { Blueprint, ParamValue } from "../graph/blueprint/types.js";
import type { Costs } from "../grid/costs.js";
import type { SetList } from "../grid/list.js";
import { type Declarations, recordedNames } from "../options/declaration.js";
import { TIMEOUT, TRADING } from "../options/table.js";
import type { ListOptions } from "../search/choose.js";
import { type Label, type Layout, layoutOf } from "../search/rows.js";
import { openingSegments, type Search } from "../search/search.js";
import type { Code } from "../strategy/code.js";
import type { Strategy } from "../strategy/strategy.js";
import { formatTime } from "../time/iso.js";
import { blueprintsOf } from "./blueprints.js";
import { type RecordedData, recordData, recordPrices } from "./recorded-data.js";
import { noted } from "./recorded-rank.js";
import type { Entry } from "./store/store.js";

/** What was asked for: all it takes to do the work again, and to tell whether its inputs are still the same. */
export interface Request {
  readonly strategy: Pick<Strategy, "name" | "params" | "origin" | "code"> & {
    /** One for each combination of choices. */
    readonly blueprints: readonly Blueprint[];
    /** Whether the blueprints run without any of the user's code. */
    readonly standalone: boolean;
    /** The hash of every set's parameters, if a `where` or a `derive` is more than a blueprint can hold. */
    readonly setsHash?: string;
    /** Whether an earlier version built the blueprints, and the same source would now give others. */
    readonly inherited?: true;
  };
  readonly data: Readonly<Record<string, RecordedData>>;
  readonly benchmark?: RecordedData;
  /** The hash of every rate that the terms hold. */
  readonly rates?: string;
  /** The grid: each parameter's values as they were given, or else its default. */
  readonly params: Readonly<Record<string, ParamValue | readonly ParamValue[]>>;
  /** The points of the grid to run, if they were listed. */
  readonly list?: SetList;
  readonly options: Readonly<Record<string, unknown>>;
  readonly sets: number;
  /** How many times the sets are swept, if not once. */
  readonly parts?: number;
  /** The member that each part runs on, in a sweep over each. */
  readonly symbols?: readonly string[];
  /** The costs that each part runs at, in a sweep with lists of them. */
  readonly levels?: readonly Costs[];
  readonly layout: Layout;
  readonly versions: Versions;
}

/** What a record keeps of a result, as plain JSON. Each kind adds its own. */
export interface Outcome {
  readonly digest: string;
}

export type StoredRecord<Summary extends Outcome = Outcome> = Entry<Request, Summary>;

/** Work that is loaded and checked. */
export interface Work<Options extends SetupOptions = SetupOptions> {
  readonly setup: Setup;
  readonly sets: Search;
  readonly options: Options;
}

/** What a kind of work adds to its request. */
export interface RequestKind<Options> {
  /** Its own options. A record keeps those that are declared as `recorded`. */
  readonly settings: Declarations;
  /** How many times it sweeps its sets, if not once. */
  parts?(setup: Setup, options: Options): number | undefined;
}

export function requestOf<Options extends SetupOptions>(
  kind: RequestKind<Options>,
  { setup, sets, options }: Work<Options>,
): Request {
  const { name, params, origin } = setup.grid.strategy;
  const { blueprints, complete } = blueprintsOf(setup.grid);
  const { from, to } = setup.window;
  const kept = recordedNames(TRADING, TIMEOUT, kind.settings);
  const request: Request = {
    strategy: {
      name,
      params,
      origin,
      code: codeOf(setup),
      blueprints,
      standalone: complete && !setup.hasUserNodes,
      setsHash: complete ? undefined : hashSets(sets),
    },
    data: recordData(setup, options.data),
    rates: hashRates(setup.terms),
    benchmark: setup.benchmark && recordPrices(setup.benchmark, options.benchmark as PriceInput),
    params: Object.fromEntries(
      params.map((param) => {
        const given = Object.hasOwn(options.params ?? {}, param.name) ? options.params?.[param.name] : undefined;
        return [param.name, typeof given === "object" ? Array.from(given) : (given ?? param.default)];
      }),
    ),
    list: (options as ListOptions).list,
    options: {
      from: from === undefined ? undefined : formatTime(from),
      to: to === undefined ? undefined : formatTime(to),
      ...Object.fromEntries(
        Object.entries(tradingOptionsOf(setup.grid, options, setup.termsFile))
          .filter(([key]) => kept.includes(key))
          .map(([key, value]) => [key, noted(value)]),
      ),
    },
    sets: sets.count,
    parts: kind.parts?.(setup, options),
    symbols: isEach(setup) ? [...setup.each.keys()] : undefined,
    levels: hasLevels(setup) ? setup.levels : undefined,
    layout: layoutOf(setup),
    versions: versions(),
  };
  // As it will come back from the store, so that the two compare.
  return JSON.parse(JSON.stringify(request));
}

/** The label of each part of a sweep's rows. */
export function labelsOf({ symbols, levels }: Request): Label[] {
  return symbols?.map((symbol) => ({ symbol })) ?? levels?.map((costs) => ({ costs })) ?? [{}];
}

/** Spells out the defaults that a request of the first arithmetic relied on, and that have changed since. */
export function withOldDefaults(request: Request): Request {
  if (request.versions.arithmetic !== 1) return request;
  const { options } = request;
  const data = Object.entries(request.data).map(([source, each]) => [
    source,
    each.file ? { ...each, file: { ...each.file, edition: 1 } } : each,
  ]);
  // The first release also took a size of null for 100%.
  const sharesCash =
    options.size === null || (options.cash !== undefined && data.length > 1 && options.size === undefined);
  return { ...request, data: Object.fromEntries(data), options: sharesCash ? { ...options, size: "100%" } : options };
}

/** A strategy made in a program has no file, but the modules that define its nodes may. */
function codeOf(setup: Setup): Code | undefined {
  if (setup.grid.strategy.code || !setup.hasUserNodes) return setup.grid.strategy.code;
  try {
    const codes = setup.grid.variants.flatMap((_, variant) => setup.job(variant).code ?? []);
    const files = Object.assign({}, ...codes.map((code) => code.files));
    const hash = digestOf(Object.values(files).join());
    return { modules: [...new Set(codes.flatMap((code) => code.modules))], files, hash };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function hashRates({ interest, marginRate, sources }: Terms): string | undefined {
  const own = [...new Set(sources.values())].flatMap(({ borrowRate, funding, convert }) => [
    borrowRate,
    funding,
    convert,
  ]);
  const rates = [interest, marginRate, ...own].filter((each) => typeof each === "object");
  return rates.length > 0 ? digestOf(JSON.stringify(rates)) : undefined;
}

function hashSets(sets: Search): string {
  const hash = createHash("sha256");
  for (const { rows } of openingSegments(sets)) hash.update(bytesOf(rows));
  return hash.digest("hex");
}
