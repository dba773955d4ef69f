import { createReadStream, statSync } from "node:fs";
import type { Readable } from "node:stream";
import { InputError, messageOf } from "../../core/errors.js";
import { STANDARD_INPUT } from "../files.js";
import { withLevels } from "../layout/levels.js";
import { withTimesJoined } from "../layout/time-parts.js";
import type { LoadOptions, ReadOptions } from "../options.js";
import { type Bytes, magicBytesOf } from "./bytes.js";
import { csvTable } from "./csv.js";
import { Peekable } from "./peekable.js";
import type { Table } from "./table.js";
import { encodingOf, startOfText } from "./text.js";

const READ_BYTES = 1 << 20;
/** A header such as `[Date],[Close]` is no JSON. */
const JSON_START = /^\s*(\{\s*["}]|\[\s*([[{\]]|("[^"]*"|[\d.]+)\s*,))/;
const UNREAD_FORMATS: [RegExp, string][] = [
  [/^\xd0\xcf/, "an old .xls workbook, or one with a password; save it as .xlsx or CSV, without a password"],
  [/^FEA1/, "Feather of version 1; write it again with a current pandas or Arrow"],
  [/^DBN[^ -~]/, "in Databento's DBN format; convert it to CSV"],
  [/^(BZh\d1A|\xfd7zXZ|7z\xbc\xaf|Rar!)/, "packed with bzip2, xz, 7-Zip or RAR; unpack it first"],
];

/** Opens a file by what its first bytes say it is, and closes it when `use` ends. */
export async function withTable<T>(
  path: string,
  options: ReadOptions & LoadOptions,
  use: (table: Table) => Promise<T>,
): Promise<T> {
  const piped = path === STANDARD_INPUT;
  const name = piped ? "standard input" : path;
  if (piped && (process.stdin.isTTY || process.stdin.destroyed))
    throw new InputError("standard input has nothing to read; pipe a file into it, for one source only");
  const stream = piped ? process.stdin : createReadStream(path, { highWaterMark: READ_BYTES });
  const closers = [(): unknown => stream.destroy()];
  const abort = (): unknown => stream.destroy(new Error("aborted"));
  stream.on("error", () => {});
  options.signal?.addEventListener("abort", abort);
  try {
    options.signal?.throwIfAborted();
    const stats = piped ? undefined : statSync(path, { throwIfNoEntry: false });
    const bytes: Bytes = {
      name,
      chunks: new Peekable(chunksOf(stream, name)),
      ...(stats?.isFile() ? { path, size: stats.size } : { size: 0 }),
      packing: [],
      onClose: (close) => closers.push(close),
    };
    const prepared = (table: Table): Table =>
      withTimesJoined(options.edition === 1 ? table : withLevels(table), options);
    const table = await tableOf(bytes, options);
    return await use({ ...prepared(table), laterSheets: table.laterSheets?.map(prepared) });
  } catch (error) {
    options.signal?.throwIfAborted();
    throw error;
  } finally {
    options.signal?.removeEventListener("abort", abort);
    for (const close of closers) close();
  }
}

/** The table in a file, inside at most one layer of packing. Each format's library loads only when it is met. */
async function tableOf(bytes: Bytes, options: ReadOptions): Promise<Table> {
  const { name, packing } = bytes;
  const start = await magicBytesOf(bytes);
  const inside = async (unpack: () => Bytes | Promise<Bytes>): Promise<Table> => {
    if (packing.length > 0) throw new InputError(`${name} is packed twice; unpack it first`);
    return tableOf(await unpack(), options);
  };
  if (start.startsWith("\x1f\x8b")) return inside(async () => (await import("./gzip.js")).gunzip(bytes));
  if (start.startsWith("\x28\xb5\x2f\xfd") || start.startsWith("\x50\x2a\x4d\x18"))
    return inside(async () => (await import("./zstd.js")).unzstd(bytes));
  if (/^PK[^ -~]{2}/.test(start)) {
    const { isWorkbook, openArchive, unzip } = await import("./zip.js");
    const archive = await openArchive(bytes);
    if (!isWorkbook(archive)) return inside(() => unzip(archive));
    return (await import("./workbook.js")).workbookTable(archive, options);
  }
  if (start.startsWith("PAR1")) return (await import("./parquet.js")).parquetTable(bytes, options);
  if (start.startsWith("ARROW1") || start.startsWith("\xff\xff\xff\xff"))
    return (await import("./arrow.js")).arrowTable(bytes);
  const [, what] = UNREAD_FORMATS.find(([magic]) => magic.test(start)) ?? [];
  if (what) throw new InputError(`${name} is ${what}`);
  const encoding = await encodingOf(bytes, options.encoding);
  if (!JSON_START.test(await startOfText(bytes, encoding))) return csvTable(bytes, encoding, options);
  return (await import("./json.js")).jsonTable(bytes, encoding, options);
}

async function* chunksOf(stream: Readable, name: string): AsyncGenerator<Buffer> {
  try {
    yield* stream;
  } catch (error) {
    throw new InputError(`cannot read ${name}: ${messageOf(error)}; check the path and its permissions`);
  }
}
