import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { InputError, Pool, run, sweep, syntheticBars, verify } from "aura-sim";
import { afterAll, describe, expect, test } from "vitest";
import { aura, ROOT } from "../support/cli.js";

const data = syntheticBars({ bars: 20_000 });
const small = { fast: "2..4" };
const endless = { fast: "2..200", slow: "3..400", stop: "1..20" };
const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

describe.each([
  ["run", run, {}, {}, { total: 1 }],
  ["run on a pool", run, { pool }, {}, { total: 1 }],
  ["sweep", sweep, { pool, params: small }, { params: endless }, { total: 3 }],
  ["verify", verify, { pool, params: small }, { params: endless }, { total: 3 }],
])("%s", (_, call, own, long, { total }) => {
  const start = (more) => call("sma-cross", { data, pip: 0.0001, ...own, ...more });
  const reason = new Error("enough");

  test("reports progress that rises to the total", async () => {
    const heard = [];
    await start({ onProgress: (progress) => heard.push(progress) });
    const done = heard.map((progress) => progress.done);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(heard.at(-1)).toEqual({ done: total, total });
  });

  test("rejects with the reason of a signal that is already aborted", async () => {
    await expect(start({ signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
  });

  test("stops when aborted midway, and can then start again", async () => {
    const controller = new AbortController();
    const onProgress = ({ done }) => (done > 0 || total === 1) && controller.abort(reason);
    await expect(start({ ...long, signal: controller.signal, onProgress })).rejects.toBe(reason);
    await expect(start()).resolves.toBeDefined();
  });

  test("rejects with what the progress callback throws, even if it throws only once", async () => {
    let calls = 0;
    const onProgress = () => {
      if (++calls === (total === 1 ? 1 : 3)) throw reason;
    };
    await expect(start({ ...(total > 1 && { batchSize: 1 }), onProgress })).rejects.toBe(reason);
  });
});

describe("a pool", () => {
  test("keeps its threads from one call to the next, and says what they do", async () => {
    const threads = async () => {
      await verify("sma-cross", { data, pool });
      await expect.poll(() => pool.status().map(({ busy }) => busy), { timeout: 10_000 }).toEqual([false, false]);
      return new Set(pool.status().map(({ thread }) => thread));
    };
    const before = await threads();
    let wasBusy = false;
    const onProgress = () => {
      wasBusy ||= pool.status().some(({ busy }) => busy);
    };
    await sweep("sma-cross", { data, pool, params: { slow: "11..200" }, onProgress });
    expect(wasBusy).toBe(true);
    expect(await threads()).toEqual(before);
  });

  test("serves several calls at once", async () => {
    const digest = async (fast) => (await sweep("sma-cross", { data, pool, params: { fast } })).digest;
    expect(await Promise.all([digest("2..9"), digest("5..20")])).toEqual([await digest("2..9"), await digest("5..20")]);
  });

  test("rejects the work in hand when it is closed, and refuses more", async () => {
    const own = new Pool({ workers: 1 });
    const onProgress = ({ done }) => done > 0 && own.close();
    const options = { data, pool: own, pip: 0.0001 };
    await expect(sweep("sma-cross", { ...options, params: endless, onProgress })).rejects.toThrow(/pool .*closed/);
    await expect(sweep("sma-cross", options)).rejects.toThrow(/pool .*closed/);
  });

  test.each([0, 1.5, 1000])("of %d workers is refused", (workers) => {
    expect(() => new Pool({ workers })).toThrow(InputError);
  });
});

test.each([
  ["a sweep and a verify", `await sweep("sma-cross", { data }); await verify("sma-cross", { data })`],
  ["a refused sweep", `await sweep("sma-cross", { data, params: { fast: 0 } }).catch(() => {})`],
  ["a pool that is never closed", `await sweep("sma-cross", { data, pool: new Pool({ workers: 3 }) })`],
  ["a pool that is never used", "new Pool({ workers: 2 })"],
  [
    "an aborted sweep on a pool that is never closed",
    `const stop = new AbortController();
     const onProgress = ({ done }) => done > 0 && stop.abort();
     const params = { fast: "2..200", slow: "3..400" };
     await sweep("sma-cross", { data, params, pool: new Pool(), signal: stop.signal, onProgress }).catch(() => {})`,
  ],
])("the process exits by itself after %s", async (_, code) => {
  const script = `import { Pool, sweep, syntheticBars, verify } from "aura-sim";
    const data = syntheticBars({ bars: 2000 });
    ${code};
    console.log("end");`;
  const flags = ["--input-type=module", "--eval", script];
  const output = await promisify(execFile)(process.execPath, flags, { cwd: ROOT, timeout: 30_000 });
  expect(output).toEqual({ stdout: "end\n", stderr: "" });
});

test("no thread requires an ES module, since ending it meanwhile would abort the process", async () => {
  const result = await aura("demo", { env: { NODE_OPTIONS: "--trace-require-module=all" } });
  expect(result).toMatchObject({ code: 0, stderr: "" });
});
