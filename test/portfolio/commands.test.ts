import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { across, equalWeight, equity, follow, formatTime, roc, run, strategy, sweep, top } from "aura-sim";
import { describe, expect, test } from "vitest";
import { redisServer, worker } from "../farm/cluster/support.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { at, bars, DAY, toCsv } from "../support/prices.js";

function member(seed, first, count, pause = [0, 0]) {
  const price = (day) => Math.round(10000 + 2000 * Math.sin(day / (7 + seed) + seed) + 5 * seed * day) / 100;
  const rows = Array.from({ length: count }, (_, i) => {
    const [open, close] = [price(first + i - 0.4), price(first + i)];
    return [open, Math.max(open, close), Math.min(open, close), close];
  });
  const all = bars(rows, { from: at("2020-01-01") + BigInt(first) * DAY, step: DAY });
  const kept = (_, row) => row < pause[0] || row >= pause[1];
  return Object.fromEntries(Object.entries(all).map(([name, column]) => [name, column.filter(kept)]));
}

const stocks = {
  ENDS: member(1, 0, 130),
  LATE: member(2, 220, 140),
  PAUSES: member(3, 0, 360, [150, 215]),
  WHOLE: member(4, 0, 360),
};
const MOMENTUM = `import { equalWeight, int, roc, strategy, top } from "aura-sim";
export default strategy({
  name: "momentum",
  universe: "stocks",
  params: { length: int(10), hold: int(2) },
  build: ({ stocks }, p) => ({ weights: equalWeight(top(roc(stocks.close, p.length), p.hold)), rebalance: "1mo" }),
});`;
const project = () => ({
  cwd: folder({
    "m.ts": MOMENTUM,
    ...Object.fromEntries(Object.entries(stocks).map(([name, prices]) => [`stocks/${name}.csv`, toCsv(prices)])),
  }),
});

describe("a universe", { timeout: 60_000 }, () => {
  test("is verified", async () => {
    expect(await auraJson("verify m.ts --data stocks -p length=5,10", project())).toMatchObject({ identical: true });
  });

  test("is swept, run and run from its blueprint alike, with money by default", async () => {
    const place = project();
    const { best } = await auraJson("sweep m.ts --data stocks -p length=5,10 --rank finalEquity --fee 1", place);
    writeFileSync(join(place.cwd, "m.json"), (await aura("blueprint m.ts", place)).stdout);
    for (const file of ["m.ts", "m.json"]) {
      const { metrics } = await auraJson(`run ${file} --data stocks -p length=${best.params.length} --fee 1`, place);
      expect(metrics).toEqual(best.metrics);
    }
  });

  test("is reopened from the registry, which names a member that changed", async () => {
    const place = project();
    const { id } = await auraJson("sweep m.ts --data stocks -p length=5,10", place);
    for (const command of [`show ${id}`, `replay ${id}`, `resume ${id}`, `report ${id} --out r.html`])
      expect(await aura(command, place), command).toMatchObject({ code: 0 });
    renameSync(join(place.cwd, "stocks"), join(place.cwd, "moved"));
    expect(await aura(`replay ${id} --data moved`, place)).toMatchObject({ code: 0 });
    renameSync(join(place.cwd, "moved/LATE.csv"), join(place.cwd, "moved/NEW.csv"));
    writeFileSync(join(place.cwd, "moved/ENDS.csv"), toCsv(member(5, 0, 130)));
    const { stdout, stderr } = await aura(`replay ${id} --data moved`, place);
    for (const name of ["ENDS", "LATE", "NEW"]) expect(stdout + stderr).toContain(`the member ${name} was`);
  });

  test("is walked in every fold, from each window's first opens", async () => {
    const place = project();
    const { folds } = await auraJson("walk m.ts --data stocks -p length=5,10 --train 75d --test 50d", place);
    expect(folds.map((fold) => fold.satOut)).toEqual(Array(6).fill(undefined));
    for (const { params, trainFrom, testFrom, inSample, metrics } of folds.slice(0, 4)) {
      const window = `--from ${trainFrom} --to ${testFrom}`;
      const alone = await auraJson(`run m.ts --data stocks -p length=${params.length} ${window}`, place);
      expect(alone.metrics).toEqual(inSample);
      expect(metrics.exposurePct).toBe(100);
    }
  });

  test.each([
    ["-p length=900", /needs 901 values to warm up, and got 360/],
    ["--to 2020-01-20", /a 1mo period ends, and none did/],
  ])("says why it made no trade with %s", async (flags, reason) => {
    const { stdout, stderr } = await aura(`run m.ts --data stocks ${flags}`, project());
    expect(stdout + stderr).toMatch(reason);
  });
});

const rotation = strategy({
  name: "rotation",
  universe: "stocks",
  build: ({ stocks }) => ({ weights: equalWeight(top(roc(stocks.close, 10), 2)), rebalance: "1mo" }),
});
const mix = strategy({
  name: "mix",
  sources: ["a", "b"],
  build: () => ({ weights: { a: 0.6, b: 0.4 }, rebalance: "1mo" }),
});
const scripted = strategy({
  name: "scripted",
  universe: "stocks",
  build: ({ stocks }) => ({ watch: { change: roc(stocks.close, 10), mean: across.mean(stocks.close) } }),
  script: ({ stocks }) => ({
    onBar({ change, mean }) {
      for (const stock of stocks) {
        if (change(stock) > 0 && mean() > 0 && stock.position === 0) stock.buy({ units: 10, tag: stock.name });
        if (change(stock) < 0) stock.flatten();
      }
    },
  }),
});
const feedOf = ({ time, open, high, low, close }) => ({
  barLength: "1d",
  records: Array.from(time, (t, i) => ({
    time: formatTime(t),
    open: open[i],
    high: high[i],
    low: low[i],
    close: close[i],
  })),
});
const feedsOf = (data) =>
  Object.fromEntries(Object.entries(data).map(([name, each]) => [name, each.time ? feedOf(each) : feedsOf(each)]));

test.each([
  ["weights over a universe", rotation, { stocks }],
  ["weights over named sources", mix, { a: stocks.PAUSES, b: stocks.WHOLE }],
  ["a script of members", scripted, { stocks }],
])("follow equals run for %s", async (_, traded, data) => {
  const options = { from: "2020-02-10", commission: 0.001 };
  const { metrics, equity: curve } = await run(traded, { data, ...options });
  const following = follow(traded, { feeds: feedsOf(data), ...options });
  const money = [];
  for await (const update of following) if (update.marked) money.push(update.equity.money);
  expect(metrics.trades).toBeGreaterThan(0);
  expect(money).toEqual([...curve.money]);
  expect(following.summary().metrics).toEqual(metrics);
});

test("follow refuses daily members whose days start at different times", async () => {
  const records = [2, 3].map((day) => ({ time: `2024-01-0${day}`, close: 10 }));
  const feedIn = (timeZone) => ({ barLength: "1d", timeZone, records });
  const feeds = { stocks: { SONY: feedIn("Asia/Tokyo"), XOM: feedIn("America/New_York") } };
  await expect(follow(rotation, { feeds }).next()).rejects.toThrow("give their feeds bare dates");
});

test("a script trades each member without waiting for one that lists late", async () => {
  const fills = [...(await run(scripted, { data: { stocks } })).fills].filter(({ side }) => side === "buy");
  expect(new Set(fills.map(({ tag }) => tag))).toEqual(new Set(Object.keys(stocks)));
  expect(fills.every(({ tag, source }) => tag === source)).toBe(true);
  expect(fills[0].time).toBeLessThan(stocks.LATE.time[0]);
});

test("workers on Redis give a local sweep's digest", { tags: ["redis"], timeout: 60_000 }, async () => {
  const { url } = await redisServer();
  await worker(url);
  for (const [traded, data] of [
    [rotation, { stocks }],
    [mix, { a: stocks.PAUSES, b: stocks.WHOLE }],
  ])
    expect((await sweep(traded, { data, redis: url })).digest).toBe((await sweep(traded, { data })).digest);
});

test("equity() is one stream, with a value in every row of the universe", async () => {
  const plotted = strategy({
    name: "plotted",
    universe: "stocks",
    build: ({ stocks }) => ({ weights: equalWeight(top(stocks.close, 2)), rebalance: "1mo", plot: { own: equity() } }),
  });
  const result = await run(plotted, { data: { stocks } });
  expect(new Set(result.equity.money).size).toBeGreaterThan(100);
  expect([...result.series.plots.own.values]).toEqual([...result.equity.money]);
});
