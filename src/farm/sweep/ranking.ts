import { InputError } from "../../core/errors.js";
import { findMetric, type MetricName } from "../../trading/metrics.js";
import type { Layout, Row, Rows } from "./rows.js";

export interface RankOptions {
  /** The default is `sharpe`. */
  readonly rank?: MetricName;
  /** How many of the best sets to keep. The default is 10. */
  readonly top?: number;
  /** Sets with fewer trades are not ranked. */
  readonly minTrades?: number;
}

/** Lower is better. `row` is a position among the rows in hand until the entry has earned its place. */
interface Entry {
  readonly key: number;
  row: Row | number;
}

/**
 * Keeps the best of the rows that it is shown in grid order.
 * Null ranks last, and a ruined account later still. A tie goes to the earlier set.
 */
export class Ranking {
  readonly rank: MetricName;
  private readonly limit: number;
  private readonly minTrades: number;
  private readonly direction: number;
  private readonly entries: Entry[] = [];
  /** The key to beat; NaN while there is room. */
  private bar = Number.NaN;

  constructor(layout: Layout, { rank = "sharpe", top = 10, minTrades = 0 }: RankOptions) {
    const metric = findMetric(rank, layout.metrics);
    if (!Number.isInteger(top) || top < 1) throw new InputError(`--top must be a whole number from 1, not ${top}`);
    if (!Number.isInteger(minTrades) || minTrades < 0) {
      throw new InputError(`--min-trades must be a whole number from 0, not ${minTrades}`);
    }
    this.rank = metric.name;
    this.limit = top;
    this.minTrades = minTrades;
    this.direction = metric.better === "higher" ? -1 : 1;
  }

  get top(): Row[] {
    return this.entries.map((entry) => entry.row as Row);
  }

  /** `admit` may turn rows away, by position. */
  add(rows: Rows, admit?: (position: number) => boolean): void {
    const { cells, width, length } = rows;
    const { entries, minTrades, direction } = this;
    const [score, trades] = [rows.offsetOf(this.rank), rows.offsetOf("trades")];
    const ruined = rows.layout.metrics.includes("ruined") ? rows.offsetOf("ruined") : -1;
    for (let position = 0; position < length; position++) {
      const value = cells[position * width + score];
      const isRuined = ruined >= 0 && cells[position * width + ruined] === 1;
      const key = isRuined ? Infinity : Number.isNaN(value) ? Number.MAX_VALUE : direction * value;
      // A failed set's count of trades is NaN, which keeps it out.
      if (key >= this.bar || !(cells[position * width + trades] >= minTrades) || (admit && !admit(position))) continue;
      if (entries.push({ key, row: position }) >= 2 * this.limit) this.prune();
    }
    this.prune();
    for (const entry of entries) if (typeof entry.row === "number") entry.row = rows.at(entry.row);
  }

  /** The sort is stable, which is what breaks ties. */
  private prune(): void {
    const { entries, limit } = this;
    entries.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
    if (entries.length < limit) return;
    entries.length = limit;
    this.bar = entries[limit - 1].key;
  }
}
