import { readFileSync } from "node:fs";
import * as arrow from "@uwdata/flechette";
import { parquetWriteBuffer } from "hyparquet-writer";
import { compressFrameSync } from "lz4-napi";
import { expect, test } from "vitest";
import { read } from "./read.js";

const DAYS = [new Date("2024-03-25"), new Date("2024-03-26")];
const LZ4 = arrow.CompressionType.LZ4_FRAME;

/** Each column is its values and its type. */
function arrowFile(columns, options = {}) {
  const built = Object.entries(columns).map(([name, [values, type]]) => [name, arrow.columnFromArray(values, type)]);
  return Buffer.from(arrow.tableToIPC(arrow.tableFromColumns(built), { format: "file", ...options }));
}

function withLz4(
  columns,
  encode = (bytes) => compressFrameSync(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)),
) {
  arrow.setCompressionCodec(LZ4, { encode, decode: (bytes) => bytes });
  return arrowFile(columns, { codec: LZ4 });
}

// pyarrow wrote these: 300 minutes in two batches, with a dictionary of two symbols.
test.each(["lz4", "zstd"])("Feather packed with %s keeps its nanoseconds, zone and symbols", async (codec) => {
  const file = readFileSync(new URL(`packed/${codec}.feather`, import.meta.url));
  const { rows, zone } = await read(file, { symbol: "BBB" });
  expect([rows.length, rows[0], rows[149], zone]).toEqual([
    150,
    "2024-03-25T14:31:00.000000001 10.25",
    "2024-03-25T19:29:00.000000001 10.75",
    "Asia/Tokyo",
  ]);
  await expect(read(file.subarray(0, -20))).rejects.toThrow(/prices.csv is cut short or damaged/);
});

test.each(["file", "stream"])("an Arrow %s of dates, clocks, decimals and 32-bit floats", async (format) => {
  const columns = {
    date: [DAYS, arrow.dateDay()],
    time: [[34_200, 34_200], arrow.timeSecond()],
    close: [[1.0812, 1.0813], arrow.decimal(18, 4)],
    volume: [[1.1, null], arrow.float32()],
    levels: [[[1], [2]], arrow.list(arrow.int32())],
  };
  const file = arrowFile(columns, { format });
  expect((await read(file)).rows).toEqual(["2024-03-25T09:30 1.0812 1.1", "2024-03-26T09:30 1.0813 0"]);
  await expect(read(file, { extraColumns: ["levels"] })).rejects.toThrow(/levels is of the type List/);
  await expect(read(file.subarray(0, -8))).rejects.toThrow(/its end is missing/);
});

test("Arrow's timestamps without a zone take the one given", async () => {
  const file = arrowFile({ time: [DAYS.slice(1), arrow.timestamp()], close: [[2], arrow.float64()] });
  expect((await read(file, { timeZone: "+02:00", barLength: "1h" })).rows).toEqual(["2024-03-25T22:00 2"]);
});

test("an Arrow column that is not read is not unpacked", async () => {
  const columns = { date: [DAYS, arrow.dateDay()], close: [[1, 2], arrow.float64()] };
  const blob = [[new Uint8Array(500), new Uint8Array(500)], arrow.binary()];
  const file = withLz4({ ...columns, blob }, (bytes) => (bytes.length >= 1000 ? Buffer.from("not lz4!") : bytes));
  expect((await read(file)).rows).toEqual(["2024-03-25 1", "2024-03-26 2"]);
});

test("a damaged count in Arrow is refused", async () => {
  const file = readFileSync(new URL("packed/lz4.feather", import.meta.url));
  // The high byte of the length of a list in the first batch's metadata.
  file[775] ^= 0x7f;
  await expect(read(file)).rejects.toThrow(/cut short or damaged/);
}, 30_000);

test("an Arrow bomb is refused before it is unpacked", async () => {
  const file = withLz4({ close: [new Float64Array(2e6), arrow.float64()] }, () => Buffer.from("not lz4!"));
  await expect(read(file)).rejects.toThrow(/200 times its size/);
});

test("a Parquet column of intervals matters only if it is read", async () => {
  const file = parquetWriteBuffer({
    schema: [
      { name: "root", num_children: 3 },
      { name: "date", type: "BYTE_ARRAY", converted_type: "UTF8", repetition_type: "REQUIRED" },
      { name: "close", type: "DOUBLE", repetition_type: "REQUIRED" },
      {
        name: "held",
        type: "FIXED_LEN_BYTE_ARRAY",
        type_length: 12,
        converted_type: "INTERVAL",
        repetition_type: "REQUIRED",
      },
    ],
    columnData: [
      { name: "date", data: ["2024-03-25"] },
      { name: "close", data: [1.5] },
      { name: "held", data: [new Uint8Array(12)] },
    ],
  });
  expect((await read(Buffer.from(file))).rows).toEqual(["2024-03-25 1.5"]);
  await expect(read(Buffer.from(file), { extraColumns: ["held"] })).rejects.toThrow(/held is of the type INTERVAL/);
});

test("a Parquet column that is not read is not decoded past the first rows", async () => {
  const columnData = [
    { name: "date", data: DAYS, type: "TIMESTAMP" },
    { name: "close", data: [1.5, 2.5], type: "DOUBLE" },
    { name: "extra", data: [1, "spoilt"], type: "JSON" },
  ];
  const file = Buffer.from(
    parquetWriteBuffer({ columnData, rowGroupSize: 1, codec: "UNCOMPRESSED", statistics: false }),
  );
  file.write("{", file.indexOf('"spoilt'));
  expect((await read(file)).rows).toEqual(["2024-03-25 1.5", "2024-03-26 2.5"]);
  await expect(read(file, { extraColumns: ["extra"] })).rejects.toThrow(/damaged/);
});
