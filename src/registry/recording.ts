import { Setup } from "../backtest/setup.js";
import type { TaskRunner } from "../backtest/tasks/runner.js";
import { AuditError, InputError } from "../core/errors.js";
import { guardPrices } from "../search/audit.js";
import type { StrategyInput } from "../strategy/load.js";
import type { Kind, KindOptions, Prepared } from "./kinds/kind.js";
import { type Registry, withStore } from "./records.js";
import { type Outcome, requestOf, type StoredRecord } from "./request.js";
import { BatchLog } from "./store/batch-log.js";

export interface StoreOptions {
  /** The folder to record the work in. Without it, nothing is stored. */
  readonly store?: string;
  /** Called with the ID of resumable work before it starts, for use if it is cut short. */
  readonly onRecord?: (id: string) => unknown;
  /** Called with the result's report: one HTML page that needs no other file. */
  readonly onReport?: (html: string) => unknown;
}

export interface Recorded {
  /** The record's ID; null if nothing was stored. */
  readonly id: string | null;
}

/** Does a piece of work, and records it if a store is named. */
export function perform<Options extends KindOptions, Result extends Outcome>(
  plainKind: Kind<Options, Result>,
  strategy: StrategyInput,
  given: Options & StoreOptions,
): Promise<Recorded & Result> {
  // A program in plain JavaScript may give no options, which set-up then refuses.
  const options = { ...given };
  // The threads start first, so that they load while the prices do.
  return plainKind.withRunner(options, async (runner) => {
    const { store: folder, onReport } = options;
    const kind = onReport ? (await import("./reporting.js")).reporting(plainKind, onReport) : plainKind;
    const setup = await (kind.prepare ?? Setup.prepare)(strategy, options);
    const work = { kind, setup, sets: await kind.sets(setup, options), options };
    if (folder === undefined) return { id: null, ...(await kind.execute(work, runner)).result };
    return withStore(folder, { create: true }, (store) => performInto(store, work, runner));
  });
}

async function performInto<Options extends KindOptions & StoreOptions, Result extends Outcome>(
  store: Registry,
  work: Prepared<Options, Result>,
  runner: TaskRunner,
): Promise<Recorded & Result> {
  const { kind, options } = work;
  const record = store.draft(kind.name, requestOf(kind, work));
  const { id } = record;
  if (!kind.resumable) {
    const result = (await kind.execute(work, runner)).result;
    store.add({ ...record, summary: kind.summarise(result) });
    return { id, ...result };
  }
  const lock = store.lock(id);
  let open = false;
  try {
    store.add(record);
    open = true;
    await options.onRecord?.(id);
    const { result } = await complete(store, record, work, runner);
    open = false;
    return { id, ...result };
  } catch (error) {
    // Options that were refused leave nothing to resume.
    if (open && error instanceof InputError && store.countRows(id) === 0) {
      store.delete(id);
      open = false;
    }
    throw error;
  } finally {
    lock.release({ forGood: !open });
  }
}

/** Runs what an unfinished record lacks, and finishes it. The caller holds its lock. */
export async function complete<Options extends KindOptions, Result extends Outcome>(
  store: Registry,
  record: StoredRecord,
  work: Prepared<Options, Result>,
  runner: TaskRunner,
): Promise<{ result: Result; computed: number }> {
  const { kind, setup } = work;
  // Rows made from overwritten prices should not be there to be recalled.
  const log = new BatchLog(store, record.id, throttled(guardPrices(setup)));
  try {
    const done = await kind.execute(work, runner, (part) => log.checkpoint(part));
    log.flush();
    store.finish({ ...record, summary: kind.summarise(done.result) });
    return done;
  } catch (error) {
    log.close();
    // Any of the rows may be wrong, so none must be there for a resumed sweep to recall.
    if (error instanceof AuditError) store.dropBatches(record.id);
    throw error;
  }
}

/** A check that takes longer than this is skipped for twenty times as long as it took. */
const SLOW_CHECK_MILLIS = 10;

/** Hashing millions of bars before every commit would take a core. The sweep still checks them at its end. */
function throttled(check: () => void): () => void {
  let notBefore = 0;
  return () => {
    const start = performance.now();
    if (start < notBefore) return;
    check();
    const took = performance.now() - start;
    if (took > SLOW_CHECK_MILLIS) notBefore = start + 20 * took;
  };
}
