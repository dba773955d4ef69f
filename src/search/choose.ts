import type { Setup } from "../backtest/setup.js";
import { type SampleOptions, setsOf } from "../grid/sample.js";
import type { Cap } from "../grid/sets.js";
import { fixedSearch, type Search } from "./search.js";

export function searchOf(setup: Setup, options: SampleOptions, cap?: Cap): Search {
  return fixedSearch(setsOf(setup, options, cap));
}
