import { METRICS } from "../../metrics/metrics.js";
import { showsMetric } from "../../metrics/units.js";
import type { Change } from "../../registry/changes.js";
import type { Comparison } from "../../registry/compare.js";
import type { StoredRecord } from "../../registry/request.js";
import { print, table } from "./terminal.js";

const nameOf = ({ what }: Change): string => what.slice(what.lastIndexOf(".") + 1);
const isMoney = (change: Change): boolean =>
  METRICS.some((metric) => "money" in metric && metric.name === nameOf(change));

/** Money comes first, and a figure is left out if the summaries of both records would leave it out. */
export function printComparison({ ids, inputs, results }: Comparison, records: readonly StoredRecord[]): void {
  const isShown = (change: Change): boolean =>
    change.what.includes("params.") ||
    records.some(({ request: { layout, options } }) =>
      showsMetric(nameOf(change), layout.metrics, options.pip ? "pips" : "price", `${options.rank}`),
    );
  const shown = results.filter(isShown).sort((a, b) => +isMoney(b) - +isMoney(a));
  const section = (title: string, changes: readonly Change[]): string[] => {
    const rows = changes.map(({ what, before, after }) => [`  ${what}`, `${before ?? "-"}`, `${after ?? "-"}`]);
    return rows.length > 0 ? table([[title, ...ids], ...rows], [0, 1, 2]) : [`${title}: the same.`];
  };
  print(...section("Inputs", inputs), "", ...section("Results", shown));
}
