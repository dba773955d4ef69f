import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { damaged, explain, isBusy, isUnwritable, UnusableStore } from "./errors.js";
import { DATABASE } from "./location.js";
import { APPLICATION_ID, MIGRATIONS } from "./schema.js";
import { openDatabase } from "./sqlite.js";

type Value = string | number | null | Uint8Array;

/** As SQLite's URIs name them, or "frozen" for a store on a disk that takes no writes. */
type Mode = "ro" | "rwc" | "frozen";

const BUSY_MILLIS = 60_000;
/** Up to this size every page is checked on opening. Past it, a batch is checked when it is read. */
const FULL_CHECK_BYTES = 16 << 20;

/**
 * A store's SQLite file, checked and brought up to date. The file is attached to a database in memory, because
 * libsql's `close` leaves a file open until its statements are collected, while DETACH closes it at once.
 */
export class Connection {
  private readonly database = openDatabase(":memory:", BUSY_MILLIS);
  private readonly path: string;
  private mode: Mode | undefined;

  constructor(
    readonly folder: string,
    private readonly migrations = MIGRATIONS,
  ) {
    this.path = join(folder, DATABASE);
    try {
      if (!existsSync(this.path)) createFolder(folder);
      try {
        this.open();
      } catch (error) {
        if (!isUnwritable(error) || !existsSync(this.path)) throw error;
        this.openFrozen();
      }
    } catch (error) {
      this.close();
      throw explain(folder, error);
    }
  }

  /** Values are always bound, never spliced into the SQL. */
  query<Row>(sql: string, ...values: Value[]): Row[] {
    return this.explained(() => this.database.prepare(sql).all(values) as Row[]);
  }

  change(sql: string, ...values: Value[]): void {
    this.explained(() => this.database.prepare(sql).run(values));
  }

  /** Makes all of `work`'s changes, or none. */
  transaction(work: () => void): void {
    const { database } = this;
    this.explained(() => {
      this.makeWritable();
      database.exec("BEGIN IMMEDIATE");
      try {
        work();
        database.exec("COMMIT");
      } finally {
        // After some failures, a full disk among them, SQLite has rolled back already.
        if (database.inTransaction) database.exec("ROLLBACK");
      }
    });
  }

  /** Throws if the disk takes no writes. */
  makeWritable(): void {
    this.explained(() => {
      if (this.mode === "frozen") this.open();
      this.attach("rwc");
    });
  }

  close(): void {
    this.detach();
    this.database.close();
  }

  private open(): void {
    // Closing a writable connection folds a leftover log into the file, which must not happen to a damaged one.
    this.attach(existsSync(`${this.path}-wal`) ? "ro" : "rwc");
    const version = this.version();
    this.checkPages(version);
    if (version === 0) this.format();
    if (version < this.migrations.length) this.migrate();
  }

  /** Even a reader writes an index of the log beside the file. This keeps that in memory, and takes no locks. */
  private openFrozen(): void {
    this.detach();
    const hasLog = statSync(`${this.path}-wal`, { throwIfNoEntry: false })?.size;
    const access = hasLog ? `vfs=${process.platform === "win32" ? "win32" : "unix"}-none` : "immutable=1";
    const attachAs = (name: string): void => {
      this.database.exec("PRAGMA locking_mode = EXCLUSIVE");
      this.change(`ATTACH ? AS ${name}`, `${pathToFileURL(this.path)}?mode=ro&${access}`);
      this.database.exec("PRAGMA locking_mode = NORMAL");
    };
    attachAs("store");
    this.mode = "frozen";
    const version = this.version();
    this.checkPages(version);
    if (version === this.migrations.length) return;

    // An older store is brought up to date in a copy.
    this.database.exec("DETACH store; ATTACH ':memory:' AS store");
    attachAs("older");
    for (const step of this.migrations.slice(0, version)) this.database.exec(step);
    for (const { name } of this.query<{ name: string }>("SELECT name FROM store.sqlite_schema WHERE type = 'table'"))
      this.database.exec(`INSERT INTO store.${name} SELECT * FROM older.${name}`);
    this.database.exec("DETACH older");
    for (const step of this.migrations.slice(version)) this.database.exec(step);
  }

  private attach(mode: Mode): void {
    if (mode === this.mode) return;
    this.detach();
    this.change("ATTACH ? AS store", `${pathToFileURL(this.path)}?mode=${mode}`);
    this.mode = mode;
    // With a write-ahead log, a power cut then loses the last commits at worst, and never the file.
    this.database.exec("PRAGMA store.synchronous = NORMAL");
  }

  private detach(): void {
    if (!this.mode) return;
    if (this.database.inTransaction) this.database.exec("ROLLBACK");
    this.database.exec("DETACH store");
    this.mode = undefined;
  }

  private version(): number {
    // One snapshot, since another process may be creating the store.
    this.database.exec("SAVEPOINT snapshot");
    const [owner, version, tables] = [
      "PRAGMA store.application_id",
      "PRAGMA store.user_version",
      "SELECT count(*) FROM store.sqlite_schema",
    ].map((sql) => Object.values(this.query<object>(sql)[0])[0] as number);
    this.database.exec("RELEASE snapshot");
    if (owner === 0 && version === 0 && tables === 0) return 0;
    if (owner !== APPLICATION_ID || version < 1) throw damaged(this.folder, `${DATABASE} is not Aura's`);
    if (version <= this.migrations.length) return version;
    throw new UnusableStore(
      `the store ${this.folder} is from a newer Aura (schema ${version}; this one reads ${this.migrations.length}) and was left untouched; upgrade aura-sim, or choose another ${optionText("store")}`,
    );
  }

  private checkPages(version: number): void {
    if (version === 0) return;
    const scope = statSync(this.path).size > FULL_CHECK_BYTES ? "records" : 1;
    const [{ integrity_check: verdict }] = this.query<{ integrity_check: string }>(
      `PRAGMA store.integrity_check(${scope})`,
    );
    if (verdict !== "ok") throw damaged(this.folder, messageOf(verdict.replace(/^\*{3}.*\n/, "")));
  }

  private migrate(): void {
    this.transaction(() => {
      for (const step of this.migrations.slice(this.version())) this.database.exec(step);
      this.database.exec(
        `PRAGMA store.application_id = ${APPLICATION_ID}; PRAGMA store.user_version = ${this.migrations.length}`,
      );
    });
  }

  /** Sets up an empty file. It is the one step for which SQLite does not wait for a lock. */
  private format(): void {
    this.attach("rwc");
    for (const deadline = Date.now() + BUSY_MILLIS; ; ) {
      try {
        this.database.exec(
          "PRAGMA store.page_size = 16384; PRAGMA store.auto_vacuum = INCREMENTAL; PRAGMA store.journal_mode = WAL",
        );
        return;
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
      }
    }
  }

  private explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw explain(this.folder, error);
    }
  }
}

function createFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  // It names the store's own files, since the folder may hold a user's too.
  const ignore = join(folder, ".gitignore");
  // A full disk leaves it empty.
  if (!statSync(ignore, { throwIfNoEntry: false })?.size) writeFileSync(ignore, `/${DATABASE}*\n/.gitignore\n`);
}
