import { isDeepStrictEqual } from "node:util";
import { withListeners } from "../core/listeners.js";
import { checkOptions } from "../options/check.js";
import type { LevelsSummary } from "../research/levels.js";
import type { RankFunction } from "../search/rank-function.js";
import { type Change, inputChanges } from "./changes.js";
import { checkRankGiven } from "./recorded-rank.js";
import { type FinishedRecord, findFinished, withRegistry } from "./records.js";
import { type ReopenOptions, reopen } from "./reopen.js";

export interface ReplayOptions extends ReopenOptions {
  /** The function that ranked the sets, again, since a record cannot hold one. */
  readonly rank?: RankFunction;
}

export interface ReplayResult {
  readonly id: string;
  /** Whether `digest`, of today's result, is the one recorded, and any shuffles have the winners that they had. */
  readonly identical: boolean;
  readonly digest: string;
  readonly recorded: string;
  /** How the data, the code and the engine differ from the record's. A change need not alter the result. */
  readonly changes: readonly Change[];
}

/** Does a record's work again from nothing, and checks the digest. It stores nothing. */
export async function replay(prefix: string, given: ReplayOptions = {}): Promise<ReplayResult> {
  checkOptions(given);
  const record = await withRegistry(given, (store) => findFinished(store, prefix));
  checkRankGiven(record.id, record.request.options, given.rank, "replay");
  return withListeners(given, (watched) => replayRecord(record, watched));
}

async function replayRecord(record: FinishedRecord, given: ReplayOptions): Promise<ReplayResult> {
  // Only the digest is wanted, so the rows are dropped as they come.
  const dropping = { ...given, onRows: () => {} };
  const work = await reopen(record, dropping);
  const { kind, options, request } = work;
  const { result } = await kind.withRunner(options, (runner) => kind.execute(work, runner));
  const { digest } = result;
  const recorded = record.summary.digest;
  const changes = inputChanges(record.request, request);
  const identical = digest === recorded && isDeepStrictEqual(shuffledWinners(result), shuffledWinners(record.summary));
  return { id: record.id, identical, digest, recorded, changes };
}

/** They are no part of the digest, which is the same with and without them. */
function shuffledWinners(outcome: Pick<LevelsSummary, "digest" | "shuffles" | "levels">): unknown[] {
  return (outcome.levels ?? [outcome]).map(({ shuffles }) => shuffles?.winners);
}
