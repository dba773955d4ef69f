import { plural } from "../core/limits.js";
import { amountOf, costColumns, describeCosts } from "../grid/costs.js";
import type { MetricName } from "../metrics/metrics.js";
import { showsMetric, type Unit } from "../metrics/units.js";
import type { CostCurve } from "../research/break-even.js";
import type { ByLevel, Level } from "../research/levels.js";
import { metricNamed } from "../search/standing.js";
import { columnsOf } from "./columns.js";
import type { Content } from "./document.js";
import { byImportance, quantityOf } from "./figures.js";
import { metricColumn, metricNotes } from "./metric-columns.js";
import type { Section } from "./model.js";

const METRICS_SHOWN = 6;

/** Turns the report of a sweep's first level into that of them all. */
export function withLevels(first: Content, { levels, costCurves }: ByLevel): Content {
  const [{ costs, unit }] = levels;
  const at = `at ${describeCosts(costs)}`;
  const sections = first.sections.map((section) =>
    section.heading && section.body ? { ...section, heading: `${section.heading}, ${at}` } : section,
  );
  const winner = sections.findIndex(({ body }) => body?.type === "tiles");
  sections.splice(
    Math.max(0, winner) + 1,
    0,
    levelTable(levels),
    ...costCurves.map((curve) => plot(curve, levels, unit, costCurves.length > 1)),
  );
  const [sets, ...rest] = first.subtitle;
  return { subtitle: [`${sets}, ${at}, the first of ${plural(levels.length, "level")} of costs`, ...rest], sections };
}

function levelTable(levels: readonly Level[]): Section {
  const [{ costs, rank, unit }] = levels;
  const winner = levels.find(({ best }) => best)?.best;
  const params = Object.keys(winner?.params ?? {});
  const metrics = byImportance(Object.keys(winner?.metrics ?? {}) as MetricName[], metricNamed(rank)?.name ?? "sharpe");
  const [result, ...figures] = metrics
    .filter((name) => showsMetric(name, metrics, unit, rank))
    .slice(0, METRICS_SHOWN)
    .map((name) => metricColumn(levels, name, unit, ({ best }) => best?.metrics));
  const picks = levels.map(({ costs, best }, part) => ({
    title: `The winner at ${describeCosts(costs)}`,
    ...(best ? { params: best.params, part } : { note: "There is none." }),
  }));
  const column = columnsOf(levels);
  const columns = [
    column({ label: "Level", format: "count" }, (_, place) => place + 1),
    ...costColumns(costs, params).map(([name, value], i) =>
      column({ label: typeof value === "string" ? `${name} (bps)` : name, format: "exact" }, (level) =>
        amountOf(costColumns(level.costs, params)[i][1]),
      ),
    ),
    column({ label: "Verdict", format: "exact" }, ({ conclusion }) => conclusion.title),
    ...params.map((name) => column({ label: name, format: "exact" }, ({ best }) => best?.params[name])),
    ...(result ? [{ ...result, isResult: true }, ...figures] : []),
    ...(levels.some(({ failed }) => failed > 0)
      ? [column({ label: "Failed sets", format: "count" }, ({ failed }) => failed)]
      : []),
  ];
  return {
    heading: "The winner at each level of costs",
    body: { type: "table", columns, picks },
    notes: [
      ...(result ? metricNotes([result, ...figures], unit) : []),
      `Sets are ranked and judged within each level. The verdict, the curves, the map and the table of sets on this page are those of the first level alone: ${describeCosts(costs)}.`,
    ],
  };
}

function plot(curve: CostCurve, levels: readonly Level[], unit: Unit, hasOthers: boolean): Section {
  const { axis, metric, points, breakEven, verdict } = curve;
  const line = (name: string, values: (number | null | undefined)[]) =>
    ({ name, style: "line", values: Float64Array.from(values, (value) => value ?? Number.NaN) }) as const;
  return {
    heading: `The winner as ${axis} rises`,
    body: {
      type: "plot",
      x: {
        label: typeof points[0].cost === "string" ? `${axis} (bps)` : axis,
        format: "exact",
        values: Float64Array.from(points, ({ cost }) => amountOf(cost)),
      },
      y: quantityOf(metric, unit),
      lines: [
        line(
          "The first level's winner",
          points.map(({ value }) => value),
        ),
        line(
          "Each level's own winner",
          points.map(({ level }) => levels[level].best?.metrics[metric]),
        ),
      ],
      references: [
        { axis: "y", value: 0, label: "" },
        ...(breakEven === null ? [] : [{ axis: "x", value: breakEven, label: "Breaks even" } as const]),
      ],
    },
    notes: [hasOthers ? `${verdict} The other costs are as at the first level.` : verdict],
  };
}
