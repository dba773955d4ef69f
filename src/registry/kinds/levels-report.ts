// The report of a sweep with lists of costs is that of its first level, with sections that compare the levels.

import { isDeepStrictEqual } from "node:util";
import { withLevels } from "../../report/levels.js";
import type { JudgedSweep, SweepSummary } from "../../research/judge.js";
import type { ByLevel } from "../../research/levels.js";
import type { JoinedRows } from "../../search/parts.js";
import type { RankOptions } from "../../search/ranking.js";
import { Rows } from "../../search/rows.js";
import type { Request, Work } from "../request.js";
import type { KindOptions, ReportDraft, Stored, StoredReport } from "./kind.js";
import { startSweepReport, storedSweepReport } from "./sweep-report.js";

const isFirst = ({ label }: Rows, { levels }: Request): boolean => isDeepStrictEqual(label.costs, levels?.[0]);

export function startLevelsReport(request: Request, rank: RankOptions["rank"]): ReportDraft<JudgedSweep & ByLevel> {
  const draft = startSweepReport(request, rank);
  return {
    add(rows) {
      if (isFirst(rows, request)) draft.add?.(rows);
    },
    async finish(result, setup, runner) {
      const kept = (result.rows as JoinedRows).runs.filter((rows) => isFirst(rows, request));
      const first = { ...result.levels[0], rows: Rows.concat(request.layout, kept) };
      return withLevels(await draft.finish(first, setup, runner), result);
    },
  };
}

export async function storedLevelsReport(
  stored: Stored<SweepSummary & ByLevel>,
  work?: Work<KindOptions>,
): Promise<StoredReport> {
  const { request, summary } = stored;
  function* rows(): Generator<Rows> {
    for (const some of stored.rows()) if (isFirst(some, request)) yield some;
  }
  const { content, hasCurves } = await storedSweepReport({ request, summary: summary.levels[0], rows }, work);
  return { content: withLevels(content, summary), hasCurves };
}
