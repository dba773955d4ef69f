import { formatCount, plural } from "../core/limits.js";
import { type Unit, unitNotes } from "../metrics/units.js";
import type { Objective } from "../search/objective.js";
import { Ranking, type RankOptions } from "../search/ranking.js";
import { type Layout, type Row, type Rows, widthOf } from "../search/rows.js";
import type { RankedRow } from "../search/standing.js";
import { columnsOf } from "./columns.js";
import { byImportance, quantityOf, rankQuantity } from "./figures.js";
import type { Section } from "./model.js";

/** They take 2.2 MB of the file. */
const MOST_NUMBERS = 200_000;
const MOST_RANKED_OF_MANY = 2_000;
const LONGEST_ERROR = 200;

/** The rows of a sweep's table: all of them if they fit, or else the best and each metric's extremes. */
export class KeptRows {
  private readonly ranking: Ranking;
  private readonly all: Row[] | undefined;
  /** Each metric's lowest row, and then its highest. */
  private readonly extremes: (Row | undefined)[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly sets: number,
    options: RankOptions,
  ) {
    const room = Math.ceil(MOST_NUMBERS / (widthOf(layout) + 3));
    this.all = sets <= room ? [] : undefined;
    this.ranking = new Ranking(layout, { ...options, top: this.all ? room : Math.min(room, MOST_RANKED_OF_MANY) });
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

  /** `varied` are the parameters worth a column, and `curves` the sets that have a curve. */
  section(unit: Unit, varied: readonly string[], failures: readonly Row[], curves: readonly number[]): Section {
    const { ranked, layout, objective } = this;
    const others = this.all ?? [...this.extremes.filter((row) => row !== undefined), ...failures];
    const rows = [...new Map([...ranked, ...others].map((row) => [row.index, row])).values()];
    const errors = new Map(failures.map((row) => [row.index, row.error?.slice(0, LONGEST_ERROR)]));
    const errorOf = (row: Row) => errors.get(row.index) ?? (row.error && "failed");
    const column = columnsOf(rows);
    const columns = [
      column({ label: "Rank", format: "count" }, (_, place) => (place < ranked.length ? place + 1 : null)),
      ...varied.map((name) => column({ label: name, format: "exact" }, (row) => row.params[name])),
      ...(objective.metric
        ? []
        : [column(rankQuantity(objective.name, unit), (row) => objective.describe(objective.figureOf(row)).objective)]),
      ...byImportance(layout.metrics, objective.name).map((name) =>
        column(quantityOf(name, unit), (row) => row.metrics[name]),
      ),
      ...(failures.length > 0 ? [column({ label: "Error", format: "exact" }, errorOf)] : []),
    ];
    const sets = Float64Array.from(rows, ({ index }) => (curves.includes(index) ? index : Number.NaN));
    const thinned = `Thinned: of ${plural(this.sets, "set")}, these are the best ${formatCount(ranked.length)} and those with each metric's highest and lowest value. --out writes them all.`;
    return {
      heading: "Sets",
      body: { type: "table", columns, sets },
      notes: [...unitNotes(unit), ...(this.all ? [] : [thinned])],
    };
  }
}
