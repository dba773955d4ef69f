import { div, equalWeight, gt, int, lt, mul, run, select, strategy, sub, top, verify } from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { at, DAY } from "../support/prices.js";
import { reference } from "../support/reference-data.js";
import { closesOver, FIRST_DAY, memberOf, membersOver, universeOf } from "../support/universes.js";

const over = (build, more = {}) => strategy({ name: "test", universe: "stocks", build, ...more });
const flat = (price, days) => Array(days).fill(price);
const nanOf = (stream) => div(sub(stream, stream), sub(stream, stream));
const dayOf = (time) => Number((time - FIRST_DAY) / DAY);
const play = (build, members, options = {}) => run(over(build), { data: { stocks: universeOf(members) }, ...options });
const spans = ({ trades }) =>
  [...trades].map((trade) => [trade.source, dayOf(trade.entryTime), dayOf(trade.exitTime), trade.reason]);
const pausing = (days) => [flat(10, 30), [10, 10, 12, ...flat(null, days), ...flat(15, 27 - days)]];

test.each([
  ["rules", ({ stocks }) => ({ enterLong: gt(stocks.close, 0) })],
  ["a target", () => ({ target: 1 })],
])("with %s, a member is delisted after 10 rows without a bar, and trades again when it resumes", async (_, build) => {
  const result = await play(build, pausing(10));
  const [first, second] = spans(result).filter(([source]) => source === "m1");
  expect(first.slice(2)).toEqual([12, "delisted"]);
  expect(second).toEqual(["m1", 14, 29, "open"]);
  const fill = [...result.fills].find(({ reason }) => reason === "delisted");
  expect([dayOf(fill.time), fill.price]).toEqual([12, 12]);
  expect(spans(await play(build, pausing(9))).map((span) => span[3])).toEqual(["open", "open"]);
});

test("the highest priorities get the slots, with an equal share of equity each", async () => {
  const build = ({ stocks }) => ({ enterLong: gt(stocks.close, 0), maxPositions: 2, priority: stocks.close });
  const { trades } = await play(build, [flat(10, 5), flat(40, 5), flat(20, 5)]);
  expect([...trades].map(({ source, units }) => [source, units])).toEqual([
    ["m1", 1250],
    ["m2", 2500],
  ]);
});

test.each([
  ["rules", (held) => ({ enterLong: held, exitLong: lt(select(held, 1, 0), 1) })],
  ["a target", (held) => ({ target: select(held, 1, 0) })],
])("with %s, ties go by name, and a refused entry takes the slot at the close that frees it", async (_, orders) => {
  const build = ({ stocks }) => ({ ...orders(gt(stocks.close, 5)), maxPositions: 1 });
  expect(spans(await play(build, [[9, 9, 9, 4, 4, 4], flat(9, 6)]))).toEqual([
    ["m0", 1, 4, "signal"],
    ["m1", 4, 5, "open"],
  ]);
});

test("named sources compete by name, and a priority of NaN comes last", async () => {
  const build = ({ a }) => ({
    trade: {
      c: { target: 1, priority: -5 },
      b: { target: 1, priority: -5 },
      a: { target: 1, priority: nanOf(a.close) },
    },
    maxPositions: 1,
  });
  const data = Object.fromEntries(["a", "b", "c"].map((name) => [name, memberOf(flat(10, 4))]));
  const result = await run(strategy({ name: "test", sources: ["c", "b", "a"], build }), { data });
  expect(spans(result).map(([source]) => source)).toEqual(["b"]);
  expect(result.metrics).not.toHaveProperty("turnover");
});

test("leverage counts shorts and drift, and turnover is half of what is traded", async () => {
  const { metrics } = await play(() => ({ weights: -0.5, rebalance: "1w" }), [[...flat(10, 9), 15]]);
  expect(metrics.maxLeverage).toBeCloseTo(75_000 / 75_000, 12);
  expect(metrics.turnover).toBeCloseTo((25_000 / 97_500) * 36.525, 9);
});

test("weights are rounded down to lots, and a month that ends on a Saturday fills on Monday", async () => {
  // 31 August 2024 is day 243.
  const closes = Array.from({ length: 250 }, (_, day) => (day < 235 || day % 7 > 4 ? null : 30));
  for (const fill of ["open", "close"]) {
    const { fills } = await play(() => ({ weights: 0.5, rebalance: "1mo" }), [closes], { lot: 100, fill });
    expect([...fills].map(({ time, units }) => [time, units])).toEqual([[at("2024-09-02"), 1600]]);
  }
});

test("a weight that was stopped out is bought again at the next rebalance", async () => {
  const result = await play(() => ({ weights: 1, rebalance: "1w", stop: 1 }), [[...flat(10, 9), ...flat(8, 8)]]);
  expect(spans(result)).toEqual([
    ["m0", 7, 9, "stop"],
    ["m0", 14, 16, "open"],
  ]);
});

test.each([
  [() => ({ weights: 1, rebalance: "1w" }), { size: 5 }, /weights are shares of equity already/],
  [() => ({ weights: 1, rebalance: "1w", risk: 0.01, stop: 1 }), {}, /weights and risk/],
  [({ stocks }) => ({ weights: nanOf(stocks.close), rebalance: "1w" }), {}, /(?=.*m0 is NaN)(?=.*2024-01-0)/s],
  [({ stocks }) => ({ weights: mul(stocks.close, 1e308), rebalance: "1w" }), {}, /m0 is Infinity/],
  [() => ({ weights: 1, rebalance: "1w", maxPositions: 2 }), {}, /choose the members with top/],
  [() => ({ target: 1, maxPositions: 0 }), {}, /whole number from 1 up/],
  [({ stocks }) => ({ target: 1, maxPositions: stocks.close }), {}, /not a stream/],
  [({ stocks }) => ({ target: 1, priority: stocks.close }), {}, /add maxPositions/],
])("refusal %#", async (build, options, message) => {
  await expect(play(build, [flat(10, 20)], options)).rejects.toThrow(message);
});

const BUILDS = [
  ({ stocks: { close } }, p) => ({
    enterLong: gt(close, 22),
    exitLong: lt(close, 21),
    maxPositions: p.n,
    priority: close,
  }),
  ({ stocks: { close } }, p) => ({ target: select(gt(close, 20), 1, -1), stop: 3, maxPositions: p.n, priority: close }),
  ({ stocks: { close } }, p) => ({
    enterShort: gt(close, 22),
    limitEntry: sub(close, -2),
    expireAfter: 3,
    maxPositions: p.n,
  }),
  ({ stocks: { close } }, p) => ({ weights: equalWeight(top(close, p.n)), rebalance: "1w", trail: 4 }),
];

test("both executors agree on members that come and go", { timeout: 120_000 }, async () => {
  const cases = [
    membersOver(70),
    fc.constantFrom(...BUILDS),
    fc.constantFrom("open", "close"),
    fc.constantFrom(3, 16, 256),
  ];
  await fc.assert(
    fc.asyncProperty(...cases, async (members, build, fill, blockSize) => {
      const options = { data: { stocks: universeOf(members) }, params: { n: "1,2" }, fill, blockSize };
      const { difference, failure } = await verify(over(build, { params: { n: int(1) } }), options);
      expect(difference ?? failure).toBeUndefined();
    }),
    { numRuns: 15 },
  );
});

test.each(["a universe", "named sources"])("both executors agree on a score of positions in %s", async (kind) => {
  const targetOf = ({ close }) => ({ target: select(gt(close, 21), 1, select(gt(close, 20), -1, 0)) });
  const cases = [fc.array(closesOver(70), { minLength: 30, maxLength: 70 }), fc.constantFrom(3, 256)];
  await fc.assert(
    fc.asyncProperty(...cases, async (members, blockSize) => {
      // Named sources must overlap.
      const stocks = universeOf(members.map((closes) => [22, 23, 22, 23, 22, ...closes]));
      const sources = Object.keys(stocks);
      const build = (given) => ({ trade: Object.fromEntries(sources.map((name) => [name, targetOf(given[name])])) });
      const [tested, data] =
        kind === "a universe"
          ? [over(({ stocks }) => targetOf(stocks)), { stocks }]
          : [strategy({ name: "test", sources, build }), stocks];
      const { difference, failure } = await verify(tested, { data, cash: 10_000, size: 3, pointValue: 1, blockSize });
      expect(difference ?? failure).toBeUndefined();
    }),
    { numRuns: 3 },
  );
});

test("Washington Mutual is delisted 10 rows after its last bar", { tags: ["reference-data"] }, async () => {
  const stocks = { wamu: reference("data/wamu-d1.csv"), spy: reference("data/spy-d1.csv") };
  const build = ({ stocks }) => ({ weights: equalWeight(top(stocks.close, 2)), rebalance: "1mo" });
  const { trades } = await run(over(build), { data: { stocks }, from: "2008-01-01" });
  const ends = [...trades].filter(({ source }) => source === "wamu").map(({ reason, exitTime }) => [reason, exitTime]);
  expect(ends).toEqual([["delisted", at("2008-10-10")]]);
});
