import { createRequire } from "node:module";
import { messageOf, RunError } from "../../core/errors.js";

type Driver = typeof import("libsql");

export type Database = InstanceType<Driver>;

export function openDatabase(path: string, timeout?: number): Database {
  return new (driver())(path, { timeout });
}

function driver(): Driver {
  try {
    // Required, because Node scans the whole of an imported CommonJS file for its exports, which is slow.
    return createRequire(import.meta.url)("libsql");
  } catch (error) {
    const cause = `SQLite's binary for ${process.platform} on ${process.arch} cannot be loaded (${messageOf(error)})`;
    const remedy = "it is an optional dependency of libsql, so run npm install --include=optional on this machine";
    throw new RunError(`${cause}; ${remedy}, or work without a store`, { cause: error });
  }
}
