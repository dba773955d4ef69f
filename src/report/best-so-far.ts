import { formatCount } from "../core/limits.js";
import type { Unit } from "../metrics/units.js";
import type { Objective } from "../search/objective.js";
import type { Rows } from "../search/rows.js";
import { rankQuantity } from "./figures.js";
import type { Plot, Section } from "./model.js";

const MOST_POINTS = 1000;

/** The best score of a search as its sets are spent. It takes the rows in the order tried. */
export class BestSoFar {
  private readonly step: number;
  private readonly spent: number[] = [];
  private readonly scores: number[] = [];
  private best = -Infinity;
  private foundAt = 0;

  /** The first `even` sets are drawn blindly. */
  constructor(
    private readonly objective: Objective,
    private readonly sets: number,
    private readonly even: number,
  ) {
    this.step = Math.ceil(sets / MOST_POINTS);
  }

  add({ cells, width, first, length }: Rows): void {
    const { objective } = this;
    for (let spent = first + 1, at = 0; spent <= first + length; spent++, at += width) {
      const score = objective.qualifies(cells, at) ? objective.score(cells, at) : Number.NaN;
      // An infinite score has no place on an axis.
      if (score > this.best && score < Infinity) [this.best, this.foundAt] = [score, spent];
      if (spent % this.step !== 0 && spent < this.sets) continue;
      this.spent.push(spent);
      this.scores.push(this.best);
    }
  }

  sections(unit: Unit): Section[] {
    const { objective, sets, even, foundAt } = this;
    if (foundAt === 0) return [];
    const sign = objective.better === "higher" ? 1 : -1;
    const values = Float64Array.from(this.scores, (score) => (score > -Infinity ? sign * score : Number.NaN));
    const y = rankQuantity(objective.name, unit);
    const body: Plot = {
      type: "plot",
      x: { label: "Sets spent", format: "count", values: Float64Array.from(this.spent) },
      y,
      lines: [{ name: `Best ${y.label}`, style: "steps", values }],
      references: even < sets ? [{ axis: "x", value: even, label: "Random draws end" }] : [],
    };
    const note = `The best finite value came with set ${formatCount(foundAt)} of ${formatCount(sets)}. A line that still improves near its end asks for more sets.`;
    return [{ heading: "The search", body, notes: [note] }];
  }
}
