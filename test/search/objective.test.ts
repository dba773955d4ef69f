import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  compare,
  int,
  listRecords,
  Pool,
  replay,
  report,
  resume,
  show,
  strategy,
  sweep,
  syntheticBars,
  walk,
} from "aura-sim";
import { afterAll, describe, expect, test } from "vitest";
import { cellsOf } from "../../src/report/page/cells.js";
import { cutShort } from "../registry/support.js";
import { reported, sectionOf } from "../report/read.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { bars, DAY, toCsv } from "../support/prices.js";

const pool = new Pool({ workers: 1 });
afterAll(() => pool.close());

const data = syntheticBars({ bars: 1500 });
const params = { fast: "2..8", slow: "10..40:5" };
const grid = { pool, data, params, pip: 0.0001 };
const RATIO = "netPips / maxDrawdownPips";
const ratio = (m) => m.netPips / m.maxDrawdownPips;
const indexes = (rows) => rows.map((row) => row.index);
const byRatio = (rows) => [...rows].sort((a, b) => ratio(b.metrics) - ratio(a.metrics));
const newStore = () => join(folder(), "store");

describe("an expression", () => {
  test("ranks highest first, and changes neither the rows nor the digest", async () => {
    const plain = await sweep("sma-cross", grid);
    const ranked = await sweep("sma-cross", { ...grid, rank: RATIO, where: ["trades >= 2 * slow", "fast!=3"] });
    const kept = [...plain.rows].filter(
      ({ params, metrics }) => metrics.trades >= 2 * params.slow && params.fast !== 3,
    );
    expect(kept.length).toBeGreaterThan(10);
    expect(ranked).toMatchObject({ rank: RATIO, digest: plain.digest, sets: 49, matched: kept.length });
    expect(ranked.rows.length).toBe(49);
    expect(ranked.top).toEqual(
      byRatio(kept)
        .slice(0, 10)
        .map((row) => ({ ...row, objective: ratio(row.metrics) })),
    );
  });

  test.each(["metrics.maxDrawdownPips", "( maxDrawdownPips )"])(
    "%s is that metric, and ranks the least first",
    async (rank) => {
      expect(await sweep("sma-cross", { ...grid, rank })).toEqual(
        await sweep("sma-cross", { ...grid, rank: "maxDrawdownPips" }),
      );
    },
  );

  test("gives one result for any number of workers", async () => {
    const options = { data, params, rank: "log(trades) * exp(sharpe / 10)", where: "fast > 2" };
    const one = await sweep("sma-cross", { ...options, workers: 1 });
    expect(await sweep("sma-cross", { ...options, workers: 3, batchSize: 5 })).toEqual(one);
  });

  test("scores the neighbours, also those that fail the conditions", async () => {
    const { neighbourhood } = await sweep("sma-cross", { ...grid, rank: "100 - fast", where: "fast=4 && slow=20" });
    expect(neighbourhood.neighbours.map(({ value }) => value)).toEqual([97, 95, 96, 96]);
    expect(neighbourhood.score).toBeCloseTo(1, 12);
  });

  test("chooses each fold's set", async () => {
    const options = { ...grid, rank: RATIO, where: "fast>=5" };
    const { folds, rank } = await walk("sma-cross", { ...options, train: "20d", test: "20d" });
    expect([rank, folds.length > 1]).toEqual([RATIO, true]);
    for (const fold of folds) {
      const { rows } = await sweep("sma-cross", { ...grid, from: fold.trainFrom, to: fold.testFrom });
      const [best] = byRatio([...rows].filter((row) => row.params.fast >= 5));
      expect(fold).toMatchObject({
        params: best.params,
        inSampleObjective: ratio(best.metrics),
        objective: ratio(fold.metrics),
      });
    }
  });

  test("has its median taken over symbols, and conditions apply to the medians", async () => {
    const each = Object.fromEntries([1, 2, 3].map((seed) => [`s${seed}`, syntheticBars({ bars: 600, seed })]));
    const store = newStore();
    const result = await sweep("sma-cross", { pool, each, params, store, rank: RATIO, where: "trades > 40", top: 49 });
    const ofSet = (set, read) => result.rows.map((rows) => read(rows.at(set).metrics));
    const median = (values) => values.toSorted((a, b) => a - b)[1];
    const kept = [...Array(49).keys()].filter((set) => median(ofSet(set, (m) => m.trades)) > 40);
    kept.sort((a, b) => median(ofSet(b, ratio)) - median(ofSet(a, ratio)));
    expect([indexes(result.top), result.matched, kept.length < 49]).toEqual([kept, kept.length, true]);
    expect(result.best).toMatchObject({ values: ofSet(kept[0], ratio), objective: median(ofSet(kept[0], ratio)) });
    expect(await show(result.id, { store })).toMatchObject({ top: result.top, matched: kept.length });
    expect(await show(result.id, { store, where: "fast=2" })).toMatchObject({ matched: 7 });
  });

  test("is mapped and listed in the report", async () => {
    const { result, report } = await reported(sweep, "sma-cross", { ...grid, rank: RATIO, where: "fast != 2" });
    const heat = sectionOf(report, "heat").body;
    const { metrics, rank } = heat;
    const table = report.sections.find(({ heading }) => heading === "Sets").body;
    expect(metrics[rank]).toMatchObject({ label: "objective", hint: RATIO });
    const byFast = cellsOf(heat, table, { x: 0, y: 0, metric: rank, isMedian: false, held: [] }).map(
      ({ value }) => value,
    );
    expect([byFast[0], Math.max(...byFast.slice(1))]).toEqual([Number.NaN, result.best.objective]);
    expect(table.columns.find(({ label }) => label === "objective").values[0]).toBe(result.best.objective);
    expect(report.command).toContain(`--rank '${RATIO}' --where 'fast != 2'`);
  });

  test("is recorded with the conditions, for resume, show and compare", async () => {
    const store = newStore();
    const options = { data, params, rank: RATIO, where: "fast>=5" };
    const whole = await sweep("sma-cross", { ...options, pool });
    const id = await cutShort("sma-cross", { ...options, store });
    expect(await resume(id, { store, data, pool })).toMatchObject({ top: whole.top, matched: 28 });
    expect(await show(id, { store })).toMatchObject({ rank: RATIO, top: whole.top, matched: 28 });
    expect(await show(id, { store, where: "fast<5", rank: "-fast" })).toMatchObject({
      best: { objective: -2 },
      matched: 21,
    });
    const other = await sweep("sma-cross", { data, params, pool, store });
    expect(JSON.stringify((await compare(id, other.id, { store })).inputs)).toMatch(/option rank.*option where/);
  });
});

describe("a function", () => {
  test.each([
    ["the metrics", ratio],
    ["{ metrics, params }", ({ metrics, params }) => ratio(metrics) + 0 * params.fast],
    ["the metrics and the parameters", ({ ...metrics }, { fast }) => ratio(metrics) + 0 * fast],
  ])("of %s ranks as the expression does", async (_, rank) => {
    const { top } = await sweep("sma-cross", { ...grid, rank: RATIO });
    expect(await sweep("sma-cross", { ...grid, rank })).toMatchObject({ rank: "a function", top });
  });

  test.each([
    [(m) => m.netPip / 2, /there is no metric netPip/],
    [({ metrics }) => metrics.returnPct, /returnPct needs a money account/],
    [(m) => m.netPips / m.fast, /read it as params.fast/],
    [(m, p) => m.netPips / p.quick, /no parameter quick/],
    [(m) => m.netPips > 0, /must return a number, not boolean/],
    [() => {}, /must return a number, not undefined/],
    [async (m) => m.netPips, /not a promise/],
    [() => JSON.parse("{"), /`rank` function failed for fast=2/],
  ])("that is mistaken is refused before anything is recorded: %s", async (rank, message) => {
    const store = newStore();
    await sweep("sma-cross", { data, pool, store });
    await expect(sweep("sma-cross", { ...grid, store, rank })).rejects.toThrow(message);
    expect(await listRecords({ store })).toHaveLength(1);
  });

  test("is noted in the record, which opens in its order and asks for it again", async () => {
    const store = newStore();
    const id = await cutShort("sma-cross", { data, params, store, rank: ratio, top: 4 });
    const again = { store, data, pool };
    await expect(resume(id, again)).rejects.toThrow(/ranked by a function, which cannot be stored; resume it from/);
    await expect(resume(id, { ...again, rank: (m) => m.trades })).rejects.toThrow("another function");
    const { top, rows } = await resume(id, { ...again, rank: ratio });
    expect(indexes(top)).toEqual(indexes(byRatio(rows).slice(0, 4)));

    expect((await show(id, { store, top: 20 })).top).toEqual(top);
    await expect(show(id, { store, where: "fast=2" })).rejects.toThrow("give `rank` too");
    expect((await show(id, { store, where: "fast=2", rank: ratio })).matched).toBe(7);
    expect(await report(id, again)).toMatch(
      new RegExp(`The winner: fast.${top[0].params.fast},? slow.${top[0].params.slow}`),
    );
    await expect(replay(id, again)).rejects.toThrow("replay it from a program");
    expect((await replay(id, { ...again, rank: ratio })).identical).toBe(true);
  });

  test("chooses a walk's sets", async () => {
    const options = { ...grid, train: "20d", test: "20d" };
    const { folds, digest } = await walk("sma-cross", { ...options, rank: RATIO });
    expect(await walk("sma-cross", { ...options, rank: ratio })).toMatchObject({ folds, digest });
  });
});

describe("on rising prices", () => {
  const rising = bars([100, 101, 103, 104, 107, 108, 110, 113, 114, 118, 119, 121], { step: DAY });
  const sided = strategy({ name: "sided", params: { side: int(1) }, build: (_, { side }) => ({ target: side }) });
  const sweepSides = (side, options) => sweep(sided, { pool, data: rising, params: { side }, ...options });
  const sidesOf = (rows) => rows.map((row) => row.params.side);

  test("a gain over no drawdown ranks first", async () => {
    const { top } = await sweepSides("-1..1", { rank: RATIO });
    expect(top).toMatchObject([{ objective: null, unbounded: true }, { objective: -1 }, { objective: null }]);
    expect(sidesOf(top)).toEqual([1, -1, 0]);
  });

  test.each(["netPips", "1", "-trades", "0 / 0", () => 1])(
    "a set that never traded is below a loser by %s",
    async (rank) => {
      expect(sidesOf((await sweepSides("0,-1", { rank })).top)).toEqual([-1, 0]);
      const each = await sweep(sided, { pool, each: { a: rising, b: rising }, params: { side: "0,-1" }, rank });
      expect(sidesOf(each.top)).toEqual([-1, 0]);
    },
  );

  test("there is no winner if no set that qualifies traded", async () => {
    expect(await sweepSides("0,1", { rank: "netPips", where: "side=0" })).toMatchObject({
      best: null,
      top: [{ index: 0 }],
    });
    const { folds } = await walk(sided, {
      pool,
      data: rising,
      params: { side: 0 },
      rank: "netPips",
      train: "6d",
      test: "6d",
    });
    expect(folds).toMatchObject([{ satOut: "no set trades in the training window" }]);
  });
});

test("the command shows the objective, writes every row, and records nothing for a bad one", async () => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const command = (name, ...more) => [
    name,
    ..."sma-cross --data bars.csv -p fast=2..5 -p slow=20,30".split(" "),
    ...more,
  ];
  const chosen = ["--rank", RATIO, "--where", "fast>2", "--where", "slow=20 || fast=5"];
  const linesOf = (name) => readFileSync(join(cwd, name), "utf8").trim().split("\n").length;
  const { stdout } = await aura(command("sweep", ...chosen, "--out", "all.csv"), { cwd });
  expect(stdout).toContain(`4 of 8 sets kept, ranked by ${RATIO}`);
  expect(stdout).toMatch(/sharpe +objective\n/);
  await auraJson("show s --out again.csv", { cwd });
  await auraJson("show s --where fast=2 --out some.csv", { cwd });
  expect(["all.csv", "again.csv", "some.csv"].map(linesOf)).toEqual([9, 9, 3]);

  const walked = await aura(command("walk", ...chosen, "--train", "20d", "--test", "20d"), { cwd });
  expect(walked.stdout).toMatch(/objective in +objective out/);
  const refused = await aura(command("sweep", "--rank", "returnPct / 2"), { cwd });
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining("add --cash")]);
  expect(await listRecords({ store: join(cwd, ".aura") })).toHaveLength(2);
});

test("the heading says how many trades a set needs to be ranked", async () => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const heading = "ranked by sharpe among those with at least 60 trades";
  expect((await aura("sweep sma-cross --data bars.csv -p fast=2..8 --min-trades 60", { cwd })).stdout).toContain(
    heading,
  );
  const [{ id }] = await listRecords({ store: join(cwd, ".aura") });
  expect((await aura(`show ${id}`, { cwd })).stdout).toContain(heading);
  expect((await aura(`show ${id} --min-trades 0`, { cwd })).stdout).toContain("ranked by sharpe\n");
});
