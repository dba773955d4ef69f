import { isExtraField } from "../../../core/definition.js";
import { AuditError, InputError } from "../../../core/errors.js";
import type { Prices } from "../../../core/prices.js";
import { CHUNK_BYTES, type ChunkStore, chunksOf, hashesOf } from "../protocol/chunks.js";
import type { JobSpec } from "../protocol/job-spec.js";

const NEEDED = { bars: ["open", "high", "low", "close"], quotes: ["bid", "ask", "mid"] };

/** A machine's one copy of the prices, in shared memory. It outlasts a sweep, so the next need not fetch them. */
export class PriceStore {
  /** `fetched` counts chunks, so that a download goes on where it stopped. `over` ends with the last sweep to use it. */
  private readonly columns = new Map<string, { buffer: SharedArrayBuffer; fetched: number; over: AbortSignal }>();
  private turn: Promise<unknown> = Promise.resolve();

  /** Loads take turns, so that no chunk is fetched twice. */
  load(specs: JobSpec["data"], chunks: ChunkStore, over: AbortSignal): Promise<Map<string, Prices>> {
    const loaded = this.turn.then(async () => {
      const data = new Map<string, Prices>();
      for (const [name, { rows, time: hashes, columns: fields, ...shape }] of specs) {
        if (!NEEDED[shape.kind].every((field) => field in fields)) throw new InputError("the prices lack a column");
        const time = new BigInt64Array(await this.fetch(hashes, rows, chunks, over));
        if (time.some((each, row) => each < time[row - 1])) throw new InputError("the prices are not in order of time");
        const columns: Record<string, Float64Array> = {};
        for (const [field, own] of Object.entries(fields)) {
          columns[field] = new Float64Array(await this.fetch(own, rows, chunks, over));
          // An empty cell of a strategy's own column is NaN.
          if (!isExtraField(field) && !columns[field].every(Number.isFinite))
            throw new InputError("a price is not a finite number");
        }
        data.set(name, { ...shape, time, columns });
      }
      for (const [key, column] of this.columns) if (column.over.aborted) this.columns.delete(key);
      return data;
    });
    this.turn = loaded.catch(() => {});
    return loaded;
  }

  /** Throws, and forgets everything, unless the prices still have their hashes. */
  check(data: ReadonlyMap<string, Prices>, specs: JobSpec["data"]): void {
    const actual = [...data.values()].flatMap(({ time, columns }) => [time, ...Object.values(columns)]);
    const expected = [...specs.values()].flatMap(({ time, columns }) => [time, ...Object.values(columns)]);
    if (`${actual.map(chunksOf).map(hashesOf)}` === `${expected}`) return;
    this.columns.clear();
    throw new AuditError("something wrote into the shared prices, so the results are void; nodes must only read them");
  }

  private async fetch(hashes: string[], rows: number, chunks: ChunkStore, over: AbortSignal): Promise<ArrayBufferLike> {
    const [key, count] = [`${rows} ${hashes}`, Math.ceil((8 * rows) / CHUNK_BYTES)];
    if (hashes.length !== count) throw new InputError("the prices have the wrong number of chunks");
    const column = { ...(this.columns.get(key) ?? { buffer: new SharedArrayBuffer(8 * rows), fetched: 0 }), over };
    for (this.columns.set(key, column); column.fetched < count; column.fetched++) {
      const place = new Uint8Array(column.buffer, column.fetched * CHUNK_BYTES).subarray(0, CHUNK_BYTES);
      const chunk = await chunks.get([hashes[column.fetched]]);
      if (chunk.length !== place.length) throw new InputError("a chunk of the prices has the wrong length");
      place.set(chunk);
    }
    return column.buffer;
  }
}
