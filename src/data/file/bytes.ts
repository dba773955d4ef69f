import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { Peekable } from "./peekable.js";
import { checkUnpacked, damaged } from "./refusals.js";

/** Price files seldom have a higher compression ratio than this. */
const USUAL_RATIO = 8;

/** The contents of an open file. */
export interface Bytes {
  readonly name: string;
  readonly chunks: Peekable<Buffer>;
  /** Set if the same bytes can be read there in any order. */
  readonly path?: string;
  /** A generous guess, or 0 for a pipe. */
  readonly size: number;
  /** What they were unpacked from. */
  readonly packing: readonly string[];
  onClose(close: () => unknown): void;
}

/** The first six bytes, a character each. */
export async function magicBytesOf({ chunks }: Bytes): Promise<string> {
  let start = "";
  for await (const chunk of chunks.preview()) {
    start += chunk.toString("latin1", 0, 6 - start.length);
    if (start.length === 6) break;
  }
  return start;
}

/** For formats that cannot be read from start to end. */
export async function readAll(
  bytes: Bytes,
  limit: number = LIMITS.bufferedBytes,
  tooLarge = `${bytes.name} is over ${formatCount(limit)} bytes; save it as a plain file first`,
): Promise<Buffer> {
  if (bytes.path && bytes.size > limit) throw new InputError(tooLarge);
  const parts: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes.chunks.read()) {
    size += chunk.length;
    if (size > limit) throw new InputError(tooLarge);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

/** What a decompressor makes of `bytes`, within the limits. `packed` tells how much it has taken so far. */
export function unpacked(bytes: Bytes, packing: string, output: AsyncIterable<Buffer>, packed: () => number): Bytes {
  async function* chunks(): AsyncGenerator<Buffer> {
    let size = 0;
    try {
      for await (const chunk of output) {
        size += chunk.length;
        checkUnpacked(bytes.name, packed(), size);
        yield chunk;
      }
    } catch (error) {
      throw damaged(bytes.name, error);
    }
  }
  const size = bytes.size * USUAL_RATIO;
  return { ...bytes, chunks: new Peekable(chunks()), path: undefined, size, packing: [packing] };
}
