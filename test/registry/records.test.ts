import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compare, deleteRecords, listRecords, run, show, sweep } from "aura-sim";
import { describe, expect, test } from "vitest";
import { aura, auraJson } from "../support/cli.js";
import { strategyWithNode } from "../support/strategy-files.js";
import { cutShort, data, GRID, project, SLOW, snapshot, sql } from "./support.js";

const SWEEP = "sweep sma-cross --data bars.csv -p fast=2..12 -p slow=10..40:2 --workers 1";

test("the library stores only when asked, and the command line unless told not to", async () => {
  const { cwd, store } = project();
  expect((await run("sma-cross", { data })).id).toBeNull();
  expect((await auraJson(`${SWEEP} --no-store`, { cwd })).id).toBeNull();
  expect(readdirSync(cwd)).toEqual(["bars.csv"]);
  const { id, digest, metrics } = await auraJson("run sma-cross --data bars.csv", { cwd });
  expect(await auraJson("runs", { cwd })).toMatchObject([{ id, kind: "run", status: "finished", digest }]);
  expect(await auraJson(`show ${id.slice(0, 3)}`, { cwd })).toMatchObject({ id, metrics });
  expect(readdirSync(store).sort()).toEqual([".gitignore", "aura.db", "aura.db-reserve"]);
});

test("a sweep with no time limit can be shown, replayed and reported", async () => {
  const { cwd, store, file } = project();
  const { id } = await sweep("sma-cross", { data: file, store, workers: 1, timeout: Infinity });
  for (const command of [`show ${id}`, `replay ${id}`, `resume ${id}`, "report --out report.html"])
    expect(await aura(command, { cwd }), command).toMatchObject({ code: 0, stderr: "" });
});

describe("show", () => {
  test("ranks and filters as the sweep itself would have, over several segments", async () => {
    const { store } = project();
    const options = { data, pip: 0.0001, params: { ...GRID, stop: "0..20", take: "0..20" }, workers: 1 };
    const { id, rows, top, digest } = await sweep("sma-cross", { ...options, store, rank: "netPips", top: 3 });
    expect(rows.length).toBeGreaterThan(65_536);
    expect(await show(id, { store })).toMatchObject({ rank: "netPips", top, digest, matched: rows.length });

    const kept = [...rows].filter(({ params, metrics }) => metrics.trades >= 12 && params.fast !== 2);
    const shown = await show(id, { store, where: ["trades>=12", "fast != 2"], rank: "maxDrawdownPips", top: 5 });
    expect(shown.matched).toBe(kept.length);
    expect(shown.top).toEqual(kept.sort((a, b) => a.metrics.maxDrawdownPips - b.metrics.maxDrawdownPips).slice(0, 5));
  });

  test("exports the sweep's own file, with errors and choices as text", async () => {
    const failing = strategyWithNode(
      `if (length === 4) throw new Error("'); DROP TABLE records; --"); ctx.emit(price);`,
    )
      .replace("int, sma", "choice, int, sma")
      .replace("{ length: int(5) }", `{ length: int(5), label: choice(["=1+1", "it's"]) }`);
    const { cwd, store } = project({ "mine.ts": failing });
    const swept = await aura("sweep mine.ts --data bars.csv -p length=3..5 -p label==1+1,it's --out a.csv", { cwd });
    expect(swept.code).toBe(1);
    expect((await aura("show s --out b.csv", { cwd })).stdout).toContain("6 sets, 2 failed");
    const text = readFileSync(join(cwd, "b.csv"), "utf8");
    expect(text).toBe(readFileSync(join(cwd, "a.csv"), "utf8"));
    expect(text).toMatch(/^4,'=1\+1,.*DROP TABLE records/m);
    expect((await show("s", { store, where: "label=it's" })).matched).toBe(3);
    await expect(show("' OR 1=1 --", { store })).rejects.toThrow("there is no record");
  });

  test.each([
    ["trades", /it is not a condition/],
    ["profit>1", /there is no column profit/],
    ["trades>1 and fast<3", /write && for and/],
  ])("refuses the condition %s", async (where, message) => {
    const { store } = project();
    await sweep("sma-cross", { data, store, workers: 1 });
    await expect(show("s", { store, where })).rejects.toThrow(message);
  });

  test("says how to finish an unfinished sweep", async () => {
    const { store } = project();
    const id = await cutShort("sma-cross", { data, params: GRID, store });
    await expect(show(id, { store })).rejects.toThrow(`aura resume ${id}`);
  });
});

test("no output replaces the store or a recorded input", async () => {
  const { cwd, store } = project({ "slow.ts": SLOW });
  await auraJson("sweep slow.ts --data bars.csv", { cwd });
  const before = snapshot(store);
  const outputs = [".aura/aura.db", ".aura/aura.db-wal", "bars.csv", "slow.ts"];
  const commands = [`${SWEEP} --no-store --out .aura/aura.db`, ...outputs.map((out) => `show s --out ${out}`)];
  for (const command of [...commands, "resume s --out bars.csv"])
    expect(await aura(command, { cwd }), command).toMatchObject({ code: 2, stdout: "" });
  expect(snapshot(store)).toEqual(before);
});

test("compare names what differs, however the same thing was written", async () => {
  const { cwd, store, file } = project();
  const a = await auraJson("run sma-cross --data bars.csv --pip 0.0001 -p fast=10", { cwd });
  const b = await run("sma-cross", { data: file, pip: 0.0001, store });
  const c = await run("sma-cross", { data: file, pip: 0.0001, spread: 2, params: { fast: 5 }, store });
  expect(await compare(a.id, b.id, { store })).toMatchObject({ identical: true, inputs: [], results: [] });
  const { identical, inputs, results } = await auraJson(`compare ${b.id} ${c.id}`, { cwd });
  expect([identical, ...inputs]).toEqual([
    false,
    { what: "parameter fast", before: "10", after: "5" },
    { what: "option spread", before: null, after: "2" },
  ]);
  expect(results).toContainEqual({ what: "metrics.netPips", before: b.metrics.netPips, after: c.metrics.netPips });
});

test("deleting takes a record's rows and space with it, and nothing if an ID is wrong", async () => {
  const { store } = project();
  const options = { data, store, pip: 0.0001, params: { ...GRID, stop: "0..20" }, workers: 1 };
  const [a, b] = [await sweep("sma-cross", options), await sweep("sma-cross", options)];
  const size = () => readFileSync(join(store, "aura.db")).length;
  const before = size();
  await expect(deleteRecords([a.id, "s"], { store })).rejects.toThrow("2 records start with s");
  expect(await deleteRecords([a.id], { store })).toEqual([a.id]);
  expect((await listRecords({ store })).map(({ id }) => id)).toEqual([b.id]);
  expect(sql(store, "SELECT DISTINCT record FROM batches")).toEqual([{ record: b.id }]);
  expect(size()).toBeLessThan(0.7 * before);
});

test("sweeps that start together share a new store", async () => {
  const { cwd, store } = project();
  const results = await Promise.all([0, 1, 2, 3].map((n) => auraJson(`${SWEEP} --pip 0.0001 --spread ${n}`, { cwd })));
  for (const { id, digest, top } of results) expect(await show(id, { store })).toMatchObject({ digest, top });
});
