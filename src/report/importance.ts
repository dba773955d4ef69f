import { formatCount } from "../core/limits.js";
import { seededRandom } from "../data/random.js";
import type { Objective } from "../search/objective.js";
import type { Layout, Rows } from "../search/rows.js";
import type { Section } from "./model.js";

const MOST_SETS = 10_000;
const FEWEST_SETS = 30;
const MOST_GROUPS = 10;
const SETS_PER_GROUP = 5;

interface Parameter {
  readonly name: string;
  readonly offset: number;
  readonly isChoice: boolean;
  readonly values: number[];
}

/** How much of the sets' order each parameter explains alone, from an even sample of bounded size. */
export class Importance {
  private readonly params: Parameter[];
  private readonly scores: number[] = [];
  private readonly random = seededRandom();

  /** Only the first `even` sets count: they must have been chosen with no regard to results. */
  constructor(
    layout: Layout,
    varied: readonly string[],
    private readonly objective: Objective,
    private readonly even: number,
  ) {
    this.params = layout.params.flatMap(({ name, choices }, offset) =>
      varied.includes(name) ? { name, offset, isChoice: choices !== undefined, values: [] } : [],
    );
  }

  add({ cells, width, first, length }: Rows): void {
    const { objective, scores, even } = this;
    for (let set = first, at = 0; set < Math.min(first + length, even); set++, at += width) {
      // Every nth set would fall in step with an axis of the grid.
      if ((this.random.next() >>> 0) / 2 ** 32 >= MOST_SETS / even) continue;
      const score = objective.qualifies(cells, at) ? objective.score(cells, at) : Number.NaN;
      scores.push(Number.isNaN(score) ? -Infinity : score);
      for (const { offset, values } of this.params) values.push(cells[at + offset]);
    }
  }

  /** `sets` is how many ran in all. */
  sections(sets: number): Section[] {
    const { params, scores, objective, even } = this;
    if (params.length < 2 || scores.length < FEWEST_SETS || scores.every((score) => score === scores[0])) return [];
    const ranks = ranksOf(scores);
    const rows = params
      .map((param) => ({ label: param.name, percent: 100 * shareExplained(ranks, groupsOf(param)) }))
      .sort((a, b) => b.percent - a.percent);
    const count = formatCount(scores.length);
    const notes = [
      `The share of the variance in the sets' rank by ${objective.name} that each parameter explains alone. What parameters do only together is in no bar.`,
      ...(even < sets
        ? [`It is measured on ${count} sets that were drawn evenly, before the search closed in.`]
        : even > MOST_SETS
          ? [`It is measured on ${count} sets, drawn at random.`]
          : []),
    ];
    return [{ heading: "Which parameters matter", body: { type: "shares", rows }, notes: [notes.join(" ")] }];
  }
}

/** Each value's place in order, from 0 to 1 exclusive. Equal values share their mean place. */
function ranksOf(values: readonly number[]): number[] {
  const sorted = Float64Array.from(values).sort();
  const places = new Map<number, number>();
  for (let start = 0, end = 1; end <= sorted.length; end++) {
    if (sorted[end] === sorted[start]) continue;
    places.set(sorted[start], (start + end) / 2 / sorted.length);
    start = end;
  }
  return values.map((value) => places.get(value) as number);
}

/** A group for each value or, where there are many, for each equal share of the sets. */
function groupsOf({ values, isChoice }: Parameter): readonly number[] {
  const most = Math.min(MOST_GROUPS, Math.floor(values.length / SETS_PER_GROUP));
  return isChoice || new Set(values).size <= most ? values : ranksOf(values).map((rank) => Math.floor(rank * most));
}

/** Kelley's ε²: the share of variance between the groups, less what as many groups would explain by chance. */
function shareExplained(ranks: readonly number[], groups: readonly number[]): number {
  const sums = new Map<number, { count: number; sum: number }>();
  let total = 0;
  for (const [set, group] of groups.entries()) {
    const offset = ranks[set] - 0.5;
    const { count, sum } = sums.get(group) ?? { count: 0, sum: 0 };
    sums.set(group, { count: count + 1, sum: sum + offset });
    total += offset * offset;
  }
  if (sums.size === ranks.length) return 0;
  let within = total;
  for (const { count, sum } of sums.values()) within -= (sum * sum) / count;
  return Math.max(0, 1 - within / (ranks.length - sums.size) / (total / (ranks.length - 1)));
}
