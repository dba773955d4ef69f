import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Pool, run, sweep, walk } from "aura-sim";
import { afterAll, expect, test } from "vitest";
import { data, project } from "../registry/support.js";
import { aura, auraJson } from "../support/cli.js";

const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

const SETS = [
  { fast: 9, slow: 30, stop: 12.5 },
  { fast: 3, slow: 20, stop: 0 },
  { fast: 9, slow: 30, stop: 12.5 },
  { fast: 5, slow: 11, stop: 7 },
];
const CSV = `fast,slow,stop\n${SETS.map((set) => Object.values(set).join()).join("\n")}\n`;
const options = { pool, data, pip: 0.0001 };
const SWEEP = "sweep sma-cross --data bars.csv --pip 0.0001";

test("a list has a row for each of its sets, in its order, which is that set's run", async () => {
  const { rows, sets } = await sweep("sma-cross", { ...options, sets: SETS, params: { take: 40 } });
  expect(sets).toBe(4);
  for (const [i, set] of SETS.entries()) {
    const { params, metrics } = await run("sma-cross", { data, pip: 0.0001, params: { ...set, take: 40 } });
    expect(rows.at(i)).toEqual({ index: i, params, metrics });
  }
});

test("a parameter that a set leaves out keeps its given value, or its default", async () => {
  const { rows } = await sweep("sma-cross", { ...options, sets: [{ slow: 40 }, { fast: 4 }], params: { slow: 25 } });
  expect(Array.from(rows, ({ params }) => [params.fast, params.slow])).toEqual([
    [10, 40],
    [4, 25],
  ]);
});

test("each fold of a walk chooses from the list", async () => {
  const { folds } = await walk("sma-cross", { ...options, sets: SETS, train: "5d", test: "3d" });
  for (const { params } of folds) expect(SETS.map((set) => ({ ...set, take: 0 }))).toContainEqual(params);
});

test.each([
  ["plain", CSV],
  ["Excel's, with a byte order mark", `\ufeff${CSV.replaceAll("\n", "\r\n")},,\r\n`],
  ["with semicolons and decimal commas", CSV.replaceAll(",", ";").replaceAll(".", ",")],
  ["with tabs and no last line end", CSV.replaceAll(",", "\t").trimEnd()],
  ["with quotes and spaces", CSV.replace("fast,slow", '"fast", slow').replace("3,20", '"3", 20')],
  ["pandas', with an index and floats", ",fast,slow,stop\n0,9.0,30,12.5\n1,3.0,20,0\n2,9.0,30,12.5\n3,5.0,11,7\n"],
  ["JSON", JSON.stringify(SETS, null, 2)],
])("a file of sets gives the library's digest: %s", async (_, content) => {
  const { cwd } = project({ sets: content });
  expect((await sweep("sma-cross", { ...options, sets: join(cwd, "sets") })).digest).toBe(
    (await sweep("sma-cross", { ...options, sets: SETS })).digest,
  );
});

test("what --out wrote is a list, and a record replays once its file is gone", async () => {
  const { cwd } = project();
  const { digest } = await auraJson(`${SWEEP} -p fast=2..9 -p slow=8,20 --out rows.csv`, { cwd });
  const { id, ...listed } = await auraJson(`${SWEEP} --sets rows.csv --report report.html`, { cwd });
  expect(listed.digest).toBe(digest);
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain("--data bars.csv --sets rows.csv --pip");
  expect((await aura(`${SWEEP} --sets rows.csv --out rows.csv`, { cwd })).stderr).toContain("would overwrite an input");
  rmSync(join(cwd, "rows.csv"));
  expect(await auraJson(`replay ${id}`, { cwd })).toMatchObject({ identical: true });
});

test("a list may have titles above its names, and those in capitals", async () => {
  const { cwd } = project({ plain: "fast,slow\n3,20\n", saved: "sep=;\nMy sets\nslow;9\nFAST;Slow\n3;20\n" });
  const digestOf = async (name) => (await auraJson(`${SWEEP} --sets ${name}`, { cwd })).digest;
  expect(await digestOf("saved")).toBe(await digestOf("plain"));
});

test.each([
  ["fast,slow\n", "", /sets has no sets/],
  ["3,20\n4,30\n", "", /names no parameter; start it as in fast,slow/],
  ["fast,slwo\n3,20\n", "", /has no parameter slwo/],
  ["fast,fast\n3,20\n", "", /two columns named fast/],
  ["fast,slow\n3,20\n4\n", "", /set 2: it has 1 cell under 2 names/],
  ["fast,slow\n3,20\n4,\n", "", /set 2: parameter slow cannot be ""/],
  ["fast,slow\n3.5,20\n", "", /set 1: parameter fast must be a whole number/],
  ["fast,slow\n2..5,20\n", "", /set 1: .* give one number/],
  ["fast,slow\n3,20\n30,20\n", "", /where rejects set 2 of the list \(fast=30 slow=20/],
  ["fast,slow\n0,20\n", "", /sma: length/],
  ["[{fast: 3}]", "", /is not JSON/],
  ["[3, 20]", "", /set 1: a set is an object/],
  ["fast\n3\n", " -p fast=4", /gives fast already/],
  ["fast\n3\n", " -p slow=20,30", /give slow one value/],
])("the list %j%s is refused", async (content, flags, message) => {
  const { cwd } = project({ sets: content });
  const { code, stderr } = await aura(`${SWEEP} --sets sets${flags}`, { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
