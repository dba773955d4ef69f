import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run, sweep, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { aura, folder } from "../support/cli.js";
import { PORTFOLIO, rotation } from "./portfolio.js";
import { columnOf, reported, sectionOf } from "./read.js";

const params = { length: "10,20" };

test.each([
  ["run", run, {}],
  ["sweep", sweep, { params }],
  ["walk", walk, { params, train: "150d", test: "100d" }],
])("the report of a portfolio's %s accounts for its return", async (_, work, options) => {
  const { result, report } = await reported(work, rotation, { ...PORTFOLIO, ...options });
  const { returnPct } = (result.best ?? result).metrics;
  const table = report.sections.find(({ heading }) => /contribution/i.test(heading));
  expect(columnOf(table, "Contribution").reduce((a, b) => a + b)).toBeCloseTo(returnPct, 8);

  const { panes, bars } = sectionOf(report, "timeline").body;
  const [equity, , positions, leverage] = panes;
  expect(panes).toHaveLength(5);
  expect(equity.lines.at(-1).series.close.at(-1)).toBeCloseTo((100_000 * 599) / Math.max(200, 599 - bars), 6);
  expect(Math.max(...positions.lines[0].series.close)).toBe(2);
  expect(leverage.lines[0].series.close.at(-2)).toBeCloseTo(1, 1);
  expect(sectionOf(report, "strips").body.rows.map(({ name }) => name)).not.toContain("FALLING");
});

test("contributions add up to the return at a moving exchange rate", async () => {
  const dayOf = (day) => new Date(Date.UTC(2020, 11, 31 + day)).toISOString().slice(0, 10);
  const rates = Array.from({ length: 402 }, (_, day) => `${dayOf(day)},${(1.5 + 0.4 * Math.sin(day / 23)).toFixed(4)}`);
  const convert = join(folder({ "fx.csv": ["date,close", ...rates, ""].join("\n") }), "fx.csv");
  const { result, report } = await reported(run, rotation, { ...PORTFOLIO, convert });
  const { returnPct } = result.metrics;
  const table = report.sections.find(({ heading }) => /contribution/i.test(heading));
  expect(columnOf(table, "Contribution").reduce((a, b) => a + b)).toBeCloseTo(returnPct, 8);
  expect(result.trades.some(({ open }) => open)).toBe(true);
  expect(returnPct).not.toBeCloseTo((await run(rotation, PORTFOLIO)).metrics.returnPct, 1);
});

test("a portfolio's summary leads with money, and its series leave out members that were never held", async () => {
  const files = Object.entries(PORTFOLIO.data.stocks).map(([name, { time, close }]) => [
    `stocks/${name}.csv`,
    [
      "date,close",
      ...Array.from(time, (at, i) => `${new Date(Number(at / 1_000_000n)).toISOString().slice(0, 10)},${close[i]}`),
    ].join("\n"),
  ]);
  const source = `import { equalWeight, roc, strategy, top } from "aura-sim";
    export default strategy({ name: "best", universe: "stocks", params: {},
      build: ({ stocks }) => ({ weights: equalWeight(top(roc(stocks.close, 20), 4)), rebalance: "1mo" }) });`;
  const cwd = folder({ ...Object.fromEntries(files), "best.ts": source });
  const { stdout } = await aura("run best.ts --data stocks --series series.csv", { cwd });
  expect(stdout.split("\n")[5]).toContain("Final equity");
  expect(stdout).toMatch(/14 of 15 members held:\n(.*\n){6} {2}\(4 more\)/);
  expect(stdout).not.toMatch(/pips|price units/i);
  const [header] = readFileSync(join(cwd, "series.csv"), "utf8").split("\n");
  expect(header.split(",")).toHaveLength(15);
  expect(header).not.toContain("FALLING");
});

test("members' prices are thinned to fit, and each close that is kept stays on its own bar", async () => {
  const members = Array.from({ length: 40 }, (_, seed) => [
    `M${seed}`,
    syntheticBars({ bars: 12_000, barLength: "1d", seed }),
  ]);
  const stocks = Object.fromEntries(members);
  const { html, report } = await reported(run, rotation, { data: { stocks } });
  const { body, notes } = sectionOf(report, "timeline");
  expect(html.length).toBeLessThan(10_000_000);
  expect(notes.at(-1)).toContain("no position, and one close in 2");
  expect(body.excerpts).toHaveLength(40);
  for (const { label, first, stride, close } of body.excerpts)
    expect(close[100]).toBe(stocks[label].columns.close[first + 100 * stride]);
});
