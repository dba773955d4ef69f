import { plural } from "../../core/limits.js";
import { type Costs, costColumns, describeCosts } from "../../grid/costs.js";
import { formatMetric } from "../../metrics/format.js";
import type { Unit } from "../../metrics/units.js";
import type { CostCurve } from "../../research/break-even.js";
import { concludeSweep, type SweepEvidence } from "../../research/conclusion.js";
import type { SweepOutcome } from "../../search/sweep.js";
import { rankedCells } from "./results.js";
import { table } from "./terminal.js";

type LevelView = SweepEvidence & Pick<SweepOutcome, "best"> & { readonly costs: Costs };

interface LevelsView {
  readonly rank: string;
  readonly unit: Unit;
  readonly levels?: readonly LevelView[];
  readonly costCurves?: readonly CostCurve[];
}

/** A line for each level, and then a heading for what follows, which is about the first. */
export function levelLines({ levels, rank, unit }: LevelsView): string[] {
  if (!levels) return [];
  const winners = levels.flatMap(({ best }) => best ?? []);
  const [names = [], ...cells] = winners.length > 0 ? rankedCells(winners, rank, unit) : [];
  const params = Object.keys(winners[0]?.params ?? {});
  const heading = [...costColumns(levels[0].costs, params).map(([name]) => name), ...names, "verdict"];
  const rows = levels.map((level) => [
    ...costColumns(level.costs, params).map(([, value]) => String(value)),
    ...(level.best ? cells[winners.indexOf(level.best)] : names.map(() => "-")),
    concludeSweep(level).conclusion.title,
  ]);
  return [
    `${plural(levels.length, "level")} of costs, with the winner of each:`,
    "",
    ...table([heading, ...rows], [heading.length - 1]),
    "",
    `At ${describeCosts(levels[0].costs)}${levels.length > 1 ? ", the first level" : ""}:`,
    "",
  ];
}

/** How the first level's winner fares along each axis of costs. */
export function costCurveLines({ costCurves = [], unit }: LevelsView): string[] {
  const others = costCurves.length > 1 ? ", with the other costs as at the first level" : "";
  return costCurves.flatMap(({ axis, metric, points, verdict }) => {
    const rows = points.map(({ cost, value }) => [String(cost), formatMetric(metric, value, unit)]);
    return [
      "",
      `That winner as ${axis} rises${others}:`,
      ...[...table([[axis, metric], ...rows]), verdict].map((line) => `  ${line}`),
    ];
  });
}
