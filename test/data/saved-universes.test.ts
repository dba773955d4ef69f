import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { loadPrices } from "../../src/data/load.js";
import { seemsUniverse } from "../../src/data/members/describe.js";
import { loadUniverse } from "../../src/data/universe.js";
import { folder } from "../support/cli.js";
import { xlsx } from "./writers.js";

const DATES = ["2023-12-28", "2023-12-29", "2024-01-02"];
const FIELDS = ["Open", "High", "Low", "Close", "Volume"];
const TICKERS = ["BRK.B", "LOW"];
const cell = (field, ticker, day) =>
  10 * (1 + TICKERS.indexOf(ticker)) + day + [0, 2, -1, 1, 500][FIELDS.indexOf(field)];
const rowOf = (ticker, day) => [DATES[day], ...FIELDS.map((field) => cell(field, ticker, day))];
const sheetOf = (ticker) => [["Date", ...FIELDS], ...DATES.map((_, day) => rowOf(ticker, day))];
const csv = (rows) => `${rows.join("\n")}\n`;
const long = (days, tickers = TICKERS) =>
  csv([["Date", ...FIELDS, "Ticker"], ...days.flatMap((day) => tickers.map((each) => [...rowOf(each, day), each]))]);
const file = (contents) => join(folder({ saved: contents }), "saved");
const expected = () => loadUniverse(file(long([0, 1, 2])), {});

const BY_PRICE = FIELDS.flatMap((field) => TICKERS.map((ticker) => ({ field, ticker, levels: [field, ticker] })));
const BY_TICKER = TICKERS.flatMap((ticker) => FIELDS.map((field) => ({ field, ticker, levels: [ticker, field] })));
const pairOf = ({ levels }) => `('${levels[0]}', '${levels[1]}')`;
const valuesOf = ({ field, ticker }) => DATES.map((_, day) => cell(field, ticker, day));

const FRAMES = {
  Parquet: (columns) => {
    const columnData = columns.map((each) => ({ name: pairOf(each), data: valuesOf(each), type: "DOUBLE" }));
    return Buffer.from(parquetWriteBuffer({ columnData: [...columnData, { name: "Date", data: DATES }] }));
  },
  JSON: (columns) => {
    const keyed = (each) => Object.fromEntries(valuesOf(each).map((value, day) => [Date.parse(DATES[day]), value]));
    return JSON.stringify(Object.fromEntries(columns.map((each) => [pairOf(each), keyed(each)])));
  },
  "JSON records": (columns) =>
    JSON.stringify(
      DATES.map((date, day) =>
        Object.fromEntries([["('Date', '')", date], ...columns.map((each) => [pairOf(each), valuesOf(each)[day]])]),
      ),
    ),
  xlsx: (columns) => {
    const [outer, inner] = columns === BY_PRICE ? ["Price", "Ticker"] : ["Ticker", "Price"];
    const merged = columns.map(({ levels }, at) => (levels[0] === columns[at - 1]?.levels[0] ? null : levels[0]));
    const rows = DATES.map((date, day) => [date, ...columns.map((each) => valuesOf(each)[day])]);
    return xlsx({ one: [[outer, ...merged], [inner, ...columns.map(({ levels }) => levels[1])], ["Date"], ...rows] });
  },
};

test.each(Object.keys(FRAMES))("a frame with two levels of columns is read from %s", async (format) => {
  for (const columns of [BY_PRICE, BY_TICKER]) {
    const path = file(FRAMES[format](columns));
    expect(await loadUniverse(path, {})).toEqual(await expected());
    expect(await loadPrices({ path, symbol: "LOW" })).toEqual((await expected()).get("LOW"));
  }
});

test.each([
  ["partitions", { "year=2023/part.csv": long([0, 1]), "year=2024/part.csv": long([2]) }],
  ["partitions that start with one member", { "n=1/a.csv": long([0, 1, 2], ["LOW"]), "n=2/b.csv": long([0, 1, 2]) }],
  ["files", { "2023.csv": long([0, 1]), "2024.csv": long([2]) }],
])("a long table may be cut into %s", async (_, files) => {
  const path = folder(files);
  expect(await loadUniverse(path, {})).toEqual(await expected());
  expect([...(await loadUniverse({ path, exclude: "BRK.B" }, {})).keys()]).toEqual(["LOW"]);
  expect(await seemsUniverse({ path })).toBe(true);
});

test("files of one symbol each are named by their stems, in partitions too", async () => {
  const path = folder({ "on=X/a.csv": long([0, 1], ["LOW"]), "on=Y/b.csv": long([0, 1], ["BRK.B"]) });
  expect([...(await loadUniverse(path, {})).keys()]).toEqual(["a", "b"]);
});

test("each sheet of prices is a member", async () => {
  const path = file(xlsx({ Notes: [["Saved by hand"]], LOW: sheetOf("LOW"), "BRK.B": sheetOf("BRK.B") }));
  expect(await loadUniverse(path, {})).toEqual(await expected());
  expect([...(await loadUniverse({ path, exclude: "LOW" }, {})).keys()]).toEqual(["BRK.B"]);
});

test("a broken row is named by its sheet", async () => {
  const path = file(xlsx({ A: sheetOf("LOW"), B: [...sheetOf("LOW"), ["2024-01-03", 1, 1, 1, "1x", 1]] }));
  await expect(loadUniverse(path, {})).rejects.toThrow(/the member B .*sheet B, row 5/);
});

test("wide sheets need a choice", async () => {
  const wide = [["Date", ...TICKERS], ...DATES.map((date) => [date, 1, 2])];
  const path = file(xlsx({ Close: wide, Volume: wide }));
  await expect(loadUniverse(path, {})).rejects.toThrow(/several tables .*"Close", "Volume".*table/);
  expect([...(await loadUniverse({ path, table: "Close" }, {})).keys()]).toEqual(TICKERS);
});
