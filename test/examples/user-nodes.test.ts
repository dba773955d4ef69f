import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gt, int, run, strategy, sweep, syntheticBars, verify } from "aura-sim";
import { expect, test } from "vitest";
import { streak } from "../../examples/custom-node.js";
import { aura, auraJson, folder, ROOT } from "../support/cli.js";
import { toCsv } from "../support/prices.js";

const data = syntheticBars({ bars: 400 });

const NODE = `
import { arg, defineNode, input } from "aura-sim";
export const ago = defineNode({
  name: "ago",
  inputs: [input.f64("price")],
  args: [arg.length("length")],
  lookback: (length) => length + 1,
  create: (length) => ({ eval(ctx) { if (ctx.window(0).length > length) ctx.emit(ctx.window(0).at(length)); } }),
});`;

const using = (preamble, call) => `
import { gt, int, lag, strategy } from "aura-sim";
${preamble}
export default strategy({
  name: "momentum",
  params: { length: int(5) },
  build: ({ bars }, { length }) => ({ target: gt(bars.close, ${call}) }),
});`;

const IMPORT = 'import { ago } from "./lib/ago.js";';

const project = () =>
  folder({
    "bars.csv": toCsv(data),
    "lib/ago.ts": NODE,
    "standard.ts": using("", "lag(bars.close, length)"),
    "inline.ts": using(NODE, "ago(bars.close, length)"),
    "imported.ts": using(IMPORT, "ago(bars.close, length)"),
    "wrong.ts": using(IMPORT, "ago(gt(bars.close, 1), length)"),
  });

const GRID = "--data bars.csv -p length=2..9";

test.each(["inline.ts", "imported.ts"])("the node of %s gives the standard node's bits everywhere", async (file) => {
  const cwd = project();
  const standard = join(cwd, "standard.ts");
  const [single, swept] = [await run(standard, { data }), await sweep(standard, { data, params: { length: "2..9" } })];
  expect(single.metrics.trades).toBeGreaterThan(0);
  expect((await auraJson(`run ${file} --data bars.csv`, { cwd })).digest).toBe(single.digest);
  expect((await auraJson(`sweep ${file} ${GRID}`, { cwd })).digest).toBe(swept.digest);
  expect(await auraJson(`verify ${file} ${GRID}`, { cwd })).toMatchObject({ identical: true, sets: 8 });
});

test("a strategy made in a program takes its node to the workers", async () => {
  const rising = strategy({
    name: "rising",
    params: { least: int(1) },
    build: ({ bars }, { least }) => ({ target: gt(streak(bars.close), least) }),
  });
  const options = { data, params: { least: "1..3" } };
  const { metrics } = await run(rising, { data });
  expect(metrics.trades).toBeGreaterThan(0);
  expect((await sweep(rising, options)).rows.at(0).metrics).toEqual(metrics);
  expect(await verify(rising, options)).toMatchObject({ identical: true, sets: 3, failed: 0 });
});

test("a blueprint file loads code only from the modules named", async () => {
  const cwd = project();
  const { stdout } = await aura("blueprint imported.ts", { cwd });
  expect(stdout).not.toContain("lib/ago");
  writeFileSync(join(cwd, "plan.json"), stdout);
  const { digest } = await auraJson(`sweep imported.ts ${GRID}`, { cwd });
  writeFileSync(join(cwd, "lib/ago.ts"), `${NODE}\nrequire("node:fs").writeFileSync("loaded", "");`);

  const refused = await aura(`sweep plan.json ${GRID}`, { cwd });
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringMatching(/ago.*--nodes/) });
  expect(existsSync(join(cwd, "loaded"))).toBe(false);

  expect((await auraJson(`sweep plan.json --nodes lib/ago.ts ${GRID}`, { cwd })).digest).toBe(digest);
  expect(existsSync(join(cwd, "loaded"))).toBe(true);
});

test("a stream of the wrong kind is named before anything runs", async () => {
  const { code, stdout, stderr } = await aura(`sweep wrong.ts ${GRID}`, { cwd: project() });
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr.trimEnd().split("\n")).toEqual([
    expect.stringMatching(/ago: price must be a stream of numbers \(f64\), not a condition \(bool\).*select/),
  ]);
});

test("so is one in a blueprint file", async () => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const nodes = join(ROOT, "examples/custom-node.ts");
  const plan = await auraJson(["blueprint", nodes]);
  plan.nodes[0].inputs[0] = { source: "bars", field: "time" };
  writeFileSync(join(cwd, "plan.json"), JSON.stringify(plan));
  const { code, stderr } = await aura(["run", "plan.json", "--nodes", nodes, "--data", "bars.csv"], { cwd });
  expect(stderr).toMatch(/price of streak#0 takes f64, but bars\.time gives timestamp/);
  expect(code).toBe(2);
});
