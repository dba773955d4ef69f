import { formatCount, plural } from "../core/limits.js";
import type { Prices } from "../core/prices.js";
import { aboutSparseRows, sparseRows } from "../data/members/rows.js";
import type { Track } from "../engine/timeline/timeline.js";
import { membersOf } from "../graph/blueprint/members.js";
import type { Variant } from "../strategy/strategy.js";
import type { Job } from "./tasks/tasks.js";

/** A note on the first variant that compares members in a rebalance at which most of them have no bar. */
export function sparseRebalancesNote(
  variants: readonly Variant[],
  jobOf: (variant: Variant) => Job,
): string | undefined {
  let sparse: Set<number> | undefined;
  for (const variant of variants) {
    const { blueprint, written = blueprint, catalog } = variant;
    const { universe, rebalance, portfolio } = blueprint;
    const periodEnds = portfolio?.periodEnds;
    if (!universe || typeof periodEnds !== "object" || !("source" in periodEnds)) continue;
    if (!written.nodes.some(({ type }) => catalog.get(type)?.across)) continue;
    const { data, timeline } = jobOf(variant);
    const { time } = data.get(universe) as Prices;
    const members = new Map(membersOf(blueprint).map((name) => [name, data.get(name) as Prices]));
    sparse ??= new Set(sparseRows(time, members.values()));
    const { firstRow, rows } = timeline.tracks.get(universe) as Track;
    // Each period's end is the row at which its decision fills. The last one before the window fills in it.
    const ends = [...((timeline.tracks.get(periodEnds.source) as Track).ends as Int32Array)];
    const filled = ends.filter((end, i) => end < rows && (ends[i + 1] ?? Infinity) > firstRow);
    const found = filled.filter((end) => sparse?.has(end - 1));
    if (found.length === 0) continue;
    return `${formatCount(found.length)} of ${plural(filled.length, `${rebalance} rebalance`)} ${found.length > 1 ? "fall" : "falls"} on a row in which most listed members have no bar, ${aboutSparseRows(time[found[0] - 1], members)}`;
  }
  return undefined;
}
