import { formatCount, plural } from "../core/limits.js";
import { showsMetric, type Unit } from "../metrics/units.js";
import type { Objective } from "../search/objective.js";
import { Ranking, type RankOptions } from "../search/ranking.js";
import { type Layout, type Row, type Rows, widthOf } from "../search/rows.js";
import type { RankedRow } from "../search/standing.js";
import { columnsOf } from "./columns.js";
import { byImportance, rankQuantity } from "./figures.js";
import { metricColumn, metricNotes } from "./metric-columns.js";
import type { Section } from "./model.js";

/** A whole table takes up to 6.4 MB of the file. A thinned one takes a third, to leave room for the heat maps. */
const MOST_NUMBERS = { whole: 600_000, thinned: 200_000 };
const MOST_RANKED_OF_MANY = 2_000;
const LONGEST_ERROR = 200;
const RUINED = "A ruined set lost all its money, and ranks after every other that traded, whatever its ratios.";

/** The rows of a sweep's table: all of them if they fit, or else the best and each metric's extremes. */
export class KeptRows {
  /** How many sets could all be kept. */
  readonly room: number;
  private readonly ranking: Ranking;
  private readonly all: Row[] | undefined;
  /** Each metric's lowest row, and then its highest. */
  private readonly extremes: (Row | undefined)[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly sets: number,
    options: RankOptions,
  ) {
    const width = widthOf(layout) + layout.params.length + 6;
    this.room = Math.floor(MOST_NUMBERS.whole / width);
    this.all = sets <= this.room ? [] : undefined;
    const top = this.all ? sets : Math.min(Math.ceil(MOST_NUMBERS.thinned / width), MOST_RANKED_OF_MANY);
    this.ranking = new Ranking(layout, { ...options, top });
  }

  get isWhole(): boolean {
    return this.all !== undefined;
  }

  get objective(): Objective {
    return this.ranking.objective;
  }

  get ranked(): RankedRow[] {
    return this.ranking.top;
  }

  get hasTraded(): boolean {
    const busiest = this.all ?? [this.extremes[2 * this.layout.metrics.indexOf("trades") + 1]];
    return busiest.some((row) => (row?.metrics.trades ?? 0) > 0);
  }

  add(rows: Rows): void {
    this.ranking.add(rows);
    if (this.all) {
      for (const row of rows) this.all.push(row);
      return;
    }
    const { cells, width } = rows;
    for (const [metric, name] of this.layout.metrics.entries()) {
      for (const [end, sign] of [-1, 1].entries()) {
        const slot = 2 * metric + end;
        let record = sign * (this.extremes[slot]?.metrics[name] ?? -sign * Infinity);
        let holder = -1;
        for (let at = rows.offsetOf(name); at < cells.length; at += width) {
          if (!(sign * cells[at] > record)) continue;
          record = sign * cells[at];
          holder = at;
        }
        if (holder >= 0) this.extremes[slot] = rows.at(Math.floor(holder / width));
      }
    }
  }

  /** The ranked ones first, in order. */
  rows(failures: readonly Row[]): Row[] {
    const others = this.all ?? [...this.extremes.filter((row) => row !== undefined), ...failures];
    return [...new Map([...this.ranked, ...others].map((row) => [row.index, row])).values()];
  }

  /** `varied` are the parameters worth a column, and `curves` the sets that have a curve. */
  section(unit: Unit, varied: readonly string[], failures: readonly Row[], curves: readonly number[]): Section {
    const { ranked, layout, objective } = this;
    const rows = this.rows(failures);
    const errors = new Map(failures.map((row) => [row.index, row.error?.slice(0, LONGEST_ERROR)]));
    const errorOf = (row: Row) => errors.get(row.index) ?? (row.error && "failed");
    const hasRuin = rows.some(({ metrics }) => metrics.ruined);
    const column = columnsOf(rows);
    const names = byImportance(layout.metrics, objective.name).filter((name) =>
      showsMetric(name, layout.metrics, unit, objective.name),
    );
    const [result, ...figures] = [
      ...(objective.metric ? [] : [column(rankQuantity(objective.name, unit), (row) => objective.figureOf(row))]),
      ...names.map((name) => metricColumn(rows, name, unit, (row) => row.metrics)),
    ];
    const columns = [
      column({ label: "Rank", format: "count" }, (_, place) => (place < ranked.length ? place + 1 : null)),
      ...varied.map((name) => column({ label: name, format: "exact" }, (row) => row.params[name])),
      ...(hasRuin
        ? [column({ label: "Note", format: "exact" }, ({ metrics }) => (metrics.ruined ? "× ruined" : ""))]
        : []),
      { ...result, isResult: true },
      ...figures,
      ...(failures.length > 0 ? [column({ label: "Error", format: "exact" }, errorOf)] : []),
    ];
    const params = layout.params.map(({ name }) =>
      varied.includes(name)
        ? { name, column: 1 + varied.indexOf(name) }
        : { name, value: String(rows[0]?.params[name]) },
    );
    const sets = Float64Array.from(rows, ({ index }) => (curves.includes(index) ? index : Number.NaN));
    const thinned = `Thinned: of ${plural(this.sets, "set")}, these are the best ${formatCount(ranked.length)} and those with each metric's highest and lowest value. --out writes them all.`;
    return {
      heading: "Sets",
      body: { type: "table", columns, sets, params, outOf: this.all ? undefined : this.sets },
      notes: [...metricNotes([result, ...figures], unit), ...(hasRuin ? [RUINED] : []), ...(this.all ? [] : [thinned])],
    };
  }
}
