import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { InputError, messageOf } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { MILLIS_PER_DAY } from "../../time/units.js";
import { type Bytes, wholeOf } from "./bytes.js";
import { checkWidth } from "./csv.js";
import { Replay } from "./replay.js";
import type { Batch, Row, Table } from "./table.js";

const BATCH_ROWS = 1024;
const BUILT_IN_CODECS = ["UNCOMPRESSED", "SNAPPY"];

/** The default is a Date, which drops what is finer than a millisecond. */
const PARSERS = {
  timestampFromMilliseconds: (millis: bigint) => millis * 1_000_000n,
  timestampFromMicroseconds: (micros: bigint) => micros * 1_000n,
  timestampFromNanoseconds: (nanos: bigint) => nanos,
  dateFromDays: (days: number) => new Date(days * MILLIS_PER_DAY).toISOString().slice(0, 10),
};

/** A Parquet file as a table of text, so that every rule about names, times and numbers holds for it too. */
export async function parquetTable(bytes: Bytes): Promise<Table> {
  const { name, path } = bytes;
  const file = path ? await asyncBufferFromFile(path) : (new Uint8Array(await wholeOf(bytes)).buffer as ArrayBuffer);
  let metadata: FileMetaData;
  let columns: SchemaElement[];
  try {
    metadata = await parquetMetadataAsync(file);
    columns = parquetSchema(metadata).children.flatMap(({ element, children }) => (children.length ? [] : element));
  } catch (error) {
    throw damaged(name, error);
  }
  checkWidth(name, columns.length);
  if (metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0) > LIMITS.unpackedBytes)
    throw new InputError(
      `${name} unpacks to more than the limit of ${formatCount(LIMITS.unpackedBytes)} bytes; split it`,
    );
  const batches = new Replay(batchesOf(name, file, metadata, columns));
  const { value: first } = await batches.preview().next();
  if (!first) throw new InputError(`${name} holds no prices: it has no rows; check the export`);
  return {
    name,
    format: [...bytes.packing, "Parquet"].join(", "),
    unit: "row",
    header: columns.map((column) => column.name),
    captions: [],
    sample: first.rows.slice(0, 100),
    stamps: new Map(columns.flatMap((column, index) => (isStamp(column) ? [[index, clockOf(column)] as const] : []))),
    decimal: columns.some(({ type }) => type === "DOUBLE" || type === "FLOAT") ? "point" : undefined,
    expectedRows: Number(metadata.num_rows),
    batches: (mode) => batches[mode](),
  };
}

async function* batchesOf(
  name: string,
  file: AsyncBuffer,
  metadata: FileMetaData,
  schema: readonly SchemaElement[],
): AsyncGenerator<Batch> {
  try {
    const codecs = metadata.row_groups.flatMap((group) => group.columns.map((chunk) => chunk.meta_data?.codec ?? ""));
    const { compressors } = codecs.every((codec) => BUILT_IN_CODECS.includes(codec))
      ? { compressors: undefined }
      : await import("hyparquet-compressors");
    const columns = schema.map((column) => column.name);
    const writers = schema.map(writerOf);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      let rows: unknown[][] = [];
      const onComplete = (read: unknown[][]): void => {
        rows = read;
      };
      await parquetRead({ file, metadata, columns, compressors, parsers: PARSERS, rowStart, rowEnd, onComplete });
      const toText = (row: unknown[]): Row => row.map((value, column) => (value == null ? "" : writers[column](value)));
      for (let at = 0; at < rows.length; at += BATCH_ROWS)
        yield { rows: rows.slice(at, at + BATCH_ROWS).map(toText), firstLine: rowStart + at + 1 };
      rowStart = rowEnd;
    }
  } catch (error) {
    throw damaged(name, error);
  }
}

function writerOf({ converted_type, logical_type, scale }: SchemaElement): (value: unknown) => string {
  const places =
    logical_type?.type === "DECIMAL" ? logical_type.scale : converted_type === "DECIMAL" ? scale : undefined;
  // The library scales decimals by an inexact power of ten, which spoils the last digits.
  return places ? (value) => String(Number((value as number).toPrecision(15))) : String;
}

function isStamp({ type, converted_type, logical_type }: SchemaElement): boolean {
  return type === "INT96" || logical_type?.type === "TIMESTAMP" || Boolean(converted_type?.startsWith("TIMESTAMP"));
}

function clockOf({ logical_type }: SchemaElement): "utc" | "wall" {
  return logical_type?.type === "TIMESTAMP" && !logical_type.isAdjustedToUTC ? "wall" : "utc";
}

function damaged(name: string, error: unknown): InputError {
  return new InputError(`${name} is cut short or damaged (${messageOf(error)}); export it again`);
}
