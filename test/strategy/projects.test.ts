import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { blueprint, Pool, sweep } from "aura-sim";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadStrategy } from "../../src/strategy/load.js";
import { cutShort, data, project } from "../registry/support.js";
import { aura, auraJson, folder, ROOT } from "../support/cli.js";
import { aliasedProject, HONEST, strategyWithNode } from "../support/strategy-files.js";

const params = { length: "2..40" };
const SHIFTED = (from) => `import { shift } from "${from}";${strategyWithNode("ctx.emit(price + shift);")}`;
const digestOf = async (path, options = {}) => (await sweep(path, { data, params, workers: 1, ...options })).digest;
const shiftedBy = (shift) =>
  digestOf(join(folder({ "mine.ts": strategyWithNode(`ctx.emit(price + ${shift});`) }), "mine.ts"));

describe("a strategy's own tsconfig.json", () => {
  test("gives its paths from another project's folder, to threads and to resume", async () => {
    const path = join(folder(aliasedProject(0.001)), "strategies/mine.ts");
    const { cwd, store, file } = project(aliasedProject(0.5));
    const digest = await shiftedBy(0.001);
    expect(await auraJson(`sweep ${path} --data bars.csv -p length=2..40`, { cwd })).toMatchObject({ digest });
    const id = await cutShort(path, { data: file, params, store });
    expect(await auraJson(`resume ${id} --store ${store}`)).toMatchObject({ digest });
  });

  test("is kept apart from another's in threads that load at once", async () => {
    const pool = new Pool({ workers: 2 });
    onTestFinished(() => pool.close());
    const shifts = [0.001, 0.002];
    const paths = shifts.map((shift) => join(folder(aliasedProject(shift)), "strategies/mine.ts"));
    const digests = await Promise.all(paths.map((path) => digestOf(path, { pool, workers: undefined })));
    expect(digests).toEqual(await Promise.all(shifts.map(shiftedBy)));
    expect(process.env.TSX_TSCONFIG_PATH).toBeUndefined();
  });

  test("leads to files that the code hash covers", () => {
    const root = folder(aliasedProject(1));
    const hash = () => loadStrategy(join(root, "strategies/mine.ts")).code.hash;
    const before = hash();
    writeFileSync(join(root, "lib/shift.ts"), "export const shift = 2;");
    expect(hash()).not.toBe(before);
  });

  test("is not replaced by the working folder's", async () => {
    const path = join(folder({ "mine.ts": SHIFTED("@lib/shift") }), "mine.ts");
    const { stderr } = await aura(["blueprint", path], { cwd: folder(aliasedProject(1)) });
    expect(stderr).toMatch(/Cannot find module '@lib\/shift'/);
  });

  test("stands in no strategy's way if what it extends is not installed", () => {
    const root = folder({ "mine.ts": HONEST, "tsconfig.json": '{ "extends": "@gone/base" }' });
    expect(blueprint(join(root, "mine.ts")).name).toBe("mine");
  });
});

describe("a package that exports only `import`", () => {
  const manifest = (name, more) => JSON.stringify({ name, type: "module", ...more });
  const FILES = {
    "package.json": manifest("own", {
      imports: { "#shift": { import: "./shift.js" } },
      exports: { import: "./shift.js" },
    }),
    "shift.js": "export const shift = 0.001;",
    "node_modules/plain/package.json": manifest("renamed", { exports: { ".": { import: "./index.js" } } }),
    "node_modules/plain/index.js": "export const shift = 0.001;",
    "node_modules/@some/outer/package.json": manifest("@some/outer", {
      exports: { "./*": { node: { import: "./dist/*.mjs" } } },
    }),
    "node_modules/@some/outer/dist/part.mjs": 'export { shift } from "plain";',
  };

  test.each(["plain", "@some/outer/part", "#shift", "own"])("loads as %s, in threads too", async (name) => {
    const path = join(folder({ ...FILES, "src/mine.ts": SHIFTED(name) }), "src/mine.ts");
    expect(await digestOf(path)).toBe(await shiftedBy(0.001));
  });

  test("still hides what it does not export", () => {
    const path = join(folder({ ...FILES, "mine.ts": SHIFTED("plain/index.js") }), "mine.ts");
    expect(() => blueprint(path)).toThrow(/cannot load .*"\.\/index\.js" .* "plain" package/);
  });
});

test("the modules of earlier calls can be collected, in a pool's threads too", () => {
  const counting = `
    import { setFlagsFromString } from "node:v8";
    import { runInNewContext } from "node:vm";
    import table from "./table.json";
    const loads = (globalThis.loads ??= []);
    loads.push(new WeakRef(table));
    setFlagsFromString("--expose-gc");
    globalThis.countLoads = () => {
      runInNewContext("gc")();
      return { all: loads.length, alive: loads.filter((load) => load.deref()).length };
    };`;
  const node = strategyWithNode(`
    if (length === 99) throw new Error(JSON.stringify(globalThis.countLoads()));
    ctx.emit(price + table[0]);`);
  const root = folder({ "mine.ts": counting + node, "table.json": "[0]" });
  const script = join(ROOT, "test/strategy/retained.mjs");
  const counts = JSON.parse(execFileSync(process.execPath, [script, join(root, "mine.ts")], { encoding: "utf8" }));
  for (const { all, alive } of [counts.main, counts.thread]) {
    expect(all).toBeGreaterThanOrEqual(12);
    expect(alive).toBeLessThanOrEqual(2);
  }
});
