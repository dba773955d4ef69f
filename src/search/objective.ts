import type { Costs } from "../grid/costs.js";
import { findMetric, type Metric, type MetricName } from "../metrics/metrics.js";
import { compile } from "./expression/compile.js";
import type { Evaluate } from "./expression/operations.js";
import { calling, type NotedFunction, type RankFunction, recalling } from "./rank-function.js";
import { type Layout, offsetIn, type Row } from "./rows.js";
import { comparable, gainMetric, type RankedRow } from "./standing.js";

/** `string & {}` keeps the metrics' names among an editor's suggestions. */
export type Rank = MetricName | (string & {}) | RankFunction;

export interface ObjectiveOptions {
  /** A metric, best first, or else an expression or a function, highest first. */
  readonly rank?: Rank | NotedFunction;
  /** Conditions that a set must all meet to be ranked, such as `trades>=30` or `kind=ema`. */
  readonly where?: string | readonly string[];
  readonly minTrades?: number;
}

type Result = Pick<Row, "params" | "metrics">;

/** The `name` of an objective that is a function. */
const A_FUNCTION = "a function";

/**
 * What makes one set better than another, and which sets may compete. A row is given by name, or for speed as its
 * cells and the offset `at` of its first.
 */
export class Objective {
  /** The metric's name, the expression's text or `A_FUNCTION`. */
  readonly name: string;
  readonly better: "higher" | "lower";
  /** Undefined for an expression or a function. */
  readonly metric: Metric<MetricName> | undefined;
  /** Where in a row the columns lie that decide whether it `qualifies`. */
  readonly constrained: readonly number[];
  /** Whether there is any `where`. */
  readonly hasConditions: boolean;
  /** How many sets it can rank: all, unless it is a function of which only a record is left. */
  readonly reach: number;
  private readonly evaluate: Evaluate;
  private readonly conditions: readonly Evaluate[];
  private readonly minTrades: number;
  private readonly sign: number;
  private readonly tradesAt: number;
  private readonly gainAt: number;
  private readonly ruinedAt: number;

  constructor(
    private readonly layout: Layout,
    { rank = "sharpe", where = [], minTrades = 0 }: ObjectiveOptions,
    /** The level of the rows, whose costs an expression may then name. */
    costs?: Costs,
  ) {
    const offsetOf = (name: MetricName): number => (layout.metrics.includes(name) ? offsetIn(layout, name) : -1);
    this.tradesAt = offsetOf("trades");
    this.gainAt = offsetOf(gainMetric(layout.metrics));
    this.ruinedAt = offsetOf("ruined");

    this.metric = typeof rank === "string" ? metricOf(rank, layout) : undefined;
    this.name = this.metric?.name ?? (typeof rank === "string" ? rank.trim() : A_FUNCTION);
    this.better = this.metric?.better ?? "higher";
    this.sign = this.better === "higher" ? 1 : -1;
    this.reach = typeof rank === "object" ? (rank.top?.length ?? 0) : Infinity;
    if (this.metric) this.evaluate = this.reading(this.metric);
    else if (typeof rank === "string") this.evaluate = compile("rank", rank, layout, costs).evaluate;
    else this.evaluate = typeof rank === "function" ? calling(rank, layout) : recalling(rank, layout);

    const conditions = [where].flat().map((text) => compile("where", text, layout, costs));
    this.conditions = conditions.map(({ evaluate }) => evaluate);
    this.hasConditions = conditions.length > 0;
    this.constrained = [...new Set([this.tradesAt, ...conditions.flatMap(({ reads }) => reads)])];
    this.minTrades = minTrades;
  }

  /** Higher is better. NaN if the set has no score or does not qualify. */
  scoreOf(row: Result): number {
    const cells = this.cellsOf(row);
    return this.qualifies(cells, 0) ? this.score(cells, 0) : Number.NaN;
  }

  /** `qualifies`, for a row by name. */
  admits(row: Result): boolean {
    return this.qualifies(this.cellsOf(row), 0);
  }

  /** The objective as it is shown, whether or not the set qualifies. NaN if it has no score. */
  figureOf(row: Result): number {
    return this.sign * this.score(this.cellsOf(row), 0);
  }

  /**
   * Higher is better, and Infinity best. A set has no score, NaN, if the objective is undefined or -Infinity for it,
   * or if it failed, was ruined or never traded: doing nothing has the least of every risk, and beats any loss.
   */
  score(cells: Float64Array, at: number): number {
    if (!this.hasTraded(cells, at) || this.isRuined(cells, at)) return Number.NaN;
    const score = this.sign * this.evaluate(cells, at);
    return score === -Infinity ? Number.NaN : score;
  }

  /** Whether the set meets `where`. */
  matches(cells: Float64Array, at: number): boolean {
    for (const condition of this.conditions) if (condition(cells, at) !== 1) return false;
    return true;
  }

  /** Whether the set is ranked at all. */
  qualifies(cells: Float64Array, at: number): boolean {
    return this.hasEnoughTrades(cells, at) && this.matches(cells, at);
  }

  /** A failed set's count of trades is NaN, which is never enough. */
  hasEnoughTrades(cells: Float64Array, at: number): boolean {
    return cells[at + this.tradesAt] >= this.minTrades;
  }

  hasTraded(cells: Float64Array, at: number): boolean {
    return cells[at + this.tradesAt] > 0;
  }

  isRuined(cells: Float64Array, at: number): boolean {
    return this.ruinedAt >= 0 && cells[at + this.ruinedAt] === 1;
  }

  gain(cells: Float64Array, at: number): number {
    return this.gainAt < 0 ? 0 : cells[at + this.gainAt];
  }

  /** What a ranked row says of its score. A metric is among the row's own already. */
  describe(score: number): Pick<RankedRow, "objective" | "unbounded"> {
    if (this.metric) return {};
    if (score === Infinity) return { objective: null, unbounded: true };
    // JSON has no -0, and a stored result must equal a fresh one.
    return { objective: Number.isFinite(score) ? score + 0 : null };
  }

  /** Calls a function once, on made-up metrics, so that its mistakes show before a sweep and not after. */
  rehearse(params: ArrayLike<number>): void {
    this.evaluate(Float64Array.of(...Array.from(params), ...this.layout.metrics.map(() => 1)), 0);
  }

  private reading(metric: Metric): Evaluate {
    const offset = offsetIn(this.layout, metric.name);
    return (cells, at) => comparable(metric, cells[at + offset], this.gain(cells, at));
  }

  private cellsOf({ params, metrics }: Result): Float64Array {
    return Float64Array.of(
      ...this.layout.params.map(({ name, choices }) => choices?.indexOf(params[name]) ?? (params[name] as number)),
      ...this.layout.metrics.map((name) => metrics[name] ?? Number.NaN),
    );
  }
}

/** A lone name is a metric's, unless only a parameter has it. It may be in parentheses, or follow `metrics.`. */
function metricOf(text: string, { params, metrics }: Layout): Metric<MetricName> | undefined {
  const [, opening, owner, name, closing] =
    /^(\(*)(metrics\.)?([a-z]\w*)(\)*)$/i.exec(text.replace(/\B\s+|\s+\B/g, "")) ?? [];
  if (!name || opening.length !== closing.length) return undefined;
  const isParam = !owner && params.some((param) => param.name === name) && !metrics.includes(name as MetricName);
  return isParam ? undefined : findMetric(name, metrics);
}
