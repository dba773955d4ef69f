import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { aura, auraJson, ROOT, start } from "../support/cli.js";
import { mountDisk } from "../support/disks.js";
import { project, sql } from "./support.js";

const sweepOf = (takes) =>
  `sweep sma-cross --data bars.csv --pip 0.0001 -p stop=1..100 -p take=1..${takes} --workers 1`;

function onDisk(megabytes) {
  const disk = mountDisk(megabytes);
  onTestFinished(disk.unmount);
  const [{ cwd }, store] = [project(), join(disk.path, "store")];
  const command = (args) => aura(`${args} --store ${store}`, { cwd });
  const json = (args) => auraJson(`${args} --store ${store}`, { cwd });
  /** Kills a sweep once some megabytes of it are in the log and not yet in the database. */
  async function leaveLog() {
    const { child, finished } = start(`${sweepOf(20_000)} --store ${store}`, { cwd });
    const logged = () => statSync(join(store, "aura.db-wal"), { throwIfNoEntry: false })?.size ?? 0;
    await expect.poll(logged, { timeout: 60_000, interval: 10 }).toBeGreaterThan(5 << 20);
    child.kill("SIGKILL");
    await finished;
  }
  return { disk, cwd, store, command, json, leaveLog };
}

describe("on a full disk", { tags: ["mount"] }, () => {
  test("records can be read, and deleting the oldest frees its space and spares the rest", async () => {
    const { disk, store, json } = onDisk(40);
    const [old, kept] = [await json(sweepOf(300)), await json(sweepOf(200))];
    disk.fill();
    expect(await json("runs")).toHaveLength(2);
    expect(await json(`runs --delete ${old.id}`)).toEqual({ deleted: [old.id] });
    expect(disk.free()).toBeGreaterThan(3e6);
    expect(await json(`show ${kept.id}`)).toMatchObject({ digest: kept.digest });
    expect(sql(store, "SELECT DISTINCT record FROM batches")).toEqual([{ record: kept.id }]);
    expect(sql(store, "PRAGMA store.integrity_check")).toEqual([{ integrity_check: "ok" }]);
    disk.fill();
    await json(`runs --delete ${kept.id}`);
    expect(disk.free()).toBeGreaterThan(2e6);
  });

  test.each([0, 1])("that a sweep filled, record %i can be deleted", async (which) => {
    const { disk, command, json } = onDisk(24);
    await json(sweepOf(200));
    const { code, stderr } = await command(sweepOf(5000));
    expect([code, stderr]).toEqual([1, expect.stringMatching(/free some space .* aura resume/)]);
    disk.fill();
    const records = await json("runs");
    await json(`runs --delete ${records[which].id}`);
    expect(await json("runs")).toEqual([records[1 - which]]);
    expect(disk.free()).toBeGreaterThan(2e6);
  });

  test("a killed sweep whose log has nowhere to go can be deleted", async () => {
    const { disk, json, leaveLog } = onDisk(100);
    const kept = await json(sweepOf(10));
    await leaveLog();
    disk.fill();
    await json(`runs --delete ${(await json("runs"))[0].id}`);
    expect(disk.free()).toBeGreaterThan(4e6);
    expect(await json(`show ${kept.id}`)).toMatchObject({ digest: kept.digest });
  });

  test("an output needs no more room than its size, and one that does not fit changes nothing", async () => {
    const { disk, cwd } = onDisk(8);
    const out = join(disk.path, "rows.csv");
    for (const path of [out, "rows.csv"]) await auraJson(`${sweepOf(250)} --no-store --out ${path}`, { cwd });
    expect(statSync(out).size).toBeGreaterThan(disk.free());
    const { code, stderr } = await aura(`${sweepOf(260)} --no-store --out ${out}`, { cwd });
    expect([code, stderr]).toEqual([1, expect.stringContaining("the disk is full; nothing there was changed")]);
    expect(readdirSync(disk.path)).toEqual(["rows.csv"]);
    expect(readFileSync(out).equals(readFileSync(join(cwd, "rows.csv")))).toBe(true);
  });
});

describe("on a read-only disk", { tags: ["mount"] }, () => {
  test("every command that reads gives what it gave, and one that writes says why it cannot", async () => {
    const { disk, cwd, command, json } = onDisk(8);
    const [a, b] = [await json(sweepOf(2)), await json("run sma-cross --data bars.csv")];
    const reads = ["runs", `show ${a.id}`, `compare ${a.id} ${b.id}`, `replay ${a.id}`];
    const before = await Promise.all(reads.map(json));
    disk.remount("ro");
    expect(await Promise.all(reads.map(json))).toEqual(before);
    expect(await command(`report ${a.id} --out a.html`)).toMatchObject({ code: 0 });
    expect(readFileSync(join(cwd, "a.html"), "utf8")).toContain(a.digest);
    for (const write of [sweepOf(2), "run sma-cross --data bars.csv", `runs --delete ${a.id}`])
      expect(await command(write)).toMatchObject({ code: 2, stderr: expect.stringContaining("a writable folder") });
  });

  test.each([
    ["with its index", ["", "-wal", "-shm"]],
    ["alone", ["", "-wal"]],
  ])("a leftover log is read %s", async (_, endings) => {
    const [{ store, json, leaveLog }, copy] = [onDisk(100), onDisk(100)];
    await leaveLog();
    mkdirSync(copy.store);
    for (const end of endings) copyFileSync(join(store, `aura.db${end}`), join(copy.store, `aura.db${end}`));
    copy.disk.remount("ro");
    const records = await copy.json("runs");
    expect(records[0].done).toBeGreaterThan(0);
    expect(records).toEqual(await json("runs"));
  });

  test("a store of an earlier schema is read", async () => {
    const [frozen, writable] = [onDisk(8), onDisk(8)];
    for (const { store } of [frozen, writable]) {
      mkdirSync(store);
      copyFileSync(join(ROOT, "test/released/v1/aura.db"), join(store, "aura.db"));
    }
    frozen.disk.remount("ro");
    const records = await writable.json("runs");
    expect(await frozen.json("runs")).toEqual(records);
    const show = `show ${records.find(({ kind, digest }) => kind === "sweep" && digest).id}`;
    expect(await frozen.json(show)).toEqual(await writable.json(show));
  });
});
