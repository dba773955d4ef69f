import { InputError } from "../core/errors.js";
import { checkOptionNames } from "../core/options.js";
import type { Tuning } from "../farm/sweep/tuning.js";
import { kindOf } from "./kinds.js";
import { carryOn } from "./recording.js";
import { findRecord, latestUnfinished, withRegistry } from "./records.js";
import { type ReopenOptions, reopenUnchanged } from "./reopen.js";
import type { SweepOptions, SweepResult } from "./sweep.js";
import type { WalkResult } from "./walk.js";

export interface ResumeOptions extends ReopenOptions, Tuning, Pick<SweepOptions, "onRows" | "onRecord"> {}

/** A walk's result is the one with `folds`. */
export type ResumeResult = (SweepResult | WalkResult) & {
  readonly id: string;
  /** How many sets this call ran. */
  readonly computed: number;
};

/** Runs only what a record lacks, and ends as if it had never stopped. The default is the latest unfinished one. */
export async function resume(prefix?: string, options: ResumeOptions = {}): Promise<ResumeResult> {
  checkOptionNames<ResumeOptions>(options);
  return withRegistry(options, async (store) => {
    const found = findRecord(store, prefix ?? latestUnfinished(store));
    const { id } = found;
    if (!kindOf(found).resumable)
      throw new InputError(`${id} is a ${found.kind}, which leaves nothing to resume; aura replay runs it again`);
    const lock = store.lock(id);
    let finished = false;
    try {
      // Read again, since it may have been finished before the lock was free.
      const record = findRecord(store, id);
      finished = record.summary !== null;
      store.checkBatches(id);
      const prepared = await reopenUnchanged(record, options, "resume");
      options.onRecord?.(id);
      const { result, computed } = await carryOn(store, record, prepared);
      finished = true;
      return { id, ...result, computed } as ResumeResult;
    } finally {
      lock.release({ forGood: finished });
    }
  });
}
