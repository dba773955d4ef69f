import { accessSync, constants, existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../../core/errors.js";
import { explain, isBusy } from "./errors.js";
import { DATABASE } from "./location.js";
import { type Database, openDatabase } from "./sqlite.js";

/** Long enough to outlast another process's `isLocked`. */
const PATIENCE_MILLIS = 200;

function pathOf(folder: string, id: string): string {
  return resolve(join(folder, `${DATABASE}-${encodeURIComponent(id)}.lock`));
}

/**
 * The sole right to write a record. It is SQLite's lock on an empty file, which the operating system
 * frees however the process ends, so there is no stale lock to guess about.
 */
export class Lock {
  private readonly path: string;
  private readonly database: Database;

  constructor(folder: string, id: string) {
    this.path = pathOf(folder, id);
    try {
      // SQLite would not say why it cannot make the file.
      accessSync(folder, constants.W_OK);
    } catch (error) {
      throw explain(folder, error);
    }
    this.database = openDatabase(this.path, PATIENCE_MILLIS);
    try {
      this.database.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
    } catch (error) {
      this.database.close();
      throw isBusy(error) ? new InputError(`${id} is still running; wait for it, or stop it`) : explain(folder, error);
    }
  }

  /** The file may go only once the record takes no more writes: until then, all must lock the same one. */
  release({ forGood }: { forGood: boolean }): void {
    this.database.close();
    if (forGood) rmSync(this.path, { force: true });
  }
}

export function isLocked(folder: string, id: string): boolean {
  if (!existsSync(pathOf(folder, id))) return false;
  const database = openDatabase(pathOf(folder, id));
  try {
    database.exec("PRAGMA schema_version");
    return false;
  } catch (error) {
    return isBusy(error);
  } finally {
    database.close();
  }
}
