import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { aura, folder } from "../support/cli.js";
import { daily, read } from "./read.js";
import { serial, xlsx } from "./writers.js";

const MARCH_25 = 45_376;
const sheet = (close, first = MARCH_25) => [["Date", "Close"], ...[0, 1].map((day) => [serial(first + day), close])];
const ROWS = ["2024-03-25 1.125", "2024-03-26 1.125"];
const plain = xlsx({ Prices: sheet(1.125) });

test.each([
  ["dates", plain],
  ["dates from 1904", xlsx({ Prices: sheet(1.125, MARCH_25 - 1462) }, { is1904: true })],
  [
    "days without a format",
    xlsx({
      A: [
        ["Date", "Close"],
        [MARCH_25, 1.125],
        [MARCH_25 + 1, 1.125],
      ],
    }),
  ],
  [
    "text",
    xlsx({
      A: [
        ["Datum", "Kurs"],
        ["25.03.2024", "1,1250"],
        ["26.03.2024", "1,1250"],
      ],
    }),
  ],
  [
    "a title, a margin and a footer",
    xlsx({ A: [["Gold"], [], ...sheet(1.125).map((row) => [null, ...row]), [], ["Source: a bank"]] }),
  ],
  [
    "other sheets",
    xlsx({
      Notes: [["Read me"]],
      Prices: sheet(1.125),
      Summary: [
        ["", "Volume", "Close"],
        ["Mean", 148_000_000, 1],
        ["Least", 7, 1],
        ["Count", 2, 2],
      ],
    }),
  ],
  ["gzip around it", gzipSync(plain)],
  ["a zip around it", zipSync({ "a.xlsx": plain })],
])("reads a workbook with %s", async (_, contents) => {
  expect((await read(contents)).rows).toEqual(ROWS);
});

test("every minute of a day is exact, in one column or two, and takes a zone", async () => {
  const minutes = Array.from({ length: 1440 }, (_, minute) => minute);
  const times = minutes.map((minute) => BigInt(Date.UTC(2024, 2, 25, -2, minute)) * 1_000_000n);
  const one = [["Time", "Close"], ...minutes.map((minute) => [serial(MARCH_25 + minute / 1440), 1])];
  const two = [["Date", "Time", "Close"], ...minutes.map((minute) => [serial(MARCH_25), serial(minute / 1440), 1])];
  for (const rows of [one, two]) expect([...(await read(xlsx({ rows }), { timeZone: "+02:00" })).time]).toEqual(times);
});

test("several sheets of prices need a choice", async () => {
  const workbook = xlsx({ AAA: sheet(2), BBB: sheet(1.125) });
  await expect(read(workbook)).rejects.toThrow(/several tables .*"AAA", "BBB".*table/);
  expect((await read(workbook, { table: "bbb" })).rows).toEqual(ROWS);
});

test("a sheet's rate of 0.05 may show as 5%, whatever its column is named", async () => {
  const cwd = folder({
    "p.csv": daily("close", 1, 2),
    "r.xlsx": xlsx({
      A: [
        ["Date", "Rate (%)"],
        [serial(45_000), 0.05],
      ],
    }),
  });
  const { stderr } = await aura("run sma-cross --data p.csv --cash 100 --interest r.xlsx", { cwd });
  expect(stderr).toContain("may be percent or fractions");
});

const altered = xlsx({ Prices: sheet(1.125) }, { level: 0 });
altered.write("9", altered.indexOf("1.125"));

test.each([
  ["a cut file", plain.subarray(0, 900), /prices.csv is cut short or damaged/],
  ["a changed digit", altered, /wrong checksum/],
  ["a bomb", xlsx({ A: " ".repeat(2e7) }), /200 times its size/],
  ["a far cell", xlsx({ A: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' }), /limit of [\d,]+ cells/],
  ["written times", xlsx({ A: '<row r="1"><c r="A1" t="d"><v>2024-03-25T09:30:00</v></c></row>' }), /Strict Open XML/],
  ["a bad price", xlsx({ A: [...sheet(1), [serial(MARCH_25 + 2), "x"]] }), /row 4, column 2 \(Close\)/],
  ["no prices", xlsx({ Notes: [["Read me"]] }), /no row of "Notes" has a time/],
  ["an old workbook", Buffer.from("d0cf11e0a1b11ae10000", "hex"), /old .xls workbook.*save it as .xlsx/],
  ["OpenDocument", zipSync({ "content.xml": Buffer.from("<a/>") }), /no .xlsx workbook/],
])("refuses %s", async (_, contents, message) => {
  await expect(read(contents)).rejects.toThrow(message);
});
