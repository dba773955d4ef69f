import {
  across,
  bottom,
  defineNode,
  eq,
  equalWeight,
  gt,
  input,
  proportional,
  rank,
  run,
  sample,
  select,
  sma,
  strategy,
  sub,
  top,
} from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { memberOf, membersOver, universeOf } from "../support/universes.js";

const DAYS = 20;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const known = (row) => row.filter((value) => !Number.isNaN(value));
const ahead = (row, i, sign) => row.filter((v, j) => sign * v > sign * row[i] || (v === row[i] && j < i)).length;
const among = (sign) => (row, i) => +(!Number.isNaN(row[i]) && ahead(row, i, sign) < 2);
const number = (condition) => select(condition, 1, 0);

/** Each node, and what it gives member `i` of a row in which NaN stands for no bar or no value. */
const NODES = {
  top: [(x) => number(top(x, 2)), among(1)],
  bottom: [(x) => number(bottom(x, 2)), among(-1)],
  rank: [rank, (row, i) => (Number.isNaN(row[i]) ? Number.NaN : ahead(row, i, 1) + 1)],
  equalWeight: [(x) => equalWeight(gt(x, 0)), (row, i) => (row[i] > 0 ? 1 / row.filter((v) => v > 0).length : 0)],
  proportional: [proportional, (row, i) => (row[i] ? row[i] / sum(known(row).map(Math.abs)) : 0)],
  mean: [across.mean, (row) => mean(known(row))],
  sum: [across.sum, (row) => sum(known(row))],
  "count of values": [across.count, (row) => known(row).length],
  "count of a condition": [(x) => across.count(gt(x, 0)), (row) => row.filter((v) => v > 0).length],
  median: [
    across.median,
    (row) => {
      const sorted = known(row).sort((a, b) => a - b);
      return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
    },
  ],
  zscore: [
    across.zscore,
    (row, i) => {
      const centre = mean(known(row));
      const deviation = Math.sqrt(mean(known(row).map((v) => (v - centre) ** 2)));
      return row[i] === centre ? 0 : (row[i] - centre) / deviation;
    },
  ],
};

const seen = new Map();
const record = defineNode({
  name: "record",
  inputs: [input.f64("tag"), input.f64("value")],
  create: () => ({
    eval(ctx) {
      if (!seen.has(ctx.f64(0))) seen.set(ctx.f64(0), ctx.f64(1));
      ctx.emit(0);
    },
  }),
});

/** What a stream was at each bar of each member, by the bar's volume. */
async function valuesOf(members, stream) {
  seen.clear();
  const build = ({ stocks }) => ({ target: record(stocks.volume, stream(stocks.close)) });
  await run(strategy({ name: "probe", universe: "stocks", build }), { data: { stocks: universeOf(members) } });
  return seen;
}

test.each(Object.entries(NODES))("%s agrees with plain code, given ties, NaN and absent members", (_, [node, plain]) =>
  fc.assert(
    fc.asyncProperty(membersOver(DAYS), async (members) => {
      const values = await valuesOf(members, (close) => node(select(eq(close, 26), Number.NaN, sub(close, 22))));
      for (let day = 0; day < DAYS; day++) {
        const row = members.map((closes) =>
          closes[day] === null || closes[day] === 26 ? Number.NaN : closes[day] - 22,
        );
        for (const [i, closes] of members.entries()) {
          if (closes[day] === null) continue;
          const [actual, expected] = [values.get(1000 * i + day), plain(row, i)];
          if (Number.isNaN(expected)) expect(actual).toBeNaN();
          else expect(actual).toBeCloseTo(expected, 10);
        }
      }
    }),
    { numRuns: 15 },
  ),
);

test.each(["top", "bottom", "rank", "zscore"])(
  "%s waits for a member's first value, however late it lists",
  async (name) => {
    const members = [Array(8).fill(20), [null, null, null, 21, 21, 21, 21, 21]];
    const values = await valuesOf(members, (close) => NODES[name][0](sma(close, 3)));
    const days = (tag) => [...Array(8).keys()].filter((day) => values.has(tag + day));
    expect([days(0)[0], days(1000)[0]]).toEqual([2, 5]);
    expect([...values.values()]).not.toContain(Number.NaN);
  },
);

test("a mean waits for the first member, after which a weight is 0 for those that have no value", async () => {
  const members = [Array(4).fill(20), [null, null, 21, 21]];
  const means = await valuesOf(members, (close) => across.mean(sma(close, 2)));
  expect([0, 1, 3].map((tag) => means.get(tag))).toEqual([undefined, 20, 20.5]);
  const weights = await valuesOf(members, (close) => equalWeight(top(sma(close, 2), 2)));
  expect([1002, 1003].map((tag) => weights.get(tag))).toEqual([0, 0.5]);
});

test("sample gives a stream as it stood at each period's end, though the period ends without a bar", async () => {
  const closes = Array.from({ length: 70 }, (_, day) => (day === 30 ? null : 100 + day));
  const build = ({ bars }) => ({
    target: 0,
    plot: { price: sample(bars.close, "1mo"), high: sample(gt(bars.close, 140), "1mo") },
  });
  const { plots } = (await run(strategy({ name: "monthly", build }), { data: memberOf(closes) })).series;
  const held = (january, february) => [
    ...Array(30).fill(Number.NaN),
    ...Array(28).fill(january),
    ...Array(11).fill(february),
  ];
  expect(Array.from(plots.price.values)).toEqual(held(129, 159));
  expect(Array.from(plots.high.values)).toEqual(held(0, 1));
});

test("sample keeps each member's own value", async () => {
  const members = [20, 50].map((first) => Array.from({ length: 40 }, (_, day) => first + day));
  const values = await valuesOf(members, (close) => sample(close, "1mo"));
  expect([29, 30, 39, 1039].map((tag) => values.get(tag))).toEqual([undefined, 50, 50, 80]);
});
