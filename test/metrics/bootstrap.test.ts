import { run, show, sweep, syntheticBars, walk } from "aura-sim";
import fc from "fast-check";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test, vi } from "vitest";
import { performRun } from "../../src/api/run.js";
import { performWalk } from "../../src/api/walk.js";
import { bootstrap } from "../../src/metrics/bootstrap.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";

vi.mock(import("../../src/metrics/bootstrap.js"), { spy: true });

const data = syntheticBars({ bars: 3000, seed: 3 });
const OPTIONS = { data, pip: 0.0001, spread: 1, workers: 1 };
const GRID = { ...OPTIONS, params: { fast: "4,8", slow: "20,30" } };
const IN_PIPS = { sharpe: 1, maxDrawdownPips: 1 };
const daily = (values, daysAYear = 252) => ({ excess: values, changes: values, daysAYear });

function uniforms(seed) {
  const random = xoroshiro128plus(seed);
  random.jump();
  return () => (random.next() >>> 0) / 2 ** 32;
}

function sharpeOf(values, daysAYear) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (values.length - 1);
  return variance > 0 ? (mean / Math.sqrt(variance)) * Math.sqrt(daysAYear) : 0;
}

function drawdownOf(changes, compounds) {
  let [level, peak, deepest] = [1, 1, 0];
  for (const change of changes) {
    level = compounds ? level * (1 + change) : level + change;
    peak = Math.max(peak, level);
    deepest = Math.max(deepest, compounds ? 100 * (1 - level / peak) : peak - level);
  }
  return deepest;
}

test("the ranges are those of resamples that are written out day by day", () => {
  const returns = fc.array(fc.integer({ min: -300, max: 300 }), { minLength: 30, maxLength: 90 });
  fc.assert(
    fc.property(returns, fc.boolean(), fc.nat(), (whole, compounds, seed) => {
      const values = Float64Array.from(whole, (each) => each / 1000);
      const name = compounds ? "maxDrawdownPct" : "maxDrawdownPips";
      const found = bootstrap(daily(values), { sharpe: 1, [name]: 1 }, seed);
      const { days, blockDays } = found;
      const uniform = uniforms(seed);
      const resamples = Array.from({ length: 999 }, () => {
        const starts = Array.from({ length: Math.floor(days / blockDays) + 1 }, () => Math.floor(uniform() * days));
        return values.map((_, day) => values[(starts[Math.floor(day / blockDays)] + (day % blockDays)) % days]);
      });
      const range = (measure) => {
        const sorted = Float64Array.from(resamples, measure).sort();
        return { low: expect.closeTo(sorted[49], 7), high: expect.closeTo(sorted[949], 7) };
      };
      expect(found.sharpe).toEqual(range((each) => sharpeOf(each, 252)));
      expect(found[name]).toEqual(range((each) => drawdownOf(each, compounds)));
    }),
    { numRuns: 20 },
  );
});

test.each([
  [250, 0],
  [1000, 0.3],
  [5001, 0.3],
])(
  "the range of %d days with an autocorrelation of %d holds the true Sharpe ratio about 9 times in 10",
  (days, memory) => {
    const uniform = uniforms(7);
    const normal = () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
    let held = 0;
    for (let trial = 0; trial < 500; trial++) {
      let noise = normal();
      const values = Float64Array.from({ length: days }, () => {
        noise = memory * noise + Math.sqrt(1 - memory ** 2) * normal();
        return noise + 1 / Math.sqrt(252);
      });
      const { low, high } = bootstrap(daily(values), IN_PIPS, trial).sharpe;
      if (low < 1 && 1 < high) held++;
    }
    expect(held / 500).toBeGreaterThan(0.85);
    expect(held / 500).toBeLessThan(0.94);
  },
);

test.each([{}, { cash: 10_000 }, { cash: 10_000, interest: "5%", size: "50%" }])(
  "the days that are drawn from give the account's own Sharpe ratio and drawdown, with %o",
  async (terms) => {
    const options = { ...terms, data: syntheticBars({ bars: 400, barLength: "1d" }), pip: 0.0001, workers: 1 };
    for (const work of [performRun, performWalk]) {
      const { metrics } = await work("sma-cross", { ...options, train: "100d", test: "100d" });
      const [{ excess, changes, daysAYear }] = bootstrap.mock.lastCall;
      expect(sharpeOf(excess, daysAYear)).toBeCloseTo(metrics.sharpe, 9);
      expect(drawdownOf(changes, terms.cash)).toBeCloseTo(metrics.maxDrawdownPct ?? metrics.maxDrawdownPips, 7);
    }
  },
);

test("a winner has the ranges of its own run, and the seed changes them but no digest", async () => {
  const store = folder();
  const [first, second] = [await sweep("sma-cross", GRID), await sweep("sma-cross", { ...GRID, seed: 2 })];
  const alone = await run("sma-cross", { ...OPTIONS, params: first.best.params, seed: 2, store });
  expect(alone.bootstrap).toEqual(second.bootstrap);
  expect((await show(alone.id, { store })).bootstrap).toEqual(second.bootstrap);
  expect(second.bootstrap.sharpe).not.toEqual(first.bootstrap.sharpe);
  expect(second.digest).toBe(first.digest);
});

test.each([
  [run, { ...OPTIONS, to: "2020-01-30" }, /need 30 days with prices, and the window has 29/],
  [run, { ...OPTIONS, params: { slow: 5000 } }, /do not vary/],
  [walk, { ...GRID, train: "110d", test: "20d" }, /need 30 days/],
])("there are no ranges, with a reason (%#)", async (work, options, reason) => {
  expect((await work("sma-cross", options)).bootstrap).toMatchObject({
    sharpe: null,
    maxDrawdownPips: null,
    verdict: expect.stringMatching(reason),
  });
});

test("the command prints the ranges, and show prints them again", async () => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const command = "run sma-cross --data bars.csv --cash 10000 --seed 5";
  const { id, bootstrap: found } = await auraJson(command, { cwd });
  const span = ({ low, high }) => `${low.toFixed(2)} to ${high.toFixed(2)}`;
  const line = `90% ranges: Sharpe ratio ${span(found.sharpe)}, deepest daily drawdown ${span(found.maxDrawdownPct)}%.`;
  for (const each of [command, `show ${id}`]) expect((await aura(each, { cwd })).stdout).toContain(line);
  expect(found).toEqual((await run("sma-cross", { data, cash: 10_000, seed: 5 })).bootstrap);
});
