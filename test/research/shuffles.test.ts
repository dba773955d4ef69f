import { join } from "node:path";
import { listRecords, Pool, replay, resume, strategy, sweep, syntheticBars, walk } from "aura-sim";
import { afterAll, describe, expect, test } from "vitest";
import { parseTime } from "../../src/time/iso.js";
import { redisServer, workers } from "../farm/cluster/support.js";
import { aura, auraJson, folder, ROOT } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { rowsWhere, shuffled } from "../support/shuffles.js";

const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

const data = syntheticBars({ bars: 24 * 45, seed: 2 });
const other = syntheticBars({ bars: 24 * 45, seed: 3 });
const options = { pool, data, params: { fast: "2..8:2", slow: "10..30:10" }, pip: 0.0001, spread: 1 };
const folds = { train: "20d", test: "10d" };
const example = (name) => join(ROOT, `examples/${name}.ts`);
const arraysOf = ({ time, columns }) => ({ time, ...columns });
const each = (count, make) => Promise.all(Array.from({ length: count }, (_, number) => make(number)));

describe("each shuffle's winner is that of a sweep of its history", () => {
  const window = { from: data.time[100], to: data.time[900] };
  test.each([
    ["a grid", "sma-cross", { data }, { ...options, rank: "maxDrawdownPips", minTrades: 20 }],
    ["a sample", "sma-cross", { data }, { params: { fast: "2..20", slow: "21..60" }, sample: 9, seed: 7 }],
    ["a search", "sma-cross", { data }, { params: { fast: "2..20", slow: "21..90" }, search: 150, seed: 7 }],
    ["a list", "sma-cross", { data }, { sets: [3, 5, 8].map((fast) => ({ fast, slow: 4 * fast })) }],
    ["resampled bars", example("donchian-breakout"), { data }, { params: { entry: "24..48:12", days: "2,3" } }],
    [
      "sources with gaps",
      example("pairs"),
      { a: data, b: rowsWhere(other, (row) => row % 50 > 2) },
      { params: { length: "20..40:10" } },
    ],
  ])("for %s", async (_, name, sources, own) => {
    const dataOf = (all) =>
      all.length === 1
        ? arraysOf(all[0])
        : Object.fromEntries(Object.keys(sources).map((key, i) => [key, arraysOf(all[i])]));
    const on = (all, more) => sweep(name, { pool, ...own, ...window, ...more, data: dataOf(all) });
    const real = Object.values(sources);
    const { shuffles } = await on(real, { shuffles: 6 });
    const swept = await each(6, (number) => on(shuffled(real, { seed: own.seed, number, windows: [window] })));
    expect(shuffles.winners).toEqual(swept.map(({ best, rank }) => best.metrics[rank]));
    expect(new Set(shuffles.winners).size).toBe(6);
  });
});

describe("a sweep with shuffles", () => {
  test("has the same rows and winner, and counts those that did as well", async () => {
    const progress = [];
    const rank = "maxDrawdownPips";
    const plain = await sweep("sma-cross", { ...options, rank });
    const tested = await sweep("sma-cross", { ...options, rank, shuffles: 19, onProgress: (it) => progress.push(it) });
    expect([tested.digest, tested.top, tested.rows]).toEqual([plain.digest, plain.top, plain.rows]);
    const real = plain.best.metrics[rank];
    const atLeastAsGood = tested.shuffles.winners.filter((drawdown) => drawdown <= real).length;
    expect(tested.shuffles).toMatchObject({ count: 19, objective: rank, real, atLeastAsGood });
    expect(tested.shufflePValue).toBe((1 + atLeastAsGood) / 20);
    expect(new Set(progress.map(({ total }) => total))).toEqual(new Set([20 * 12]));
    expect(progress.at(-1).done).toBe(20 * 12);
  });

  test("has the same winners for any workers and batches, and others for another seed", async () => {
    const winnersOf = async (more) => (await sweep("sma-cross", { ...options, shuffles: 9, ...more })).shuffles.winners;
    const winners = await winnersOf({});
    expect(await winnersOf({ pool: undefined, workers: 1 })).toEqual(winners);
    expect(await winnersOf({ pool: undefined, workers: 3, batchSize: 2 })).toEqual(winners);
    expect(await winnersOf({ seed: 2 })).not.toEqual(winners);
  });

  test("gives a planted trend the least p-value", async () => {
    const trending = syntheticBars({ bars: 3000, trend: 8 });
    const { shufflePValue, shuffles } = await sweep("sma-cross", { ...options, data: trending, shuffles: 39 });
    expect(shufflePValue).toBe(1 / 40);
    expect(shuffles.verdict).toMatch(/^Of 39 histories .* none did as well as the real one \(p = 0.025,/);
  });

  test("cuts a column's link to the next move", async () => {
    const follows = strategy({
      name: "follows",
      columns: ["pred"],
      build: ({ bars }) => ({ target: bars.pred }),
    });
    const { close } = data.columns;
    const pred = close.map((price, row) => Math.sign((close[row + 1] ?? price) - price));
    const { shuffles } = await sweep(follows, { pool, data: { ...arraysOf(data), pred }, shuffles: 19 });
    expect(Math.max(...shuffles.winners)).toBeLessThan(shuffles.real / 4);
  });

  test("gives holding no credit for a rise", async () => {
    const holds = strategy({ name: "holds", columns: ["one"], build: ({ bars }) => ({ target: bars.one }) });
    const rising = syntheticBars({ bars: 500, trend: 8, trendBars: 1e6 });
    const held = { ...arraysOf(rising), one: new Float64Array(500).fill(1) };
    const result = await sweep(holds, { pool, data: held, cash: 1000, rank: "returnPct", shuffles: 19 });
    expect(result.best.metrics.returnPct).toBeGreaterThan(5);
    expect(result.shufflePValue).toBe(1);
  });

  test("without a winner has a p-value of 1", async () => {
    const result = await sweep("sma-cross", { ...options, minTrades: 10_000, shuffles: 99 });
    expect(result).toMatchObject({ best: null, shufflePValue: 1, shuffles: { real: null, winners: [] } });
  });

  test("tests each level of costs", async () => {
    const { levels } = await sweep("sma-cross", { ...options, spread: [1, 5], shuffles: 5 });
    const alone = await each(2, (level) => sweep("sma-cross", { ...options, spread: [1, 5][level], shuffles: 5 }));
    expect(levels.map(({ shuffles }) => shuffles)).toEqual(alone.map(({ shuffles }) => shuffles));
  });

  test("of a universe says how far members that come and go confine the moves", async () => {
    const days = (seed) => syntheticBars({ bars: 300, seed, barLength: "1d" });
    const stocks = Object.fromEntries(
      [0, 1, 2, 3].map((i) => [`m${i}`, arraysOf(rowsWhere(days(i + 1), (row) => row >= 75 * i))]),
    );
    const given = { pool, data: { stocks, index: days(9) }, params: { length: "5,10", hold: 1, trend: 5 } };
    const { shuffles } = await sweep(example("momentum"), { ...given, shuffles: 5 });
    expect(new Set(shuffles.winners).size).toBe(5);
    expect(shuffles.verdict).toMatch("each move stayed among about 74 bars");
  });

  const later = { ...arraysOf(other), time: other.time.map((time) => time + 60_000_000_000n) };
  const pairs = (b) => [example("pairs"), { data: { a: data, b }, params: {} }];
  test.each([
    [/a has 1h bars and b has 1d bars/, ...pairs(syntheticBars({ bars: 45, barLength: "1d" }))],
    [/can move only 0 of the 1,080 rows of a, .* same times/, ...pairs(later)],
    [/so alphaPct would mean nothing/, "sma-cross", { cash: 1000, benchmark: other, where: "alphaPct>0" }],
    [/not a median over symbols/, "sma-cross", { data: undefined, each: { a: data, b: other } }],
    [/100,?000/, "sma-cross", { shuffles: 100_001 }],
  ])("is refused, and leaves no record: %s", async (message, name, own) => {
    const store = folder();
    await expect(sweep(name, { ...options, shuffles: 9, store, ...own })).rejects.toThrow(message);
    expect(await listRecords({ store })).toEqual([]);
  });
});

describe("a walk with shuffles", () => {
  test("is compared with whole walks of the shuffled histories", async () => {
    const given = { ...options, ...folds, cash: 1000 };
    const [plain, tested] = [await walk("sma-cross", given), await walk("sma-cross", { ...given, shuffles: 6 })];
    expect([tested.digest, tested.shuffles.real]).toEqual([plain.digest, plain.metrics.sharpe]);
    const cut = parseTime(plain.folds[0].testFrom, "the first test");
    const windows = [{ to: cut }, { from: cut }];
    const walks = await each(6, (number) =>
      walk("sma-cross", { ...given, data: arraysOf(shuffled([data], { number, windows })[0]) }),
    );
    expect(tested.shuffles.winners).toEqual(walks.map(({ metrics }) => metrics.sharpe));
    for (const { metrics } of walks) expect(metrics.buyHoldPips).toBe(plain.metrics.buyHoldPips);
  });
});

test.each([
  ["sweep", sweep, {}],
  ["walk", walk, folds],
])("a %s whose strategy fails on shuffled prices has shown no edge", async (_, work, more) => {
  const trending = syntheticBars({ bars: 24 * 45, trend: 8 });
  const source = `import { int, sma, strategy } from "aura-sim";
    const real = new Set([${trending.columns.close}]);
    export default strategy({
      name: "guarded",
      params: { n: int(20) },
      build: ({ bars }, { n }) => ({ watch: { mean: sma(bars.close, n) } }),
      script: ({ bars }) => ({
        onBar({ mean }) {
          if (!real.has(bars.close)) throw new Error("an odd price");
          if (bars.close > mean && !bars.position) bars.buy();
          else if (bars.close < mean) bars.flatten();
        },
      }),
    });`;
  const [file, store] = [join(folder({ "guarded.ts": source }), "guarded.ts"), folder()];
  const result = await work(file, { pool, data: trending, params: { n: "20,30" }, shuffles: 19, store, ...more });
  expect(result).toMatchObject({ shufflePValue: 1, shuffles: { failed: 19 }, conclusion: { finding: "unproven" } });
  expect(result.shuffles.verdict).toMatch(/failed in 19, first in history 1: n=20.*an odd price/);
  expect((await resume(result.id, { store, pool, data: trending })).shuffles).toEqual(result.shuffles);
});

describe.each([
  ["sweep", sweep, options, 12],
  ["walk", walk, { ...options, ...folds }, 36],
])("the shuffles of a %s", (_, work, given, rows) => {
  test("go on from those that finished, and are replayed", async () => {
    const [store, stop] = [folder(), new AbortController()];
    const onProgress = ({ done }) => done >= 12 * rows && stop.abort(new Error("stopped"));
    const cut = work("sma-cross", { ...given, shuffles: 30, store, signal: stop.signal, onProgress });
    await expect(cut).rejects.toThrow("stopped");
    const [{ id, done }] = await listRecords({ store });
    expect(done).toBe(rows);
    const { computed, ...resumed } = await resume(id, { store, data, pool });
    expect([computed > 0, computed <= 24 * rows]).toEqual([true, true]);
    expect(resumed).toEqual({ ...(await work("sma-cross", { ...given, shuffles: 30 })), id });
    expect(await replay(id, { store, data, pool })).toMatchObject({ identical: true });
  });

  test("are the same on a cluster", { tags: ["redis"] }, async () => {
    const { url } = await redisServer();
    await workers(2, url);
    const local = await work("sma-cross", { ...given, shuffles: 5 });
    const remote = await work("sma-cross", { ...given, shuffles: 5, pool: undefined, redis: url });
    expect(remote.shuffles).toEqual(local.shuffles);
  });
});

test("the command prints the finding, and shows it again", async () => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const { id, shuffles } = await auraJson("sweep sma-cross --data bars.csv -p fast=2..8:2 --shuffles 9", { cwd });
  expect((await aura(`show ${id}`, { cwd })).stdout.replace(/\s+/g, " ")).toContain(shuffles.verdict);
});
