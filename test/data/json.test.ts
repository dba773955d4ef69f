import { gzipSync } from "node:zlib";
import { describePrices } from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { auraJson, folder } from "../support/cli.js";
import { lines, read } from "./read.js";

const json = JSON.stringify;
const jsonLines = (records) => lines(...records.map((record) => json(record)));
const MILLIS = [1711377000000, 1711377300000];
const ISO = MILLIS.map((millis) => new Date(millis).toISOString());
const BAR = { open: 10, high: 12.5, low: 9, close: 11, volume: 5 };
const SHORT = { o: 10, h: 12.5, l: 9, c: 11 };
const VALUES = Object.values(BAR);
const ROWS = ["2024-03-25T14:30 10 12.5 9 11 5", "2024-03-25T14:35 10 12.5 9 11 5"];
const records = ISO.map((time) => ({ time, ...BAR }));
const arrays = MILLIS.map((time) => [time, ...VALUES]);
const mapped = (object, change) => Object.fromEntries(Object.entries(object).map(([key, each]) => [key, change(each)]));
const keyed = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]));
const lists = mapped(BAR, (value) => [value, value]);

test.each([
  ["arrays", arrays],
  ["arrays under a row of names", [["time", ...Object.keys(BAR)], ...arrays]],
  ["Binance's arrays", MILLIS.map((time) => [time, ...VALUES.map(String), time + 299_999, "55.1", 3])],
  ["arrays with an average before the volume", { result: { X: MILLIS.map((t) => [t, 10, 12.5, 9, 11, 10.5, 5, 3]) } }],
  ["records", records],
  ["records whose keys vary", [records[0], { note: "late", ...BAR, time: ISO[1] }]],
  ["records under a key", { count: 2, results: MILLIS.map((t) => ({ v: 5, vw: 10.4, ...SHORT, t, n: 3 })) }],
  ["nested sides", { candles: ISO.map((time) => ({ time, volume: 5, bid: mapped(SHORT, (p) => p - 1), mid: SHORT })) }],
  ["records keyed by time", keyed(MILLIS, BAR)],
  ["records keyed by row number", { ...records }],
  ["columns keyed by time", mapped(BAR, (value) => keyed(ISO, value))],
  ["names, an index and rows", { columns: Object.keys(BAR), index: MILLIS, data: [VALUES, VALUES] }],
  ["a schema and records", { schema: { fields: [{ name: "time" }, { name: "close" }] }, data: records }],
  ["columns as lists", { status: "ok", t: MILLIS, ...lists }],
  ["columns below their times", { result: [{ meta: { timezone: "EST" }, timestamp: MILLIS, quote: [lists] }] }],
  [
    "local times under a stated zone",
    {
      Meta: { "6. Time Zone": "US/Eastern" },
      Series: keyed(["2024-03-25 10:35:00", "2024-03-25 10:30:00"], {
        ...Object.fromEntries(Object.entries(BAR).map(([name, value], at) => [`${at + 1}. ${name}`, String(value)])),
      }),
    },
  ],
])("reads %s", async (_, value) => {
  expect((await read(json(value))).rows).toEqual(ROWS);
  expect((await read(`\ufeff${json(value, null, 2).replaceAll("\n", "\r\n")}`)).rows).toEqual(ROWS);
});

test.each([
  ["records", jsonLines(records)],
  ["arrays", jsonLines(arrays)],
  ["blank lines, in gzip", gzipSync(jsonLines(records).replaceAll("\n", "\r\n\r\n"))],
  ["UTF-16", Buffer.from(`\ufeff${jsonLines(records)}`, "utf16le")],
])("reads JSON Lines of %s", async (_, contents) => {
  expect((await read(contents)).rows).toEqual(ROWS);
});

test("nanoseconds and prices keep every bit", async () => {
  const nanos = fc.bigInt(1_700_000_000_000_000_000n, 1_800_000_000_000_000_000n);
  const price = fc.double({ min: 1e-9, max: 1e9, noNaN: true });
  const check = async (time, close) => {
    const prices = await read(`[{"time":${time},"close":${close}}]`, { barLength: "1s" });
    expect([prices.time[0], prices.columns.close[0]]).toEqual([time, close]);
  };
  await fc.assert(fc.asyncProperty(nanos, price, check), { seed: 1, numRuns: 25 });
});

test("Python's NaN is a missing value", async () => {
  expect((await read(json(records).replace(":10,", ": NaN,"))).rows[0]).toBe("2024-03-25T14:30 11 12.5 9 11 5");
});

test("Databento's nested billionths are prices", async () => {
  const record = (millis) => ({ hd: { ts_event: `${millis}000000`, rtype: 33 }, close: "11250000000" });
  expect([...(await read(jsonLines(MILLIS.map(record)))).columns.close]).toEqual([11.25, 11.25]);
});

test("tables under tickers are symbols, and a universe", async () => {
  const text = json({ bars: { AAA: records.slice(1), BBB: records }, next: null });
  await expect(read(text)).rejects.toThrow(/several symbols \("AAA", "BBB"\)/);
  expect((await read(text, { symbol: "BBB" })).rows).toEqual(ROWS);
  const { members } = await auraJson(["data", "-", "--universe"], { input: text });
  expect(members.map(({ rows }) => rows)).toEqual([1, 2]);
});

test("other tables need a choice", async () => {
  const text = json({ prices: MILLIS.map((time) => [time, 2.5]), caps: MILLIS.map((time) => [time, 900]) });
  await expect(read(text)).rejects.toThrow(/several tables .*"prices", "caps".*table/);
  await expect(read(text, { table: "x" })).rejects.toThrow(/no table "x"/);
  expect([...(await read(text, { table: "prices" })).columns.close]).toEqual([2.5, 2.5]);
});

test("a folder gives its JSON only if it has no other prices", async () => {
  expect((await read({ "a.json": json([records[0]]), "b.json": json([records[1]]) })).rows).toEqual(ROWS);
  expect(await read({ "a.jsonl": jsonLines(records), "metadata.json": "{}" })).toMatchObject({
    rows: ROWS,
    notes: [expect.stringContaining("1 JSON or xlsx file left out (first metadata.json)")],
  });
});

test("a folder's description names the JSON that it leaves out", async () => {
  const { oddities } = await describePrices(folder({ "a.jsonl": jsonLines(records), "metadata.json": "{}" }));
  expect(oddities).toEqual([expect.stringContaining("1 JSON or xlsx file left out (first metadata.json)")]);
});

test("a header in brackets is no JSON", async () => {
  expect((await read(lines("[Date],[Close]", "2024-03-25,11"))).rows).toEqual(["2024-03-25 11"]);
});

test("rates may be JSON, with percent signs", async () => {
  const run = async (name, rates) => {
    const cwd = folder({ [name]: rates, "p.csv": lines("date,close", "2024-01-01,10", "2024-01-02,11") });
    const args = ["run", "sma-cross", "--data", "p.csv", "--cash", "1000", "--interest", name];
    return (await auraJson(args, { cwd })).metrics;
  };
  expect(await run("r.json", json([{ date: "2023-12-01", rate: "5%" }]))).toEqual(
    await run("r.csv", lines("date,rate", "2023-12-01,5")),
  );
});

const many = Array.from({ length: 3000 }, (_, at) => ({ time: MILLIS[0] + 60_000 * at, close: 11 }));

test.each([
  ["a cut document", json(records).slice(0, -9), /prices.csv, line 1, character \d+: the JSON is cut short/],
  ["a cut line", jsonLines(records).slice(0, -3), /line 2: the JSON is cut short/],
  ["two values at one key", `{"${ISO[0]}":1,"${ISO[0]}":2}`, /Duplicate key/],
  ["lists of different lengths", json({ t: MILLIS, close: [1, 2], volume: [1] }), /volume is not as long/],
  ["endless nesting", "[".repeat(1e6), /nested too deeply/],
  ["too many arrays", `[${"[],".repeat(5e6)}[]]`, /limit of [\d,]+ arrays/],
  ["no rows", "[]", /holds no prices/],
  ["a late column", jsonLines([...many, { time: 1811377000000, close: 11, split: 2 }]), /line 3001.*no "split"/],
  ["letters for a zone", json({ timezone: "EST", v: { "2024-03-25 10:30": 1 } }), /EST.*timeZone/],
])("refuses %s", async (_, contents, message) => {
  await expect(read(contents)).rejects.toThrow(message);
});

test("a universe's description names the JSON that it leaves out", async () => {
  const files = { "A.jsonl": jsonLines(records), "B.jsonl": jsonLines(records), "C.json": "{}" };
  const { notes } = await auraJson(`data ${folder(files)} --universe`);
  expect(notes).toEqual([expect.stringContaining("1 JSON or xlsx file left out (first C.json)")]);
});
