import type { MetricName, Metrics } from "../metrics/metrics.js";
import { type Unit, unitNotes } from "../metrics/units.js";
import { comparableIn } from "../search/standing.js";
import { metricOf, quantityOf } from "./figures.js";
import type { Column } from "./model.js";

/** A metric as it is ranked, so that a gain with no risk is infinite and not missing. */
export function metricColumn<Row>(
  rows: readonly Row[],
  name: MetricName,
  unit: Unit,
  metricsOf: (row: Row) => Metrics | null | undefined,
): Column {
  const metric = { ...metricOf(name), name };
  return {
    ...quantityOf(name, unit),
    values: Float64Array.from(rows, (row) => comparableIn(metricsOf(row) ?? {}, metric)),
  };
}

/** What the reader needs to know of these columns of figures. */
export function metricNotes(columns: readonly Column[], unit: Unit): string[] {
  return [
    ...(columns.some(({ label }) => label.includes("Pips")) ? unitNotes(unit) : []),
    ...(columns.some(({ values }) => values.includes(Infinity))
      ? ["∞ is a gain with no risk or loss to divide by."]
      : []),
  ];
}
