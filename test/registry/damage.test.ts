import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deleteRecords, listRecords, resume, run, show, sweep } from "aura-sim";
import fc from "fast-check";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { Connection } from "../../src/registry/store/connection.js";
import { MIGRATIONS } from "../../src/registry/store/schema.js";
import { aura } from "../support/cli.js";
import { cutShort, data, GRID, project, snapshot, sql } from "./support.js";

async function stocked() {
  const { cwd, store, file } = project();
  const { id } = await sweep("sma-cross", { data: file, params: GRID, store, workers: 1 });
  const path = join(store, "aura.db");
  return { cwd, store, file, id, path, bytes: readFileSync(path) };
}

test.each([
  ["that is text", ({ path }) => writeFileSync(path, "time,close\n".repeat(99)), "is damaged"],
  ["that is cut short", ({ path, bytes }) => writeFileSync(path, bytes.subarray(0, bytes.length / 2)), "is damaged"],
  ["with garbled pages", ({ path, bytes }) => writeFileSync(path, bytes.fill(0xa5, 40_000)), "is damaged"],
  ["of another program", ({ store }) => sql(store, "PRAGMA store.application_id = 7"), "is not Aura's"],
  ["from a newer version", ({ store }) => sql(store, "PRAGMA store.user_version = 99"), "is from a newer Aura"],
])("a store %s gets one line, and is left untouched", async (_, spoil, message) => {
  const made = await stocked();
  const { cwd, store, id } = made;
  spoil(made);
  const before = snapshot(store);
  const attempts = [listRecords, (o) => show(id, o), (o) => resume(id, o), (o) => deleteRecords([id], o)];
  for (const attempt of attempts) await expect(attempt({ store })).rejects.toThrow(message);
  const { code, stderr } = await aura("run sma-cross --data bars.csv", { cwd });
  expect([code, stderr]).toEqual([2, expect.stringMatching(`^aura: .*${message}.*left untouched.*\n$`)]);
  expect(snapshot(store)).toEqual(before);
});

test("a newer store's leftover log is not folded into it", async () => {
  const { cwd, store, path } = await stocked();
  const writer = new Database(path);
  writer.exec("PRAGMA user_version = 99");
  const copy = join(cwd, "crashed");
  mkdirSync(copy);
  for (const name of ["aura.db", "aura.db-wal"]) copyFileSync(join(store, name), join(copy, name));
  writer.close();
  const before = snapshot(copy);
  await expect(run("sma-cross", { data, store: copy })).rejects.toThrow("newer Aura");
  expect(snapshot(copy)).toMatchObject(before);
});

test("a flipped bit is reported or harmless, and never believed", async () => {
  const { store, id, path, bytes } = await stocked();
  const sound = await show(id, { store, top: 1000 });
  const used = Array.from(bytes.keys()).filter((at) => bytes[at] !== 0);
  const flip = async (place, bit) => {
    const spoilt = Buffer.from(bytes);
    spoilt[used[place]] ^= 1 << bit;
    writeFileSync(path, spoilt);
    const shown = await show(id, { store, top: 1000 }).catch((error) => error);
    if (shown instanceof Error) expect(shown.message).toMatch(/damaged|newer Aura|no record/);
    else expect(shown).toEqual(sound);
    expect(readFileSync(path).equals(spoilt)).toBe(true);
  };
  await fc.assert(fc.asyncProperty(fc.noBias(fc.nat(used.length - 1)), fc.nat(7), flip));
  await flip(used.indexOf(bytes.indexOf("id TEXT")), 5);
});

test("a damaged batch stops a resume before it writes, and its record can still be deleted", async () => {
  const { store, file } = project();
  const id = await cutShort("sma-cross", { data: file, params: GRID, store });
  sql(store, "UPDATE batches SET cells = zeroblob(length(cells)) WHERE rowid = 2");
  const before = snapshot(store);
  await expect(resume(id, { store })).rejects.toThrow(`record ${id} in the store ${store} is damaged`);
  expect(snapshot(store)).toEqual(before);
  expect(await deleteRecords([id], { store })).toEqual([id]);
});

test("a lost batch is noticed", async () => {
  const { store, id } = await stocked();
  sql(store, "DELETE FROM batches WHERE rowid = 1");
  await expect(show(id, { store })).rejects.toThrow("is damaged");
});

describe("a migration", () => {
  const STEP = "ALTER TABLE store.records ADD COLUMN note TEXT DEFAULT 'none'";

  test("runs once, and keeps the records", async () => {
    const { store, id } = await stocked();
    for (const _ of ["first", "again"]) new Connection(store, [...MIGRATIONS, STEP]).close();
    expect(sql(store, "SELECT id, note FROM records")).toEqual([{ id, note: "none" }]);
    expect(sql(store, "PRAGMA store.user_version")).toEqual([{ user_version: MIGRATIONS.length + 1 }]);
  });

  test("that fails leaves the old version whole", async () => {
    const { store, path, bytes } = await stocked();
    expect(() => new Connection(store, [...MIGRATIONS, STEP, "DROP TABLE store.absent"])).toThrow("absent");
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });
});
