import { join } from "node:path";
import {
  blueprint,
  choice,
  cross,
  ema,
  int,
  Pool,
  real,
  replay,
  resume,
  run,
  show,
  sma,
  strategy,
  sweep,
  syntheticBars,
  walk,
} from "aura-sim";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { resolveTerms } from "../../src/broker/terms.js";
import { Grid } from "../../src/grid/grid.js";
import { evolutionSearch } from "../../src/search/evolution.js";
import { Rows } from "../../src/search/rows.js";
import { cutShort, project, SLOW } from "../registry/support.js";
import { aura, auraJson, start } from "../support/cli.js";
import { reference } from "../support/reference-data.js";

const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

const data = syntheticBars({ bars: 1500, trend: 2 });
const ranged = strategy({
  name: "ranged",
  params: {
    kind: choice(["sma", "ema"]),
    fast: int(5, { min: 2, max: 40 }),
    slow: int(50, { min: 10, max: 100, step: 5 }),
    stop: real(0.002, { min: 0.001, max: 0.011 }),
    take: real(0),
  },
  where: ({ fast, slow }) => fast < slow,
  build: ({ bars }, { kind, fast, slow, stop, take }) => ({
    target: cross({ sma, ema }[kind](bars.close, fast), sma(bars.close, slow)),
    stop,
    take,
  }),
});
const setsOf = ({ rows }) => Array.from(rows, ({ params }) => params);
const distinct = (sets) => new Set(sets.map((set) => JSON.stringify(set))).size;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

describe("a search", () => {
  test("spends its sets once each, inside the declared ranges and where, and each row is that set's run", async () => {
    const result = await sweep(ranged, { pool, data, search: 600 });
    const sets = setsOf(result);
    expect([result.sets, sets.length, distinct(sets)]).toEqual([600, 600, 600]);
    expect(new Set(sets.map(({ kind }) => kind))).toEqual(new Set(["sma", "ema"]));
    for (const { fast, slow, stop, take } of sets) {
      expect(fast >= 2 && fast <= 40 && fast < slow && slow % 5 === 0 && take === 0).toBe(true);
      expect(stop >= 0.001 && stop <= 0.011 && stop === Number(stop.toFixed(4))).toBe(true);
    }
    for (const row of [result.best, result.rows.at(599)])
      expect((await run(ranged, { data, params: row.params })).metrics).toEqual(row.metrics);
    expect(result.deflation.evidence.trials).toBe(600);
  });

  test("counts as trials the sets that never traded", async () => {
    const params = { fast: "2..40", slow: "50..3000" };
    const { rows, deflation } = await sweep("sma-cross", { pool, data, params, search: 100 });
    expect([rows.column("trades").includes(0), deflation.evidence.trials]).toEqual([true, 100]);
  });

  test("depends on the seed, and not on workers or batches", async () => {
    const options = { data, search: 300, seed: 4 };
    const { digest } = await sweep(ranged, { ...options, pool });
    expect((await sweep(ranged, { ...options, workers: 1 })).digest).toBe(digest);
    expect((await sweep(ranged, { ...options, workers: 3, batchSize: 3 })).digest).toBe(digest);
    expect((await sweep(ranged, { ...options, pool, seed: 5 })).digest).not.toBe(digest);
  });

  test("follows the objective and its conditions", async () => {
    const lateTrades = async (options) =>
      mean((await sweep(ranged, { pool, data, search: 400, ...options })).rows.column("trades").slice(300));
    const busiest = await lateTrades({ rank: "trades + 0" });
    expect(busiest).toBeGreaterThan(3 * (await lateTrades({ rank: "-trades" })));
    expect(busiest).toBeGreaterThan(2 * (await lateTrades({ rank: "trades + 0", where: "trades<=20" })));
    expect(await sweep(ranged, { pool, data, search: 50, where: "trades>1e6" })).toMatchObject({
      sets: 50,
      best: null,
    });
  });

  test("of a grid that it can afford is the sweep", async () => {
    const notes = [];
    const options = { pool, data, params: { fast: "2..9", slow: "5..12" } };
    const { digest, sets } = await sweep("sma-cross", options);
    for (const search of [sets + 1, 1000])
      expect(await sweep("sma-cross", { ...options, search, onNote: (note) => notes.push(note) })).toMatchObject({
        digest,
        sets,
      });
    expect(notes).toEqual(Array(2).fill(expect.stringContaining(`more sets than the grid's ${sets}`)));
  });

  test("is stored, shown, replayed, and resumed after an abort", async () => {
    const { store, file } = project();
    const options = { data: file, params: { fast: "2..60", slow: "5..200" }, search: 500, rank: "netPips / trades" };
    const unbroken = await sweep("sma-cross", { ...options, pool });
    const id = await cutShort("sma-cross", { ...options, store });
    const resumed = await resume(id, { store });
    expect(resumed).toEqual({ ...unbroken, id, computed: resumed.computed });
    expect(resumed.computed).toBeLessThan(300);
    expect((await resume(id, { store })).rows).toEqual(unbroken.rows);
    expect((await show(id, { store })).top).toEqual(unbroken.top);
    expect(await replay(id, { store })).toMatchObject({ identical: true });
  });

  test("gives the same digest after a kill and resume", { tags: ["posix"] }, async () => {
    const { cwd } = project({ "slow.ts": SLOW });
    const search = "sweep slow.ts --data bars.csv -p length=11..260 --search 1500 --workers 2";
    const { digest } = await auraJson(`${search} --no-store`, { cwd });
    const { child, finished } = start(search, { cwd });
    const stored = async () => (await auraJson("runs", { cwd }))[0]?.done ?? 0;
    await expect.poll(stored, { timeout: 30_000, interval: 10 }).toBeGreaterThan(0);
    child.kill("SIGKILL");
    await finished;
    const [{ id }] = await auraJson("runs", { cwd });
    const resumed = await auraJson(`resume ${id} --workers 1`, { cwd });
    expect([resumed.digest, resumed.computed < 1500]).toEqual([digest, true]);
  });

  test("in a walk is each fold's own, and later rows change no earlier fold", async () => {
    const options = { pool, search: 120, seed: 2 };
    const { folds, sets } = await walk(ranged, { ...options, data, train: "20d", test: "12d" });
    expect([sets, folds.length]).toEqual([120, 4]);
    for (const { trainFrom: from, testFrom: to, params } of folds)
      expect((await sweep(ranged, { ...options, data, from, to })).best.params).toEqual(params);
    const cut = await walk(ranged, { ...options, data, to: folds[1].testTo, train: "20d", test: "12d" });
    expect(cut.folds.map(({ params }) => params)).toEqual(folds.slice(0, 2).map(({ params }) => params));
  });

  test("never repeats a set or breaks where, whatever the grid and the results", async () => {
    const layout = { params: ["a", "b", "c"].map((name) => ({ name })), metrics: ["trades", "netPips", "sharpe"] };
    const axis = fc.uniqueArray(fc.integer({ min: -20, max: 20 }), { minLength: 1, maxLength: 9 });
    await fc.assert(
      fc.asyncProperty(
        axis,
        axis,
        axis,
        fc.integer({ min: 1, max: 300 }),
        fc.nat(1000),
        async (a, b, c, budget, seed) => {
          const where = (set) => set.a === a[0] || (set.a + set.b) % 3 !== 0;
          const params = { a: int(0), b: int(0), c: int(0) };
          const grid = new Grid(strategy({ name: "any", params, where, build: () => ({ target: 1 }) }), { a, b, c });
          const search = await evolutionSearch({ grid, terms: resolveTerms({}, ["bars"], ["bars"]) }, budget, { seed });
          const tried = [];
          for (const proposer = search.start(); proposer.ready > 0; ) {
            const { first, count, rows } = proposer.ask();
            const sets = Array.from({ length: count }, (_, set) => grid.paramsOf(rows, 3 * set));
            const cells = sets.flatMap(({ a, b, c }) => [a, b, c, Math.abs(c), a * b, (a * seed) % (b + c)]);
            tried.push(...sets);
            proposer.tell(new Rows(layout, first, Float64Array.from(cells), new Map()));
          }
          const allowed = a.flatMap((a) => b.filter((b) => where({ a, b }))).length * c.length;
          expect([search.count, tried.length, distinct(tried)]).toEqual(Array(3).fill(Math.min(budget, allowed)));
          expect(tried.every(where)).toBe(true);
        },
      ),
    );
  });

  test("finds the best of a million sets with 5,000", { tags: ["reference-data"], timeout: 300_000 }, async () => {
    const params = { fast: "2..51", slow: "52..250:2", stop: "0..95:5", take: "0..180:20" };
    const options = { pool, data: reference("data/eurusd-h1.csv"), pip: 0.0001, spread: 1, params, search: 5000 };
    let found = 0;
    for (let seed = 1; seed <= 20; seed++)
      if ((await sweep("sma-cross", { ...options, seed })).best.metrics.sharpe > 4.809) found++;
    expect(found).toBeGreaterThanOrEqual(15);
  });

  test.each([
    ["--search 100", /only one set to try; give ranges with -p/],
    ["--search 0 -p fast=2..9", /--search must be a whole number from 1/],
    ["--search 9 --sample 9 -p fast=2..29", /--search and --sample both choose the sets/],
    ["--search 9 -p fast=2..29 -p stop=0..50", /size of a pip/],
  ])("refuses %s, and records nothing", async (flags, message) => {
    const { cwd } = project();
    expect(await aura(`sweep sma-cross --data bars.csv ${flags}`, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
    expect(await auraJson("runs", { cwd })).toEqual([]);
  });
});

describe("declared ranges", () => {
  test("serve a sample, give way to params, and leave a plain sweep and a run at the defaults", async () => {
    const sets = setsOf(await sweep(ranged, { pool, data, sample: 60, params: { slow: 90 } }));
    expect(new Set(sets.map(({ slow }) => slow))).toEqual(new Set([90]));
    expect(new Set(sets.map(({ fast }) => fast)).size).toBeGreaterThan(15);
    const defaults = { kind: "sma", fast: 5, slow: 50, stop: 0.002, take: 0 };
    expect(setsOf(await sweep(ranged, { pool, data }))).toEqual([defaults]);
    expect((await run(ranged, { data, sample: 5 })).params).toEqual(defaults);
  });

  test("travel in a blueprint", async () => {
    const { cwd } = project({ "saved.json": JSON.stringify(blueprint(ranged)) });
    const options = { pool, data, search: 80 };
    expect(setsOf(await sweep(join(cwd, "saved.json"), options))).toEqual(
      setsOf(await sweep(ranged, { ...options, params: { kind: "sma" } })),
    );
  });

  test("a sample keeps a choice at its default if the strategy declares no range", async () => {
    const plain = { ...ranged, params: ranged.params.map(({ range: _, ...param }) => param) };
    const sets = setsOf(await sweep(plain, { pool, data, sample: 20, params: { fast: "2..40" } }));
    expect(new Set(sets.map(({ kind }) => kind))).toEqual(new Set(["sma"]));
  });

  test.each([
    [() => int(5, { min: 2 }), "needs a min and a max"],
    [() => int(5, { min: 2, max: 9, step: 0.5 }), "in whole numbers"],
    [() => int(5, [2, 9]), "write int(10, { min: 2, max: 100, step: 2 })"],
    [() => real(5, { min: 9, max: 2 }), "is empty"],
    [() => real(5, { min: 2, max: 9, step: 0 }), "above 0"],
    [() => real(5, { min: 2, max: 9, steps: 1 }), "write step"],
  ])("are checked: %s", (declare, message) => expect(declare).toThrow(message));
});
