import { lowerBound } from "../core/prices.js";
import { type Axis, cellValue } from "../grid/axis.js";
import type { Unit } from "../metrics/units.js";
import type { Objective } from "../search/objective.js";
import type { Layout, Row, Rows } from "../search/rows.js";
import { comparable } from "../search/standing.js";
import { metricOf, quantityOf, rankQuantity } from "./figures.js";
import type { HeatMap } from "./model.js";

/** The numbers take 4.5 MB of the file. */
const MOST = { numbers: 420_000, bins: 250, axes: 40 };

/** A parameter's values in ascending order, `per` to a bin. */
interface Binned {
  readonly axis: Axis;
  /** Where it lies in a row. */
  readonly offset: number;
  readonly per: number;
  readonly firsts: Float64Array;
  readonly lasts: Float64Array;
}

/** Keeps the best value of each metric, and of the objective, for every pair of parameters, in a fixed amount of memory. */
export class Heat {
  readonly notes: string[] = [];
  private readonly axes: Binned[];
  /** Values are kept times these, so that higher is better. */
  private readonly signs: number[];
  /** Whether the objective has a map of its own, after the metrics'. */
  private readonly mapsObjective: boolean;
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
  ) {
    const varied = axes.filter((axis) => axis.values.length > 1);
    const shown = varied.slice(0, MOST.axes);
    this.mapsObjective = !objective.metric && objective.reach === Infinity;
    this.signs = layout.metrics.map((name) => (metricOf(name).better === "higher" ? 1 : -1));
    if (this.mapsObjective) this.signs.push(1);
    const { length: metrics } = this.signs;
    const side = binsPerSide(shown, metrics, sampled);
    this.axes = shown.map((axis) => binned(axis, axes.indexOf(axis), side));
    const blank = (cells: number): Float64Array => new Float64Array(cells * metrics).fill(-Infinity);
    const bins = this.axes.map(({ firsts }) => firsts.length);
    this.maps = bins.map((rows, j) => [...bins.slice(0, j).map((columns) => blank(rows * columns)), blank(rows)]);
    this.place = new Int32Array(bins.length);
    this.pending = bins.map(() => blank(1));

    const merged = this.axes.filter(({ per }) => per > 1).map(({ axis, per }) => `${per} values of ${axis.name}`);
    if (merged.length > 0)
      this.notes.push(`Thinned: a cell spans up to ${merged.join(" and ")}, and keeps their best result.`);
    if (objective.reach < Infinity) this.notes.push("A function is not stored, so its values cannot be mapped.");
    if (shown.length < varied.length) this.notes.push(`Only the first ${shown.length} parameters can be mapped.`);
  }

  get isEmpty(): boolean {
    return this.axes.length === 0;
  }

  add(rows: Rows): void {
    if (this.isEmpty) return;
    const { axes, place, signs, layout, objective } = this;
    const { cells, width } = rows;
    const best = this.pending[axes.length - 1];
    const metrics = layout.metrics.map(metricOf);
    for (let row = 0; row < cells.length; row += width) {
      if (!objective.hasTraded(cells, row) || !objective.qualifies(cells, row)) continue;
      for (let i = 0, moved = false; i < axes.length; i++) {
        const bin = lowerBound(axes[i].lasts, cells[row + axes[i].offset]);
        if (!moved && bin !== place[i]) {
          this.flush(i);
          moved = true;
        }
        place[i] = bin;
      }
      // A ruined account's ratios can look good, and would show as better than the winner's.
      const isRuined = objective.isRuined(cells, row);
      const gain = objective.gain(cells, row);
      for (let metric = 0; metric < metrics.length; metric++) {
        const cell = cells[row + layout.params.length + metric];
        const value = signs[metric] * comparable(metrics[metric], cell, gain);
        if (value > best[metric] && !(isRuined && metrics[metric].unit === "ratio")) best[metric] = value;
      }
      if (!this.mapsObjective) continue;
      const score = objective.score(cells, row);
      if (score > best[metrics.length]) best[metrics.length] = score;
    }
  }

  finish(unit: Unit, winner: Row | null): HeatMap {
    const { signs, layout, objective, mapsObjective } = this;
    this.flush(0);
    const restore = (value: number, i: number): number =>
      value === -Infinity ? Number.NaN : value * signs[i % signs.length];
    return {
      type: "heat",
      axes: this.axes.map(({ axis, firsts, lasts }) => {
        const won = winner?.params[axis.name] as number;
        const text = (cell: number): string => String(cellValue(axis, cell));
        return {
          name: axis.name,
          bins: Array.from(firsts, (first, i) => (first === lasts[i] ? [text(first)] : [text(first), text(lasts[i])])),
          winner: winner ? lowerBound(lasts, axis.choices?.indexOf(won) ?? won) : -1,
        };
      }),
      metrics: [
        ...layout.metrics.map((name) => ({ ...quantityOf(name, unit), better: metricOf(name).better })),
        ...(mapsObjective ? [{ ...rankQuantity(objective.name, unit), better: objective.better }] : []),
      ],
      rank: mapsObjective ? layout.metrics.length : layout.metrics.indexOf(objective.metric?.name ?? "sharpe"),
      maps: this.maps.map((maps) => maps.map((map) => map.map(restore))),
    };
  }

  /** Merges the pending values of axis `from` and the later ones into their maps. */
  private flush(from: number): void {
    const { axes, maps, place, pending } = this;
    for (let j = axes.length - 1; j >= from; j--) {
      for (let i = 0; i < j; i++) keepMaxima(maps[j][i], place[j] * axes[i].firsts.length + place[i], pending[j]);
      keepMaxima(maps[j][j], place[j], pending[j]);
      if (j > 0) keepMaxima(pending[j - 1], 0, pending[j]);
      pending[j].fill(-Infinity);
    }
  }
}

function keepMaxima(map: Float64Array, cell: number, values: Float64Array): void {
  for (let i = 0, at = cell * values.length; i < values.length; i++, at++) if (values[i] > map[at]) map[at] = values[i];
}

/** The most that fit. A sample gets about three sets to a cell, so that its map is not mostly holes. */
function binsPerSide(axes: readonly Axis[], metrics: number, sampled = Infinity): number {
  for (let side = MOST.bins; side > 4; side--) {
    const bins = axes.map(({ values }) => Math.min(side, values.length)).sort((a, b) => b - a);
    const cells = bins.reduce((sum, rows, j) => sum + rows * bins.slice(0, j).reduce((a, b) => a + b, 1), 0);
    if (cells * metrics <= MOST.numbers && 3 * bins[0] * (bins[1] ?? 1) <= sampled) return side;
  }
  return 4;
}

function binned(axis: Axis, offset: number, side: number): Binned {
  const values = axis.values.toSorted();
  const per = Math.ceil(values.length / side);
  const firsts = values.filter((_, i) => i % per === 0);
  const lasts = firsts.map((_, bin) => values[Math.min((bin + 1) * per, values.length) - 1]);
  return { axis, offset, per, firsts, lasts };
}
