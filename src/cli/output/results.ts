import { formatCount } from "../../core/limits.js";
import { describeDifference } from "../../farm/difference.js";
import { describeParams } from "../../farm/grid/grid.js";
import type { RunResult } from "../../farm/run.js";
import type { Row } from "../../farm/sweep/rows.js";
import type { VerifyResult } from "../../farm/verify.js";
import { METRICS, type Metric, type MetricName, type Metrics } from "../../trading/metrics.js";
import { table } from "./terminal.js";

type Unit = RunResult["unit"];

export const PRICE_UNITS_NOTE = "Results named pips are in price units, since no --pip was given.";

const BY_NAME = new Map<string, Metric>(METRICS.map((metric) => [metric.name, metric]));

export function formatMetric(name: MetricName, value: number | null | undefined, unit: Unit): string {
  if (value === null || value === undefined) return "-";
  const kind = BY_NAME.get(name)?.unit;
  if (kind === "pips" && unit === "price") return `${Number(value.toPrecision(6))}`;
  const [whole, fraction] = value.toFixed(kind === "count" ? 0 : kind === "pips" ? 1 : 2).split(".");
  return [whole.replace(/\d+/, (digits) => formatCount(BigInt(digits))), ...(fraction ? [fraction] : [])].join(".");
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Every metric, one to a line. */
export function metricLines(metrics: Metrics, unit: Unit): string[] {
  const suffixes = { count: "", ratio: "", money: "", percent: "%", pips: unit === "pips" ? "pips" : "price units" };
  const rows = METRICS.filter(({ name }) => name in metrics).map(({ name, label, unit: kind }) => [
    label,
    formatMetric(name, metrics[name], unit),
    metrics[name] === null ? "" : suffixes[kind],
  ]);
  return table(rows, [0, 2]).map((line) => `  ${line}`);
}

export function sourceLines({ sources, unit }: RunResult): string[] {
  const entries = Object.entries(sources);
  if (entries.length < 2) return [];
  const hasMoney = entries[0][1].profit !== null;
  const rows = entries.map(([name, { trades, netPips, costsPips, profit }]) => [
    name,
    formatCount(trades),
    formatMetric("netPips", netPips, unit),
    formatMetric("costsPips", costsPips, unit),
    ...(hasMoney ? [formatMetric("finalEquity", profit, unit)] : []),
  ]);
  const header = ["source", "trades", "netPips", "costsPips", ...(hasMoney ? ["profit"] : [])];
  return ["", ...table([header, ...rows], [0]).map((line) => `  ${line}`)];
}

/** The metrics that a table has room for. */
export function headlineMetrics(metrics: Metrics, rank: MetricName): MetricName[] {
  const result: MetricName[] =
    "returnPct" in metrics ? ["returnPct", "maxDrawdownPct"] : ["netPips", "maxDrawdownPips"];
  return [...new Set<MetricName>(["trades", ...result, "winRatePct", "sharpe", rank])];
}

export function rankedLines(top: readonly Row[], rank: MetricName, unit: Unit): string[] {
  if (top.length === 0) return ["No set qualifies for the ranking."];
  const metrics = headlineMetrics(top[0].metrics, rank);
  const rows = top.map((row, place) => [
    `${place + 1}`,
    ...Object.values(row.params).map(String),
    ...metrics.map((name) => formatMetric(name, row.metrics[name], unit)),
  ]);
  const unranked = top[0].metrics[rank] === null ? ["", `No set has a ${rank}, so this is only the grid's order.`] : [];
  return [...table([["#", ...Object.keys(top[0].params), ...metrics], ...rows]), ...unranked];
}

export function verdictLine({ sets, threads, difference }: VerifyResult): string {
  if (!difference)
    return `Identical: ${plural(sets, "set")} gave the same bytes on ${threads} threads and on the per-cycle Sim.`;
  return `Different: for ${describeParams(difference.params)}, between ${difference.between.join(" and ")}, first ${describeDifference(difference)}.`;
}
