import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run, strategy, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { aura, auraJson, folder, ROOT } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { PORTFOLIO, rotation } from "./portfolio.js";
import { dataOf, reported, sectionOf } from "./read.js";

const data = syntheticBars({ bars: 1500 });
const { close } = data.columns;
const quotes = {
  time: data.time.map((_, row) => data.time[row - (row % 3)]),
  bid: close,
  ask: close.map((price, row) => price + 0.0001 * (row % 4)),
};
const PAIRS = join(ROOT, "examples/pairs.ts");
const pair = { a: data, b: syntheticBars({ bars: 300, barLength: "4h", seed: 2 }) };
const FOLDS = { params: { fast: "4,8" }, train: "30d", test: "12d", workers: 1 };

test.each([
  ["bars, with costs", run, "sma-cross", { data, pip: 0.0001, spread: 2 }],
  ["a window", run, "sma-cross", { data, cash: 500, from: data.time[200], to: data.time[900] }],
  [
    "quotes that share times",
    run,
    strategy({ name: "long", build: () => ({ target: 1 }) }),
    { data: quotes, cash: 500 },
  ],
  ["unlike sources", run, PAIRS, { data: pair, pip: { a: 0.0001, b: 0.01 } }],
  ["a universe", run, rotation, { ...PORTFOLIO, cash: 500 }],
  ["a walk", walk, "sma-cross", { data, cash: 500, ...FOLDS }],
])("with %s, the curve of buying and holding ends on the metric", async (_, work, input, options) => {
  const { result, report } = await reported(work, input, options);
  const lines = sectionOf(report, "timeline").body.panes.flatMap((pane) => pane.lines);
  const { buyHoldPct, buyHoldPips } = result.metrics;
  const { series } = lines.find(({ name }) => name === "buy and hold");
  expect(series.close.at(-1)).toBeCloseTo(buyHoldPct === undefined ? buyHoldPips : 5 * (100 + buyHoldPct), 6);
});

test("with money, a summary answers once, and has pips only if a pip was given", async () => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const command = "run sma-cross --data bars.csv --cash 1000";
  const { id, metrics } = await auraJson(command, { cwd });
  const [own, held] = [metrics.returnPct, metrics.buyHoldPct].map((value) => value.toFixed(2));
  const answer = `It ${metrics.returnPct > metrics.buyHoldPct ? "beat" : "did not beat"} buying and holding: it returned ${own}%, against ${held}%.`;
  expect(metrics.buyHoldPips).toBeTypeOf("number");
  for (const args of [command, `show ${id}`]) {
    const { stdout } = await aura(args, { cwd });
    expect(stdout).toContain(`${answer}\n\n  Final equity`);
    expect(stdout).not.toMatch(/pips|price units/i);
  }
  const { stdout } = await aura(`${command} --pip 0.0001`, { cwd });
  expect(stdout).toMatch(/Final equity.*Net result .* pips/s);
  expect(stdout.match(/Buy and hold.*/g)).toEqual([expect.stringContaining("%")]);
});

test("with money, no other output or report has price units", async () => {
  const cwd = folder({ "bars.csv": toCsv(data), "all/a.csv": toCsv(data), "all/b.csv": toCsv(pair.b) });
  const grid = "sma-cross --cash 1000 -p fast=4,8 --workers 1 --report report.html";
  for (const args of [
    `sweep ${grid} --data bars.csv`,
    `walk ${grid} --data bars.csv --train 30d --test 12d`,
    `sweep ${grid} --each all`,
  ]) {
    const { stdout, code } = await aura(args, { cwd });
    const { sections } = dataOf(readFileSync(join(cwd, "report.html"), "utf8"));
    // A hint defines its metric for every kind of account.
    const report = JSON.stringify(sections, (key, value) => (key === "hint" ? undefined : value));
    expect([code, ...(`${stdout}${report}`.match(/.{0,30}(Pips|price units)/g) ?? [])]).toEqual([0]);
  }
  const ids = [];
  for (const fast of [4, 8])
    ids.push((await auraJson(`run sma-cross --data bars.csv --cash 1000 -p fast=${fast}`, { cwd })).id);
  const { stdout } = await aura(["compare", ...ids], { cwd });
  expect(stdout).toMatch(/Results.*\n {2}metrics\.finalEquity/);
  expect(stdout).not.toContain("Pips");
  expect(JSON.stringify(await auraJson(["compare", ...ids], { cwd }))).toContain("metrics.netPips");
});
