import { formatCount, plural } from "../../core/limits.js";
import type { Shown } from "../../registry/show.js";
import { eachLines } from "./each.js";
import { judgementLines, runRangeLines } from "./judgement.js";
import { costCurveLines, levelLines } from "./levels.js";
import { closingLines, countOfSets, metricLines, rankedLines } from "./results.js";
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
  if (shown.kind === "sweep") return [...sweepLines(shown), ...judgementLines(shown), ...costCurveLines(shown)];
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
    ["parameters", pairs(params)],
    ["options", pairs(options)],
    ["versions", pairs(versions)],
  ];
  return table(rows, [0, 1]).map((line) => `  ${line}`);
}

function sweepLines(shown: Shown & { kind: "sweep" }): string[] {
  const { sets, matched, failed, rank, top, unit } = shown;
  const counts = [countOfSets({ sets, matched }), ...(failed > 0 ? [`${formatCount(failed)} failed`] : [])];
  return [`${counts.join(", ")}, ranked by ${rank}`, "", ...levelLines(shown), ...rankedLines(top, rank, unit)];
}
