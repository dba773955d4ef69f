import { join } from "node:path";
import { expect, test } from "vitest";
import { run, sweep } from "../../src/index.js";
import { aura, folder } from "../support/cli.js";
import { BAR_30, CSV, scriptWith } from "../support/script-files.js";

const project = (body) => folder({ "mine.ts": scriptWith(body), "bars.csv": CSV });

/** The error of the one bad set, on the block executor and then on the Sim. */
async function errorsOf(body, options = {}) {
  const cwd = project(body);
  const [file, data] = [join(cwd, "mine.ts"), join(cwd, "bars.csv")];
  const { rows } = await sweep(file, { data, params: { n: [1, 2, 3] }, workers: 1, ...options });
  const failed = [...rows].filter((row) => row.error);
  expect(failed.map((row) => row.params.n)).toEqual([2]);
  const alone = await run(file, { data, ...options }).catch((error) => error.message);
  return [failed[0].error, alone];
}

test.each([
  ['throw new Error("no luck");', "no luck"],
  ["bars.buy({ stopAt: NaN });", "bars.buy: stopAt is NaN"],
  ["bars.sell({ size: 0 });", "bars.sell: size is 0"],
  ["bars.buy({ risk: 0.01 });", "risk needs a stop", { cash: 10000 }],
  ["bars.buy({ size: 1, units: 2 });", "it has size and units", { cash: 10000 }],
  ["bars.buy({ stopLoss: 1 });", "an order has no key stopLoss"],
  ["bars.buy({ units: 5 });", "units needs a money account; add `cash: 10000`"],
  ["for (;;) bars.buy({ limitEntry: 1 });", "1,000 working orders"],
  ["bars.stopAt = 1;", "Cannot add property stopAt"],
  ["bars.flatten(0.5);", "flatten closes everything"],
  ["const { buy } = bars; buy();", "write bars.buy()"],
  ["bars.volume;", "bars has no volume"],
])("%s fails its own set, with the line and the bar", async (body, reason, options) => {
  for (const error of await errorsOf(body, options)) {
    expect(error).toContain(reason);
    expect(error).toContain(`mine.ts:10) (at ${BAR_30}`);
  }
});

test.each([
  ["for (;;);", "did not return within 1 s", { timeout: 1 }],
  ["for (const all = []; ; ) all.push(new Array(1e5).fill(1.5));", "ran out of memory", {}],
])("%s is stopped, with the file and the bar", { timeout: 90_000 }, async (body, reason, options) => {
  for (const error of await errorsOf(body, options)) {
    expect(error).toContain(reason);
    expect(error).toContain(`mine.ts) (at ${BAR_30}`);
  }
});

test("orders placed together cannot pass the limit on entries", async () => {
  const body = "bar = 30; for (let i = 0; i < 600; i++) bars.buy(); if (bars.entries.length < 9600) return; bar = 31;";
  for (const error of await errorsOf(body)) expect(error).toMatch(/limit of 10,000 open entries.*\(at 2020/);
});

test("the command spells the remedy as a flag, in one line", async () => {
  const { code, stderr } = await aura("run mine.ts --data bars.csv", { cwd: project("bars.buy({ units: 5 });") });
  expect(code).not.toBe(0);
  expect(stderr).toContain(`add --cash 10000, or give size (in mine.ts:10) (at ${BAR_30}`);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test.each([
  ["let mean;", "mean = sma(bars.close, 5)", "bars.close > mean", "reads mean, which holds a"],
  ["const kept = {};", "kept.up = bars.close > bars.open", "kept.up", "reads kept.up, which holds a"],
  ["let up; const isUp = () => up;", "up = bars.close > bars.open", "isUp()", "reads up, which holds a"],
  ["let mean; const isUp = (price) => price > mean;", "mean = sma(bars.close, 5)", "isUp(bars.close)", "reads mean"],
  ["class Memo {} const memo = new Memo();", "memo.up = bars.close > 1", "Object.values(memo)[0]", "reads memo"],
  ["", "", "sma(bars.close, 5)", "uses sma, which works only in build"],
])("a stream that reaches a script is refused: %s %s", async (top, build, condition, message) => {
  const source = `import { sma, strategy } from "aura-sim"; ${top}
    export default strategy({
      name: "mine",
      build({ bars }) { ${build}; return {}; },
      script: ({ bars }) => ({ onBar() { if (${condition}) bars.buy(); } }),
    });`;
  const cwd = folder({ "mine.ts": source, "bars.csv": CSV });
  await expect(run(join(cwd, "mine.ts"), { data: join(cwd, "bars.csv") })).rejects.toThrow(message);
});

test("a script may share a name, or an object, with what only build reads", async () => {
  const source = `import { sma, strategy } from "aura-sim";
    let mean; const kept = { size: 2 };
    export default strategy({
      name: "mine",
      build({ bars }) { kept.mean = mean = sma(bars.close, 5); return { watch: { mean } }; },
      script: ({ bars }) => ({ onBar({ mean }) { if (bars.close > mean && !bars.position) bars.buy({ size: kept.size }); } }),
    });`;
  const cwd = folder({ "mine.ts": source, "bars.csv": CSV });
  const { trades } = await run(join(cwd, "mine.ts"), { data: join(cwd, "bars.csv") });
  expect(trades.map((trade) => trade.size)).toEqual([2]);
});

test.each([
  ["an arrow", "const half = (x) => x / 2;"],
  ["a declared function", "function half(x) { return x > 0 ? x / 2 : 0; }"],
  ["a class", "class Halver { of(x) { return x / 2; } } const half = (x) => new Halver().of(x);"],
  ["a local import", 'import { half } from "./half.js";'],
  ["one of Node's functions", 'import { ok } from "node:assert"; const half = (x) => (ok(x), x / 2);'],
  ["one of Node's objects", 'import process from "node:process"; const half = (x) => x / [process, 2][1];'],
  ["an error of Aura's", "const half = (x) => { if (x < 0) throw new InputError('no'); return x / 2; };"],
  ["formatTime", "const half = (x) => (formatTime(0n) ? x / 2 : 0);"],
])("a script may call a helper that uses %s", async (_, top) => {
  const source = `import { formatTime, InputError, strategy } from "aura-sim"; ${top}
    export default strategy({
      name: "mine",
      script: ({ bars }) => ({ onBar() { if (!bars.position) bars.buy({ size: half(3) }); } }),
    });`;
  const cwd = folder({ "mine.ts": source, "half.ts": "export const half = (x) => x / 2;", "bars.csv": CSV });
  const { trades } = await run(join(cwd, "mine.ts"), { data: join(cwd, "bars.csv") });
  expect(trades.map((trade) => trade.size)).toEqual([1.5]);
});

test.each([
  ["(_, p) => ({ onBar: () => p.nn })", /reads nn, which is not a parameter; choose from n/],
  ["(_, { nn }) => ({ onBar: () => nn })", /reads nn, which is not a parameter/],
  ["() => ({ onBar({ upp }) { return upp; } })", /reads upp, which is not under watch; choose from up/],
  ["() => ({ onBar: (values) => values.upp })", /reads upp, which is not under watch/],
  ["(_, p) => ({ onBar({ up, other = true }) { return [{ a: 1 }].map((p) => p.a && up && other); } })", undefined],
])("a script's names are checked in %s", async (script, message) => {
  const source = `import { int, strategy } from "aura-sim";
    export default strategy({
      name: "mine",
      params: { n: int(2) },
      build: ({ bars }) => ({ watch: { up: bars.close > bars.open } }),
      script: ${script},
    });`;
  const cwd = folder({ "mine.ts": source, "bars.csv": CSV });
  const error = await run(join(cwd, "mine.ts"), { data: join(cwd, "bars.csv") }).then(
    () => undefined,
    (e) => e.message,
  );
  expect(error).toEqual(message && expect.stringMatching(message));
});

test("an async node in a file is refused by a run, as by a sweep", async () => {
  const source = `import { defineNode, input, strategy } from "aura-sim";
    const mine = defineNode({ name: "mine", inputs: [input.f64("x")], create: () => ({ async eval() {} }) });
    export default strategy({ name: "mine", build: ({ bars }) => ({ target: mine(bars.close) }) });`;
  const cwd = folder({ "mine.ts": source, "bars.csv": CSV });
  await expect(run(join(cwd, "mine.ts"), { data: join(cwd, "bars.csv") })).rejects.toThrow("cannot be async");
});
