import { METRICS, type Metric, type MetricName, type Metrics } from "../metrics/metrics.js";
import type { Row } from "./rows.js";

/** A row of a ranking. */
export interface RankedRow extends Row {
  /** Its value of an expression or a function that ranks. Null if it has no score, or an infinite one. */
  readonly objective?: number | null;
  /** Its objective is infinite, as a gain divided by no drawdown is. */
  readonly unbounded?: true;
}

/** The groups of a ranking, best first. */
export type Standing = "unbounded" | "scored" | "unscored" | "idle" | "ruined";

/** The metric that a ranking's name stands for. There is none for an expression or a function. */
export function metricNamed(rank: string): Metric<MetricName> | undefined {
  return METRICS.find((metric) => metric.name === rank);
}

/** What a column of the ranking's values is called. */
export function columnName(rank: string): string {
  return metricNamed(rank)?.name ?? "objective";
}

/** A ranking over symbols, in words. */
export function medianOf(rank: string): string {
  return `${metricNamed(rank) ? "median" : "the median of"} ${rank}`;
}

/** The metric that says how much a set gained. */
export function gainMetric(metrics: readonly string[]): MetricName {
  return metrics.includes("returnPct") ? "returnPct" : "netPips";
}

/** A ratio is undefined when the risk under it is 0, and for a set that gained that is better than any number. */
export function comparable({ unit, needs }: Metric, value: number, gain: number): number {
  return Number.isNaN(value) && gain > 0 && unit === "ratio" && !needs ? Infinity : value;
}

/** A metric of a result as it is ranked: NaN if it has none. */
export function comparableIn(metrics: Partial<Metrics>, metric: Metric<MetricName>): number {
  return comparable(metric, metrics[metric.name] ?? Number.NaN, metrics[gainMetric(Object.keys(metrics))] ?? 0);
}

/** What it says of the others that a set with no trades ranks first: only ruin is worse. */
export function whyIdleLeads({ ruined }: Metrics): string {
  return ruined === undefined ? "no set trades" : "no set trades without being ruined";
}

/** Which group a ranked row is in, from what a record keeps of it. */
export function standingOf({ metrics, objective, unbounded }: RankedRow, rank: string): Standing {
  if (metrics.trades === 0) return "idle";
  if (metrics.ruined === 1) return "ruined";
  const metric = metricNamed(rank);
  if (!metric) return unbounded ? "unbounded" : typeof objective === "number" ? "scored" : "unscored";
  const value = comparableIn(metrics, metric);
  return value === Infinity ? "unbounded" : Number.isNaN(value) ? "unscored" : "scored";
}
