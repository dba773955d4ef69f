// Arrow's file and stream formats. Feather is the first of them.

import { type Column as ArrowColumn, type Batch, type DataType, Type } from "@uwdata/flechette";
import { formatCount, LIMITS } from "../../core/limits.js";
import { MILLIS_PER_DAY } from "../../time/units.js";
import { openArrow, type PackedArrow } from "./arrow-buffers.js";
import { type Bytes, readAll } from "./bytes.js";
import { type Column, clockText, columnarTable, dateText, floatText, type RowGroup } from "./columnar.js";
import { checkUnpacked, checkWidth, damaged } from "./refusals.js";
import type { Table } from "./table.js";

type Writer = (value: never) => string;
type DictionaryBatch = Batch<unknown> & { readonly dictionary: ArrowColumn<unknown>; key(row: number): number };

const SINGLE_PRECISION = 1;
const PLAIN_TYPES: number[] = [Type.Null, Type.Bool, Type.Int, Type.Utf8, Type.LargeUtf8, Type.Utf8View];

export async function arrowTable(bytes: Bytes): Promise<Table> {
  const { name } = bytes;
  const tooLarge = `${name} is over the limit of ${formatCount(LIMITS.bufferedBytes)} bytes of Arrow; split it, or save it as Parquet`;
  const file = await readAll(bytes, LIMITS.bufferedBytes, tooLarge);
  let arrow: PackedArrow;
  try {
    arrow = openArrow(file, (size) => checkUnpacked(name, file.length, size));
  } catch (error) {
    throw damaged(name, error);
  }
  const { schema, children } = arrow.table;
  checkWidth(name, schema.fields.length);
  const types = schema.fields.map(({ type }) => (type.typeId === Type.Dictionary ? type.dictionary : type));
  const columns = types.map(
    (type, index): Column => ({
      name: schema.fields[index].name,
      ...(type.typeId === Type.Timestamp && {
        clock: type.timezone ? "utc" : "wall",
        zone: type.timezone ?? undefined,
      }),
      isFloat: type.typeId === Type.Float,
      unreadType: writerOf(type) ? undefined : Object.entries(Type).find(([, id]) => id === type.typeId)?.[0],
    }),
  );
  const batches = children[0]?.data ?? [];
  if (!children.every(({ data }) => data.every(({ length }, at) => length >= 0 && length === batches[at].length)))
    throw damaged(name, new Error("its columns differ in length"));
  const groups = batches.map(
    ({ length }, group): RowGroup => ({
      rows: length,
      decode: (wanted) =>
        Promise.all(wanted.map((at) => cellsOf(arrow, children[at].data[group], writerOf(types[at]) ?? String))),
    }),
  );
  return columnarTable(name, [...bytes.packing, "Arrow"].join(", "), columns, groups);
}

async function cellsOf(arrow: PackedArrow, batch: Batch<unknown>, write: Writer): Promise<Iterator<string>> {
  const coded = batch.type.typeId === Type.Dictionary ? (batch as DictionaryBatch) : undefined;
  for (const each of [batch, ...(coded?.dictionary.data ?? [])]) await arrow.unpack(each);
  function* cells(): Generator<string> {
    for (let row = 0; row < batch.length; row++) {
      const isNull = batch.nullCount > 0 && batch.validity && !batch.isValid(row);
      // The library's own copy of a dictionary was made before that was unpacked.
      const value = isNull ? null : coded ? coded.dictionary.at(Number(coded.key(row))) : batch.at(row);
      if (value === undefined) return;
      yield value === null ? "" : write(value as never);
    }
  }
  return cells();
}

/** How to write a type's values as a text file would hold them. Units count from 0 for seconds to 3 for nanoseconds. */
function writerOf(type: DataType): Writer | undefined {
  switch (type.typeId) {
    case Type.Float:
      return type.precision === SINGLE_PRECISION ? floatText : String;
    case Type.Decimal:
      return (ticks: bigint) => String(Number(`${ticks}e${-type.scale}`));
    case Type.Date:
      return (millis: number) => dateText(millis / MILLIS_PER_DAY);
    case Type.Time:
      return (count: bigint) => clockText(String(count), 3 * type.unit);
    case Type.Timestamp: {
      const nanos = 1000n ** BigInt(3 - type.unit);
      return (count: bigint) => String(count * nanos);
    }
    default:
      return PLAIN_TYPES.includes(type.typeId) ? String : undefined;
  }
}
