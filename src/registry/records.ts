import { InputError } from "../core/errors.js";
import { formatCount } from "../core/limits.js";
import { checkOptions } from "../options/check.js";
import { optionText } from "../options/spelling.js";
import { DEFAULT_STORE } from "../options/table.js";
import { OpenSegment } from "../search/open-segment.js";
import { Rows, RowsDigest } from "../search/rows.js";
import type { Stored } from "./kinds/kind.js";
import { labelsOf, type Outcome, type Request, type StoredRecord } from "./request.js";
import type { Lock } from "./store/lock.js";
import type { Store } from "./store/store.js";

export type Registry = Store<Request, Outcome>;

export interface RegistryOptions {
  /** The store's folder. The default is `.aura`. */
  readonly store?: string;
}

export interface Listed {
  readonly id: string;
  readonly kind: string;
  readonly created: string;
  readonly strategy: string;
  readonly status: "finished" | "running" | "unfinished";
  readonly sets: number;
  /** How many of the sets are stored. */
  readonly done: number;
  readonly digest: string | null;
}

export type FinishedRecord<Summary extends Outcome = Outcome> = StoredRecord & { readonly summary: Summary };

/** SQLite is loaded only here, so that work which stores nothing does not pay for it. */
export async function withStore<T>(
  folder: string,
  { create }: { create: boolean },
  work: (store: Registry) => T | Promise<T>,
): Promise<T> {
  if (typeof folder !== "string" || folder === "")
    throw new InputError(`${optionText("store")} must name a folder, such as .aura`);
  const { Store } = await import("./store/store.js");
  if (!create && !Store.exists(folder))
    throw new InputError(
      `there is no store in ${folder}; run from the folder where it was made, or give ${optionText("store")}`,
    );
  const store: Registry = new Store(folder);
  try {
    if (create) store.demandRoom();
    return await work(store);
  } finally {
    store.close();
  }
}

export function withRegistry<T>(
  { store = DEFAULT_STORE }: RegistryOptions,
  work: (store: Registry) => T | Promise<T>,
): Promise<T> {
  return withStore(store, { create: false }, work);
}

/** Every record, the newest first. */
export async function listRecords(options: RegistryOptions = {}): Promise<Listed[]> {
  checkOptions(options);
  const { store: folder = DEFAULT_STORE } = options;
  if (!(await import("./store/store.js")).Store.exists(folder)) return [];
  return withRegistry({ store: folder }, (store) =>
    store.ids().flatMap((id) => {
      const record = store.get(id);
      if (!record) return [];
      const { kind, created, request, summary } = record;
      const { strategy } = request;
      const sets = setsToRun(request);
      const status = summary ? "finished" : store.isLocked(id) ? "running" : "unfinished";
      const done = summary ? sets : store.countRows(id);
      return { id, kind, created, strategy: strategy.name, status, sets, done, digest: summary?.digest ?? null };
    }),
  );
}

function setsToRun({ sets, parts = 1 }: Request): number {
  return sets * parts;
}

/** Deletes records with their rows, and returns their full IDs. If any is unknown or running, none is deleted. */
export async function deleteRecords(ids: readonly string[], options: RegistryOptions = {}): Promise<string[]> {
  checkOptions(options);
  return withRegistry(options, (store) => {
    const found = [...new Set(ids.map((id) => store.resolve(id)))];
    const running = found.find((id) => store.isLocked(id));
    if (running) throw new InputError(`${running} is still running; stop it before you delete it`);
    const locks: Lock[] = [];
    let deleted = false;
    try {
      for (const id of found) locks.push(store.lock(id));
      store.delete(...found);
      deleted = true;
    } finally {
      for (const lock of locks) lock.release({ forGood: deleted });
    }
    return found;
  });
}

/** The record whose ID starts so. */
export function findRecord(store: Registry, prefix: string): StoredRecord {
  const id = store.resolve(prefix);
  const record = store.get(id);
  if (!record) throw new InputError(`there is no record ${id} any more; aura runs lists them`);
  return record;
}

export function findFinished(store: Registry, prefix: string): FinishedRecord {
  const record = findRecord(store, prefix);
  const { id, summary, request } = record;
  if (summary) return { ...record, summary };
  const progress = `${formatCount(store.countRows(id))} of ${formatCount(setsToRun(request))} sets are stored`;
  throw new InputError(
    store.isLocked(id)
      ? `${id} is still running (${progress}); wait for it`
      : `${id} is unfinished (${progress}); finish it with aura resume ${id}`,
  );
}

/** The rows of a finished sweep, in order, a segment at a time. After the last, they are checked against its digest. */
export function* storedRows(store: Registry, { id, request, summary }: FinishedRecord): Generator<Rows> {
  const digest = new RowsDigest(request.layout);
  for (const [part, label] of labelsOf(request).entries()) {
    for (let first = 0, count = 0; first < request.sets; first += count) {
      const batches = store.batches(id, part, first);
      count = 1 + batches.reduce((last, { positions }) => positions.reduce((a, b) => Math.max(a, b), last), 0);
      const segment = new OpenSegment(request.layout, first, count);
      for (const batch of batches) segment.place(batch);
      if (segment.missing > 0) throw store.damaged(id);
      const { cells, errors } = segment.toRows();
      const rows = new Rows(request.layout, first, cells, errors, label);
      digest.add(rows);
      yield rows;
    }
  }
  if (digest.finish() !== summary.digest) throw store.damaged(id);
}

export function storedOf(store: Registry, record: FinishedRecord): Stored {
  return { request: record.request, summary: record.summary, rows: () => storedRows(store, record) };
}

/** A record as it is stored: the one whose ID starts so, or the one that a function picks. */
export function readRecord(
  which: string | ((store: Registry) => string),
  options: RegistryOptions = {},
): Promise<StoredRecord> {
  return withRegistry(options, (store) => findRecord(store, typeof which === "string" ? which : which(store)));
}

/** One that is not running comes first. */
export function latestUnfinished(store: Registry): string {
  const unfinished = store.ids().filter((id) => store.get(id)?.summary === null);
  if (unfinished.length === 0)
    throw new InputError(`nothing in ${store.folder} is unfinished; aura runs lists what is there`);
  return unfinished.find((id) => !store.isLocked(id)) ?? unfinished[0];
}

export function latestFinished(store: Registry): string {
  const id = store.ids().find((each) => store.get(each)?.summary);
  if (id === undefined) throw new InputError(`nothing in ${store.folder} is finished; aura runs lists what is there`);
  return id;
}
