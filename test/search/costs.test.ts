import { readFileSync } from "node:fs";
import { join } from "node:path";
import { follow, listRecords, replay, report, resume, run, show, sweep, syntheticBars, verify, walk } from "aura-sim";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { breakEvenOf } from "../../src/research/break-even.js";
import { PORTFOLIO, rotation } from "../report/portfolio.js";
import { columnOf, dataOf, reported, sectionOf } from "../report/read.js";
import { inBrowsers } from "../support/browser.js";
import { aura, auraJson, folder, start } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { strategyWithNode } from "../support/strategy-files.js";

const data = syntheticBars({ bars: 2000, trend: 8 });
const ONE = { data, pip: 0.0001 };
const GRID = { ...ONE, params: { fast: "2..4", slow: "20,30" }, workers: 1 };
const COMMAND = "sweep sma-cross --data bars.csv --pip 0.0001 -p fast=2..4 -p slow=20,30 --workers 1";
const withBars = (files = {}) => folder({ "bars.csv": toCsv(data), ...files });
const costsOf = ({ levels }) => levels.map(({ costs }) => costs);
const unlabelled = ({ costs: _, ...row }) => row;

const PAIR = `import { cross, int, sma, strategy } from "aura-sim";
export default strategy({
  name: "pair",
  sources: ["eur", "gbp"],
  params: { spread: int(5) },
  build({ eur, gbp }, p) {
    const side = ({ close }) => ({ target: cross(sma(close, p.spread), sma(close, 30)) });
    return { trade: { eur: side(eur), gbp: side(gbp) } };
  },
});`;

describe("lists of costs", () => {
  test.each([
    [{ spread: "0..1:0.5" }, [{ spread: 0 }, { spread: 0.5 }, { spread: 1 }]],
    [{ spread: "2, 0, 2" }, [{ spread: 2 }, { spread: 0 }]],
    [{ spread: [1] }, [{ spread: 1 }]],
    [{ slippage: "0bps..4bps:2bps" }, [{ slippage: "0bps" }, { slippage: "2bps" }, { slippage: "4bps" }]],
    [{ slippage: [0, "1.5 bps"] }, [{ slippage: "0bps" }, { slippage: "1.5bps" }]],
    [{ commission: "-0.0001..0.0001:0.0002", spread: 1 }, [{ commission: -0.0001 }, { commission: 0.0001 }]],
  ])("%j gives its levels in order", async (costs, levels) => {
    expect(costsOf(await sweep("sma-cross", { ...ONE, ...costs, workers: 1 }))).toEqual(levels);
  });

  test.each([
    [{ spread: [] }, "has no values"],
    [{ spread: "1,,2" }, 'cannot have ""'],
    [{ spread: [1, null] }, 'cannot have "null"'],
    [{ spread: "0,-1" }, "must be a number of 0 or more"],
    [{ spread: "0,05" }, "write a fraction as 0.05"],
    [{ spread: "0..1e9" }, "the limit is 1,000"],
    [{ spread: "3..1" }, "put the smaller end first"],
    [{ spread: "1,5bps" }, "mixes plain numbers and basis points"],
    [{ commission: "0..1" }, "a share between -1 and 1"],
    [{ spread: "0..1000" }, "the limit is 1,000"],
    [{ spread: "0..99", slippage: "0..99" }, "10,000 levels"],
    [{ spread: [0, 1], pip: undefined }, "the size of a pip is not set"],
    [{ spread: { other: [0, 1] } }, "names the source other"],
    [{ spread: [0, 1], data: undefined, each: "missing" }, "give `spread` one value"],
  ])("%j is refused before any file is read", async (options, message) => {
    await expect(sweep("sma-cross", { ...GRID, data: "missing.csv", ...options })).rejects.toThrow(message);
  });

  test.each([run, walk, verify, follow])("only a sweep takes one", async (work) => {
    for (const costs of [{ spread: [0, 1] }, { slippage: "0,5" }, { commission: { bars: "0..0.1:0.1" } }])
      await expect(async () => work("sma-cross", { ...ONE, ...costs })).rejects.toThrow("only sweep takes a list");
  });
});

test("a row equals run at its costs, with or without an account", async () => {
  const list = (value) => fc.uniqueArray(value, { minLength: 1, maxLength: 2 });
  const pips = fc.nat(30).map((tenths) => tenths / 10);
  const costs = fc.record({
    spread: list(pips),
    slippage: fc.oneof(pips, list(pips.map((amount) => `${amount}bps`))),
    commission: fc.constantFrom(0, 0.0001, [0.0002, 0]),
    cash: fc.constantFrom(undefined, 10_000),
  });
  const property = fc.asyncProperty(costs, async (terms) => {
    const { rows, sets, levels } = await sweep("sma-cross", { ...GRID, ...terms, params: { fast: "2,3" } });
    expect([sets, rows.length]).toEqual([2 * levels.length, 2 * levels.length]);
    expect([...rows.column("spread")]).toEqual(Array.from(rows, (row) => row.costs.spread));
    for (const [position, row] of [...rows].entries()) {
      expect(rows.at(position)).toEqual(row);
      const alone = await run("sma-cross", { ...ONE, ...terms, ...row.costs, params: row.params });
      expect(row.metrics).toEqual(alone.metrics);
    }
  });
  await fc.assert(property, { numRuns: 4 });
});

test("the members of a portfolio pay each level's costs", async () => {
  const { rows } = await sweep(rotation, { ...PORTFOLIO, commission: [0, 0.01], workers: 1 });
  expect(rows.at(1).metrics.costsPaid).toBeGreaterThan(0);
  for (const { costs, metrics } of rows)
    expect(metrics).toEqual((await run(rotation, { ...PORTFOLIO, ...costs })).metrics);
});

test.each([{ pbo: true, pboBlocks: 4 }, { sample: 4 }, { search: 4 }, { shuffles: 3 }, { rank: "netPips / trades" }])(
  "with %j, each level is the sweep at its costs alone",
  async (options) => {
    const whole = await sweep("sma-cross", { ...GRID, ...options, spread: [30, 0], workers: 2 });
    for (const { costs, best, top, ...level } of whole.levels) {
      const { rows: _rows, id: _id, ...alone } = await sweep("sma-cross", { ...GRID, ...options, ...costs });
      expect(best.costs).toEqual(costs);
      expect({ ...level, best: unlabelled(best), top: top.map(unlabelled) }).toEqual(alone);
    }
    const [{ best, top, conclusion, sets }] = whole.levels;
    expect(whole).toMatchObject({ best, top, conclusion, sets: 2 * sets });
  },
);

test("sets that never trade give no winner at any level, and one note", async () => {
  const notes = [];
  const options = { ...GRID, params: { slow: 5000 }, spread: [0, 1], onNote: (note) => notes.push(note) };
  const { result } = await reported(sweep, "sma-cross", options);
  expect(result).toMatchObject({ best: null, levels: [{ best: null }, { best: null }], costCurves: [] });
  expect(notes).toHaveLength(1);
});

describe("the break-even", () => {
  test("is where the winner makes nothing, along each axis", async () => {
    const { best, costCurves } = await sweep("sma-cross", { ...GRID, spread: [1, 500, 0], slippage: [0.5, 1] });
    const [spread, slippage] = costCurves;
    const at = async (costs) => (await run("sma-cross", { ...ONE, params: best.params, ...costs })).metrics.netPips;
    expect(spread.points.map(({ cost }) => cost)).toEqual([0, 1, 500]);
    for (const { cost, value } of spread.points) expect(value).toBe(await at({ spread: cost, slippage: 0.5 }));
    for (const { cost, value } of slippage.points) expect(value).toBe(await at({ spread: 1, slippage: cost }));
    expect(await at({ spread: spread.breakEven, slippage: 0.5 })).toBeCloseTo(0, 4);
    expect(slippage).toMatchObject({ range: "beyond", breakEven: null });
  });

  test.each([
    [[30, 10, -30], "within", 1.25],
    [[30, 0, -30], "within", 1],
    [[10, -10, 10], "within", 0.5],
    [[0, -1, -2], "below", null],
    [[3, 2, 1], "beyond", null],
    [[3, null, -1], null, null],
  ])("of %j is %s the range", async (values, range, breakEven) => {
    const points = values.map((value, cost) => ({ cost, value }));
    const between = async (cost) => values[cost | 0] + (cost % 1) * (values[(cost | 0) + 1] - values[cost | 0]);
    expect(await breakEvenOf("spread", points, between)).toMatchObject({ range, breakEven });
  });

  test("is right for an account that compounds, however far apart the levels are", async () => {
    const trending = { ...GRID, data: syntheticBars({ bars: 2000, trend: 8 }), cash: 1000 };
    const { best, costCurves } = await sweep("sma-cross", { ...trending, commission: [0, 0.2] });
    const commission = costCurves[0].breakEven;
    const { metrics } = await run("sma-cross", {
      ...ONE,
      data: trending.data,
      cash: 1000,
      params: best.params,
      commission,
    });
    expect(metrics.returnPct).toBeCloseTo(0, 2);
  });
});

describe("a record", () => {
  test("resumes inside a level to the same result, and is replayed and reported", async () => {
    const store = folder();
    const options = { ...GRID, spread: "0..2", pbo: true, pboBlocks: 4, shuffles: 2 };
    const { result: whole, report: page } = await reported(sweep, "sma-cross", options);
    const onRows = ({ label }) => {
      if (label.costs.spread === 1) throw new Error("cut short");
    };
    await expect(sweep("sma-cross", { ...options, store, onRows })).rejects.toThrow("cut short");
    const again = { store, data, workers: 2 };
    const { computed, ...resumed } = await resume(undefined, again);
    const { id } = resumed;
    // The second level lacks its shuffles, and the third everything.
    expect(computed).toBe(2 * 6 + 3 * 6);
    expect(resumed).toEqual({ ...whole, id });
    expect([...(await resume(id, again)).rows]).toEqual([...whole.rows]);
    expect((await replay(id, again)).identical).toBe(true);
    expect(dataOf(await report(id, again)).sections).toEqual(page.sections);
  });

  test("is finished after a kill", { tags: ["posix"] }, async () => {
    const cwd = withBars();
    const { child, finished } = start(`${COMMAND} --spread 0..59`, { cwd });
    const records = () => listRecords({ store: join(cwd, ".aura") });
    await expect.poll(async () => (await records())[0]?.done, { timeout: 60_000 }).toBeGreaterThan(6);
    child.kill("SIGKILL");
    await finished;
    const { digest, levels } = await auraJson(`${COMMAND} --spread 0..59 --no-store`, { cwd });
    const [{ id }] = await records();
    expect(await auraJson(`resume ${id} --workers 2`, { cwd })).toMatchObject({ digest, levels });
  });

  test("is ranked afresh within each level, and filtered by its costs", async () => {
    const store = folder();
    const { id, levels, costCurves } = await sweep("sma-cross", { ...GRID, spread: "0,2bps,4bps", store });
    expect(await show(id, { store })).toMatchObject({ levels, costCurves, matched: 18 });
    const dear = await show(id, { store, where: "spread >= 2bps && fast != 9" });
    expect(dear).toMatchObject({ levels: levels.slice(1), best: levels[1].best, matched: 12, sets: 18 });
    expect(dear).not.toHaveProperty("costCurves");
    const busiest = await show(id, { store, rank: "trades + 0", where: "spread=4" });
    expect(busiest.top.map((row) => row.costs.spread)).toEqual(Array(6).fill("4bps"));
    expect(await show(id, { store, where: "spread=3" })).toMatchObject({ matched: 0, best: null });
  });
});

describe("the command", () => {
  test("shows that 0,5 is two levels, and writes them as a column", async () => {
    const cwd = withBars();
    const { stdout } = await aura(`${COMMAND} --spread 0,5 --out rows.csv`, { cwd });
    expect(stdout).toMatch(
      /2 levels of costs.*\n\nspread +fast.* verdict\n +0 .*\n +5 .*\n\nAt spread 0, the first level/,
    );
    expect(stdout).toContain("That winner as spread rises");
    const written = readFileSync(join(cwd, "rows.csv"), "utf8");
    expect(written.match(/^\w+/gm).join("")).toBe("spread000000555555");
    const [, id] = /stored as (\w+)/.exec(stdout);
    expect((await aura(`show ${id} --out again.csv`, { cwd })).stdout).toContain("2 levels of costs");
    expect(readFileSync(join(cwd, "again.csv"), "utf8")).toBe(written);
    await aura(`show ${id} --where spread=5 --out again.csv`, { cwd });
    expect(readFileSync(join(cwd, "again.csv"), "utf8").match(/^\w+/gm).join("")).toBe("spread555555");
    const refused = await aura("run sma-cross --data bars.csv --pip 0.0001 --spread 0,5", { cwd });
    expect(refused.stderr).toMatch(/--spread must be one value .* as in 0\.5/);
  });

  test("names the level of a failed set", async () => {
    const cwd = withBars({ "mine.ts": strategyWithNode('throw new Error("broken");') });
    const { code, stdout, stderr } = await aura("sweep mine.ts --data bars.csv --commission 0.001,0", { cwd });
    expect(code).not.toBe(0);
    expect(stdout).toMatch(/0\.001 +No winner\n +0 +No winner/);
    expect(stderr).toMatch(/2 of 2 sets failed; the first, .* at commission 0\.001: .*broken/);
  });

  test("leaves a sweep at one cost without levels", async () => {
    const cwd = withBars();
    const { id, ...result } = await auraJson(`${COMMAND} --spread 1`, { cwd });
    expect(JSON.stringify([result, await auraJson(`show ${id}`, { cwd })])).not.toMatch(
      /"(levels|costs|costCurves|parts)"/,
    );
  });

  test("takes a list for all sources or for each, beside a parameter named spread", async () => {
    const cwd = withBars({ "pair.ts": PAIR, "gbp.csv": toCsv(syntheticBars({ bars: 2000, seed: 2 })) });
    const pair = "pair.ts --data eur=bars.csv --data gbp=gbp.csv --pip 0.0001";
    const shared = await auraJson(`sweep ${pair} -p spread=3,4 --spread 0,1 --out rows.csv`, { cwd });
    expect(costsOf(shared)).toEqual([{ spread: 0 }, { spread: 1 }]);
    expect(readFileSync(join(cwd, "rows.csv"), "utf8")).toMatch(/^costs\.spread,spread,.*\n0,3,/);
    const where = ["--where", "costs.spread=1 && spread=4"];
    const { top } = await auraJson(["show", shared.id, ...where], { cwd });
    expect(top).toMatchObject([{ costs: { spread: 1 }, params: { spread: 4 } }]);

    const own = await auraJson(`sweep ${pair} --spread eur=0,1 --spread gbp=0,1 --report page.html`, { cwd });
    expect(costsOf(own).map(({ spread }) => `${spread.eur}${spread.gbp}`)).toEqual(["00", "01", "10", "11"]);
    expect(dataOf(readFileSync(join(cwd, "page.html"), "utf8")).command).toContain("--spread eur=0,1 --spread gbp=0,1");
    expect((await auraJson(`show ${own.id} --where spread.gbp=1`, { cwd })).levels).toHaveLength(2);
    const { metrics } = await auraJson(`run ${pair} --spread eur=0 --spread gbp=1`, { cwd });
    expect(own.levels[1].best.metrics).toEqual(metrics);
  });
});

inBrowsers("the report", (show) => {
  test("it compares the levels, and maps and lists only the first", async () => {
    const { result, html, report: whole } = await reported(sweep, "sma-cross", { ...GRID, spread: [1, 0, 500] });
    const { report: first } = await reported(sweep, "sma-cross", { ...GRID, spread: 1 });
    const named = (page, heading) => page.sections.find((section) => section.heading === heading);
    expect(sectionOf(whole, "heat")).toEqual({ ...sectionOf(first, "heat"), heading: "The grid, at spread 1" });
    expect(named(whole, "Sets, at spread 1").body).toEqual(named(first, "Sets").body);
    expect([...columnOf(named(whole, "The winner at each level of costs"), "netPips")]).toEqual(
      result.levels.map(({ best }) => best.metrics.netPips),
    );

    const page = await show(html);
    const plot = page.getByRole("group", { name: /The winner as spread rises.*Breaks even/ });
    await plot.locator("canvas").waitFor();
    expect(await page.locator("body").innerText()).toContain(result.costCurves[0].verdict);
  });
});
