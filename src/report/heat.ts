import { lowerBound } from "../core/prices.js";
import { type Axis, cellValue } from "../grid/axis.js";
import { showsMetric, type Unit } from "../metrics/units.js";
import type { Objective } from "../search/objective.js";
import type { Layout, Row, Rows } from "../search/rows.js";
import { comparable } from "../search/standing.js";
import { type Binned, binned, binOf, binsPerSide } from "./bins.js";
import { metricOf, quantityOf, rankQuantity } from "./figures.js";
import type { HeatMap, MappedSets } from "./model.js";

const MOST_AXES = 40;
/** A cell's leader, its best-ranked set, is kept as a score and a tie-breaker, and then its parameters. */
const RANK_KEYS = 2;

/**
 * Keeps the best value of each metric, and the best-ranked set, for every pair of parameters, in a fixed amount of
 * memory. Where the report holds every set, it only puts them in bins.
 */
export class Heat {
  readonly notes: string[] = [];
  private readonly axes: Binned[];
  /** Values are kept times these, so that higher is better. */
  private readonly signs: number[];
  /** Whether the objective has a map of its own, after the metrics'. */
  private readonly mapsObjective: boolean;
  /** Where in a row the parameters that vary lie. */
  private readonly varied: number[];
  /** A cell is its best values, and then its leader. */
  private readonly cellWidth: number;
  private readonly maps: Float64Array[][];
  /** The bins of the latest row. */
  private readonly place: Int32Array;
  /** For each axis, the best values since it or an earlier one last moved. Grid order makes that rare. */
  private readonly pending: Float64Array[];

  /** `sampled` is the number of sets, if they were drawn from the grid. */
  constructor(
    axes: readonly Axis[],
    private readonly layout: Layout,
    private readonly objective: Objective,
    sampled?: number,
    private readonly isWhole = false,
  ) {
    const varied = axes.filter((axis) => axis.values.length > 1);
    const shown = varied.slice(0, MOST_AXES);
    this.mapsObjective = !objective.metric && objective.reach === Infinity;
    this.signs = layout.metrics.map((name) => (metricOf(name).better === "higher" ? 1 : -1));
    if (this.mapsObjective) this.signs.push(1);
    this.varied = varied.map((axis) => axes.indexOf(axis));
    this.cellWidth = this.signs.length + RANK_KEYS + varied.length;
    const side = binsPerSide(shown, isWhole ? 0 : this.cellWidth, sampled);
    this.axes = shown.map((axis) => binned(axis, axes.indexOf(axis), side));
    const blank = (cells: number): Float64Array => new Float64Array(cells * this.cellWidth).fill(-Infinity);
    const bins = isWhole ? [] : this.axes.map(({ firsts }) => firsts.length);
    this.maps = bins.map((rows, j) => [...bins.slice(0, j).map((columns) => blank(rows * columns)), blank(rows)]);
    this.place = new Int32Array(bins.length);
    this.pending = bins.map(() => blank(1));

    const merged = this.axes.filter(({ per }) => per > 1).map(({ axis, per }) => `${per} values of ${axis.name}`);
    if (merged.length > 0) this.notes.push(`Thinned: a cell spans up to ${merged.join(" and ")}.`);
    if (objective.reach < Infinity) this.notes.push("A function is not stored, so its values cannot be mapped.");
    if (shown.length < varied.length) this.notes.push(`Only the first ${shown.length} parameters can be mapped.`);
  }

  get isEmpty(): boolean {
    return this.axes.length === 0;
  }

  add(rows: Rows): void {
    if (this.isEmpty || this.isWhole) return;
    const { axes, place, signs, layout, objective } = this;
    const { cells, width } = rows;
    const best = this.pending[axes.length - 1];
    const metrics = layout.metrics.map(metricOf);
    for (let row = 0; row < cells.length; row += width) {
      for (let i = 0, moved = false; i < axes.length; i++) {
        const bin = lowerBound(axes[i].lasts, cells[row + axes[i].offset]);
        if (!moved && bin !== place[i]) {
          this.flush(i);
          moved = true;
        }
        place[i] = bin;
      }
      const counts = objective.hasTraded(cells, row) && objective.qualifies(cells, row);
      const score = counts ? objective.score(cells, row) : Number.NaN;
      this.keepLeader(best, cells, row, score, counts);
      if (!counts) continue;
      // A ruined account's ratios can look good, and would show as better than the winner's.
      const isRuined = objective.isRuined(cells, row);
      const gain = objective.gain(cells, row);
      for (let metric = 0; metric < metrics.length; metric++) {
        const cell = cells[row + layout.params.length + metric];
        const value = signs[metric] * comparable(metrics[metric], cell, gain);
        if (value > best[metric] && !(isRuined && metrics[metric].unit === "ratio")) best[metric] = value;
      }
      if (this.mapsObjective && score > best[metrics.length]) best[metrics.length] = score;
    }
  }

  /** `rows` are those of the table of sets. */
  finish(unit: Unit, winner: Row | null, rows: readonly Row[] = []): HeatMap {
    const { signs, layout, objective, mapsObjective, varied } = this;
    if (!this.isWhole) this.flush(0);
    const names = layout.metrics.filter((name) => showsMetric(name, layout.metrics, unit, objective.name));
    const shown = [...names.map((name) => layout.metrics.indexOf(name)), ...(mapsObjective ? [signs.length - 1] : [])];
    return {
      type: "heat",
      axes: this.axes.map((each) => {
        const { axis, firsts, lasts } = each;
        const text = (cell: number): string => String(cellValue(axis, cell));
        return {
          name: axis.name,
          bins: Array.from(firsts, (first, i) => (first === lasts[i] ? [text(first)] : [text(first), text(lasts[i])])),
          winner: winner ? binOf(each, winner) : -1,
        };
      }),
      metrics: [
        ...names.map((name) => ({ ...quantityOf(name, unit), better: metricOf(name).better })),
        ...(mapsObjective ? [{ ...rankQuantity(objective.name, unit), better: objective.better }] : []),
      ],
      rank: mapsObjective ? names.length : names.indexOf(objective.metric?.name ?? "sharpe"),
      sets: this.isWhole ? this.mapped(rows) : undefined,
      maps: this.extract(shown),
      leaders: this.extract(varied.map((_, i) => signs.length + RANK_KEYS + i)),
      varied: varied.map((offset) => {
        const { name, choices } = layout.params[offset];
        return { name, choices: choices?.map(String) };
      }),
    };
  }

  private mapped(rows: readonly Row[]): MappedSets {
    return {
      bins: this.axes.map((each) => Float64Array.from(rows, (row) => binOf(each, row))),
      counts: Float64Array.from(rows, (row) => Number(Boolean(row.metrics.trades) && this.objective.admits(row))),
    };
  }

  /** The maps, with only the numbers at these places in each cell. */
  private extract(places: readonly number[]): Float64Array[][] {
    const { cellWidth, signs } = this;
    const of = (map: Float64Array): Float64Array =>
      new Float64Array((map.length / cellWidth) * places.length).map((_, i) => {
        const place = places[i % places.length];
        const value = map[Math.floor(i / places.length) * cellWidth + place];
        return value === -Infinity ? Number.NaN : value * (signs[place] ?? 1);
      });
    return this.maps.map((maps) => maps.map(of));
  }

  /** In the order of the ranking, and then those that it leaves out. */
  private keepLeader(best: Float64Array, cells: Float64Array, row: number, score: number, counts: boolean): void {
    const { objective, varied } = this;
    const at = this.signs.length;
    const key = Number.isNaN(score) ? -Infinity : score;
    let tie = 0;
    if (key === Infinity) tie = objective.gain(cells, row);
    else if (key === -Infinity) tie = !counts ? 0 : objective.isRuined(cells, row) ? 1 : 2;
    if (!leads(key, tie, best, at)) return;
    best[at] = key;
    best[at + 1] = tie;
    for (let i = 0; i < varied.length; i++) best[at + RANK_KEYS + i] = cells[row + varied[i]];
  }

  /** Merges the pending values of axis `from` and the later ones into their maps. */
  private flush(from: number): void {
    const { axes, maps, place, pending } = this;
    for (let j = axes.length - 1; j >= from; j--) {
      for (let i = 0; i < j; i++) this.merge(maps[j][i], place[j] * axes[i].firsts.length + place[i], pending[j]);
      this.merge(maps[j][j], place[j], pending[j]);
      if (j > 0) this.merge(pending[j - 1], 0, pending[j]);
      pending[j].fill(-Infinity);
    }
  }

  private merge(map: Float64Array, cell: number, values: Float64Array): void {
    const [start, leader] = [cell * values.length, this.signs.length];
    for (let i = 0; i < leader; i++) if (values[i] > map[start + i]) map[start + i] = values[i];
    if (!leads(values[leader], values[leader + 1], map, start + leader)) return;
    for (let i = leader; i < values.length; i++) map[start + i] = values[i];
  }
}

function leads(key: number, tie: number, map: Float64Array, at: number): boolean {
  return key > map[at] || (key === map[at] && tie > map[at + 1]);
}
