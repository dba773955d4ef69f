import {
  across,
  div,
  equalWeight,
  gt,
  int,
  lt,
  mul,
  rank,
  run,
  select,
  sma,
  strategy,
  sub,
  top,
  verify,
} from "aura-sim";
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

const bought = ({ fills }) => [...fills].map(({ time, source, units }) => [dayOf(time), source, units]);

test.each([
  ["rules", (held) => ({ enterLong: held, exitLong: lt(select(held, 1, 0), 1) })],
  ["a target", (held) => ({ target: select(held, 1, 0) })],
])("with %s, the lowest priority gives way to an exit that has no bar to fill in", async (_, orders) => {
  const build = ({ stocks }) => ({ ...orders(gt(stocks.close, 5)), maxPositions: 2, priority: stocks.close });
  const members = [
    [9, 9, 4, null, 4, 4, 4],
    [4, 4, ...flat(7, 5)],
    [4, 4, ...flat(8, 5)],
  ];
  expect(spans(await play(build, members)).sort()).toEqual([
    ["m0", 1, 4, "signal"],
    ["m1", 5, 6, "open"],
    ["m2", 3, 6, "open"],
  ]);
});

test("rules share equity among the members that are listed when they decide", async () => {
  const members = [flat(10, 3), [...flat(4, 5), ...flat(10, 15)], [...flat(null, 15), ...flat(10, 5)], flat(4, 20)];
  const result = await play(({ stocks }) => ({ enterLong: gt(stocks.close, 5) }), members);
  const values = [...result.fills].filter(({ side }) => side === "buy").map(({ units, price }) => units * price);
  expect(values).toEqual([100_000 / 3, 100_000 / 3, 100_000 / 3].map((value) => expect.closeTo(value, 6)));
  const late = await play(() => ({ enterLong: true }), [flat(10, 6), [null, null, ...flat(10, 4)]]);
  expect(bought(late)).toEqual([
    [1, "m0", 10_000],
    [3, "m1", 5000],
  ]);
});

test("a script's size is a share of the whole equity, as a target is", async () => {
  const script = ({ stocks }) => ({
    onBar() {
      if (stocks[0].position === 0) stocks[0].buy({ size: 0.5 });
    },
  });
  const result = await run(
    over(() => ({}), { script }),
    { data: { stocks: universeOf([flat(10, 4), flat(10, 4)]) } },
  );
  expect(bought(result)).toEqual([[1, "m0", 5000]]);
});

test("a weight from a rank is 0 until its member has a value", async () => {
  const build = ({ stocks }) => ({ weights: div(rank(sma(stocks.close, 9)), 10), rebalance: "1w" });
  const result = await play(build, [flat(10, 23), [...flat(null, 9), ...flat(5, 14)]]);
  expect(bought(result)).toEqual([
    [14, "m0", 1000],
    [21, "m1", 4000],
  ]);
});

test.each(["open", "close"])("leverage cuts weights in proportion, with fills at the %s", async (fill) => {
  const build = ({ stocks }) => ({ weights: div(sub(stocks.close, 30), 10), rebalance: "1w" });
  const result = await play(build, [flat(50, 16), flat(20, 16), flat(40, 16)], { leverage: 2, fill });
  expect([...result.fills].map(({ units, price }) => units * price)).toEqual([100_000, 50_000, 50_000]);
  expect(result.metrics).toMatchObject({ maxLeverage: expect.closeTo(2, 12), reducedOrders: 6 });
});

test("leverage keeps room for a weight that has no bar to fill in, but not for a member yet to list", async () => {
  const members = [flat(10, 10), [...flat(10, 7), null, 10, 10], [...flat(null, 30), 10, 10]];
  const result = await play(() => ({ weights: 1, rebalance: "1w" }), members, { leverage: 1, to: "2024-01-11" });
  expect(bought(result)).toEqual([
    [7, "m0", 5000],
    [8, "m1", expect.closeTo(5000, 9)],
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
  [
    ({ stocks }) => ({ weights: nanOf(stocks.close), rebalance: "1w" }),
    {},
    /(?=.*m0 is NaN.*Number.isNaN)(?=.*2024-01-0)/s,
  ],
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
  ({ stocks: { close } }, p) => ({ enterLong: gt(sma(close, p.n), 22), exitLong: lt(close, 21) }),
  (_, p) => ({ enterShort: true, exitAfter: p.n, stop: 3 }),
  ({ stocks: { close } }, p) => ({ weights: div(across.zscore(sma(close, p.n)), 2), rebalance: "1d" }),
  ({ stocks: { close } }, p) => ({ target: select(top(sma(close, 6), p.n), 0.2, -0.2) }),
  (_, p) => ({ weights: mul(p.n, 0.4), rebalance: "1w" }),
];

const LEVERAGES = fc.constantFrom(undefined, 1);

test("both executors agree on members that come and go", { timeout: 120_000 }, async () => {
  const cases = [
    membersOver(70),
    fc.constantFrom(...BUILDS),
    fc.constantFrom("open", "close"),
    fc.constantFrom(3, 16, 256),
    LEVERAGES,
  ];
  await fc.assert(
    fc.asyncProperty(...cases, async (members, build, fill, blockSize, leverage) => {
      const options = { data: { stocks: universeOf(members) }, params: { n: "1,2" }, fill, blockSize, leverage };
      const { difference, failure } = await verify(over(build, { params: { n: int(1) } }), options);
      expect(difference ?? failure).toBeUndefined();
    }),
    { numRuns: 40 },
  );
});

const playWith = (build, members, options) =>
  run(over(build, { params: { n: int(2) } }), { data: { stocks: universeOf(members) }, ...options });

test("cutting the data changes no earlier fill", async () => {
  const cases = [membersOver(50), fc.constantFrom(...BUILDS), fc.constantFrom("open", "close"), LEVERAGES];
  await fc.assert(
    fc.asyncProperty(...cases, fc.integer({ min: 4, max: 40 }), async (others, build, fill, leverage, days) => {
      const members = [flat(23, 50), ...others];
      // Members keep their names when one that lists later is left out.
      const cut = Object.entries(universeOf(members.map((closes) => closes.slice(0, days))));
      const stocks = Object.fromEntries(cut.filter(([, { time }]) => time.length > 0));
      const earlier = ({ fills }) => [...fills].filter(({ time }) => dayOf(time) < days - 1);
      const whole = await playWith(build, members, { fill, leverage });
      expect(earlier(await playWith(build, members, { fill, leverage, data: { stocks } }))).toEqual(earlier(whole));
    }),
    { numRuns: 60 },
  );
});

test("no more than maxPositions are ever held", async () => {
  const members = fc.array(fc.array(fc.constantFrom(null, 20, 20, 24, 25), { minLength: 40, maxLength: 40 }), {
    minLength: 4,
    maxLength: 6,
  });
  await fc.assert(
    fc.asyncProperty(members, fc.constantFrom(...BUILDS.slice(0, 3)), async (closes, build) => {
      const gappy = closes.map((each) => [20, 20, ...each]);
      const held = spans(await playWith(build, gappy, {}));
      for (let day = 0; day < 42; day++) {
        expect(held.filter(([, from, to]) => from <= day && day < to).length).toBeLessThanOrEqual(2);
      }
      const options = { data: { stocks: universeOf(gappy) }, params: { n: "1,2" }, blockSize: 16 };
      const { difference, failure } = await verify(over(build, { params: { n: int(1) } }), options);
      expect(difference ?? failure).toBeUndefined();
    }),
    { numRuns: 20 },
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
