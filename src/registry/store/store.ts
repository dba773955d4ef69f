import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { bytesOf } from "../../core/bytes.js";
import { InputError } from "../../core/errors.js";
import type { FinishedBatch } from "../../search/open-segment.js";
import { Connection } from "./connection.js";
import { deleteAndShrink } from "./deletion.js";
import { explain, UnusableStore } from "./errors.js";
import { DATABASE } from "./location.js";
import { isLocked, Lock } from "./lock.js";
import { demandRoom } from "./reserve.js";

/** A stored record. The store does not interpret its JSON. */
export interface Entry<Request = unknown, Summary = unknown> {
  readonly id: string;
  readonly kind: string;
  /** An ISO time. */
  readonly created: string;
  readonly request: Request;
  /** Null until the work is finished. */
  readonly summary: Summary | null;
}

/** `part` tells apart the sweeps of a record that has several. */
export interface Batch extends FinishedBatch {
  readonly part: number;
}

type RecordRow = Entry<string, string> & { readonly checksum: number };

interface BatchRow {
  readonly checksum: number;
  readonly failures: ArrayBuffer;
  readonly positions: ArrayBuffer;
  readonly cells: ArrayBuffer;
  readonly sums: ArrayBuffer | null;
}

/** Records and their batches. Everything is written with a checksum, and read only through it. */
export class Store<Request = unknown, Summary = unknown> {
  private readonly connection: Connection;

  /** Creates the store if there is none. */
  constructor(readonly folder: string) {
    this.connection = new Connection(folder);
  }

  static exists(folder: string): boolean {
    return existsSync(join(folder, DATABASE));
  }

  /** Throws unless the store can be written to, and its disk has room for so many bytes more. */
  demandRoom(bytes = 0): void {
    try {
      demandRoom(this.folder, bytes);
      this.connection.makeWritable();
    } catch (error) {
      throw explain(this.folder, error);
    }
  }

  /** An entry with an unused ID, not yet saved. */
  draft(kind: string, request: Request): Entry<Request, Summary> {
    // A letter first, so that no tool takes it for a number.
    const id = kind[0] + randomBytes(5).toString("hex").slice(1);
    if (this.has(id)) return this.draft(kind, request);
    return { id, kind, created: new Date().toISOString(), request, summary: null };
  }

  add(entry: Entry<Request, Summary>): void {
    const { id, kind, created, checksum, summary, request } = toRow(entry);
    const sql = "INSERT INTO records (id, kind, created, checksum, summary, request) VALUES (?, ?, ?, ?, ?, ?)";
    this.grow(request.length + (summary?.length ?? 0), () =>
      this.connection.change(sql, id, kind, created, checksum, summary, request),
    );
  }

  finish(entry: Entry<Request, Summary>): void {
    const { id, checksum, summary } = toRow(entry);
    const sql = "UPDATE records SET checksum = ?, summary = ? WHERE id = ?";
    this.grow(summary?.length ?? 0, () => this.connection.change(sql, checksum, summary, id));
  }

  /** Replaces an unfinished record's request. Its batches are kept or dropped in the same transaction. */
  rewrite(entry: Entry<Request, Summary>, { keepBatches }: { readonly keepBatches: boolean }): void {
    const { id, checksum, request } = toRow(entry);
    const { connection } = this;
    connection.transaction(() => {
      connection.change("UPDATE records SET checksum = ?, request = ? WHERE id = ?", checksum, request, id);
      if (!keepBatches) connection.change("DELETE FROM batches WHERE record = ?", id);
    });
  }

  /** The newest first. */
  ids(): string[] {
    // Without the alias, SQLite spells the name as the schema does, in which a flipped bit may have changed its case.
    return this.connection.query<Entry>("SELECT id AS id FROM records ORDER BY rowid DESC").map((row) => row.id);
  }

  /** The one ID that starts so. */
  resolve(prefix: string): string {
    const found = prefix === "" ? [] : this.ids().filter((id) => id.startsWith(prefix));
    if (found.length === 1) return found[0];
    throw new InputError(
      found.length === 0
        ? `there is no record "${prefix}" in ${this.folder}; aura runs lists them`
        : `${found.length} records start with ${prefix}, such as ${found[0]} and ${found[1]}; give more of the ID`,
    );
  }

  /** Undefined if it has been deleted. */
  get(id: string): Entry<Request, Summary> | undefined {
    // As blobs, because damaged text may not be UTF-8.
    const [row] = this.connection.query<Record<keyof RecordRow, ArrayBuffer>>(
      `SELECT checksum, CAST(kind AS BLOB) AS kind, CAST(created AS BLOB) AS created,
         CAST(request AS BLOB) AS request, CAST(coalesce(summary, 'null') AS BLOB) AS summary
       FROM records WHERE id = ?`,
      id,
    );
    if (!row) return undefined;
    const [kind, created, request, summary] = [row.kind, row.created, row.request, row.summary].map(textOf);
    if (Number(row.checksum) !== checksumOf(id, kind, created, request, summary)) throw this.damaged(id);
    return { id, kind, created, request: JSON.parse(request), summary: JSON.parse(summary) };
  }

  /** Deletes records, even damaged ones, and gives their space back. */
  delete(...ids: string[]): void {
    try {
      deleteAndShrink(this.connection, ids);
    } catch (error) {
      throw explain(this.folder, error);
    }
  }

  dropBatches(id: string): void {
    this.connection.transaction(() => this.connection.change("DELETE FROM batches WHERE record = ?", id));
  }

  addBatches(id: string, batches: readonly Batch[]): void {
    const sql = `INSERT INTO batches (record, part, slab, sets, checksum, failures, positions, cells, sums)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`;
    const bytes = batches.reduce((sum, { cells, sums }) => sum + cells.byteLength + (sums?.byteLength ?? 0), 0);
    this.grow(bytes, () => {
      for (const { part, segment, positions, cells, sums, failures } of batches) {
        const content = [JSON.stringify(failures), bytesOf(positions), bytesOf(cells), sums ? bytesOf(sums) : null];
        const checksum = checksumOf(`${id} ${part} ${segment}`, ...content);
        this.connection.change(sql, id, part, segment, positions.length, checksum, ...content);
      }
    });
  }

  batches(id: string, part: number, segment: number): FinishedBatch[] {
    const sql = `SELECT checksum, CAST(failures AS BLOB) AS failures, positions, cells, sums
                 FROM batches WHERE record = ? AND part = ? AND slab = ?`;
    return this.connection
      .query<BatchRow>(sql, id, part, segment)
      .map(({ checksum, failures, positions, cells, sums }) => {
        const content = [failures, positions, cells, sums].map((blob) => blob && new Uint8Array(blob));
        if (checksum !== checksumOf(`${id} ${part} ${segment}`, ...content)) throw this.damaged(id);
        return {
          segment,
          positions: new Int32Array(positions),
          cells: new Float64Array(cells),
          ...(sums && { sums: new Float64Array(sums) }),
          failures: JSON.parse(textOf(failures)),
        };
      });
  }

  /** Throws unless every batch of a record is sound. */
  checkBatches(id: string): void {
    const sql = "SELECT DISTINCT part, slab AS segment FROM batches WHERE record = ?";
    for (const { part, segment } of this.connection.query<Batch>(sql, id)) this.batches(id, part, segment);
  }

  /** Those of a record's sweeps that have any batch. */
  parts(id: string): number[] {
    const sql = "SELECT DISTINCT part FROM batches WHERE record = ? ORDER BY part";
    return this.connection.query<Batch>(sql, id).map((row) => row.part);
  }

  /** A batch with a negative segment holds the outcomes of shuffles, which are no rows. */
  countRows(id: string): number {
    const sql = "SELECT coalesce(sum(sets), 0) AS count FROM batches WHERE record = ? AND slab >= 0";
    return this.connection.query<{ count: number }>(sql, id)[0].count;
  }

  lock(id: string): Lock {
    return new Lock(this.folder, id);
  }

  isLocked(id: string): boolean {
    return isLocked(this.folder, id);
  }

  damaged(id: string): UnusableStore {
    return new UnusableStore(
      `record ${id} in the store ${this.folder} is damaged, and the store was left untouched; restore it from a backup, or drop the record with aura runs --delete ${id}`,
    );
  }

  close(): void {
    this.connection.close();
  }

  private grow(bytes: number, work: () => void): void {
    this.demandRoom(bytes);
    this.connection.transaction(work);
  }

  private has(id: string): boolean {
    return this.connection.query("SELECT 1 FROM records WHERE id = ?", id).length > 0;
  }
}

function toRow({ id, kind, created, ...entry }: Entry): RecordRow {
  const [request, summary] = [JSON.stringify(entry.request), JSON.stringify(entry.summary)];
  const checksum = checksumOf(id, kind, created, request, summary);
  return { id, kind, created, checksum, request, summary: entry.summary === null ? null : summary };
}

function checksumOf(...parts: (string | Uint8Array | null)[]): number {
  return parts.reduce<number>((sum, part) => (part === null ? sum : crc32(part, sum)), 0);
}

function textOf(blob: ArrayBuffer): string {
  return Buffer.from(blob).toString();
}
