import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cross, gt, int, listRecords, Pool, resample, resume, run, sma, strategy, syntheticBars, walk } from "aura-sim";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { aura, auraJson, folder } from "../support/cli.js";
import { at, bars, DAY, toCsv } from "../support/prices.js";

const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

const data = syntheticBars({ bars: 24 * 45, seed: 2 });
const params = { fast: "2..8:2", slow: "10..30:10" };
const options = { pool, data, params, pip: 0.0001, spread: 1, train: "20d", test: "10d" };
const GIVEN = "sma-cross --data bars.csv --pip 0.0001 --spread 1 --cash 10000";
const GRID = "-p fast=2..8:2 -p slow=10..30:10";
const datesOf = ({ folds }) =>
  folds.map((it) => [it.trainFrom, it.testFrom, it.testTo].map((t) => t.slice(5, 10)).join(" "));

/** The rows of `prices` that `keep` accepts, with each price passed through `change`. */
function edit({ time, ...rest }, keep, change = (price) => price) {
  const { columns = rest } = rest;
  const kept = (_, row) => keep(time[row]);
  const fields = Object.entries(columns).map(([name, values]) => [
    name,
    values.map((value, row) => change(value, time[row])).filter(kept),
  ]);
  return { time: time.filter(kept), ...Object.fromEntries(fields) };
}

describe("folds", () => {
  test.each(["", " --anchored"])(
    "choose as sweep does and, with no costs, score as run does, with flags '%s'",
    async (flag) => {
      const cwd = folder({ "bars.csv": toCsv(data) });
      const given = "sma-cross --data bars.csv --pip 0.0001";
      const { folds } = await auraJson(`walk ${given} --cash 10000 ${GRID} --train 20d --test 15d${flag}`, { cwd });
      expect(folds).toHaveLength(2);
      let cash = 10_000;
      for (const { trainFrom, testFrom, testTo, params, inSample, metrics } of folds) {
        const chosen = `-p fast=${params.fast} -p slow=${params.slow}`;
        const [swept, ran] = await Promise.all([
          auraJson(`sweep ${given} --cash 10000 ${GRID} --from ${trainFrom} --to ${testFrom}`, { cwd }),
          auraJson(`run ${given} --cash ${cash} ${chosen} --from ${testFrom} --to ${testTo}`, { cwd }),
        ]);
        expect([params, inSample, metrics]).toEqual([swept.best.params, swept.best.metrics, ran.metrics]);
        cash = metrics.finalEquity;
      }
    },
  );

  test("roll or stay anchored, and keep a short last window", async () => {
    const rolling = await walk("sma-cross", options);
    expect(datesOf(rolling)).toEqual(["01-01 01-21 01-31", "01-11 01-31 02-10", "01-21 02-10 02-15"]);
    expect(rolling.folds.map((fold) => fold.short)).toEqual([false, false, true]);
    const anchored = await walk("sma-cross", { ...options, anchored: true, from: "2020-01-05", to: "2020-02-14" });
    expect(datesOf(anchored)).toEqual(["01-05 01-25 02-04", "01-05 02-04 02-14"]);
  });

  test("follow the calendar when they are months", async () => {
    const daily = syntheticBars({ bars: 140, barLength: "1d" });
    const result = await walk("sma-cross", { ...options, data: daily, train: "2mo", test: "1mo" });
    expect(datesOf(result)).toEqual(["01-01 03-01 04-01", "02-01 04-01 05-01", "03-01 05-01 05-20"]);
  });

  test("are dropped with no test rows, and sit out with no training rows", async () => {
    const gapped = edit(data, (time) => time < at("2020-01-16") || time >= at("2020-02-05"));
    const result = await walk("sma-cross", { ...options, data: gapped, train: "10d", test: "5d" });
    expect(datesOf(result)).toEqual(["01-01 01-11 01-16", "01-26 02-05 02-10", "01-31 02-10 02-15"]);
    expect(result.folds[1]).toMatchObject({ params: null, satOut: "bars has no rows in the training window" });
    expect(new Set(result.equity.pips.subarray(119, 240)).size).toBe(1);
    expect(result.equity.time).toHaveLength(360);
  });

  test.each([
    [{ minTrades: 1000 }, "no set qualifies for the ranking"],
    [{ train: "1d" }, "no set has a sharpe in the training window"],
  ])("sit out with %o", async (more, satOut) => {
    const { folds, metrics, efficiency } = await walk("sma-cross", { ...options, ...more });
    for (const fold of folds) expect(fold).toMatchObject({ params: null, metrics: null, satOut });
    expect({ ...metrics, efficiency }).toMatchObject({ trades: 0, netPips: 0, sharpe: null, efficiency: null });
  });

  test("never choose differently for other prices in their test window, with two sources and resampling", async () => {
    const paired = strategy({
      name: "paired",
      sources: ["fine", "coarse"],
      params: { fast: int(2), slow: int(3) },
      build: ({ fine, coarse }, { fast, slow }) => ({
        trade: {
          fine: { target: cross(sma(fine.close, fast), sma(resample(fine, "1d").close, slow)) },
          coarse: { target: cross(sma(coarse.close, fast), sma(resample(fine, "1w").close, 1)) },
        },
      }),
    });
    const coarse = syntheticBars({ bars: 6 * 45, barLength: "4h", seed: 9 });
    const given = { ...options, params: { fast: "2..6", slow: "2..4" }, train: "350h", test: "250h" };
    const { folds } = await walk(paired, { ...given, data: { fine: data, coarse } });
    const factors = fc.double({ min: 1.01, max: 3, noNaN: true });
    const property = fc.asyncProperty(fc.nat(folds.length - 1), factors, async (fold, factor) => {
      const change = (price, time) => (time >= at(folds[fold].testFrom) ? price * factor : price);
      const [a, b] = [data, coarse].map((prices) => edit(prices, () => true, change));
      const changed = (await walk(paired, { ...given, data: { fine: a, coarse: b } })).folds;
      expect(changed.slice(0, fold)).toEqual(folds.slice(0, fold));
      expect(changed[fold]).toMatchObject({ params: folds[fold].params, inSample: folds[fold].inSample });
      expect(changed[fold].metrics).not.toEqual(folds[fold].metrics);
    });
    await fc.assert(property, { numRuns: 8 });
  });
});

describe("the stitched account", () => {
  const holding = strategy({ name: "holding", params: {}, build: ({ bars }) => ({ target: gt(bars.close, 0) }) });
  const hold = (prices, more) =>
    walk(holding, {
      pool,
      data: bars(prices, { step: DAY }),
      pip: 1,
      train: "2d",
      test: "2d",
      rank: "trades",
      ...more,
    });

  test("pays to leave a position at each fold's end", async () => {
    const { equity, metrics, folds, trades } = await hold([100, 100, 100, 110, 120, 121], { spread: 2 });
    expect(folds.map((fold) => fold.metrics.netPips)).toEqual([8, -1]);
    expect([...equity.pips]).toEqual([-1, 8, 7, 7]);
    expect(trades.map((trade) => trade.pips)).toEqual([8, -1]);
    expect(metrics).toMatchObject({ netPips: 7, costsPips: 4, winRatePct: 50, maxDrawdownPips: 1, buyHoldPips: 21 });
  });

  test.each([
    ["compounds a share of equity", {}, [1000, 2000, 2000, 3000]],
    ["does not scale a fixed size", { size: 10 }, [1000, 2000, 2000, 2500]],
    ["rounds lots and pays fees with the money it has", { lot: 4, fee: 5 }, [995, 1790, 1785, 2580]],
  ])("%s", async (_, more, money) => {
    const { equity, metrics } = await hold([100, 100, 100, 200, 100, 150], { cash: 1000, ...more });
    expect([...equity.money]).toEqual(money);
    expect(metrics.finalEquity).toBe(money[3]);
  });

  test("stays closed once it is ruined", async () => {
    const { equity, metrics, folds } = await hold([100, 100, 100, 40, 100, 150], { cash: 1000, size: 20 });
    expect([...equity.money]).toEqual([1000, -200, -200, -200]);
    expect([metrics.ruined, metrics.trades, folds[0].metrics.ruined]).toEqual([1, 1, 1]);
    expect(folds[1]).toMatchObject({ params: null, metrics: null, satOut: "not traded, since the account was ruined" });
  });

  test("marks the folds after ruin in the terminal and the report", async () => {
    const cwd = folder({ "bars.csv": toCsv(bars([99, 95, 100, 101, 102, 10, 100, 150, 160], { step: DAY })) });
    const flags = "-p fast=1 -p slow=2 --cash 1000 --size 20 --train 4d --test 2d --rank trades --report walk.html";
    const { stdout } = await aura(`walk sma-cross --data bars.csv ${flags}`, { cwd });
    expect(stdout).toMatch(/^1 .* ruined\n2 [^a-z]* sat out: not traded.*\n3 [^a-z]* sat out: not traded/m);
    expect(readFileSync(join(cwd, "walk.html"), "utf8")).toContain("not traded, since the account was ruined");
  });

  test("is the sum of its folds, whatever the costs and the size", async () => {
    const money = fc.record({ cash: fc.constant(10_000), fee: fc.nat(9), size: fc.constantFrom("100%", "300%", 5000) });
    const costs = fc.record({ spread: fc.nat(9), slippage: fc.nat(2), commission: fc.constantFrom(0, 0.001) });
    const property = fc.asyncProperty(costs, fc.option(money), async (charges, account) => {
      const { folds, metrics } = await walk("sma-cross", { ...options, test: "6d", ...charges, ...account });
      for (const name of ["trades", "netPips", "costsPips", ...(account ? ["costsPaid"] : [])]) {
        const total = folds.reduce((sum, fold) => sum + fold.metrics[name], 0);
        expect(total, name).toBeCloseTo(metrics[name], 6);
      }
      if (!account) return;
      const growth = folds.reduce((product, fold) => product * (1 + fold.metrics.returnPct / 100), 1);
      expect(100 * (growth - 1)).toBeCloseTo(metrics.returnPct, 8);
      expect(folds.at(-1).metrics.finalEquity).toBe(metrics.finalEquity);
    });
    await fc.assert(property, { numRuns: 12 });
  });

  test("charges each source its own exit", async () => {
    const both = strategy({
      name: "both",
      sources: ["a", "b"],
      params: {},
      build: ({ a }) => ({ trade: { a: { target: gt(a.close, 0) }, b: { target: gt(a.close, 0) } } }),
    });
    const flat = bars([100, 100, 100, 100], { step: DAY });
    const given = { pool, data: { a: flat, b: flat }, pip: 1, spread: { a: 2, b: 6 }, train: "2d", test: "2d" };
    const { trades, metrics } = await walk(both, { ...given, rank: "trades" });
    expect([trades.map((trade) => trade.pips), metrics.netPips]).toEqual([[-2, -6], -8]);
  });

  test.each([undefined, 10_000])("of one fold with no costs has a run's metrics, with cash %s", async (cash) => {
    const given = { ...options, spread: 0, cash };
    const { metrics, folds, equity } = await walk("sma-cross", { ...given, test: "1y" });
    const ran = await run("sma-cross", { ...given, params: folds[0].params, from: folds[0].testFrom });
    expect(equity).toEqual(ran.equity);
    expect(Object.keys(metrics)).toEqual(Object.keys(ran.metrics));
    for (const [name, value] of Object.entries(ran.metrics)) expect(metrics[name], name).toBeCloseTo(value, 8);
  });

  test("counts a day that two folds share once", async () => {
    const { metrics, equity } = await walk("sma-cross", { ...options, test: "100h" });
    const closes = [...new Map(Array.from(equity.time, (time, bar) => [time / DAY, equity.pips[bar]])).values()];
    const mean = closes.at(-1) / 25;
    const squares = closes.reduce((sum, close, day) => sum + (close - (closes[day - 1] ?? 0) - mean) ** 2, 0);
    expect(metrics.sharpe).toBeCloseTo((mean / Math.sqrt(squares / 24)) * Math.sqrt(365.25), 9);
  });
});

describe("a walk", () => {
  test("is stored, listed, shown and replayed, and writes its equity", async () => {
    const cwd = folder({ "bars.csv": toCsv(data) });
    const walked = await auraJson(`walk ${GIVEN} ${GRID} --train 20d --test 10d --equity out.csv --workers 3`, { cwd });
    const { id, metrics } = walked;
    expect(readFileSync(join(cwd, "out.csv"), "utf8")).toMatch(`,${metrics.netPips},${metrics.finalEquity}\n`);
    expect(await auraJson("runs", { cwd })).toMatchObject([{ id, kind: "walk", sets: 36, status: "finished" }]);
    expect(await auraJson(`show ${id}`, { cwd })).toMatchObject(walked);
    expect((await aura(`show ${id}`, { cwd })).stdout).toMatch("3 folds (rolling, train 20d, test 10d)");
    expect(await auraJson(`resume ${id} --equity again.csv`, { cwd })).toEqual({ ...walked, computed: 0 });
    expect(readFileSync(join(cwd, "again.csv"))).toEqual(readFileSync(join(cwd, "out.csv")));
    expect(await auraJson(`replay ${id} --workers 1`, { cwd })).toMatchObject({ identical: true });
  });

  test("that is cut short runs only what is missing", async () => {
    const [store, stop] = [folder(), new AbortController()];
    const longer = { ...options, params: { fast: "2..9", slow: "10..28:2" } };
    // The batches that are running count as progress and may still finish, so this lies far from both ends.
    const onProgress = ({ done }) => done >= 80 && stop.abort(new Error("stopped"));
    const cut = walk("sma-cross", { ...longer, store, batchSize: 1, signal: stop.signal, onProgress });
    await expect(cut).rejects.toThrow("stopped");
    const [{ id, done }] = await listRecords({ store });
    expect([done > 0, done < 240]).toEqual([true, true]);
    const whole = await walk("sma-cross", longer);
    expect(await resume(id, { store, data, pool })).toEqual({ ...whole, id, computed: 240 - done });
  });

  test.each([
    ["--train 45d --test 1d", /--train 45d leaves nothing to test on, since the prices run from 2020-01-01/],
    ["--train 12m --test 3m", /--train 12m is shorter than a bar; m is minutes, so write 12mo/],
    ["--train 90 --test 30d", /--train must be a count and a unit/],
    ["--train 9d", /--test/],
    ["--train 9d --test 1d --rank luck", /no metric luck/],
  ])("with %s is refused, and leaves no record", async (flags, message) => {
    const cwd = folder({ "bars.csv": toCsv(data) });
    const { code, stderr } = await aura(`walk ${GIVEN} ${flags}`, { cwd });
    expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
    expect(await listRecords({ store: join(cwd, ".aura") })).toEqual([]);
  });

  test("of too many folds is refused", async () => {
    const given = { ...options, data: syntheticBars({ bars: 11_000 }), test: "1s" };
    await expect(walk("sma-cross", given)).rejects.toThrow("more than 10,000 folds");
  });
});

test("no fold's bound cuts a traded bar, whose close would tell of the test", async () => {
  const closes = (count) => Array.from({ length: count }, (_, i) => 100 + (i % 7));
  const markets = {
    hours: bars(closes(24 * 12), { from: at("2024-01-01T09:00") }),
    days: bars(closes(13), { step: DAY }),
  };
  const build = () => ({ trade: { hours: { target: 1 }, days: { target: 1 } } });
  const both = strategy({ name: "both", sources: ["hours", "days"], build });
  const { folds } = await walk(both, { pool, data: markets, train: "5d", test: "2d" });
  expect(folds.map(({ testFrom }) => testFrom)).toEqual(
    ["07", "09", "11", "13"].map((day) => `2024-01-${day}T00:00:00.000Z`),
  );
});

test.each([
  ["days that close in different zones", "start", "2024-01-01T08:00", DAY],
  ["days and hours that are labelled by their ends", "end", "2024-01-01T00:00", DAY / 24n],
])("training sees nothing of the time that a test bar covers, with %s", async (_, labels, from, step) => {
  const closes = (count) => Array.from({ length: count }, (_, i) => 100 + (i % 7));
  const [a, b] = [bars(closes(14), { step: DAY }), bars(closes(Number((14n * DAY) / step)), { from: at(from), step })];
  const build = () => ({ trade: { a: { target: 1 }, b: { target: 1 } } });
  const both = strategy({ name: "both", sources: ["a", "b"], build });
  const given = { pool, train: "6d", test: "3d", to: "2024-01-13", rank: "netPips" };
  const { folds } = await walk(both, { ...given, data: { a: { ...a, labels }, b: { ...b, labels } } });
  const lengths = new Map([
    [a, DAY],
    [b, step],
  ]);
  const endOf = (prices, label) => (labels === "end" ? label : label + lengths.get(prices));

  expect(folds).toHaveLength(2);
  for (const [fold, { testFrom, trainTo, inSample }] of folds.entries()) {
    const firstOpens = [a, b].map(
      (it) =>
        endOf(
          it,
          it.time.find((label) => label >= at(testFrom)),
        ) - lengths.get(it),
    );
    const late = (prices, label) => firstOpens.some((open) => endOf(prices, label) > open);
    const [changedA, changedB] = [a, b].map((prices) =>
      edit(
        prices,
        () => true,
        (price, label) => (late(prices, label) ? 2 * price : price),
      ),
    );
    const changed = await walk(both, { ...given, data: { a: { ...changedA, labels }, b: { ...changedB, labels } } });
    expect(changed.folds[fold].inSample).toEqual(inSample);
    expect([trainTo < testFrom, inSample.trades]).toEqual([true, 2]);
  }
});
