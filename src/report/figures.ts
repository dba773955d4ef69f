import { METRICS, type Metric, type MetricName, type Metrics } from "../metrics/metrics.js";
import { kindAmong, showsMetric, type Unit, unitName } from "../metrics/units.js";
import { versusHoldingLines } from "../metrics/versus-holding.js";
import { columnName, metricNamed } from "../search/standing.js";
import type { Figure, Format, Quantity, Section } from "./model.js";

const BY_NAME = new Map<string, Metric>(METRICS.map((metric) => [metric.name, metric]));
const HEADLINES = {
  pips: ["netPips", "sharpe", "maxDrawdownPips", "trades", "winRatePct", "profitFactor"],
  money: ["returnPct", "sharpe", "maxDrawdownPct", "trades", "winRatePct", "profitFactor"],
} as const;

export const metricOf = (name: MetricName): Metric => BY_NAME.get(name) as Metric;
export const pipFormat = (unit: Unit): Format => (unit === "pips" ? "pips" : "measured");

/** An amount in pips or price units, labelled with which. */
export function inPips(label: string, unit: Unit): Quantity {
  return { label: `${label}, ${unitName(unit)}`, format: pipFormat(unit) };
}

/** A metric under the name that the command line knows it by. */
export function quantityOf(name: MetricName, unit: Unit): Quantity {
  const { unit: kind, meaning } = metricOf(name);
  return { label: name, format: kind === "pips" ? pipFormat(unit) : kind, hint: meaning.replaceAll("`", "") };
}

/** What sets are ranked by: a metric, an expression or a function. */
export function rankQuantity(rank: string, unit: Unit): Quantity {
  const metric = metricNamed(rank);
  return metric ? quantityOf(metric.name, unit) : { label: columnName(rank), format: "measured", hint: rank };
}

/** The headline metrics and then the rest. */
export function byImportance(names: readonly MetricName[], ...first: string[]): MetricName[] {
  const headlines = HEADLINES[names.includes("returnPct") ? "money" : "pips"];
  return [...new Set([...first, ...headlines, ...names])].filter((name): name is MetricName =>
    names.includes(name as MetricName),
  );
}

function figureOf(name: MetricName, metrics: Partial<Metrics>, unit: Unit): Figure {
  const { label, unit: kind } = metricOf(name);
  const suffix = kindAmong(kind, metrics) === "pips" ? unitName(unit) : undefined;
  return { ...quantityOf(name, unit), label, value: metrics[name] ?? null, unit: suffix };
}

export function headlineTiles(metrics: Partial<Metrics>, unit: Unit): Section {
  const names = byImportance(Object.keys(metrics) as MetricName[]).slice(0, HEADLINES.pips.length);
  return {
    body: { type: "tiles", figures: names.map((name) => figureOf(name, metrics, unit)) },
    notes: metrics.ruined ? ["The money fell to zero, and the account was closed."] : [],
  };
}

/** For a report that opens with another verdict, so that buying and holding is a note. */
export function headlines(metrics: Partial<Metrics>, unit: Unit, heading: string): Section {
  const { body, notes = [] } = headlineTiles(metrics, unit);
  return { heading, body, notes: [...versusHoldingLines(metrics, unit), ...notes] };
}

/** Several labels occur both in money and in pips, so an account's metrics come first, under a heading of their own. */
export function allMetrics(
  metrics: Partial<Metrics>,
  unit: Unit,
  suffix = "",
  moreMoney: readonly Figure[] = [],
): Section[] {
  const names = (Object.keys(metrics) as MetricName[]).filter((name, _, all) => showsMetric(name, all, unit));
  const listed = (isMoney: boolean): Figure[] =>
    names.filter((name) => Boolean(metricOf(name).money) === isMoney).map((name) => figureOf(name, metrics, unit));
  const section = (heading: string, figures: Figure[]): Section[] =>
    figures.length > 0 ? [{ heading: heading + suffix, body: { type: "figures", figures } }] : [];
  return [...section("Account", [...listed(true), ...moreMoney]), ...section("Metrics", listed(false))];
}
