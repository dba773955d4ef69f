import { gzipSync } from "node:zlib";
import { InputError } from "aura-sim";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { lines, read } from "./read.js";

const HEADER = "date,open,high,low,close,volume";
const GOOD = [HEADER, "2024-01-01,1,2,1,2,5", "2024-01-02,1,2,1,2,5", "2024-01-03,1,2,1,2,5"];
const bytes = Buffer.from(lines(...GOOD));
const after = (...rows) => lines(...GOOD, ...rows);

test.each([
  ["an empty file", "", /is empty/],
  ["a header alone", lines(HEADER), /holds no prices/],
  ["a web page", "<html>\n<p>404</p>\n</html>", /holds no prices/],
  ["only placeholders", lines("date,close,volume", "2024-01-01,null,0"), /holds no prices/],
  ["binary data", Buffer.alloc(100), /not text/],
  ["a word for a price", after("", "2024-01-04,1,oops,1,2,5"), /line 6, column 3 \(high\).*"oops"/],
  ["digits after a closing quote", after('2024-01-04,1,"2.5"3,1,2,5'), /line 5, column 3/],
  ["a bond's 32nds", lines("date,close", "2024-01-04,110'165", "2024-01-05,110'200"), /32nds; give `decimal[`:]/],
  ["hexadecimal", after("2024-01-04,1,0x10,1,2,5"), /line 5, column 3/],
  ["a broken first row", lines(HEADER, "2023-13-45,1,2,1,2,5", ...GOOD.slice(1)), /line 2, column 1/],
  ["minute 60", after("2024-01-04 10:59:00,1,2,1,2,5", "2024-01-04 10:60:00,1,2,1,2,5"), /line 6, column 1/],
  ["30 February", after("2024-02-30,1,2,1,2,5"), /line 5, column 1/],
  ["an unknown zone", after("2024-01-04 10:00 IST,1,2,1,2,5"), /line 5, column 1.*`timeZone`/],
  ["a zone's letters in the header", lines("Time (EET),Close", "2024-01-04 10:00,1"), /EET.*`timeZone`/],
  ["an unreadable time of day", lines("date,ms_of_day,close", "2024-01-04,52200000,1"), /"52200000".*time=-/],
  ["a small number among counts", lines("5,1", "1711377000,1", "1711377060,1", "1711377120,1"), /line 1, column 1/],
  ["bare thousands marks", lines("date,close,volume", "2024-01-04,1,100.5,7"), /line 2.*4 cells under 3 names/],
  ["bare decimal commas", lines("Datum,Kurs", "04.01.2024,11,5"), /3 cells under 2 names/],
  [
    "a second header in another order",
    lines("date,bid,ask", "2024-01-01,1,2", "date,ask,bid", "2024-01-02,2,1"),
    /line 3/,
  ],
  ["a volume alone", lines("date,volume", "2024-01-04,700"), /only a volume/],
  ["a service's error in JSON", '{"code":10001,"time":1711377000000}', /holds no prices: it is JSON/],
  ["a short quoted row", lines('"2024-01-01","1"', '"2024-01-02","1"', '"2024-01-03"', '"2024-01-04","1"'), /line 3/],
  ["a short row", after("2024-01-04,1,2,2,5", "2024-01-05,1,2,1,2,5"), /line 5.*cut short/],
  ["a long row", after("2024-01-04,1,2,1,2,5,000"), /line 5.*7 cells/],
  ["a cut row", `${after()}2024-01-04,1,2`, /line 5.*cut short/],
  ["a cut date", `${after()}2024-0`, /line 5.*cut short/],
  ["a cut quote", `${after()}"2024-01-04`, /line 5.*cut short/],
  ["text among the rows", after("Server error", "2024-01-04,1,2,1,2,5"), /line 5, column 1/],
  ["two bars at one time", after("2024-01-02,1,3,1,2,5"), /line 3 and line 5.*`duplicates[`:]/],
  [
    "the same in two files",
    { "a.csv": after(), "b.csv": lines(HEADER, "2024-01-02,1,3,1,2,5") },
    /a\.csv, line 3 and .*b\.csv, line 2/,
  ],
  ["files of two kinds", { "a.csv": after(), "b.csv": "2024-02-01,1\n" }, /one kind/],
  ["doubtful dates", lines("date,close", "01/02/2024,1", "01/03/2024,1"), /line 2.*01\/02\/2024.*`dateFormat[`:]/],
  ["dates in both orders", lines("13/02/2024,1", "02/14/2024,1"), /line 2/],
  ["short years that come first", lines("24/01/30,1", "24/01/31,1", "24/02/01,1"), /`dateFormat[`:]/],
  ["a doubtful comma", lines("date;close", "2024-01-01;1,234"), /1,234.*`decimal[`:]/],
  ["a doubtful point", lines("Datum;Kurs", "02.01.2024;16.769"), /16\.769.*`decimal[`:]/],
  ["both decimal marks", lines("2024-01-01;1.5", "2024-01-02;1,5"), /line 2.*`decimal[`:]/],
  ["symbols in rows", lines("date,ticker,close", "2024-01-01,A,1", "2024-01-02,B,2"), /"A", "B".*`symbol[`:]/],
  ["symbols in columns", lines("date,A.Close,B.Close", "2024-01-01,1,2"), /`symbol[`:]/],
  ["unknown columns", lines("date,gold,oil", "2024-01-01,1,2"), /`columns[`:]/],
  ["no header and an unusual order", "1711377000,10,12,10.5,11,7\n", /`columns[`:]/],
  ["half a bar", lines("date,open,close", "2024-01-01,1,2"), /no high or low/],
  ["times that a spreadsheet rounded", lines("time,close", "1.71138E+12,1"), /no column of times.*all their digits/],
  ["a long line", after("9".repeat(70_000)), /line 5.*65,536/],
  ["too many columns", `2024-01-01${",1".repeat(5000)}\n`, /4,096 columns/],
  ["a cut gzip", gzipSync(bytes).subarray(0, -12), /cut short/],
  ["a cut zip", zipSync({ "a.csv": bytes }).subarray(0, -12), /cut short/],
  ["a cut Parquet file", "PAR1 and no more", /cut short/],
  ["a zip of two tables", zipSync({ "a.csv": bytes, "b.csv": bytes }), /several files/],
  ["a gzip that swells", gzipSync(after() + `${" ".repeat(999)}\n`.repeat(30_000)), /200 times/],
])("refuses %s", async (_, contents, message) => {
  const error = await read(contents).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each([
  [{ columns: "close=Last" }, /no column "Last"/],
  [{ columns: "time,opne" }, /"opne"/],
  [{ dateFormat: "soon" }, /`dateFormat` must/],
  [{ timeZone: "Mars/Olympus" }, /not a time zone/],
  [{ duplicates: "some" }, /`duplicates` must/],
  [{ symbol: "XY" }, /no column of symbols/],
  [{ adjusted: true }, /no adjusted close/],
])("refuses the option %j", async (options, message) => {
  await expect(read(after(), options)).rejects.toThrow(message);
});
