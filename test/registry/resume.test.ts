import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cross, int, listRecords, replay, resume, run, sma, strategy, sweep, syntheticBars } from "aura-sim";
import { describe, expect, onTestFinished, test } from "vitest";
import { Store } from "../../src/registry/store/store.js";
import { aura, auraJson, BIN, folder, start } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { HONEST, RANDOM } from "../support/strategy-files.js";
import { cutShort, data, GRID, project, SLOW } from "./support.js";

const PLAIN = `
import { choice, cross, derive, ema, int, sma, strategy } from "aura-sim";
import { ORIGIN } from "./origin.ts";
export default strategy({
  name: "plain",
  params: { kind: choice(["sma", "ema"]), fast: int(ORIGIN), slow: derive((p) => p.fast * 3) },
  where: ({ fast }) => fast !== 7,
  build: ({ bars }, { kind, fast, slow }) => ({ target: cross({ sma, ema }[kind](bars.close, fast), sma(bars.close, slow)) }),
});`;
const FILES = { "plain.ts": PLAIN, "origin.ts": "export const ORIGIN = 5;" };
const params = { kind: "sma,ema", fast: "2..40" };
const otherCsv = toCsv(syntheticBars({ bars: 300, seed: 99 }));

describe("resume", () => {
  test("runs only what is missing, with the recorded options, and ends as an unbroken sweep", async () => {
    const { store, file } = project();
    const options = { data: file, params: GRID, pip: 0.0001, spread: 1, from: data.time[50], rank: "netPips", top: 2 };
    const unbroken = await sweep("sma-cross", { ...options, workers: 1 });
    const id = await cutShort("sma-cross", { ...options, store });
    const [{ done, status }] = await listRecords({ store });
    expect([status, done > 0]).toEqual(["unfinished", true]);
    expect(await resume(undefined, { store })).toEqual({ ...unbroken, id, computed: unbroken.sets - done });
    expect(await resume(id, { store, workers: 1 })).toMatchObject({ digest: unbroken.digest, computed: 0 });
    await expect(resume(undefined, { store })).rejects.toThrow(/nothing in .* is unfinished/);
  });

  test("refuses changed data or imports, and accepts the same prices in other bytes", async () => {
    const { cwd, store, file } = project(FILES);
    const id = await cutShort(join(cwd, "plain.ts"), { data: file, params, store });
    const csv = readFileSync(file, "utf8");
    writeFileSync(file, otherCsv);
    await expect(resume(id, { store })).rejects.toThrow(/cannot resume .* the data of bars was 300 rows/);
    writeFileSync(file, csv.replaceAll("\n", "\r\n"));
    writeFileSync(join(cwd, "origin.ts"), "export const ORIGIN = 2 + 3;");
    await expect(resume(id, { store })).rejects.toThrow(/cannot resume .* the code in .*origin\.ts was/);
    writeFileSync(join(cwd, "origin.ts"), FILES["origin.ts"]);
    expect((await resume(id, { store, workers: 1 })).computed).toBeGreaterThan(0);
  });

  test("finishes a sweep of another arithmetic", async () => {
    const { store, file } = project();
    const id = await cutShort("sma-cross", { data: file, params: GRID, store });
    const raw = new Store(store);
    const { request } = raw.get(id);
    raw.add(raw.draft("sweep", { ...request, versions: { ...request.versions, arithmetic: 0 } }));
    raw.close();
    const { id: old, digest } = await resume(undefined, { store });
    expect(digest).toBe((await resume(id, { store })).digest);
    expect(await replay(old, { store })).toMatchObject({ identical: true, changes: [] });
  });

  test("asks again for objects and arrays, and checks what it is given", async () => {
    const { store } = project();
    const skipping = (skipped) =>
      strategy({
        name: "closure",
        params: { fast: int(5) },
        where: ({ fast }) => fast !== skipped,
        build: ({ bars }, { fast }) => ({ target: cross(bars.close, sma(bars.close, fast)) }),
      });
    const id = await cutShort(skipping(7), { data, params: { fast: "2..60" }, store });
    await expect(resume(id, { store, data })).rejects.toThrow(/was an object .* give it again/);
    await expect(resume(id, { store, strategy: skipping(7) })).rejects.toThrow(/came from arrays.* give it again/);
    await expect(resume(id, { store, data, strategy: skipping(8) })).rejects.toThrow("what where and derive give");
    expect((await resume(id, { store, data, strategy: skipping(7), workers: 1 })).sets).toBe(58);
  });

  test("never recalls rows made from overwritten prices", async () => {
    const { store } = project();
    const prices = syntheticBars({ bars: 300 });
    const cwd = folder({ "mine.ts": HONEST });
    const onProgress = ({ done }) => done > 0 && prices.columns.close.fill(1, 0, 1);
    const options = { data: prices, params: { length: "2..40" }, workers: 1, batchSize: 8, store, onProgress };
    await expect(sweep(join(cwd, "mine.ts"), options)).rejects.toThrow("shared prices");
    expect((await listRecords({ store }))[0].done).toBeLessThanOrEqual(8);
  });
});

describe("a sweep in another process", { tags: ["posix"] }, () => {
  test("commits as it goes, cannot be resumed or deleted meanwhile, and says on Ctrl-C how to go on", async () => {
    const held = SLOW.replace("0, 0.7)", `0, length === 260 && existsSync("hold") ? 500_000 : 0)`).replace(
      "create: ()",
      "create: (length)",
    );
    const { cwd } = project({ "slow.ts": held, hold: "" });
    const store = join(cwd, "elsewhere");
    const args = "sweep slow.ts --data bars.csv -p length=11..2010 --workers 2 --timeout 1000";
    const { child, finished } = start(`${args} --store elsewhere`, { cwd });
    await expect.poll(async () => (await listRecords({ store }))[0]?.done, { timeout: 60_000 }).toBeGreaterThan(0);
    const [{ id, status }] = await listRecords({ store });
    expect(status).toBe("running");
    await expect(resume(id, { store })).rejects.toThrow("still running");
    expect((await aura(`runs --store elsewhere --delete ${id}`, { cwd })).stderr).toContain("still running");

    child.kill("SIGINT");
    const hint = `resume ${id} --store elsewhere`;
    expect(await finished).toMatchObject({ code: 130, stderr: `aura: interrupted; to go on, run aura ${hint}\n` });
    rmSync(join(cwd, "hold"));
    const { sets, computed } = await auraJson(hint, { cwd });
    expect([sets, computed < sets]).toEqual([2000, true]);
  });

  test("that fills its disk can be resumed", async () => {
    const { cwd, store } = project();
    mkdirSync(store);
    const mount = (options) => spawnSync("mount", ["-t", "tmpfs", "-o", options, "tmpfs", store]).status === 0;
    // Few users may mount a disk. For the rest, a limit on the size of files stands in.
    // The disk has room for the largest commit, in the log and in the database, so that some rows are always kept.
    const mounted = mount("size=14m");
    if (mounted) onTestFinished(() => void spawnSync("umount", [store]));
    const args = "sweep sma-cross --data bars.csv --pip 0.0001 -p stop=1..300 -p take=1..300 --workers 1";
    const limited = ["-c", `ulimit -f ${mounted ? "unlimited" : 9000}; exec "$@"`, "-", process.execPath, BIN];
    const full = spawnSync("bash", [...limited, ...args.split(" ")], { cwd, encoding: "utf8" });
    expect([full.status, full.stdout]).toEqual([1, ""]);
    expect(full.stderr).toMatch(/^aura: cannot write to the store .* free some space .* aura resume \w+\n$/);
    if (mounted) mount("remount,size=64m");
    const { digest, sets, computed } = await auraJson("resume --workers 1", { cwd });
    expect([digest, computed < sets]).toEqual([(await auraJson(`${args} --no-store`, { cwd })).digest, true]);
  });
});

describe("replay", () => {
  test("works from any folder, and from the blueprints once the strategy is gone", async () => {
    const { cwd, store } = project(FILES);
    const { id, digest } = await auraJson("sweep plain.ts --data bars.csv -p kind=ema,sma -p fast=2..9", { cwd });
    const identical = { id, identical: true, digest, recorded: digest, changes: [] };
    expect(await auraJson(["replay", id, "--store", store])).toEqual(identical);
    rmSync(join(cwd, "plain.ts"));
    expect(await replay(id, { store, workers: 1 })).toEqual(identical);
  });

  test("names what changed, and exits 1", async () => {
    const { cwd, file } = project();
    await auraJson("run sma-cross --data bars.csv", { cwd });
    renameSync(file, join(cwd, "moved.csv"));
    writeFileSync(file, otherCsv);
    const { code, stderr } = await aura("replay r", { cwd });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/does not reproduce: the data of bars was/)]);
    expect(await auraJson("replay r --data moved.csv", { cwd })).toMatchObject({ identical: true });
  });

  test("takes standard input again", async () => {
    const [cwd, input] = [folder(), toCsv(data)];
    await auraJson("run sma-cross --data - --bar-length 30m", { cwd, input });
    expect((await aura("replay r", { cwd })).stderr).toMatch(/came from standard input.* --data/);
    expect(await auraJson("replay r --data -", { cwd, input })).toMatchObject({ identical: true, changes: [] });
  });

  test("needs the code of a user's nodes, and catches one that is random", async () => {
    const { cwd, store, file } = project({ "random.ts": RANDOM, "mine.ts": HONEST });
    const random = await run(join(cwd, "random.ts"), { data: file, store });
    expect(await replay(random.id, { store })).toMatchObject({ identical: false, changes: [] });
    const { id } = await run(join(cwd, "mine.ts"), { data: file, store });
    const moved = join(cwd, "moved.ts");
    renameSync(join(cwd, "mine.ts"), moved);
    await expect(replay(id, { store })).rejects.toThrow(/mine\.ts is gone, and \w+ needs its code/);
    expect(await replay(id, { store, strategy: moved })).toMatchObject({ identical: true, changes: [] });
  });
});
