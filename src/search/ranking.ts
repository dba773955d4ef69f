import type { Costs } from "../grid/costs.js";
import type { OptionsOf } from "../options/declaration.js";
import type { TOP } from "../options/table.js";
import { Objective, type ObjectiveOptions } from "./objective.js";
import type { Layout, Rows } from "./rows.js";
import type { RankedRow } from "./standing.js";

export interface RankOptions extends ObjectiveOptions, OptionsOf<typeof TOP> {}

/** Lower is better, by `key` and then by `tie`. */
interface Place {
  readonly key: number;
  readonly tie: number;
}

interface Entry extends Place {
  /** A position among the rows being added, until the entry is known to stay. */
  row: RankedRow | number;
}

/**
 * Keeps the best of the rows that it is shown in order. First come the sets with an infinite score, by their gain,
 * then those with a score, those with none, those that never traded, and the ruined. A tie goes to the earlier set.
 */
export class Ranking {
  readonly objective: Objective;
  /** How many rows met `where`. */
  matched = 0;
  private readonly limit: number;
  private readonly entries: Entry[] = [];
  /** The place to beat; NaN while there is room. */
  private cutoff: Place = { key: Number.NaN, tie: Number.NaN };

  constructor(layout: Layout, options: RankOptions, costs?: Costs) {
    this.objective = new Objective(layout, options, costs);
    this.limit = options.top ?? 10;
  }

  get rank(): string {
    return this.objective.name;
  }

  get top(): RankedRow[] {
    return this.entries.slice(0, this.objective.reach).map((entry) => entry.row as RankedRow);
  }

  /** The first of `top`, unless it never traded. */
  get best(): RankedRow | null {
    const [first] = this.top;
    return first?.metrics.trades ? first : null;
  }

  /** `admit` may turn rows away, by position. */
  add(rows: Rows, admit?: (position: number) => boolean): void {
    const { cells, width, length } = rows;
    const { entries, objective } = this;
    for (let position = 0, at = 0; position < length; position++, at += width) {
      if ((admit && !admit(position)) || !objective.matches(cells, at)) continue;
      this.matched++;
      if (!objective.hasEnoughTrades(cells, at)) continue;
      let key = -objective.score(cells, at);
      let tie = 0;
      if (key === -Infinity) tie = -objective.gain(cells, at);
      else if (Number.isNaN(key)) {
        key = Infinity;
        tie = objective.isRuined(cells, at) ? 2 : objective.hasTraded(cells, at) ? 0 : 1;
      }
      const { cutoff } = this;
      if (key > cutoff.key || (key === cutoff.key && tie >= cutoff.tie)) continue;
      if (entries.push({ key, tie, row: position }) >= 2 * this.limit) this.prune();
    }
    this.prune();
    for (const entry of entries)
      if (typeof entry.row === "number") entry.row = { ...rows.at(entry.row), ...objective.describe(-entry.key) };
  }

  /** The sort is stable, which is what breaks ties. */
  private prune(): void {
    const { entries, limit } = this;
    entries.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : a.tie - b.tie));
    if (entries.length < limit) return;
    entries.length = limit;
    this.cutoff = entries[limit - 1];
  }
}
