// From options to a search.

import { resolve } from "node:path";
import type { Setup, SetupOptions } from "../backtest/setup.js";
import type { WorkOptions } from "../backtest/tasks/runner.js";
import { InputError } from "../core/errors.js";
import { formatCount } from "../core/limits.js";
import type { Cap } from "../grid/census.js";
import { columnsOfSets, listedSets, paramsOfList, type SetList } from "../grid/list.js";
import { withDeclaredRanges } from "../grid/ranges.js";
import { type SampleOptions, setsOf } from "../grid/sample.js";
import { optionText } from "../options/spelling.js";
import { loadStrategy, type StrategyInput } from "../strategy/load.js";
import type { ParamValues } from "../strategy/strategy.js";
import { evolutionSearch } from "./evolution.js";
import type { RankOptions } from "./ranking.js";
import { fixedSearch, type Search } from "./search.js";

export interface SearchOptions extends SampleOptions {
  /** Spends this many sets, most of them near the best so far. */
  readonly search?: number;
  /** Runs these sets, in this order: an object for each, or the path of a CSV or JSON file. */
  readonly sets?: string | readonly Readonly<ParamValues>[];
}

/** Options once `withGrid` has read their `sets`. */
export interface ListOptions {
  readonly list?: SetList;
}

/** Loads the strategy if its grid depends on more than `params`, and spells that grid out. */
export async function withGrid<Options extends SearchOptions & Pick<SetupOptions, "params" | "nodes">>(
  input: StrategyInput,
  options: Options,
): Promise<[StrategyInput, Options & ListOptions]> {
  const [way, other] = (["search", "sample", "sets"] as const).filter((name) => options?.[name] !== undefined);
  if (other) throw new InputError(`${optionText(way)} and ${optionText(other)} both choose the sets; give only one`);
  if (!way) return [input, options];
  const strategy = loadStrategy(input, options.nodes);
  const { sets, params } = options;
  if (sets === undefined)
    return [strategy, { ...options, params: withDeclaredRanges(strategy, params, way === "sample") }];
  const file = typeof sets === "string" ? sets : undefined;
  const given = file === undefined ? sets : (await import("../grid/list-file.js")).readSetsFile(file, strategy);
  const list = { file: file && resolve(file), columns: columnsOfSets(strategy, given as unknown[], params, file) };
  return [strategy, { ...options, list, params: { ...params, ...paramsOfList(list) } }];
}

export async function searchOf(
  setup: Setup,
  options: SearchOptions & ListOptions & RankOptions & WorkOptions,
  cap?: Cap,
): Promise<Search> {
  const { search: budget, list, signal } = options;
  if (list) return fixedSearch(await listedSets(setup, list, cap, signal));
  if (budget === undefined) return fixedSearch(await setsOf(setup, options, cap));

  const { size, axes } = setup.grid;
  if (size === 1n)
    throw new InputError(
      `${optionText("search")} has only one set to try; give ranges with ${optionText("params")}, or declare them as in ${axes[0]?.name ?? "length"}: int(10, { min: 2, max: 100 })`,
    );
  if (cap && budget > cap.sets && size > cap.sets) throw new InputError(cap.refusal);
  const search = size > budget ? await evolutionSearch(setup, budget, options) : undefined;
  if (search?.count === budget) return search;
  const all = await setsOf(setup, { signal }, cap);
  if (all.count < budget)
    options.onNote?.(
      `${optionText("search")} asks for more sets than the grid's ${formatCount(all.count)}, so all of them are run`,
    );
  return fixedSearch(all);
}
