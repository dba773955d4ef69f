import { onlySource } from "../backtest/each.js";
import { ratePaths } from "../backtest/rate-files.js";
import { pathsOfTerms } from "../backtest/terms-file.js";
import type { PriceFile } from "../data/load.js";
import type { StoreOptions } from "../registry/recording.js";
import { loadStrategy } from "../strategy/load.js";
import type { Strategy } from "../strategy/strategy.js";
import type { Flags } from "./flags.js";
import { filesOf, type PlainOptions, paramsOf, plainOptions } from "./library-options.js";
import type { Outputs } from "./output/files.js";
import { protectInputs } from "./output/protect.js";
import { note } from "./output/terminal.js";

export interface Invocation {
  readonly strategy: Strategy;
  readonly options: PlainOptions &
    Pick<StoreOptions, "onReport"> & {
      readonly data: Record<string, PriceFile>;
      readonly params: Record<string, string>;
      readonly onNote: typeof note;
    };
}

/** Loads the strategy, turns the flags into options for it, and makes sure that no output would replace an input. */
export function invocation(name: string, flags: Flags, files: Outputs<string> = {}): Invocation {
  const strategy = loadStrategy(name, flags.nodes);
  const each = flags.each !== undefined && { data: [`${onlySource(strategy)}=${flags.each}`] };
  const data = filesOf({ ...flags, ...each }, strategy.sources);
  const options = { ...plainOptions(flags, strategy.sources), data, params: paramsOf(flags), onNote: note };
  const paths = [...Object.values(data).map((file) => file.path), ...(flags.benchmark ? [flags.benchmark] : [])];
  paths.push(...ratePaths(options), ...(flags.terms === undefined ? [] : pathsOfTerms(flags.terms)));
  protectInputs(files, [name, ...Object.keys(strategy.code?.files ?? {}), ...(flags.sets ? [flags.sets] : [])], paths);
  return { strategy, options: { ...options, onReport: files.report?.write.bind(files.report) } };
}
