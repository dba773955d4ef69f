import { join } from "node:path";
import { Pool, run, sweep, syntheticBars, walk } from "aura-sim";
import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { Setup } from "../../src/backtest/setup.js";
import { spanOf } from "../../src/backtest/tasks/windows.js";
import { narrow } from "../../src/engine/timeline/narrow.js";
import { buildTimeline } from "../../src/engine/timeline/timeline.js";
import { setsOf } from "../../src/grid/sample.js";
import { folder } from "../support/cli.js";
import { graphs, grids, strategyOf, wideGraphs } from "../support/random-graphs.js";
import { dataOf, markets, minute } from "../support/random-markets.js";
import { strategyWithNode } from "../support/strategy-files.js";

const pool = new Pool({ workers: 1 });
afterAll(() => pool.close());

/** Checks each fold of a walk without costs against a sweep and a run of its own. */
async function expectPlainFolds(strategy, options, folding) {
  const walked = await walk(strategy, { pool, ...options, ...folding });
  let { cash } = options;
  let failed = 0;
  for (const { trainFrom, trainTo, testFrom, testTo, params, inSample, metrics } of walked.folds) {
    if (!params) continue;
    const swept = await sweep(strategy, { pool, ...options, from: trainFrom, to: trainTo ?? testFrom });
    const ran = await run(strategy, { ...options, params, cash, from: testFrom, to: testTo });
    expect([params, inSample, metrics]).toEqual([swept.best.params, swept.best.metrics, ran.metrics]);
    cash = metrics.finalEquity;
    failed += swept.failed;
  }
  return { walked, failed };
}

const hours = (bars, seed, barLength = "1h") => syntheticBars({ bars, seed, barLength });
const windows = fc.array(fc.tuple(fc.nat(40), fc.integer({ min: 1, max: 30 })), { minLength: 2, maxLength: 8 });
const terms = fc.record(
  { spread: fc.constant(1.5), fill: fc.constant("close"), cash: fc.constant(10_000) },
  { requiredKeys: [] },
);
const cases = fc.oneof(
  fc.tuple(
    graphs,
    fc.nat(99).map((seed) => hours(80, seed)),
  ),
  fc.tuple(wideGraphs, markets.map(dataOf)),
);

describe("a batch of several windows", () => {
  test("gives each the rows of a batch of its own", async () => {
    let compared = 0;
    const property = fc.asyncProperty(cases, grids, windows, terms, async ([graph, data], params, drawn, given) => {
      const options = { data, params, pip: 0.0001, ...given, ...(given.cash && { pointValue: 1 }) };
      const setup = await Setup.prepare(strategyOf(graph), options);
      // The pool's threads cannot load the test's own node.
      fc.pre(!setup.hasUserNodes);
      const job = setup.job(0);
      const origin = job.data.get("bars").time[0] - minute(0);
      const all = drawn.map(([from, length]) => ({
        from: origin + minute(60 * from),
        to: origin + minute(60 * (from + length)),
      }));
      for (const window of all) {
        const cut = narrow(job.timeline, window);
        const merged = buildTimeline(job.data, job.blueprint, window);
        const shape = ({ cycles, start, tracks }) => [
          cycles,
          start,
          [...tracks].map(([name, it]) => [name, it.rows, it.firstRow, it.columns, it.cycles?.slice(0, it.rows)]),
        ];
        if (cut) expect(shape(cut)).toEqual(shape(merged));
      }
      const fitting = all.filter((window) => spanOf(job, window));
      if (fitting.length === 0) return;
      const [{ rows, count }] = (await setsOf(setup, {})).segments(100);
      const task = { kind: "batch", job, sets: count, rows: rows.slice(0, count * setup.grid.width) } as const;
      const shared = await pool.run({ ...task, windows: fitting, blockSize: 7 });
      const failed = new Set(shared.failures.map(([set]) => set));
      const width = setup.metrics.length;
      for (const [i, window] of fitting.entries()) {
        const plain = await pool.run({
          ...task,
          job: { ...job, window, timeline: buildTimeline(job.data, job.blueprint, window) },
        });
        for (let set = 0; set < count; set++) {
          if (failed.has(set)) continue;
          const at = (set * fitting.length + i) * width;
          expect(shared.metrics.slice(at, at + width)).toEqual(plain.metrics.slice(set * width, (set + 1) * width));
          compared++;
        }
      }
    });
    await fc.assert(property);
    expect(compared).toBeGreaterThan(100);
  });
});

const BUILDS = {
  "levels from before the window":
    "({ target: gt(ema(bars.close, a), ema(bars.close, b)), stop: mul(atr(bars, 5), 3) })",
  "rules on a resample":
    "({ enterLong: gt(resample(bars, '7h').close, sma(resample(bars, '7h').close, a)), exitLong: lt(bars.close, sma(bars.close, b)) })",
  "a second traded source":
    "({ target: cross(sma(other.close, a), sma(bars.close, b)), trade: { other: { target: gt(bars.close, sma(bars.close, a)) } } })",
  "its position": "({ enterLong: gt(bars.close, sma(bars.close, a)), exitLong: gt(barsInTrade(bars), b) })",
  "a node that never forgets": "({ target: gt(count(bars.close, b), a) })",
};
const strategyFile = (build) => `
import { arg, atr, barsInTrade, cross, defineNode, ema, gt, input, int, lt, mul, resample, sma, strategy } from "aura-sim";
const count = defineNode({
  name: "count", inputs: [input.f64("value")], args: [arg.length("period")],
  create(period) { let seen = 0; return { eval(ctx) { ctx.emit(seen++ % period); } }; },
});
export default strategy({
  name: "mixed", sources: ["bars", "other"], params: { a: int(2), b: int(9) },
  build: ({ bars, other }, { a, b }) => ${build},
});`;

describe("each fold equals a plain sweep and run", () => {
  test.each(Object.keys(BUILDS))("of a strategy with %s", async (name) => {
    const file = join(folder({ "mixed.js": strategyFile(BUILDS[name]) }), "mixed.js");
    const drawn = fc.record({ seed: fc.nat(99), anchored: fc.boolean(), length: fc.constantFrom(1, 4, 5) });
    const property = fc.asyncProperty(drawn, async ({ seed, anchored, length }) => {
      // Long enough for the Sim to be tried on a short warm-up.
      const data = { bars: hours(3600, seed), other: hours(3600 / length, seed + 1, `${length}h`) };
      const options = { data, params: { a: "2..4", b: "7..13:6" }, pip: 0.0001, cash: 10_000, pointValue: 1 };
      const { walked } = await expectPlainFolds(file, options, { train: "45d", test: "21d", anchored });
      expect(walked.folds.filter((fold) => fold.params).length).toBeGreaterThan(3);
    });
    await fc.assert(property, { numRuns: 3 });
  });

  test("where some sets fail in the later folds alone", async () => {
    const body = "if (bar === 400 && length === 3) throw new Error('late'); ctx.emit(price);";
    const file = join(folder({ "late.ts": strategyWithNode(body) }), "late.ts");
    const options = { data: hours(24 * 30, 1), params: { length: "2..4" }, pip: 0.0001 };
    const { walked, failed } = await expectPlainFolds(file, options, { train: "10d", test: "5d" });
    expect([walked.folds.length, walked.failed, failed]).toEqual([4, 2, 2]);
  });
});
