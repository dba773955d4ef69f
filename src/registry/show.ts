import type { RunSummary } from "../backtest/run.js";
import { InputError } from "../core/errors.js";
import type { Costs } from "../grid/costs.js";
import { checkOptions } from "../options/check.js";
import { optionText } from "../options/spelling.js";
import { concludeSweep, concludeWalk, type Judgement } from "../research/conclusion.js";
import type { SweepSummary } from "../research/judge.js";
import type { LevelsSummary } from "../research/levels.js";
import type { WalkSummary } from "../research/walk-result.js";
import type { EachSummary } from "../search/each.js";
import { MedianRanking } from "../search/medians.js";
import { Ranking, type RankOptions } from "../search/ranking.js";
import type { Row, Rows } from "../search/rows.js";
import type { RankedRow } from "../search/standing.js";
import { isNoted, recordedRanking } from "./recorded-rank.js";
import {
  type FinishedRecord,
  findFinished,
  type Registry,
  type RegistryOptions,
  storedRows,
  withRegistry,
} from "./records.js";
import type { Outcome, StoredRecord } from "./request.js";
import { type LevelViews, viewLevels } from "./show-levels.js";

/** The ranking's defaults are the sweep's own. */
export interface ShowOptions extends RegistryOptions, RankOptions {
  /** Called with every row in order, with a test of which positions meet the `where` given here. It is awaited. */
  readonly onRows?: (rows: Rows, admit: (position: number) => boolean) => unknown;
}

type Heading<Kind> = Pick<StoredRecord, "id" | "created" | "request"> & { readonly kind: Kind };

/** `matched` counts the rows that meet `where`. What was judged of the sweep's winner goes when another wins. */
type SweepView = Omit<SweepSummary, keyof Judgement> & Partial<Judgement> & { readonly matched: number };

export type Shown =
  | (Heading<"each"> & EachSummary)
  | (Heading<"run"> & RunSummary)
  | (Heading<"sweep"> & SweepView & LevelViews<SweepView>)
  | (Heading<"walk"> & WalkSummary);

/** A finished record. A sweep's stored rows are ranked and filtered afresh; nothing is run. */
export async function show(prefix: string, options: ShowOptions = {}): Promise<Shown> {
  checkOptions(options);
  return withRegistry(options, async (store) => {
    const record = findFinished(store, prefix);
    const { id, kind, created, request, summary } = record;
    const { rank, top, minTrades, where, onRows } = options;
    if (kind === "each")
      return { id, kind, created, ...(await viewEach(store, record as FinishedRecord<EachSummary>, options)), request };
    if (kind !== "sweep" && [rank, top, minTrades, where, onRows].some((option) => option !== undefined))
      throw new InputError(
        `${id} is a ${kind}, and only a sweep has rows to rank, filter or write; drop those options`,
      );
    if (kind === "walk") return { id, kind, created, ...concludeWalk(summary as WalkSummary), request };
    const view = kind === "sweep" ? await viewSweep(store, record as FinishedRecord<LevelsSummary>, options) : summary;
    return { id, kind, created, ...view, request } as Shown;
  });
}

function viewSweep(store: Registry, record: FinishedRecord<LevelsSummary>, options: ShowOptions): Promise<SweepView> {
  const { levels, ...whole } = record.summary;
  const all = storedRows(store, record);
  if (!levels) return viewRows(record, all, options);
  return viewLevels({ ...whole, levels }, all, (summary, rows) => viewRows({ ...record, summary }, rows, options));
}

async function viewRows(
  record: FinishedRecord<SweepSummary & { readonly costs?: Costs }>,
  stored: Iterable<Rows>,
  options: ShowOptions,
): Promise<SweepView> {
  const { request, summary } = record;
  const asked = rankingOf(record, options);
  const ranking = new Ranking(request.layout, asked, summary.costs);
  const { objective } = ranking;
  for (const rows of stored) {
    ranking.add(rows);
    await options.onRows?.(rows, (position) => !options.where || objective.matches(rows.cells, position * rows.width));
  }

  const { best, matched } = ranking;
  const { deflatedSharpe, deflation, neighbourhood, bootstrap, shufflePValue, shuffles, ...common } = summary;
  const rest =
    best?.index === summary.best?.index && ranking.rank === summary.rank && typeof options.rank !== "function"
      ? summary
      : common;
  return concludeSweep({
    ...rest,
    rank: ranking.rank,
    best,
    top: ranking.top,
    matched,
    minTrades: asked.minTrades || undefined,
  });
}

async function viewEach(
  store: Registry,
  record: FinishedRecord<EachSummary>,
  options: ShowOptions,
): Promise<EachSummary> {
  const { request, summary } = record;
  const asked = rankingOf(record, options);
  const ranking = new MedianRanking(request.layout, request.sets, summary.symbols.length, asked);
  for (const rows of storedRows(store, record)) ranking.add(rows);
  const best = new Map(ranking.best().map((set) => [set, [] as Row[]]));
  for (const rows of storedRows(store, record)) {
    await options.onRows?.(rows, (position) => !options.where || ranking.matches(rows.first + position));
    for (const [set, found] of best)
      if (set >= rows.first && set < rows.first + rows.length) found.push(rows.at(set - rows.first));
  }
  // A function's value on each symbol is known only to the record.
  if (isNoted(asked.rank)) return { ...summary, top: summary.top.slice(0, asked.top) };
  const counted = ranking.objective.hasConditions ? { matched: ranking.matched } : {};
  const { matched: _, ...common } = summary;
  return { ...common, ...counted, ...ranking.outcome([...best.values()]) };
}

/** Each option as it is given, or else as it was recorded. */
function rankingOf(
  { id, request, summary }: FinishedRecord<Outcome & { readonly top: readonly RankedRow[] }>,
  options: ShowOptions,
): RankOptions {
  const recorded = recordedRanking(request.options, summary.top);
  const { rank = recorded.rank, top = recorded.top, minTrades = recorded.minTrades, where = recorded.where } = options;
  if (isNoted(rank) && (options.where !== undefined || options.minTrades !== undefined))
    throw new InputError(
      `${id} was ranked by a function, which cannot be stored; to rank other sets of it, give ${optionText("rank")} too`,
    );
  return { rank, top, minTrades, where };
}
