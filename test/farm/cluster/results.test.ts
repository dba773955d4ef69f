import { readFileSync } from "node:fs";
import { join } from "node:path";
import { startWorker, sweep, syntheticBars, verify, walk } from "aura-sim";
import { describe, expect, test } from "vitest";
import { chunksOf, hashesOf } from "../../../src/farm/cluster/protocol/chunks.js";
import { cutShort } from "../../registry/support.js";
import { aura, auraJson, ROOT } from "../../support/cli.js";
import { data, project, redisServer, until, worker, workers } from "./support.js";

const GRID = { fast: "2..20", slow: "10,20,40,700", stop: "0,15" };
const TERMS = { pip: 0.0001, spread: 1 };

describe("workers on Redis", { tags: ["redis"] }, () => {
  test("give a local sweep's bits, with nulls, a money account and the overfitting figures", async () => {
    const { url } = await redisServer();
    await workers(2, url);
    const options = { ...TERMS, data, params: GRID, cash: 1000, pbo: true, pboBlocks: 4, batchSize: 16 };
    const local = await sweep("sma-cross", options);
    expect(local.rows.column("sharpe").some(Number.isNaN)).toBe(true);
    expect(local.pbo).not.toBeNull();
    expect(await sweep("sma-cross", { ...options, redis: url })).toEqual(local);
  });

  test("give a local sweep's bits at each level of costs", async () => {
    const { url } = await redisServer();
    await worker(url);
    const options = { ...TERMS, data, params: { fast: "2..5" }, spread: [0, 2], slippage: "0,1bps" };
    expect(await sweep("sma-cross", { ...options, redis: url })).toEqual(await sweep("sma-cross", options));
  });

  test.each([
    ["pairs", { a: data, b: syntheticBars({ bars: 500, seed: 2 }) }, { length: "20..40:5" }],
    ["donchian-breakout", data, { entry: "24..48:6", days: "2,3" }],
  ])("give a local sweep's digest for %s, inside a window", async (name, prices, params) => {
    const { url } = await redisServer();
    await worker(url);
    const file = join(ROOT, `examples/${name}.ts`);
    const options = { ...TERMS, data: prices, params, from: data.time[50], to: data.time[450] };
    expect((await sweep(file, { ...options, redis: url })).digest).toBe((await sweep(file, options)).digest);
  });

  test("give a local search's result", async () => {
    const { url } = await redisServer();
    await workers(2, url);
    const options = { ...TERMS, data, params: { fast: "2..40", slow: "10..90", stop: "0..30" }, search: 200 };
    expect(await sweep("sma-cross", { ...options, redis: url })).toEqual(await sweep("sma-cross", options));
  });

  test("walk, verify and resume from the command line", async () => {
    const { url } = await redisServer();
    const cwd = project();
    await workers(2, url);
    const grid = "sma-cross --data bars.csv -p fast=2..9 -p slow=10..30:5";
    const walking = `walk ${grid} --train 8d --test 4d --no-store`;
    expect(await auraJson(`${walking} --redis ${url}`, { cwd })).toEqual(await auraJson(walking, { cwd }));
    expect(await auraJson(`verify ${grid} --redis ${url}`, { cwd })).toMatchObject({ identical: true, threads: 2 });

    const options = { data: join(cwd, "bars.csv"), params: { fast: "2..9", slow: "10..30" } };
    const id = await cutShort("sma-cross", { ...options, store: join(cwd, ".aura") });
    const resumed = await auraJson(`resume ${id} --redis ${url}`, { cwd });
    expect(resumed.computed).toBeLessThan(resumed.sets);
    expect(resumed.digest).toBe((await sweep("sma-cross", options)).digest);
  });

  test("verify with one worker compares it with this machine", async () => {
    const { url } = await redisServer();
    const one = await startWorker({ redis: url, workers: 1 });
    const result = await verify("sma-cross", { data, params: { fast: "2..5" }, redis: url }).finally(() => one.close());
    expect(result).toMatchObject({ identical: true, sets: 4, threads: 2 });
  });

  test("fetch each chunk of the prices once, and return series that are larger than a chunk", async () => {
    const server = await redisServer();
    await worker(server.url);
    const monitor = await server.client().monitor();
    const uploads = [];
    monitor.on("monitor", (_, [command, key, value]) => {
      if (command === "set" && key.includes(":chunk:") && value.length > 100_000) uploads.push(key.split(":").at(-1));
    });
    const long = syntheticBars({ bars: 600_000, barLength: "1m" });
    const options = { data: { time: long.time, close: long.columns.close }, params: { fast: "5,9" } };
    const walking = { ...options, train: "10d", test: "400d" };
    const remote = await walk("sma-cross", { ...walking, redis: server.url });
    expect(remote.digest).toBe((await walk("sma-cross", walking)).digest);
    await sweep("sma-cross", { ...options, redis: server.url });
    monitor.disconnect();
    const prices = [long.time, long.columns.close].map(chunksOf).flatMap(hashesOf);
    expect(uploads.filter((hash) => prices.includes(hash)).sort()).toEqual(prices.sort());
    expect(uploads.length).toBeGreaterThan(prices.length + 1);
  });

  test("serve two sweeps at once, and leave no key behind", async () => {
    const server = await redisServer();
    const started = await workers(2, server.url);
    const both = [1, 2].map((seed) => ({
      ...TERMS,
      data: syntheticBars({ bars: 600, seed }),
      params: GRID,
      batchSize: 8,
    }));
    const digests = async (more) =>
      (await Promise.all(both.map((each) => sweep("sma-cross", { ...each, ...more })))).map(({ digest }) => digest);
    expect(await digests({ redis: server.url })).toEqual(await digests());
    for (const { child } of started) child.kill("SIGTERM");
    for (const { finished } of started) expect((await finished).code).toBe(0);
    const redis = server.client();
    await until(() => redis.keys("*")).toEqual([]);
  });
});

test("a local sweep loads nothing of the cluster", async () => {
  const cwd = project({
    "spy.cjs": `process.on("exit", () => require("node:fs").writeFileSync("loaded", Object.keys(require.cache).join()));`,
  });
  const env = { NODE_OPTIONS: "--require ./spy.cjs" };
  expect((await aura("sweep sma-cross --data bars.csv", { cwd, env })).code).toBe(0);
  const loaded = readFileSync(join(cwd, "loaded"), "utf8");
  expect(loaded).toContain("piscina");
  expect(loaded).not.toMatch(/bullmq|ioredis/);
});
