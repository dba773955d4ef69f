import { formatCount } from "../core/limits.js";
import { METRICS, type MetricName } from "./metrics.js";
import type { Unit } from "./units.js";

export function formatMetric(name: MetricName, value: number | null | undefined, unit: Unit): string {
  if (value === null || value === undefined) return "-";
  const kind = METRICS.find((metric) => metric.name === name)?.unit;
  if (kind === "pips" && unit === "price") return `${Number(value.toPrecision(6))}`;
  const [whole, fraction] = value.toFixed(kind === "count" ? 0 : kind === "pips" ? 1 : 2).split(".");
  return [whole.replace(/\d+/, (digits) => formatCount(BigInt(digits))), ...(fraction ? [fraction] : [])].join(".");
}
