import { choice, cross, int, Pool, resample, run, sma, strategy, sweep, syntheticBars } from "aura-sim";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { subperiodJournal } from "../../src/backtest/tasks/subperiods.js";
import { deflatedSharpe } from "../../src/research/deflated-sharpe.js";
import { crossValidate } from "../../src/research/pbo.js";
import { auraJson, folder } from "../support/cli.js";
import { DAY, toCsv } from "../support/prices.js";

const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

const data = syntheticBars({ bars: 1010, seed: 3 });
const options = { pool, data, pip: 0.0001, spread: 1, params: { fast: "2..8:2", slow: "10..30:5" } };

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const moment = (values, power) => mean(values.map((value) => (value - mean(values)) ** power));
const sharpeOf = (values) => (moment(values, 2) > 0 ? mean(values) / Math.sqrt(moment(values, 2)) : -Infinity);

function dailyResults({ time, pips, money }, cash) {
  const closes = [...new Map(Array.from(time, (label, bar) => [label / DAY, (money ?? pips)[bar]])).values()];
  return closes.map((close, day) => (cash ? close / (closes[day - 1] ?? cash) - 1 : close - (closes[day - 1] ?? 0)));
}

/** The definition, from whole series. */
function slowPbo(sets, blocks) {
  const outcomes = [];
  for (let mask = 0; mask < 1 << blocks; mask++) {
    if (mask.toString(2).replaceAll("0", "").length !== blocks / 2) continue;
    const [outside, inside] = [0, 1].map((side) =>
      sets.map((days) =>
        sharpeOf(days.filter((_, i) => ((mask >> Math.floor((i * blocks) / days.length)) & 1) === side)),
      ),
    );
    if (Math.max(...inside) === -Infinity) continue;
    const score = outside[inside.indexOf(Math.max(...inside))];
    const ranks = outside.toSorted((a, b) => (a < b ? -1 : +(a > b))).flatMap((it, i) => (it === score ? i + 1 : []));
    outcomes.push(+(2 * mean(ranks) <= sets.length + 1));
  }
  return outcomes.length > 0 ? mean(outcomes) : null;
}

async function pboOf(sets, count) {
  const blocks = { count, days: sets[0].length };
  const sums = new Float64Array(2 * count * sets.length);
  for (const [set, days] of sets.entries()) days.forEach(subperiodJournal(blocks, sums, set).day);
  return (await crossValidate(blocks, [sums], pool)).pbo;
}

describe("the deflated Sharpe ratio", () => {
  test.each([
    [100, -3, 10, 0.9004],
    [46, -3, 10, 0.9505],
    [88, 0, 3, 0.9505],
  ])("of %d trials with skew %d and kurtosis %d is the paper's %d", (trials, skew, kurtosis, expected) => {
    const value = deflatedSharpe({ sharpe: 2.5, daysAYear: 250, days: 1250, variance: 0.5, trials, skew, kurtosis });
    expect(Math.abs(value - expected)).toBeLessThan(5e-5);
  });

  test.each([undefined, 10_000])("comes from the count of sets and the winner's days, with cash %s", async (cash) => {
    const { best, deflation } = await sweep("sma-cross", { ...options, cash });
    const days = dailyResults((await run("sma-cross", { ...options, cash, params: best.params })).equity, cash);
    expect(deflation.evidence).toEqual({
      sharpe: best.metrics.sharpe,
      trials: 20,
      variance: 365.25 / 42,
      days: 43,
      daysAYear: 365.25,
      skew: expect.closeTo(moment(days, 3) / moment(days, 2) ** 1.5, 9),
      kurtosis: expect.closeTo(moment(days, 4) / moment(days, 2) ** 2, 9),
    });
  });

  test.each([1, 2, 3, 4, 5])("calls random walk %d luck, and not the same with a planted trend", async (seed) => {
    const params = { fast: "5..30:5", slow: "40..100:10" };
    const judge = (trend) =>
      sweep("sma-cross", { ...options, params, data: syntheticBars({ bars: 10_000, seed, trend }) });
    const [noise, planted] = [await judge(0), await judge(10)];
    expect([noise.deflation.lucky, planted.deflation.lucky]).toEqual([true, false]);
    expect(planted.deflation.verdict).toMatch(/^The winner is unlikely to be luck/);
    expect(planted.neighbourhood.shape).toBe("plateau");
  });

  test("finds an edge although costs sink the sets that trade most", async () => {
    const planted = syntheticBars({ bars: 288 * 365, barLength: "5m", volatility: 20, trend: 1, trendBars: 1000 });
    const given = { ...options, data: planted, params: { fast: "1,2,3,50,100", slow: "4,6,200,400" } };
    const [free, costly] = [await sweep("sma-cross", { ...given, spread: 0 }), await sweep("sma-cross", given)];
    expect(Math.min(...costly.rows.column("sharpe"))).toBeLessThan(-20);
    expect(costly.deflation).toMatchObject({ lucky: false, luckySharpe: free.deflation.luckySharpe });
  });

  test.each([
    [{ to: "2020-01-06" }, /needs 10 days with prices, and the window has 5/],
    [{ params: {} }, /at least 2 sets/],
    [{ params: { slow: "5000,6000" } }, /no set in the ranking made a trade/],
    [{ minTrades: 1e6 }, /no set qualifies/],
  ])("is null with a reason for %o", async (more, reason) => {
    const result = await sweep("sma-cross", { ...options, ...more });
    expect(result).toMatchObject({ deflatedSharpe: null, deflation: { verdict: expect.stringMatching(reason) } });
  });
});

describe("the probability of backtest overfitting", () => {
  test("is a half for four small sets", async () => {
    const sets = [
      [5, 3, 4, 1, -2, -3, 1, -1],
      [-1, -3, 2, -1, 4, 6, 1, 3],
      [1, 2, -1, 2, 1, 0, 2, 1],
      [0, -2, 1, -3, 2, -1, -4, 2],
    ];
    expect(await pboOf(sets, 4)).toBe(0.5);
  });

  test("follows its definition with uneven blocks, twins and idle sets", async () => {
    const noise = (seed, days) => [...syntheticBars({ bars: days, seed }).columns.volume].map((value) => value - 2500);
    const kinds = fc.array(fc.integer({ min: 0, max: 8 }), { minLength: 2, maxLength: 9 });
    const property = fc.asyncProperty(kinds, fc.integer({ min: 14, max: 40 }), async (seeds, days) => {
      const sets = seeds.map((seed) => noise(seed, days).map((value) => (seed === 0 ? 0 : value)));
      expect(await pboOf(sets, 6)).toBe(slowPbo(sets, 6));
    });
    await fc.assert(property, { numRuns: 40 });
  });

  const paired = strategy({
    name: "paired",
    sources: ["fine", "coarse"],
    params: { fast: int(2), slow: int(10) },
    build({ fine }, { fast, slow }) {
      const target = cross(sma(fine.close, fast), sma(resample(fine, "2h").close, slow));
      return { trade: { fine: { target }, coarse: { target } } };
    },
  });
  test.each([
    ["sma-cross", { from: "2020-01-03T07:00" }],
    ["sma-cross", { cash: 10_000 }],
    [paired, { data: { fine: data, coarse: syntheticBars({ bars: 9, barLength: "5d" }) } }],
  ])("of a sweep is that of its sets' own runs, and leaves the digest alone (%#)", async (name, more) => {
    const given = { ...options, ...more };
    const result = await sweep(name, { ...given, pbo: true, pboBlocks: 8, batchSize: 3 });
    const runs = await Promise.all(Array.from(result.rows, ({ params }) => run(name, { ...given, params })));
    const days = runs.map(({ equity }) => dailyResults(equity, more.cash));
    expect(result.pbo).toBe(slowPbo(days, 8));
    expect(result.digest).toBe((await sweep(name, given)).digest);
  });

  test("is the same on any workers, and when its batches are recalled from the store", async () => {
    const cwd = folder({ "bars.csv": toCsv(data) });
    const command = "sweep sma-cross --data bars.csv --pip 0.0001 --spread 1 -p fast=2..8:2 -p slow=10..30:5 --pbo";
    const first = await auraJson(`${command} --workers 3`, { cwd });
    const { pbo, deflatedSharpe } = await sweep("sma-cross", { ...options, pbo: true });
    expect(first).toMatchObject({ pbo, deflatedSharpe, overfitting: { halves: 12_870, sets: 20 } });
    expect(await auraJson(`resume ${first.id} --workers 1`, { cwd })).toEqual({ ...first, computed: 0 });
    const reranked = await auraJson(`show ${first.id} --rank trades`, { cwd });
    expect([reranked.pbo, reranked.deflatedSharpe]).toEqual([pbo, undefined]);
  });

  test.each([
    [{ to: "2020-01-16" }, /16 blocks need as many days, and the window has 15/],
    [{ params: { slow: "30,5000" } }, /at least 2 sets/],
  ])("is null with a reason for %o", async (more, reason) => {
    const result = await sweep("sma-cross", { ...options, ...more, pbo: true });
    expect(result).toMatchObject({ pbo: null, overfitting: { verdict: expect.stringMatching(reason) } });
  });

  test.each([
    [{ pboBlocks: 8 }, /add `pbo`/],
    [{ pbo: true, pboBlocks: 7 }, /even number from 4 to 16/],
    [{ pbo: true, params: { stop: "1..2001", take: "1..2000" } }, /at most 4,000,000 sets/],
  ])("refuses %o", (more, message) => expect(sweep("sma-cross", { ...options, ...more })).rejects.toThrow(message));
});

describe("the neighbourhood", () => {
  const trending = { ...options, data: syntheticBars({ bars: 3000, trend: 10 }) };
  const ridge = strategy({
    name: "ridge",
    params: { fast: int(5), twin: choice(["a", "b"]) },
    build: ({ bars }, { fast }) => ({ target: cross(sma(bars.close, fast), sma(bars.close, 40)) }),
  });

  test("is the next value, however the list is ordered, and tells a spike", async () => {
    const params = { fast: "900,10,2000,400,4000", twin: "a,b" };
    const { best, rows, neighbourhood } = await sweep(ridge, { ...trending, params, spread: 5 });
    const around = [[...rows].find((row) => row.params.fast === 400)];
    expect(best.params.fast).toBe(10);
    expect(neighbourhood.neighbours).toEqual(around.map((row) => ({ params: row.params, value: row.metrics.sharpe })));
    expect(neighbourhood.score).toBeCloseTo(mean(around.map((row) => row.metrics.sharpe)) / best.metrics.sharpe, 12);
    expect(neighbourhood.shape).toBe("spike");
  });

  test("of a sample's winner leaves out what where rejects and what cannot run", async () => {
    const params = { fast: "0,9,50", slow: "40,60" };
    const draws = [1, 2, 3, 4, 5, 6].map((seed) => sweep("sma-cross", { ...trending, params, sample: 1, seed }));
    const drawn = (await Promise.allSettled(draws)).flatMap((draw) => draw.value ?? []);
    const { neighbourhood } = drawn.find(({ best }) => best.params.slow === 40);
    expect(neighbourhood.neighbours).toMatchObject([{ params: { fast: 9, slow: 60 } }]);
  });
});
