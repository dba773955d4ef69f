import type { Setup } from "../../backtest/setup.js";
import type { TaskRunner } from "../../backtest/tasks/runner.js";
import { withSingleRunner } from "../../farm/open.js";
import { axesOf } from "../../grid/axis.js";
import type { MetricName } from "../../metrics/metrics.js";
import { MOST_CURVES } from "../../report/curves.js";
import { SweepReport } from "../../report/sweep.js";
import type { JudgedSweep, SweepSummary } from "../../research/judge.js";
import { metricsOf } from "../../search/compute.js";
import { Ranking, type RankOptions } from "../../search/ranking.js";
import type { Row } from "../../search/rows.js";
import { recordedRanking } from "../recorded-rank.js";
import type { Request, Work } from "../request.js";
import type { KindOptions, ReportDraft, Stored, StoredReport } from "./kind.js";

/** The metrics that can be read off a curve. The others may be defined anew while the curve stays the same. */
const CURVE_METRICS: readonly MetricName[] = ["trades", "netPips", "maxDrawdownPips", "finalEquity", "maxDrawdownPct"];

/** `rank` is as it was given, since the request only notes a function. */
export function startSweepReport(request: Request, rank: RankOptions["rank"]): ReportDraft<JudgedSweep> {
  const report = emptyReport(request, { ...request.options, rank });
  return {
    add: (rows) => report.add(rows),
    async finish(result, setup, runner) {
      report.add(result.rows);
      await report.trace(setup, runner);
      return report.content(result);
    },
  };
}

export async function storedSweepReport(stored: Stored<SweepSummary>, work?: Work<KindOptions>): Promise<StoredReport> {
  const { request, summary } = stored;
  const options = recordedRanking(request.options, summary.top);
  const report = emptyReport(request, options);
  const drawn = new Ranking(request.layout, { ...options, top: MOST_CURVES });
  for (const rows of stored.rows()) {
    report.add(rows);
    drawn.add(rows);
  }
  const hasCurves =
    work !== undefined &&
    (await withSingleRunner(work.options, async (runner) => {
      for (const row of drawn.top) if (!(await tradesAsRecorded(row, work.setup, runner))) return false;
      await report.trace(work.setup, runner);
      return true;
    }));
  return { content: report.content(summary), hasCurves };
}

function emptyReport({ strategy, params, layout, sets, list }: Request, options: RankOptions): SweepReport {
  return new SweepReport(axesOf(strategy, params), layout, sets, { ...options, listed: list !== undefined });
}

/** Whether a stored set's curve would show what its row says. */
async function tradesAsRecorded({ params, metrics }: Row, setup: Setup, runner: TaskRunner): Promise<boolean> {
  const again = await metricsOf(setup, params, runner);
  return CURVE_METRICS.every((name) => again[name] === metrics[name]);
}
