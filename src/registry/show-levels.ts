import type { Costs } from "../grid/costs.js";
import type { ByLevel, Level, LevelsSummary } from "../research/levels.js";
import { byPart } from "../search/parts.js";
import type { Row, Rows } from "../search/rows.js";

/** `levels` holds those with a row that meets `where`, or all if none has. `costCurves` go with their winner. */
export type LevelViews<View> = Partial<Pick<ByLevel, "costCurves">> & {
  readonly levels?: readonly (View & { readonly costs: Costs })[];
};

/** Views each level of a stored sweep by itself. The first that is kept stands for the whole, as in a sweep. */
export async function viewLevels<View extends { readonly matched: number; readonly best: Row | null }>(
  summary: LevelsSummary & Pick<ByLevel, "levels">,
  rows: Iterable<Rows>,
  view: (level: Level, rows: Iterable<Rows>) => Promise<View>,
): Promise<View & LevelViews<View>> {
  const views: View[] = [];
  for (const part of byPart(rows)) views.push(await view(summary.levels[views.length], part));
  const all = views.map((each, level) => ({ costs: summary.levels[level].costs, ...each }));
  const matched = all.reduce((sum, level) => sum + level.matched, 0);
  const levels = all.filter((level) => level.matched > 0 || matched === 0);
  const { costs: _, ...first } = levels[0];
  const { sets, digest, failed, failures, costCurves } = summary;
  const hasSameWinner = levels[0] === all[0] && all[0].best?.index === summary.best?.index;
  return {
    ...(first as unknown as View),
    sets,
    digest,
    failed,
    failures,
    matched,
    levels,
    ...(hasSameWinner && { costCurves }),
  };
}
