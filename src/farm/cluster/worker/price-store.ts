import { AuditError, InputError } from "../../../core/errors.js";
import type { Prices } from "../../../core/prices.js";
import { CHUNK_BYTES, chunkHashes, chunksOf } from "../wire/bytes.js";
import type { Manifest } from "../wire/orders.js";
import { Cache } from "./cache.js";

/** Resolves with the chunk that has this hash. */
export type Fetch = (hash: string) => Promise<Uint8Array>;

const NEEDED = { bars: ["open", "high", "low", "close"], quotes: ["bid", "ask", "mid"] };

/** A machine's one copy of the prices, in shared memory. It outlasts a sweep, so the next need not fetch them. */
export class PriceStore {
  private readonly times = new Cache<BigInt64Array>();
  private readonly columns = new Cache<Float64Array>();

  async load({ rows, time, columns, ...shape }: Manifest, fetch: Fetch): Promise<Prices> {
    if (!NEEDED[shape.kind].every((field) => field in columns)) throw new InputError("the prices lack a column");
    if ([time, ...Object.values(columns)].some(({ length }) => length !== Math.ceil((8 * rows) / CHUNK_BYTES)))
      throw new InputError("the prices have the wrong number of chunks");
    const labels = await this.times.get(`${rows} ${time}`, async () => {
      const column = new BigInt64Array(await download(time, rows, fetch));
      for (let row = 1; row < rows; row++)
        if (column[row] < column[row - 1]) throw new InputError("the prices are not in order of time");
      return column;
    });
    const loaded = Object.entries(columns).map(async ([field, hashes]) => {
      const values = await this.columns.get(`${rows} ${hashes}`, async () => {
        const column = new Float64Array(await download(hashes, rows, fetch));
        if (!column.every(Number.isFinite)) throw new InputError("a price is not a finite number");
        return column;
      });
      return [field, values];
    });
    return { ...shape, time: labels, columns: Object.fromEntries(await Promise.all(loaded)) };
  }

  /** Throws, and forgets everything, unless the prices still have their hashes. */
  check({ time, columns }: Prices, manifest: Manifest): void {
    const hashes = [time, ...Object.values(columns)].flatMap(chunkHashes);
    if (`${hashes}` === `${[manifest.time, ...Object.values(manifest.columns)]}`) return;
    this.times.clear();
    this.columns.clear();
    throw new AuditError("something wrote into the shared prices, so the results are void; nodes must only read them");
  }
}

async function download(hashes: readonly string[], rows: number, fetch: Fetch): Promise<SharedArrayBuffer> {
  const buffer = new SharedArrayBuffer(8 * rows);
  for (const [i, place] of chunksOf(new Uint8Array(buffer)).entries()) {
    const chunk = await fetch(hashes[i]);
    if (chunk.length !== place.length) throw new InputError("a chunk of the prices has the wrong length");
    place.set(chunk);
  }
  return buffer;
}
