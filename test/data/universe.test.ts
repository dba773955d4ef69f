import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Piscina } from "piscina";
import { afterAll, expect, test, vi } from "vitest";
import { LIMITS } from "../../src/core/limits.js";
import { loadPrices } from "../../src/data/load.js";
import { loadUniverse } from "../../src/data/universe.js";

const root = mkdtempSync(join(tmpdir(), "aura-universe-"));
afterAll(() => rmSync(root, { recursive: true }));

function folder(files) {
  const path = mkdtempSync(join(root, "f"));
  for (const [name, text] of Object.entries<string>(files)) writeFileSync(join(path, name), text);
  return path;
}
const file = (text) => join(folder({ "all.csv": text }), "all.csv");
const closes = async (input) =>
  Array.from(await loadUniverse(input, {}), ([name, { columns }]) => [name, ...(columns.close ?? [])]);

const TWO = "date,close\n2024-01-02,10\n2024-01-03,11\n";
const WIDE = "date,LOW,BRK.B\n2024-01-02,10,\n2024-01-03,11,5.5\n";
const LONG = "date,ticker,close\n2024-01-03,LOW,11\n2024-01-03,BRK.B,5.5\n2024-01-02,LOW,10\nTotal,,26.5\n";

test.each([
  [
    "a folder",
    () =>
      folder({
        "LOW.csv.gz": gzipSync(TWO),
        "BRK.B.csv": "date,close\n2024-01-03,5.5\n",
        "README.txt": "x",
        ".a.csv": "",
      }),
  ],
  ["a long file", () => file(LONG)],
  ["a wide file", () => file(WIDE)],
  [
    "a row of tickers",
    () =>
      file(
        "Price,Close,Close,Volume,Volume\nTicker,LOW,BRK.B,LOW,BRK.B\nDate,,,,\n2024-01-02,10,,7,\n2024-01-03,11,5.5,8,9\n",
      ),
  ],
  ["an object", () => ({ LOW: file(TWO), "BRK.B": { time: [0n], close: [5.5] } })],
])("%s gives its members in the order of their names", async (_, input) => {
  expect(await closes(input())).toEqual([
    ["BRK.B", 5.5],
    ["LOW", 10, 11],
  ]);
});

test("the members of a wide file may be named by small numbers", async () => {
  const path = file('[{"date":"2024-01-02","1":10,"3":5},{"date":"2024-01-03","1":11,"3":6}]');
  expect(await closes(path)).toEqual([
    ["1", 10, 11],
    ["3", 5, 6],
  ]);
});

test("a source takes one column of a wide file", async () => {
  expect([...((await loadPrices({ path: file(WIDE), symbol: "LOW" })).columns.close ?? [])]).toEqual([10, 11]);
});

test("each member of a long file is adjusted alone", async () => {
  const path = file(
    "date,symbol,close,split\n2024-01-02,A,100,1\n2024-01-02,B,8,1\n2024-01-03,A,50,2\n2024-01-03,B,9,1\n",
  );
  expect(await closes(path)).toEqual([
    ["A", 100, 100],
    ["B", 8, 9],
  ]);
});

test("a short member takes its bar length and its order of dates from the others", async () => {
  const path = folder({
    "A.csv": "time,close\n13/01/2024 10:00,1\n13/01/2024 11:00,2\n",
    "B.csv": "time,close\n02/01/2024 10:00,1\n",
  });
  const short = (await loadUniverse(path, {})).get("B");
  expect(short?.barLength).toEqual({ nanos: 3_600_000_000_000n });
  expect(short?.time[0]).toBe(BigInt(Date.UTC(2024, 0, 2, 10)) * 1_000_000n);
});

test("broken members are named, and can be left out", async () => {
  const path = folder({ "A.csv": TWO, "B.csv": "", "C.csv": `${TWO}2024-01-04,x1\n` });
  await expect(closes(path)).rejects.toThrow(/member B cannot be read.*exclude.*B,C/);
  expect(await closes({ path, exclude: "B,C" })).toEqual([["A", 10, 11]]);
  await expect(closes({ path, exclude: "D" })).rejects.toThrow("has no member D");
  expect(await closes({ path: file(LONG), exclude: "LOW" })).toEqual([["BRK.B", 5.5]]);
});

test("a bad time in a member's first row is blamed on that member", async () => {
  const path = file("date,ticker,close\n2024-01-02,A,10\n2024-01-03,A,11\n2024-13-02,B,5\n2024-01-03,B,6\n");
  await expect(closes(path)).rejects.toThrow(/member B cannot be read.*line 4/);
  expect(await closes({ path, exclude: "B" })).toEqual([["A", 10, 11]]);
});

test("two files of one stem, and too many members, are refused", async () => {
  await expect(closes(folder({ "A.csv": TWO, "A.txt": TWO }))).rejects.toThrow("would both be the member A");
  const rows = Array.from({ length: LIMITS.members + 1 }, (_, at) => `2024-01-02,S${at},1\n`);
  await expect(closes(file(`date,symbol,close\n${rows.join("")}`))).rejects.toThrow("more than the limit");
});

test("oddities make one note", async () => {
  const notes: string[] = [];
  const odd = `${TWO}2024-01-04,\n`;
  await loadUniverse(folder({ "A.csv": odd, "B.csv": odd }), { onNote: (note) => notes.push(note) });
  expect(notes).toEqual([expect.stringContaining("2 members: 2 rows without prices skipped (first at A)")]);
});

test.runIf(availableParallelism() > 1)(
  "only a large folder is read on threads, to the same prices",
  { timeout: 60_000 },
  async () => {
    const run = vi.spyOn(Piscina.prototype, "run");
    await loadUniverse(folder({ "A.csv": TWO, "B.csv": TWO }), {});
    expect(run).not.toHaveBeenCalled();
    const rows = Array.from({ length: 4000 }, (_, at) => `${1_700_000_040 + 60 * at},${at + 1},${"x".repeat(1000)}\n`);
    const text = `time,close,remark\n${rows.join("")}`;
    const path = folder(Object.fromEntries([..."ABCDEFG"].map((name) => [`${name}.csv`, text])));
    const members = await loadUniverse(path, {});
    expect(run.mock.settledResults.map(({ type }) => type)).toContain("fulfilled");
    const alone = await loadPrices(join(path, "A.csv"));
    expect([...members.values()]).toEqual(new Array(7).fill(alone));
    run.mockRestore();
  },
);

test("a member of few rows keeps the bar length that it was given", async () => {
  const days = (count) => ({
    time: BigInt64Array.from({ length: count }, (_, day) => BigInt(Date.UTC(2024, 0, 1 + day)) * 1_000_000n),
    close: Array(count).fill(10),
  });
  const members = await loadUniverse({ long: days(9), short: { ...days(2), barLength: "1h" } }, {});
  expect(members.get("short")?.barLength).toEqual({ nanos: 3_600_000_000_000n });
});
