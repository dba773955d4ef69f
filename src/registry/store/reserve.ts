// SQLite needs room on the disk even to delete, so a store keeps some for that.

import { randomBytes } from "node:crypto";
import { existsSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { diskFull } from "./errors.js";
import { DATABASE } from "./location.js";

/** Enough for the log's index and for the smallest step of a deletion. */
const RESERVE_BYTES = 512 << 10;

const reserveIn = (folder: string): string => join(folder, `${DATABASE}-reserve`);

function freeBytes(folder: string): number {
  const { bavail, bsize, blocks } = statfsSync(folder);
  // Some file systems give no size.
  return blocks === 0 ? Infinity : bavail * bsize;
}

/**
 * Refuses to add `bytes` unless they, and all that the log holds, could then be moved into the database.
 * A log that cannot be emptied would leave no way to delete anything.
 */
export function demandRoom(folder: string, bytes: number): void {
  keepReserve(folder);
  const log = statSync(join(folder, `${DATABASE}-wal`), { throwIfNoEntry: false })?.size ?? 0;
  if (freeBytes(folder) < log + 2 * bytes + RESERVE_BYTES) throw diskFull(folder, "its disk is full");
}

export function keepReserve(folder: string): void {
  if (existsSync(reserveIn(folder)) || freeBytes(folder) < 2 * RESERVE_BYTES) return;
  // Random, since a file system that compresses would give zeros no room.
  writeFileSync(reserveIn(folder), randomBytes(RESERVE_BYTES));
}

/** Gives the reserve back to a disk that is short of room. */
export function spendReserve(folder: string): void {
  if (freeBytes(folder) < RESERVE_BYTES) rmSync(reserveIn(folder), { force: true });
}
