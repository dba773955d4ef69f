import type { MetricName, Metrics } from "../metrics/metrics.js";
import { Objective } from "./objective.js";
import type { RankOptions } from "./ranking.js";
import { type Layout, offsetIn, type Row, type Rows, widthOf } from "./rows.js";
import type { RankedRow } from "./standing.js";

/** A set over all symbols. Each of its `metrics` is a median, and so is its `objective`. */
export interface MedianRow extends Omit<RankedRow, "symbol" | "error"> {
  /** The ranking's metric or objective on each symbol, in the order of `symbols`. */
  readonly values: readonly (number | null)[];
  /** The places in `values` of those that are null because they are infinite, if any are. */
  readonly unboundedOn?: readonly number[];
}

/**
 * Ranks sets by their median score, among those whose median metrics qualify. For each set and symbol it holds a score,
 * a count of trades and whatever else `where` reads.
 */
export class MedianRanking {
  readonly objective: Objective;
  private readonly scores: Float64Array;
  /** By their offset in a row. */
  private readonly columns: ReadonlyMap<number, Float64Array>;
  private readonly trades: Float64Array;
  /** Room for one set's medians. */
  private readonly row: Float64Array;
  private added = 0;

  constructor(
    private readonly layout: Layout,
    private readonly sets: number,
    private readonly symbols: number,
    private readonly options: RankOptions,
  ) {
    this.objective = new Objective(layout, options);
    this.scores = new Float64Array(sets * symbols);
    this.columns = new Map(this.objective.constrained.map((offset) => [offset, new Float64Array(sets * symbols)]));
    this.trades = this.columns.get(offsetIn(layout, "trades")) as Float64Array;
    this.row = new Float64Array(widthOf(layout));
  }

  get rank(): string {
    return this.objective.name;
  }

  /** How many sets meet `where`. */
  get matched(): number {
    let count = 0;
    for (let set = 0; set < this.sets; set++) if (this.matches(set)) count++;
    return count;
  }

  /** Takes rows symbol by symbol, each in the order of the sets. */
  add(rows: Rows): void {
    const { objective } = this;
    const { cells, width } = rows;
    const symbol = Math.floor(this.added / this.sets);
    // To make nothing on one symbol is a result like any other.
    const idleAt = objective.metric?.better === "higher" ? rows.offsetOf(objective.name) : -1;
    for (let i = 0, at = 0; i < rows.length; i++, at += width) {
      const slot = (rows.first + i) * this.symbols + symbol;
      const score = idleAt < 0 || objective.hasTraded(cells, at) ? objective.score(cells, at) : cells[at + idleAt];
      // Skipping a symbol with no score would let a set win on the one symbol that it traded.
      this.scores[slot] = Number.isNaN(score) ? -Infinity : score;
      for (const [offset, column] of this.columns) column[slot] = cells[at + offset];
    }
    this.added += rows.length;
  }

  matches(set: number): boolean {
    return this.objective.matches(this.mediansOf(set), 0);
  }

  /** Whether a set made a trade on any symbol. */
  hasTraded(set: number): boolean {
    return this.of(this.trades, set).some((count) => count > 0);
  }

  /** The numbers of the best sets, in order. A set that failed on any symbol is not among them. */
  best(): number[] {
    const keys = Float64Array.from({ length: this.sets }, (_, set) => this.scoreOf(set));
    const traded = Uint8Array.from(keys, (_, set) => Number(this.hasTraded(set)));
    const isFit = (set: number): boolean =>
      !this.of(this.trades, set).some(Number.isNaN) && this.objective.qualifies(this.mediansOf(set), 0);
    return Array.from(keys.keys())
      .filter(isFit)
      .sort((a, b) => traded[b] - traded[a] || keys[b] - keys[a] || a - b)
      .slice(0, this.options.top ?? 10);
  }

  /** What a result says of the ranking, from each of the best sets' rows on every symbol. */
  outcome(found: readonly (readonly Row[])[]): { rank: string; best: MedianRow | null; top: MedianRow[] } {
    const top = found.map((rows) => this.summarise(rows));
    return { rank: this.rank, best: top.length > 0 && this.hasTraded(top[0].index) ? top[0] : null, top };
  }

  private summarise(rows: readonly Row[]): MedianRow {
    const [{ index, params }] = rows;
    const { objective } = this;
    const { metric } = objective;
    const score = this.scoreOf(index);
    const middle = (name: MetricName): number =>
      name === metric?.name
        ? (metric.better === "higher" ? 1 : -1) * score
        : median(Float64Array.from(rows.flatMap(({ metrics }) => metrics[name] ?? [])));
    const metrics = Object.fromEntries(this.layout.metrics.map((name) => [name, finiteOrNull(middle(name))]));
    const values = metric
      ? rows.map((row) => row.metrics[metric.name] ?? null)
      : Array.from(this.of(this.scores, index), finiteOrNull);
    const unboundedOn = Array.from(this.of(this.scores, index)).flatMap((each, i) => (each === Infinity ? [i] : []));
    return {
      index,
      params,
      metrics: metrics as Metrics,
      ...objective.describe(score),
      values,
      ...(unboundedOn.length > 0 && { unboundedOn }),
    };
  }

  /** A row that holds the medians of the columns that are kept. It is good until the next call. */
  private mediansOf(set: number): Float64Array {
    for (const [offset, column] of this.columns)
      this.row[offset] = median(this.of(column, set).filter((value) => !Number.isNaN(value)));
    return this.row;
  }

  private scoreOf(set: number): number {
    const middle = median(this.of(this.scores, set));
    // Halfway between the best and the worst score is no score.
    return Number.isNaN(middle) ? -Infinity : middle;
  }

  private of(cells: Float64Array, set: number): Float64Array {
    return cells.subarray(set * this.symbols, (set + 1) * this.symbols);
  }
}

const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** NaN if there are no values. */
function median(values: Float64Array): number {
  const sorted = values.toSorted();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
