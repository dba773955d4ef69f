import { formatCount, plural } from "../../core/limits.js";
import { formatMetric } from "../../metrics/format.js";
import { METRICS, type MetricName, type Metrics } from "../../metrics/metrics.js";
import { kindAmong, showsMetric, showsPips, type Unit, unitName, unitNotes } from "../../metrics/units.js";
import { versusHoldingLines } from "../../metrics/versus-holding.js";
import { columnName, metricNamed, type RankedRow, standingOf, whyIdleLeads } from "../../search/standing.js";
import { table } from "./terminal.js";

/** An objective has no unit to say how many decimals matter. */
export function formatObjective(value: number | null | undefined): string {
  return typeof value === "number" ? `${Number(value.toPrecision(6))}` : "-";
}

/** How many sets a sweep had, and how many of them meet its conditions. */
export function countOfSets({ sets, matched = sets }: { readonly sets: number; readonly matched?: number }): string {
  return matched < sets ? `${formatCount(matched)} of ${plural(sets, "set")} kept` : plural(sets, "set");
}

interface Closing {
  readonly unit: Unit;
  /** That of a record that was just made. */
  readonly id?: string | null;
  readonly digest: string;
  readonly metrics?: Metrics;
  readonly top?: readonly RankedRow[];
  readonly rank?: string;
}

/** How every result ends. */
export function closingLines({ unit, id, digest, top, rank, metrics = top?.[0]?.metrics }: Closing): string[] {
  const namesPips = metrics && (showsPips(metrics, unit) || rank?.includes("Pips"));
  return ["", ...(namesPips ? unitNotes(unit) : []), ...(id ? [`stored as ${id}`] : []), `digest ${digest}`];
}

/** Whether it beat buying and holding, and then the metrics, one to a line. Money comes first. */
export function metricLines(metrics: Metrics, unit: Unit): string[] {
  const suffixes = { count: "", ratio: "", money: "", percent: "%", pips: unitName(unit) };
  const names = Object.keys(metrics);
  const all = METRICS.filter(({ name }) => name in metrics && showsMetric(name, names, unit));
  const money = all.filter((metric) => "money" in metric);
  const shown = [...money, ...all.filter((metric) => !("money" in metric))];
  const rows = shown.map(({ name, label, unit: kind }) => [
    label,
    formatMetric(name, metrics[name], unit),
    metrics[name] === null ? "" : suffixes[kindAmong(kind, metrics)],
  ]);
  const lines = table(rows, [0, 2]).map((line) => `  ${line}`);
  if (money.length > 0) lines.splice(money.length, 0, "", "Trades and risk:");
  return [...versusHoldingLines(metrics, unit).flatMap((line) => [line, ""]), ...lines];
}

/** The metrics that a table has room for. */
function headlineMetrics(metrics: Metrics, rank: string): MetricName[] {
  const result: MetricName[] =
    "returnPct" in metrics ? ["returnPct", "maxDrawdownPct"] : ["netPips", "maxDrawdownPips"];
  return [...new Set<MetricName>(["trades", ...result, "winRatePct", "sharpe", metricNamed(rank)?.name ?? "sharpe"])];
}

export function rankedLines(top: readonly RankedRow[], rank: string, unit: Unit): string[] {
  return [...rankedTable(top, rank, unit), ...(top.length > 0 ? orderNote(top[0], rank) : [])];
}

export function rankedTable(top: readonly RankedRow[], rank: string, unit: Unit): string[] {
  if (top.length === 0) return ["No set qualifies for the ranking."];
  return table(rankedCells(top, rank, unit).map((cells, place) => [place === 0 ? "#" : `${place}`, ...cells]));
}

/** The names of the columns, and then the cells of each row. */
export function rankedCells(top: readonly RankedRow[], rank: string, unit: Unit): string[][] {
  const metrics = headlineMetrics(top[0].metrics, rank);
  const hasObjective = !metricNamed(rank);
  const rows = top.map((row) => [
    ...Object.values(row.params).map(String),
    ...metrics.map((name) => formatMetric(name, row.metrics[name], unit)),
    ...(hasObjective ? [row.unbounded ? "infinite" : formatObjective(row.objective)] : []),
  ]);
  return [[...Object.keys(top[0].params), ...metrics, ...(hasObjective ? [columnName(rank)] : [])], ...rows];
}

/** Explains the order, where the ranking's column does not. */
function orderNote(first: RankedRow, rank: string): string[] {
  const metric = metricNamed(rank);
  const note = {
    unbounded: `Sets ${metric ? `that gained and have no ${rank}` : "with an infinite objective"} rank first, in order of their gain.`,
    scored: undefined,
    unscored: `No set has a ${metric ? rank : "score"}, so this is only the grid's order.`,
    ruined: "Every set that trades is ruined, so this is only the grid's order.",
    idle: `There is no winner, since ${whyIdleLeads(first.metrics)}. This is only the grid's order.`,
  }[standingOf(first, rank)];
  return note ? ["", note] : [];
}
