import type { BootstrappedRun, RunOutcome } from "../../backtest/run.js";
import { formatCount, plural } from "../../core/limits.js";
import { describeParams } from "../../grid/describe.js";
import { formatMetric } from "../../metrics/format.js";
import { hasMoney, isPortfolio, showsPips } from "../../metrics/units.js";
import { summariseRun } from "../../registry/kinds/run.js";
import type { Recorded } from "../../registry/recording.js";
import { WrittenTimes } from "../../time/written.js";
import { runRangeLines } from "./judgement.js";
import { closingLines, metricLines } from "./results.js";
import { print, printJson, table } from "./terminal.js";

/** How many of a portfolio's best members are listed, and of its worst. */
const CONTRIBUTORS = 5;

export function printRun(result: BootstrappedRun & Recorded, json = false): void {
  const { id, strategy, params, metrics, unit } = result;
  const { time, zones } = result.equity;
  const times = new WrittenTimes(zones);
  if (json) printJson({ id, ...summariseRun(result) });
  else {
    print(
      `${strategy} with ${describeParams(params)}`,
      `${plural(time.length, "bar")} from ${times.format(time[0])} to ${times.format(time[time.length - 1])}`,
      "",
      ...metricLines(metrics, unit),
      ...(isPortfolio(metrics) ? contributorLines(result) : sourceLines(result)),
      ...runRangeLines(result),
      ...closingLines(result),
    );
  }
}

function contributorLines({ sources, unit }: RunOutcome): string[] {
  const rows = Object.entries(sources)
    .filter(([, { trades }]) => trades > 0)
    .sort(([, a], [, b]) => (b.profit ?? 0) - (a.profit ?? 0))
    .map(([name, { trades, profit }]) => [name, formatCount(trades), formatMetric("finalEquity", profit, unit)]);
  if (rows.length === 0) return [];
  const heading = `${formatCount(rows.length)} of ${plural(Object.keys(sources).length, "member")} held:`;
  const between = rows.length - 2 * CONTRIBUTORS;
  if (between > 1) rows.splice(CONTRIBUTORS, between, [`(${formatCount(between)} more)`, "", ""]);
  return ["", heading, ...table([["member", "trades", "profit"], ...rows], [0]).map((line) => `  ${line}`)];
}

function sourceLines({ sources, metrics, unit }: RunOutcome): string[] {
  const entries = Object.entries(sources);
  if (entries.length < 2) return [];
  const money = hasMoney(metrics) ? ["profit"] : [];
  const pips = showsPips(metrics, unit) ? (["netPips", "costsPips"] as const) : [];
  const rows = entries.map(([name, result]) => [
    name,
    formatCount(result.trades),
    ...money.map(() => formatMetric("finalEquity", result.profit, unit)),
    ...pips.map((metric) => formatMetric(metric, result[metric], unit)),
  ]);
  return ["", ...table([["source", "trades", ...money, ...pips], ...rows], [0]).map((line) => `  ${line}`)];
}
