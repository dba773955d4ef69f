import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { crc32 } from "node:zlib";
import yauzl, { type Entry, type Options, type ZipFile } from "yauzl";
import { InputError } from "../../core/errors.js";
import { listed } from "../messages.js";
import { type Bytes, readAll } from "./bytes.js";
import { Peekable } from "./peekable.js";
import { checkUnpacked, damaged } from "./refusals.js";

const NON_DATA_ENTRY = /\/$|(^|\/)(__MACOSX\/|\.[^/]*$)/;
const TABLE_ENTRY = /\.(csv|tsv|parquet|feather|arrow|jsonl|ndjson)$/i;
/** By their numbers in the zip specification. */
const OTHER_METHODS: Record<number, string> = {
  9: "Deflate64",
  12: "bzip2",
  14: "LZMA",
  93: "zstd",
  95: "xz",
  98: "PPMd",
};

/** An open zip file. */
export interface Archive {
  readonly bytes: Bytes;
  /** Its path, or all of it. */
  readonly source: string | Buffer;
  readonly entries: readonly Entry[];
  /** An entry's contents, checked against its size and checksum. */
  read(entry: Entry): AsyncGenerator<Buffer>;
}

export async function openArchive(bytes: Bytes): Promise<Archive> {
  const { name } = bytes;
  const source = bytes.path ?? (await readAll(bytes));
  const options = { autoClose: false };
  const entries: Entry[] = [];
  let zip: ZipFile;
  try {
    zip =
      typeof source === "string"
        ? await promisify<string, Options, ZipFile>(yauzl.open)(source, options)
        : await promisify<Buffer, Options, ZipFile>(yauzl.fromBuffer)(source, options);
    bytes.onClose(() => zip.close());
    await new Promise((resolve, reject) => {
      zip.on("entry", (entry: Entry) => entries.push(entry));
      zip.on("end", resolve).on("error", reject);
    });
  } catch (error) {
    throw damaged(name, error);
  }
  async function* read(entry: Entry): AsyncGenerator<Buffer> {
    checkMethod(name, entry);
    try {
      const stream = await promisify<Entry, Readable>(zip.openReadStream.bind(zip))(entry);
      bytes.onClose(() => stream.destroy());
      let sum = 0;
      for await (const chunk of stream) {
        sum = crc32(chunk, sum);
        yield chunk;
      }
      if (sum !== entry.crc32) throw new Error("wrong checksum");
    } catch (error) {
      throw damaged(name, error);
    }
  }
  return { bytes, source, entries, read };
}

export function isWorkbook({ entries }: Archive): boolean {
  return entries.some(({ fileName }) => fileName === "[Content_Types].xml" || fileName === "content.xml");
}

/** The contents of an archive's one table. */
export function unzip({ bytes, entries, read }: Archive): Bytes {
  const { name } = bytes;
  const files = entries.filter(({ fileName }) => !NON_DATA_ENTRY.test(fileName));
  if (files.length === 0) throw new InputError(`${name} is an empty archive; check the download`);
  // Vendors pack a status report beside the prices.
  const tables = files.length > 1 ? files.filter(({ fileName }) => TABLE_ENTRY.test(fileName)) : files;
  if (tables.length !== 1)
    throw new InputError(
      `${name} holds several files (${listed(files.map((file) => file.fileName))}); unpack it first`,
    );
  const [entry] = tables;
  checkUnpacked(name, entry.compressedSize, entry.uncompressedSize);
  const chunks = new Peekable(read(entry));
  return { ...bytes, chunks, path: undefined, size: entry.uncompressedSize, packing: ["zip"] };
}

function checkMethod(name: string, entry: Entry): void {
  const method = entry.compressionMethod;
  if (entry.isEncrypted()) throw new InputError(`${name} has a password; unpack it first`);
  if (method !== 0 && method !== 8)
    throw new InputError(
      `${name} is packed by the zip method ${OTHER_METHODS[method] ?? method}, which is not supported; unpack it first, or zip it with Deflate`,
    );
}
