import type { ZSTDDecoder } from "zstddec/stream";
import { type Bytes, unpacked } from "./bytes.js";

const INPUT_BYTES = 1 << 16;
/** The library does not report an error, but yields nothing for ever. A step that works takes a byte at least. */
const MOST_IDLE_STEPS = INPUT_BYTES;

export async function zstdDecoder(): Promise<ZSTDDecoder> {
  const decoder = new (await import("zstddec/stream")).ZSTDDecoder();
  await decoder.init();
  return decoder;
}

export async function unzstd(bytes: Bytes): Promise<Bytes> {
  const waiting: Buffer[] = [];
  let packed = 0;
  function* input(): Generator<Buffer> {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      packed += next.length;
      yield next;
    }
  }
  const output = (await zstdDecoder()).decodeStreaming(input());

  /** The library asks for input without waiting, so it may run only while `reserve` pieces are at hand. */
  function* decode(reserve: number): Generator<Buffer> {
    for (let idle = 0; waiting.length >= reserve; ) {
      const before = packed;
      const { done, value } = output.next();
      if (done) return;
      idle = value.length > 0 || packed > before ? 0 : idle + 1;
      if (idle > MOST_IDLE_STEPS) throw new Error("wrong data or checksum");
      if (value.length > 0) yield Buffer.from(value.buffer, value.byteOffset, value.length);
    }
  }
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of bytes.chunks.read()) {
      for (let at = 0; at < chunk.length; at += INPUT_BYTES) waiting.push(chunk.subarray(at, at + INPUT_BYTES));
      yield* decode(1);
    }
    yield* decode(0);
  }
  // The library frees its memory only when its input ends.
  bytes.onClose(() => {
    waiting.length = 0;
    try {
      for (const _ of decode(0));
    } catch {
      // Input that ends early is an error to the library.
    }
  });
  return unpacked(bytes, "zstd", chunks(), () => packed);
}
