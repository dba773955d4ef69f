import { AuraError, InputError, messageOf, RunError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";

/** The store cannot be trusted or understood, so nothing may write to it. */
export class UnusableStore extends InputError {}

export function damaged(folder: string, detail: string): UnusableStore {
  return new UnusableStore(
    `the store ${folder} is damaged (${detail}) and was left untouched; restore it from a backup, or move it aside to start a new one`,
  );
}

/** SQLite's primary result codes. */
const SQLITE = { busy: 5, readOnly: 8, io: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 };

function codeOf(error: unknown): number {
  return ((error as { rawCode?: number }).rawCode ?? 0) & 0xff;
}

export function diskFull(folder: string, detail: string, cause?: unknown): RunError {
  return new RunError(`cannot write to the store ${folder} (${detail}); free some space on its disk`, { cause });
}

/** Whether the disk took no more. The error may have been explained already. */
export function isFull(error: unknown): boolean {
  return [SQLITE.full, SQLITE.io].includes(codeOf((error as Error).cause ?? error));
}

/** The same, or the disk takes no writes at all. */
export function isUnwritable(error: unknown): boolean {
  return isFull(error) || [SQLITE.readOnly, SQLITE.cannotOpen].includes(codeOf((error as Error).cause ?? error));
}

export function isBusy(error: unknown): boolean {
  return codeOf(error) === SQLITE.busy;
}

/** Gives a failure of SQLite or of the file system its cause and its remedy. */
export function explain(folder: string, error: unknown): unknown {
  if (error instanceof AuraError) return error;
  const [code, detail] = [codeOf(error), messageOf(error)];
  const { code: name, syscall } = error as NodeJS.ErrnoException;
  if (code === SQLITE.corrupt || code === SQLITE.notADatabase) return damaged(folder, detail);
  if (code === SQLITE.busy) return new RunError(`another program keeps the store ${folder} locked; close it`);
  if (isFull(error) || name === "ENOSPC") return diskFull(folder, detail, error);
  if (code === SQLITE.readOnly || code === SQLITE.cannotOpen || syscall) {
    return new InputError(
      `cannot use ${folder} as a store (${detail}); choose a writable folder with ${optionText("store")}`,
      { cause: error },
    );
  }
  // What is left is SQL that does not fit the tables found.
  return code === 0 ? error : damaged(folder, detail);
}
