import type { RunSummary } from "../backtest/run.js";
import { InputError } from "../core/errors.js";
import { checkOptions } from "../options/check.js";
import { concludeSweep, concludeWalk, type Judgement } from "../research/conclusion.js";
import type { SweepSummary } from "../research/judge.js";
import type { WalkSummary } from "../research/walk-result.js";
import type { EachSummary } from "../search/each.js";
import { MedianRanking } from "../search/medians.js";
import { Ranking, type RankOptions } from "../search/ranking.js";
import type { Row, Rows } from "../search/rows.js";
import { rowFilter } from "./filter.js";
import type { Registry } from "./records.js";
import { type FinishedRecord, findFinished, type RegistryOptions, storedRows, withRegistry } from "./records.js";
import type { StoredRecord } from "./request.js";

/** The ranking's defaults are the sweep's own. */
export interface ShowOptions extends RegistryOptions, RankOptions {
  /** Conditions that a row must all meet, such as `trades>=30` or `kind=ema`. */
  readonly where?: string | readonly string[];
  /** Called with every row in grid order, with a test of which positions meet `where`. It is awaited. */
  readonly onRows?: (rows: Rows, admit: (position: number) => boolean) => unknown;
}

type Heading<Kind> = Pick<StoredRecord, "id" | "created" | "request"> & { readonly kind: Kind };

/** `matched` counts the rows that meet `where`. What was judged of the sweep's winner goes when another wins. */
type SweepView = Omit<SweepSummary, keyof Judgement> & Partial<Judgement> & { readonly matched: number };

export type Shown =
  | (Heading<"each"> & EachSummary)
  | (Heading<"run"> & RunSummary)
  | (Heading<"sweep"> & SweepView)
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
    const view = kind === "sweep" ? await viewSweep(store, record as FinishedRecord<SweepSummary>, options) : summary;
    return { id, kind, created, ...view, request } as Shown;
  });
}

async function viewSweep(
  store: Registry,
  record: FinishedRecord<SweepSummary>,
  options: ShowOptions,
): Promise<SweepView> {
  const { request, summary } = record;
  const recorded = request.options as RankOptions;
  const { rank = recorded.rank, top = recorded.top, minTrades = recorded.minTrades, where = [] } = options;
  const ranking = new Ranking(request.layout, { rank, top, minTrades });
  const filter = rowFilter(request.layout, [where].flat());
  let matched = 0;
  for (const rows of storedRows(store, record)) {
    const admit = filter(rows);
    ranking.add(rows, admit);
    for (let position = 0; position < rows.length; position++) if (admit(position)) matched++;
    await options.onRows?.(rows, admit);
  }

  const best = ranking.top[0] ?? null;
  const { deflatedSharpe, deflation, neighbourhood, bootstrap, shufflePValue, shuffles, ...common } = summary;
  const rest = best?.index === summary.best?.index && ranking.rank === summary.rank ? summary : common;
  return concludeSweep({ ...rest, rank: ranking.rank, best, top: ranking.top, matched });
}

async function viewEach(
  store: Registry,
  record: FinishedRecord<EachSummary>,
  options: ShowOptions,
): Promise<EachSummary> {
  const { id, request, summary } = record;
  const recorded = request.options as RankOptions;
  const { rank = recorded.rank, top = recorded.top, minTrades = recorded.minTrades, where = [] } = options;
  if (where.length > 0)
    throw new InputError(`${id} ranks by a median over every symbol, so its rows cannot be filtered; export them all`);
  const ranking = new MedianRanking(request.layout, request.sets, summary.symbols.length, { rank, top, minTrades });
  for (const rows of storedRows(store, record)) {
    ranking.add(rows);
    await options.onRows?.(rows, () => true);
  }
  const best = new Map(ranking.best().map((set) => [set, [] as Row[]]));
  for (const rows of storedRows(store, record))
    for (const [set, found] of best)
      if (set >= rows.first && set < rows.first + rows.length) found.push(rows.at(set - rows.first));
  const ranked = Array.from(best.values(), (found) => ranking.summarise(found));
  return { ...summary, rank: ranking.rank, best: ranked[0] ?? null, top: ranked };
}
