import { readdirSync } from "node:fs";
import { join } from "node:path";
import { run, sweep, syntheticBars } from "aura-sim";
import { describe, expect, test } from "vitest";
import { aura, auraJson, folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { readCsv } from "../support/reference-data.js";
import { HONEST, RANDOM, strategyWithNode } from "../support/strategy-files.js";

const data = syntheticBars({ bars: 600 });
const project = (files) => folder({ "bars.csv": toCsv(data), ...files });
const SWEEP = "sweep sma-cross --data bars.csv --pip 0.0001 --spread 1 -p slow=4,9,900 -p fast=2..5";
const library = (more) =>
  sweep("sma-cross", { data, pip: 0.0001, spread: 1, params: { fast: "2..5", slow: "4,9,900" }, ...more });

describe("aura sweep", () => {
  test("--out holds every row in grid order at full precision, and --json the library's result", async () => {
    const cwd = project({ "rows.csv": "old" });
    const { rows, digest, best } = await library();
    expect(await auraJson(`${SWEEP} --out rows.csv`, { cwd })).toMatchObject({ sets: 10, digest, best });
    const written = readCsv(join(cwd, "rows.csv"));
    expect(written).toEqual(Array.from(rows, ({ params, metrics }) => ({ ...params, ...metrics, error: null })));
    expect(Object.keys(written[0]).slice(0, 5)).toEqual(["fast", "slow", "stop", "take", "trades"]);
    expect(written[2]).toMatchObject({ fast: 2, slow: 900, sharpe: null });
    expect(readdirSync(cwd).sort()).toEqual([".aura", "bars.csv", "rows.csv"]);
  });

  test("prints a ranked table, and no progress off a terminal", async () => {
    const { code, stdout, stderr } = await aura(`${SWEEP} --rank netPips --top 3`, { cwd: project() });
    const { top } = await library({ rank: "netPips", top: 3 });
    const places = Array.from(stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) /gm), (match) => match.slice(1).map(Number));
    expect([code, stderr]).toEqual([0, ""]);
    expect(stdout).toContain("10 sets, ranked by netPips");
    expect(places).toEqual(top.map(({ params }, i) => [i + 1, params.fast, params.slow]));
  });

  test("fails loudly, with no result and no file, when the winner does not pass its audit", async () => {
    const cwd = project({ "mine.ts": RANDOM });
    const { code, stdout, stderr } = await aura("sweep mine.ts --data bars.csv -p length=3..6 --out o.csv", { cwd });
    expect([code, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^aura: the audit failed.*at bar 37 .*custom.*\n$/);
    expect(readdirSync(cwd).sort()).toEqual([".aura", "bars.csv", "mine.ts"]);
  });

  test.each([
    ["throws", 'throw new Error("unlucky")', /unlucky/],
    ["never returns", "for (;;);", /did not return within 2 s/],
    ["ends its thread", "process.exit(3)", /crashed its worker/],
  ])("a node that %s fails only its own set", async (_, fault, cause) => {
    const cwd = project({ "mine.ts": strategyWithNode(`if (length === 4 && bar === 9) ${fault}; ctx.emit(price);`) });
    const args = "sweep mine.ts --data bars.csv -p length=3..5 --workers 1 --timeout 2 --json";
    const { code, stdout, stderr } = await aura(args, { cwd });
    expect(code).toBe(1);
    expect(stderr).toMatch(/^aura: 1 of 3 sets failed; the first, length=4: .*\n$/);
    expect(stderr).toMatch(cause);
    expect(new Set(JSON.parse(stdout).top.map((row) => row.params.length))).toEqual(new Set([3, 5]));
  });
});

test("aura run prints the library's result, and writes its series", async () => {
  const cwd = project();
  const { params, metrics, digest, equity, trades } = await run("sma-cross", { data, params: { fast: 3 } });
  const args = "run sma-cross --data bars.csv -p fast=3 --trades t.csv --equity e.csv --series s.csv";
  expect(await auraJson(args, { cwd })).toMatchObject({ params, metrics, digest });
  const column = (file, name) => readCsv(join(cwd, file)).map((row) => row[name]);
  expect(column("e.csv", "pips")).toEqual([...equity.pips]);
  expect(column("t.csv", "pips")).toEqual(trades.map((trade) => trade.pips));
  expect(column("s.csv", "fast").findIndex((value) => value !== null)).toBe(2);
});

describe("aura verify", () => {
  const args = "verify mine.ts --data bars.csv -p length=3..6";

  test("passes an honest node", async () => {
    const result = await auraJson(args, { cwd: project({ "mine.ts": HONEST }) });
    expect(result).toMatchObject({ identical: true, sets: 4, threads: 2 });
  });

  test("names a random node and its first bar, and exits 1", async () => {
    const { code, stdout, stderr } = await aura(`${args} --json`, { cwd: project({ "mine.ts": RANDOM }) });
    expect(code).toBe(1);
    expect(stderr).toMatch(/^aura: Different: for length=3, .*at bar 37 \(2020-01-02T13:00.*custom.* differs.*\n$/);
    expect(JSON.parse(stdout)).toMatchObject({ identical: false, difference: { bar: 37 } });
  });
});
