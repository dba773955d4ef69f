import { readFileSync } from "node:fs";
import { join } from "node:path";
import { replay, resume, run, show, sweep, syntheticBars } from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inBrowsers } from "../support/browser.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { at, bars, toCsv } from "../support/prices.js";

const member = (seed) => syntheticBars({ bars: 1500, seed });
const TERMS = { pip: 0.0001, spread: 1 };
const GRID = { ...TERMS, params: { fast: "2..4", slow: "20,30" }, workers: 1 };
const THREE = { A: member(1), B: member(2), C: member(3) };

test("a row equals run on that member, and sets rank by their median", async () => {
  const property = fc.asyncProperty(fc.uniqueArray(fc.nat(999), { minLength: 1, maxLength: 4 }), async (seeds) => {
    const each = Object.fromEntries(seeds.map((seed) => [`S${seed}`, member(seed)]));
    const result = await sweep("sma-cross", { ...GRID, each, rank: "netPips" });
    const rows = result.rows.flatMap((some) => [...some]);
    expect(rows).toHaveLength(6 * seeds.length);
    for (const { symbol, params, metrics } of rows)
      expect(metrics).toEqual((await run("sma-cross", { ...TERMS, params, data: each[symbol] })).metrics);
    const medians = [0, 1, 2, 3, 4, 5].map((set) => {
      const gains = rows.flatMap((row) => (row.index === set ? row.metrics.netPips : [])).sort((a, b) => a - b);
      return (gains[Math.floor((gains.length - 1) / 2)] + gains[Math.floor(gains.length / 2)]) / 2;
    });
    expect(result.top.map((set) => set.metrics.netPips)).toEqual(medians.sort((a, b) => b - a));
  });
  await fc.assert(property, { numRuns: 3 });
});

test("it resumes on other workers to the same result, and is shown and replayed", async () => {
  const store = folder();
  const whole = await sweep("sma-cross", { ...GRID, each: THREE });
  const onRows = ({ symbol }) => {
    if (symbol === "B") throw new Error("cut short");
  };
  await expect(sweep("sma-cross", { ...GRID, each: THREE, store, onRows })).rejects.toThrow("cut short");
  const again = { store, data: { bars: THREE }, workers: 2 };
  const { id, computed, digest, top } = await resume(undefined, again);
  expect({ computed, digest, top }).toEqual({ computed: 6, digest: whole.digest, top: whole.top });
  expect((await show(id, { store })).top).toEqual(whole.top);
  expect((await replay(id, again)).identical).toBe(true);
  await expect(resume(id, { ...again, data: { bars: { ...THREE, C: member(4) } } })).rejects.toThrow("cannot resume");
});

test("the command writes a symbol column, and leaves out a member with no rows in the window", async () => {
  const prices = Array.from({ length: 200 }, (_, i) => 100 + (i % 37));
  const file = (from) => toCsv(bars(prices, { from: at(from) }));
  const each = folder({ "A.csv": file("2024-01-01"), "B.csv": file("2024-01-02"), "OLD.csv": file("2020-01-01") });
  const cwd = folder();
  const command = `sweep sma-cross --each ${each} -p fast=2,3 -p slow=9 --from 2024-01-01 --workers 1`;
  const result = await auraJson(`${command} --out rows.csv`, { cwd });
  expect(result).toMatchObject({ rankedBy: "median", symbols: ["A", "B"], leftOut: ["OLD"] });
  expect(result).not.toHaveProperty("deflatedSharpe");
  const written = readFileSync(join(cwd, "rows.csv"), "utf8");
  expect(written.match(/^\w+/gm)).toEqual(["symbol", "A", "A", "B", "B"]);
  expect((await aura(`show ${result.id} --out again.csv`, { cwd })).stdout).toContain("ranked by median sharpe");
  expect(readFileSync(join(cwd, "again.csv"), "utf8")).toBe(written);
  expect((await aura(`${command} --pbo`)).stderr).toContain("not a median");
});

inBrowsers("a sweep over each", (show) => {
  test("the report shows sets against symbols, whose names stay text", async () => {
    const name = "<b>&amp;";
    let html = "";
    const onReport = (page) => {
      html = page;
    };
    const { top } = await sweep("sma-cross", { ...GRID, each: { [name]: member(1), B: member(2) }, onReport });
    const page = await show(html);
    expect(await page.locator(".matrix tbody th").allTextContents()).toEqual(["Median", name, "B"]);
    const cells = await page.locator(".matrix tbody tr:last-child td").allTextContents();
    expect(cells.map((text) => Number(text.replace("−", "-")))).toEqual(
      top.map(({ values }) => expect.closeTo(values[1], 1)),
    );
    expect(await page.locator("body").innerText()).toContain("aura sweep sma-cross --each");
  });
});
