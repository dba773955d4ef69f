import { plural } from "../../core/limits.js";
import { paramTexts } from "../../grid/axis.js";
import type { Shown } from "../../registry/show.js";
import { eachLines } from "./each.js";
import { runRangeLines } from "./judgement.js";
import { closingLines, metricLines } from "./results.js";
import { sweepLines } from "./sweep.js";
import { print, table } from "./terminal.js";
import { walkLines } from "./walk.js";

export function printRecord(shown: Shown): void {
  print(
    `${shown.id}: a ${shown.kind === "each" ? "sweep" : shown.kind} of ${shown.strategy}, started ${shown.created.slice(0, 19)}Z`,
    ...requestLines(shown),
    "",
    ...resultLines(shown),
    ...closingLines({ ...shown, id: null }),
  );
}

function resultLines(shown: Shown): string[] {
  if (shown.kind === "each") return eachLines(shown);
  if (shown.kind === "sweep") return sweepLines(shown);
  return shown.kind === "walk"
    ? walkLines(shown)
    : [...metricLines(shown.metrics, shown.unit), ...runRangeLines(shown)];
}

function requestLines({ request: { strategy, data, params, options, versions } }: Shown): string[] {
  const pairs = (values: object): string =>
    Object.entries(values)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => `${name}=${value.constructor === Object ? `(${pairs(value)})` : value}`)
      .join(" ") || "none";
  const rows = [
    ["strategy", strategy.origin ?? "an object"],
    ...Object.entries(data).map(([name, { file, rows: count }]) => [
      `data ${name}`,
      `${file?.path ?? "arrays"}, ${plural(count, "row")}`,
    ]),
    ["parameters", pairs(paramTexts(params))],
    ["options", pairs(options)],
    ["versions", pairs(versions)],
  ];
  return table(rows, [0, 1]).map((line) => `  ${line}`);
}
