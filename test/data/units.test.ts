import { expect, test } from "vitest";
import { auraJson, folder } from "../support/cli.js";
import { daily, lines, read } from "./read.js";

const LEAN = lines("19980105 00:00,136300,162501,135000,162500,63150", "19980106 00:00,1003,1003,1003,1003,70");

test("Lean's whole prices need a divisor, which leaves the volume alone", async () => {
  await expect(read(LEAN)).rejects.toThrow(/ten-thousandths.*priceDivisor/);
  expect((await read(LEAN, { priceDivisor: 10_000 })).rows).toEqual([
    "1998-01-05 13.63 16.2501 13.5 16.25 63150",
    "1998-01-06 0.1003 0.1003 0.1003 0.1003 70",
  ]);
  expect((await read(LEAN, { priceDivisor: 1 })).columns.close[0]).toBe(162_500);
});

test("a divisor is exact in decimals, and holds for adjusted closes and dividends", async () => {
  const options = { priceDivisor: 100 };
  expect((await read(daily("close", 110.1, 0.7), options)).rows).toEqual(["2024-01-01 1.101", "2024-01-02 0.007"]);
  expect((await read(daily("close,adj close", "200,100"), options)).rows).toEqual(["2024-01-01 1"]);
  expect((await read(daily("close,dividend", "200,0", "100,100"), options)).rows[1]).toBe("2024-01-02 2");
});

test("a record keeps its divisor", async () => {
  const cwd = folder({ "a.csv": LEAN });
  const { id } = await auraJson(["run", "sma-cross", "--data", "a.csv", "--price-divisor", "10000"], { cwd });
  expect(JSON.stringify(await auraJson(["show", id], { cwd }))).toContain('"priceDivisor":10000');
  await auraJson(["replay", id], { cwd });
});

const counts = (name, first, step) => lines(`${name},close`, ...[0, 1, 2].map((row) => `${first + step * row},1.5`));

test.each([
  ["milliseconds from 00:00", counts("time", 0, 60_000), { dateFormat: "ms" }],
  ["seconds in a zone", counts("time", 34_200, 60), { dateFormat: "s", timeZone: "Asia/Tokyo" }],
  ["microseconds from 00:10", counts("time", 6e8, 6e7), {}],
  ["nanoseconds from 09:30", counts("time", 342e11, 6e10), {}],
  ["a column that says so", counts("time_since_midnight", 612_345_678, 7), {}],
  ["Lean's minutes", lines("34200000,1363,1625,1350,1625,63", "34260000,1363,1625,1350,1625,63"), {}],
])("times since midnight are refused: %s", async (_, text, options) => {
  await expect(read(text, options)).rejects.toThrow(/add the(ir)? dates/);
});

test("row numbers and the first days of 1970 are no times of day", async () => {
  expect((await read(counts("time", 0, 1), { dateFormat: "s" })).rows).toHaveLength(3);
  expect((await read(lines("date,close", "1970-01-01,1", "1970-01-02,2"))).rows).toHaveLength(2);
});

test.each(["adj_factor", "AdjustmentFactor", "cfacpr"])("a column %s is not passed over", async (name) => {
  const text = daily(`close,${name}`, "10,1", "5,2");
  await expect(read(text)).rejects.toThrow(/adjustment factors.*raw/);
  expect((await read(text, { raw: true })).rows[1]).toBe("2024-01-02 5");
  expect((await read(daily(`close,${name},adj_close`, "10,1,10", "5,2,10"))).rows[1]).toBe("2024-01-02 10");
});

test("up and down volumes add up", async () => {
  expect((await read(daily("open,high,low,close,up,down", "2,3,1,2,40,2"))).rows).toEqual(["2024-01-01 2 3 1 2 42"]);
});

test("the top of a book is read from names such as bids[0].price", async () => {
  const names = "asks[1].price,bids[1].price,asks[0].price,asks[0].amount,bids[0].price,bids[0].amount";
  expect((await read(daily(names, "12,9,11,5,10,6"))).rows).toEqual(["2024-01-01 10 11"]);
});
