// Which sources are traded, and their prices.

import { tradedBy } from "../broker/compile.js";
import type { Prices } from "../core/prices.js";
import type { Grid } from "../grid/grid.js";
import type { Job } from "./tasks/tasks.js";

/** The sources that any variant trades. */
export function tradedIn({ variants }: Grid): string[] {
  return [...new Set(variants.flatMap(({ blueprint }) => tradedBy(blueprint)))];
}

/** Their prices, in the strategy's order. */
export function traded({ grid, data }: { readonly grid: Grid; readonly data: Job["data"] }): Prices[] {
  const names = new Set(tradedIn(grid));
  return Array.from(data).flatMap(([name, prices]) => (names.has(name) ? [prices] : []));
}

/** The same for one variant. */
export function tradedOfJob({ blueprint, data }: Job): Prices[] {
  return tradedBy(blueprint).map((source) => data.get(source) as Prices);
}
