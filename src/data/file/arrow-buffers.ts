// The library would unpack every column of an Arrow file at once. It is given empty buffers instead, which take no
// memory until they are written, and each is filled when its column is read.

import { Script } from "node:vm";
import {
  type Batch,
  type Codec,
  CompressionType,
  getCompressionCodec,
  setCompressionCodec,
  type Table,
  tableFromIPC,
} from "@uwdata/flechette";

type Unpack = (packed: Buffer, size: number) => Promise<Uint8Array>;

export interface PackedArrow {
  readonly table: Table;
  /** Must end before the batch is read. */
  unpack(batch: Batch<unknown>): Promise<void>;
}

const LEAST_MILLIS = 3000;
const BYTES_PER_MILLI = 1000;
const FILE_MARK = "ARROW1";
const END_OF_STREAM = "\xff\xff\xff\xff\0\0\0\0";
const CODECS = new Map<0 | 1, Unpack>([
  [CompressionType.LZ4_FRAME, async (packed) => (await import("lz4-napi")).decompressFrame(packed)],
  [
    CompressionType.ZSTD,
    async (packed, size) => (await (await import("./zstd.js")).zstdDecoder()).decode(packed, size),
  ],
]);

/** `checkSize` is told how many bytes the file unpacks to so far, before any is unpacked. */
export function openArrow(file: Buffer, checkSize: (size: number) => void): PackedArrow {
  const end = file.toString("latin1", 0, FILE_MARK.length) === FILE_MARK ? FILE_MARK : END_OF_STREAM;
  if (file.toString("latin1", file.length - end.length) !== end) throw new Error("its end is missing");
  const fillers = new WeakMap<ArrayBufferLike, () => Promise<void>>();
  const others = Array.from(CODECS.keys(), (type) => [type, getCompressionCodec(type)] as const);
  let total = 0;
  for (const [type, unpack] of CODECS) {
    const decode = (packed: Uint8Array, size: number): Uint8Array => {
      total += size;
      checkSize(total);
      const bytes = new Uint8Array(size);
      fillers.set(bytes.buffer, async () => {
        const contents = size === 0 ? bytes : await unpack(Buffer.from(packed), size);
        if (contents.length !== size) throw new Error("a column has the wrong size");
        bytes.set(contents);
      });
      return bytes;
    };
    setCompressionCodec(type, { decode, encode: (bytes) => bytes });
  }
  let table: Table;
  try {
    table = outlineOf(file);
  } finally {
    // The program around us may use the library too.
    for (const [type, codec] of others) setCompressionCodec(type, codec as Codec);
  }
  return {
    table,
    async unpack({ validity, offsets, values, data = [] }: Batch<unknown> & { data?: Uint8Array[] }) {
      for (const { buffer } of [validity, offsets, values, ...data].filter(ArrayBuffer.isView)) {
        await fillers.get(buffer)?.();
        fillers.delete(buffer);
      }
    },
  };
}

/**
 * Finding the columns takes milliseconds. But the library trusts each count in the file, and would work for hours
 * through a damaged one.
 */
function outlineOf(file: Buffer): Table {
  const read = (): Table => tableFromIPC(file, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true });
  const timeout = LEAST_MILLIS + Math.ceil(file.length / BYTES_PER_MILLI);
  try {
    return new Script("read()").runInNewContext({ read }, { timeout });
  } catch (error) {
    const isEndless = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isEndless ? new Error("its list of contents does not end") : error;
  }
}
