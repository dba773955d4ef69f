import type { Connection } from "./connection.js";
import { isFull } from "./errors.js";
import { keepReserve, spendReserve } from "./reserve.js";

const EVERYTHING = 2 ** 30;
/** More than a log holds, so that the pages of a record that is only in the log are dropped, and not written again. */
const CACHE_KIB = 64 << 10;

/**
 * Deletes records and shrinks the file. Every change goes through the log, so on a full disk it is done in steps,
 * each of which makes room for a larger one. The batches that a killed deletion leaves go with the next.
 */
export function deleteAndShrink(connection: Connection, ids: readonly string[]): void {
  spendReserve(connection.folder);
  connection.makeWritable();
  connection.query(`PRAGMA store.cache_size = -${CACHE_KIB}`);
  for (let size = EVERYTHING, done = false; !done; ) {
    try {
      done = step(connection, ids, size);
      size *= 2;
    } catch (error) {
      if (!isFull(error) || size === 1) throw error;
      size = size === EVERYTHING ? 1 : size / 2;
    }
    connection.query("PRAGMA store.wal_checkpoint(TRUNCATE)");
  }
  keepReserve(connection.folder);
}

/** Drops up to `size` batches, and as many free pages. True if none of either is left. */
function step(connection: Connection, ids: readonly string[], size: number): boolean {
  const orphans = "SELECT rowid FROM batches WHERE record NOT IN (SELECT id FROM records) LIMIT ?";
  let done = false;
  connection.transaction(() => {
    for (const id of ids) connection.change("DELETE FROM records WHERE id = ?", id);
    connection.change(`DELETE FROM batches WHERE rowid IN (${orphans})`, size);
    // It gives a row for each page that it drops.
    const pages = connection.query(`PRAGMA store.incremental_vacuum(${size})`).length;
    done = pages < size && connection.query(orphans, 1).length === 0;
  });
  return done;
}
