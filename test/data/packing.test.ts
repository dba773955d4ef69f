import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { syntheticBars } from "aura-sim";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { auraJson, folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { daily, read } from "./read.js";
import { zstd } from "./writers.js";

/** The zstd command wrote this, with a checksum. */
const packed = readFileSync(new URL("packed/closes.csv.zst", import.meta.url));
const csv = daily("close", 1, 2);

test("zstd may have many blocks and frames", async () => {
  expect((await read(packed)).rows).toEqual(["2024-03-25 11.5", "2024-03-26 11.5", "2024-03-27 11.5"]);
  const bars = syntheticBars({ bars: 30_000 });
  const blocks = toCsv(bars).match(/.{1,100000}/gs);
  const { columns } = await read(Buffer.concat([zstd(...blocks.slice(0, 3)), zstd(...blocks.slice(3))]));
  expect(Buffer.from(columns.close.slice().buffer).equals(Buffer.from(bars.columns.close.slice().buffer))).toBe(true);
});

test("a universe's members may be in any container", async () => {
  const cwd = folder({
    "AAA.csv.zst": packed,
    "BBB.csv": csv,
    "CCC.jsonl.gz": gzipSync('{"date":"2024-01-01","close":1}'),
  });
  const { members } = await auraJson(["data", ".", "--universe"], { cwd });
  expect(members.map(({ name, rows }) => `${name} ${rows}`)).toEqual(["AAA 3", "BBB 2", "CCC 1"]);
});

test("no change of one byte in zstd gives other prices", async () => {
  const { rows } = await read(packed);
  for (let at = 4; at < packed.length; at += 3) {
    const changed = Buffer.from(packed);
    changed[at] ^= 1;
    const result = await read(changed).catch((error) => error);
    if (result instanceof Error) expect(result.name).toBe("InputError");
    else expect(result.rows).toEqual(rows);
  }
});

function zipWithMethod(method) {
  const zip = Buffer.from(zipSync({ "a.csv": Buffer.from(csv) }));
  zip.writeUInt16LE(method, zip.indexOf("PK\x01\x02") + 10);
  return zip;
}

test.each([
  ["cut zstd", packed.subarray(0, -3), /prices.csv is cut short or damaged/],
  ["a zstd bomb", zstd(csv, ...new Array(50_000).fill(1 << 17)), /200 times its size/],
  ["Deflate64", zipWithMethod(9), /zip method Deflate64, which is not supported/],
  ["an unknown zip method", zipWithMethod(77), /zip method 77/],
  ["two layers", gzipSync(packed), /packed twice/],
  ["xz", Buffer.from("fd377a585a00", "hex"), /xz.*unpack it first/],
])("refuses %s", async (_, contents, message) => {
  await expect(read(contents)).rejects.toThrow(message);
});
