import type { Redis } from "ioredis";
import { digestOf } from "../../../backtest/digest.js";
import { bytesOf } from "../../../core/bytes.js";

/** Small enough that nothing waits long behind one: it crosses a 10 Mbit/s link in under a second. */
export const CHUNK_BYTES = 1 << 20;
const LIFE_SECONDS = 300;

export type Chunk = readonly [hash: string, bytes: Uint8Array];

export function chunksOf(data: ArrayBufferView): Chunk[] {
  return Array.from({ length: Math.ceil(data.byteLength / CHUNK_BYTES) }, (_, i) => {
    const bytes = bytesOf(data).subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES);
    return [digestOf(bytes), bytes];
  });
}

export const hashesOf = (chunks: readonly Chunk[]): string[] => chunks.map(([hash]) => hash);

export class MissingChunk extends Error {}

/**
 * Bytes in Redis, by their hash. Prices, tasks and results all travel so, and BullMQ's jobs only name them.
 * Give it a connection of its own: a job's lock would lapse if its renewal waited behind a transfer.
 */
export class ChunkStore {
  constructor(
    private readonly redis: Redis,
    private readonly prefix: string,
  ) {}

  /** Uploads those that Redis lacks, one at a time. */
  async put(chunks: readonly Chunk[]): Promise<void> {
    const distinct = [...new Map(chunks)];
    const present = await Promise.all(distinct.map(([hash]) => this.redis.expire(this.keyOf(hash), LIFE_SECONDS)));
    for (const [i, [hash, bytes]] of distinct.entries())
      if (!present[i]) await this.redis.set(this.keyOf(hash), Buffer.from(bytes), "EX", LIFE_SECONDS);
  }

  /** Downloads one at a time, and joins them. A damaged chunk is deleted, so that it is uploaded again. */
  async get(hashes: readonly string[]): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (const hash of hashes) {
      const bytes = await this.redis.getBuffer(this.keyOf(hash));
      if (!bytes) throw new MissingChunk();
      if (digestOf(bytes) !== hash) throw await this.delete([hash]).then(() => new MissingChunk());
      parts.push(bytes);
    }
    return Buffer.concat(parts);
  }

  delete(hashes: readonly string[]): Promise<unknown> {
    return this.redis.unlink(hashes.map(this.keyOf));
  }

  private readonly keyOf = (hash: string): string => `${this.prefix}:chunk:${hash}`;
}
