import type { Tuning } from "../backtest/tasks/tuning.js";
import { InputError } from "../core/errors.js";
import type { RankFunction } from "../search/rank-function.js";
import { kindOf } from "./kinds/index.js";
import type { KindOptions } from "./kinds/kind.js";
import { whyItDiffers } from "./kinds/rerun.js";
import { recheckStoredRows } from "./recheck.js";
import { checkRankGiven } from "./recorded-rank.js";
import { complete, type StoreOptions } from "./recording.js";
import { findRecord, latestUnfinished, type Registry, storedOf } from "./records.js";
import { type ReopenOptions, reopenUnchanged } from "./reopen.js";
import type { Outcome } from "./request.js";

export interface ResumeOptions
  extends ReopenOptions,
    Tuning,
    Pick<KindOptions, "onRows">,
    Pick<StoreOptions, "onRecord"> {
  /** The function that ranked the sets, again, since a record cannot hold one. */
  readonly rank?: RankFunction;
}

export interface Resumption {
  readonly id: string;
  /** How many sets this call ran. */
  readonly computed: number;
}

/** Finishes a record under its lock, or restores its result if it is finished already. */
export async function resumeIn(
  store: Registry,
  prefix: string | undefined,
  options: ResumeOptions,
): Promise<Outcome & Resumption> {
  const found = findRecord(store, prefix ?? latestUnfinished(store));
  const { id } = found;
  if (!kindOf(found).resumable)
    throw new InputError(`${id} is a ${found.kind}, which leaves nothing to resume; aura replay runs it again`);
  const lock = store.lock(id);
  let finished = false;
  try {
    // Read again, since it may have been finished before the lock was free.
    const record = findRecord(store, id);
    const { summary } = record;
    finished = summary !== null;
    if (!finished) checkRankGiven(id, record.request.options, options.rank, "resume");
    store.checkBatches(id);
    const work = await reopenUnchanged(record, options, "resume");
    await options.onRecord?.(id);
    const { kind } = work;
    if (summary) {
      const result = await kind.restore(storedOf(store, { ...record, summary }), work);
      if (result) return { id, ...result, computed: 0 };
      throw new InputError(
        `${id} is finished, and ${whyItDiffers(record.request)}; aura show ${id} prints what it stored`,
      );
    }
    const { result, computed } = await kind.withRunner(work.options, async (runner) =>
      complete(store, await recheckStoredRows(store, record, work, runner), work, runner),
    );
    finished = true;
    return { id, ...result, computed };
  } finally {
    lock.release({ forGood: finished });
  }
}
