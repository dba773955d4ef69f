import type { AsyncBuffer, FileMetaData, SchemaElement } from "hyparquet";
import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import type { ReadOptions } from "../options.js";
import { type Bytes, readAll } from "./bytes.js";
import { type Column, columnarTable, type RowGroup } from "./columnar.js";
import { clockOf, isTimestamp, PARSERS, unreadTypeOf, writerOf } from "./parquet-cells.js";
import { zonesOf } from "./parquet-zones.js";
import { checkWidth, damaged } from "./refusals.js";
import type { Table } from "./table.js";

const BUILT_IN_CODECS = ["UNCOMPRESSED", "SNAPPY"];

export async function parquetTable(bytes: Bytes, { edition }: ReadOptions): Promise<Table> {
  const { asyncBufferFromFile, parquetMetadataAsync, parquetSchema } = await import("hyparquet");
  const { name, path } = bytes;
  const file = path ? await asyncBufferFromFile(path) : (new Uint8Array(await readAll(bytes)).buffer as ArrayBuffer);
  let metadata: FileMetaData;
  let schema: SchemaElement[];
  let zones: Map<string, string>;
  try {
    metadata = await parquetMetadataAsync(file);
    schema = parquetSchema(metadata).children.flatMap(({ element, children }) => (children.length ? [] : element));
    zones = zonesOf(metadata);
  } catch (error) {
    throw damaged(name, error);
  }
  checkWidth(name, schema.length);
  if (metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0) > LIMITS.unpackedBytes)
    throw new InputError(
      `${name} unpacks to more than the limit of ${formatCount(LIMITS.unpackedBytes)} bytes; split it`,
    );
  const columns = schema.map(
    (element): Column => ({
      name: element.name,
      // The first release took INT96 for UTC.
      clock: isTimestamp(element) ? clockOf(element, edition === 1 || zones.has(element.name)) : undefined,
      zone: zones.get(element.name),
      isFloat: element.type === "DOUBLE" || element.type === "FLOAT",
      unreadType: unreadTypeOf(element),
    }),
  );
  const groups = await groupsOf(file, metadata, schema);
  return columnarTable(name, [...bytes.packing, "Parquet"].join(", "), columns, groups);
}

async function groupsOf(file: AsyncBuffer, metadata: FileMetaData, schema: SchemaElement[]): Promise<RowGroup[]> {
  const { parquetRead } = await import("hyparquet");
  const codecs = metadata.row_groups.flatMap((group) => group.columns.map((chunk) => chunk.meta_data?.codec ?? ""));
  const { compressors } = codecs.every((codec) => BUILT_IN_CODECS.includes(codec))
    ? { compressors: undefined }
    : await import("hyparquet-compressors");
  let before = 0;
  return metadata.row_groups.map((group) => {
    const rowStart = before;
    before += Number(group.num_rows);
    return {
      rows: Number(group.num_rows),
      // A column at a time, since the library's rows would take several times the memory.
      async decode(wanted, rows) {
        const pages = new Map(wanted.map((index) => [schema[index].name, [] as ArrayLike<unknown>[]]));
        await parquetRead({
          file,
          metadata,
          compressors,
          parsers: PARSERS,
          columns: [...pages.keys()],
          rowStart,
          rowEnd: rowStart + rows,
          onChunk: ({ columnName, columnData }) => pages.get(columnName)?.push(columnData),
        });
        return wanted.map((index) => cellsOf(pages.get(schema[index].name) ?? [], writerOf(schema[index])));
      },
    };
  });
}

function* cellsOf(pages: readonly ArrayLike<unknown>[], write: (value: unknown) => string): Generator<string> {
  for (const page of pages) for (let at = 0; at < page.length; at++) yield page[at] == null ? "" : write(page[at]);
}
