import { run, strategy } from "aura-sim";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { outputNames } from "../../src/core/node.js";
import * as indicators from "../../src/nodes/indicators/index.js";
import { Comoment } from "../../src/nodes/rolling/comoment.js";
import { at, bars as barsOf, HOUR } from "../support/prices.js";
import { binaryOf, decimalOf, printsShort, toDouble, total } from "../support/rational.js";
import { differences, emitted } from "./indicators-harness.js";
import { RECURSIVE, WINDOWED } from "./indicators-reference.js";

const _ = undefined;
const nodes = { ...indicators };
const SLOW = { ...WINDOWED, ...RECURSIVE };
const PRICES = ["high", "low", "close", "source", "a", "b", "x", "y"];

/** Bars in whole ticks, whose moves are small enough for ties and flat stretches to be common. */
const walks = fc
  .array(fc.tuple(fc.integer({ min: -2, max: 2 }), fc.nat(2), fc.nat(2), fc.nat(3), fc.boolean()), {
    minLength: 60,
    maxLength: 60,
  })
  .map((steps) => {
    let price = 110_020;
    const close = steps.map(([move, , , , still]) => {
      price += still ? 0 : move;
      return price;
    });
    const high = steps.map(([, up, , , still], i) => close[i] + (still ? 0 : up));
    const low = steps.map(([, , down, , still], i) => close[i] - (still ? 0 : down));
    const [volume, time] = [steps.map((step) => step[3]), steps.map((_step, i) => BigInt(i) * 2n * HOUR)];
    return { high, low, close, volume, time, source: close, a: high, b: low, x: low, y: high };
  });
const lengths = fc.integer({ min: 2, max: 10 });

const mapPrices = (bars, change) => ({
  ...bars,
  ...Object.fromEntries(PRICES.map((name) => [name, bars[name].map(change)])),
});
const inDecimals = (bars) => mapPrices(bars, (ticks) => ticks / 1e5);
const outputsOf = (name) =>
  typeof nodes[name].definition.output === "string" ? [_] : outputNames(nodes[name].definition);
const argsOf = (name, length) => (nodes[name].definition.args[0]?.type === "int" ? [length] : []);
const results = (name, bars, length) =>
  outputsOf(name).map((output) => emitted(nodes[name], bars, argsOf(name, length), output));

/** Whether an output is the same whatever unit the prices are in. */
const isRatio = (name, output) =>
  /^(roc|zscore|correlation|cci|williamsR|stochastic|mfi|aroon|rsi|adx|obv)$/.test(name) ||
  output === "direction" ||
  (name === "regression" && output === "slope");

test.each(Object.keys(SLOW))("%s of decimals matches its slow form on whole ticks", (name) => {
  fc.assert(
    fc.property(walks, lengths, (bars, length) => {
      const slow = SLOW[name](bars, length);
      const fast = results(name, inDecimals(bars), length);
      for (const [i, output] of outputsOf(name).entries()) {
        const inTicks = fast[i].map((value) => (value === _ || isRatio(name, output) ? value : value * 1e5));
        expect(differences(inTicks, output ? slow[output] : slow, 10)).toEqual([]);
      }
    }),
  );
});

test.each(Object.keys(WINDOWED))("%s depends only on its window", (name) => {
  const junk = fc.array(fc.constantFrom(1e17, Number.NaN, Infinity, 1e300, 1 / 3, -5), { minLength: 1, maxLength: 15 });
  fc.assert(
    fc.property(walks, lengths, junk, fc.constantFrom(1e5, 7), (ticks, length, start, scale) => {
      const bars = mapPrices(ticks, (price) => price / scale);
      const spoilt = mapPrices(bars, (price, i) => start[i] ?? price);
      const cut = Object.fromEntries(
        Object.entries(bars).map(([field, values]) => [field, values.slice(start.length)]),
      );
      const ends = (columns) => results(name, columns, length).map((values) => values.slice(-30));
      expect(ends(spoilt)).toEqual(ends(cut));
    }),
    { numRuns: 30 },
  );
});

test.each(Object.keys(RECURSIVE))("%s skips a NaN", (name) => {
  fc.assert(
    fc.property(walks, lengths, fc.nat(59), (ticks, length, row) => {
      const bars = inDecimals(ticks);
      const spoilt = mapPrices(bars, (price, i) => (i === row ? Number.NaN : price));
      const without = (values) => values.filter((_value, i) => i !== row);
      const cut = results(
        name,
        Object.fromEntries(Object.entries(bars).map(([field, values]) => [field, without(values)])),
        length,
      );
      for (const [i, values] of results(name, spoilt, length).entries()) {
        expect(values[row] ?? Number.NaN).toBeNaN();
        expect(without(values).slice(-20)).toEqual(cut[i].slice(-20));
      }
    }),
    { numRuns: 30 },
  );
});

test("a comoment is the exact one, rounded once", () => {
  const price = fc.integer({ min: 110_000, max: 110_050 }).map((ticks) => ticks / 1e5);
  const odd = fc.constantFrom(1e17, 1 / 3, 1.0772599999999999, 1e-11, 123_456.789, -2, 0);
  const value = fc.oneof({ arbitrary: price, weight: 12 }, odd);
  const exact = (v) => (printsShort(v) ? decimalOf(v) : binaryOf(v));
  const times = ([a, b], [c, d]) => [a * c, b * d];
  fc.assert(
    fc.property(fc.array(fc.tuple(value, value), { minLength: 40 }), fc.integer({ min: 1, max: 6 }), (pairs, n) => {
      const moment = Comoment.ofPairs(n);
      for (const [i, [x, y]] of pairs.entries()) {
        moment.x.entering = x;
        moment.y.entering = y;
        moment.advance();
        if (i + 1 < n) continue;
        const window = pairs.slice(i + 1 - n, i + 1).map((pair) => pair.map(exact));
        const [xs, ys] = [0, 1].map((side) => total(window.map((pair) => pair[side])));
        const products = total(window.map(([a, b]) => times(a, b)));
        const expected = total([times([BigInt(n), 1n], products), times([-1n, 1n], times(xs, ys))]);
        expect(moment.value).toBe(toDouble(times(expected, [10n ** 22n, 1n])));
      }
    }),
  );
});

describe("flat prices", () => {
  const ends = (name, price) => {
    const column = Array(60).fill(price);
    const bars = {
      ...Object.fromEntries(PRICES.map((field) => [field, column])),
      volume: column,
      time: column.map(() => 0n),
    };
    return new Set(results(name, bars, 10).flatMap((values) => values.filter((value) => value !== _)));
  };

  test.each("ema wma dema tema kama bollinger keltner donchian sar vwap".split(" "))("%s is the price", (name) => {
    for (const price of [1.1005, 0.07, 1.0772599999999999, 1 / 3]) expect(ends(name, price)).toEqual(new Set([price]));
  });

  const LEVELS = { rsi: 50, stochastic: 50, mfi: 50, williamsR: -50 };
  test.each([...Object.keys(LEVELS), ..."stddev zscore slope correlation cci adx atr macd roc".split(" ")])(
    "%s is neutral",
    (name) => {
      for (const price of [1.2, 1 / 3]) expect(ends(name, price)).toEqual(new Set([LEVELS[name] ?? 0]));
    },
  );
});

describe("rounding makes no signal", () => {
  const pairs = fc.tuple(fc.integer({ min: 90_000, max: 190_000 }), fc.integer({ min: 1, max: 99 }));
  const forRises = (check) =>
    fc.assert(fc.property(pairs, ([ticks, rise]) => check(ticks / 1e5, (ticks + rise) / 1e5)));

  test("a rise after four equal prices is exactly two deviations", () => {
    forRises((from, to) => {
      const closes = [from, from, from, from, to];
      expect(emitted(nodes.zscore, closes, [5]).at(-1)).toBe(2);
      expect(emitted(nodes.bollinger, closes, [5, 2], "upper").at(-1)).toBe(to);
    });
  });

  test("a rise after two equal prices has a CCI of exactly 100", () => {
    forRises((from, to) => {
      expect(emitted(nodes.cci, [from, from, to], [3]).at(-1)).toBe(100);
    });
  });

  test("RSI stands still while the price does", () => {
    expect(new Set(emitted(nodes.rsi, [1.1, 1.1007, ...Array(3000).fill(1.1003)], [2]).slice(2)).size).toBe(1);
  });

  test("points on a line have no residual", () => {
    const columns = { x: [1.1001, 1.1007, 1.1002], y: [3.4003, 3.4021, 3.4006] };
    expect(["slope", "residual"].map((output) => emitted(nodes.regression, columns, [3], output)[2])).toEqual([3, 0]);
  });

  test("lines that are equal as fractions are equal", () => {
    const signs = (a, b, tolerance) =>
      a.map((value, i) => (Math.abs(value - b[i]) <= tolerance ? 0 : Math.sign(value - b[i])));
    fc.assert(
      fc.property(walks, lengths, lengths, (ticks, m, n) => {
        const bars = inDecimals(ticks);
        const [k, d] = results("stochastic", bars, m);
        expect(signs(k, d, 0)).toEqual(signs(k, d, 1e-9));
        const [fast, slow] = [m, n].map((length) => results("wma", bars, length)[0]);
        expect(signs(fast, slow, 0)).toEqual(signs(fast, slow, 1e-13));
      }),
    );
  });
});

test("an EMA starts from the mean", () => {
  expect(emitted(nodes.ema, [2, 4, 6, 8], [3])).toEqual([_, _, 4, 6]);
});

test("a deviation of tiny values keeps its digits", () => {
  expect(emitted(nodes.stddev, [1e-8, 2e-8, 3e-8], [3])[2].toPrecision(10)).toBe("8.164965809e-9");
});

describe("vwap", () => {
  const data = barsOf([1, 2, 3, 5], { from: at("2024-07-01T19:00"), volume: Float64Array.of(1, 1, 1, 3) });
  const plotted = (...args) =>
    strategy({ name: "vwap", build: ({ bars }) => ({ target: 0, plot: { line: nodes.vwap(bars, ...args) } }) });

  test("starts again at the session's hour in its zone", () => {
    const columns = { high: data.high, low: data.low, close: data.close, volume: data.volume, time: data.time };
    const lists = Object.fromEntries(Object.entries(columns).map(([field, values]) => [field, [...values]]));
    expect(emitted(nodes.vwap, lists, ["America/New_York", "17h"])).toEqual([1, 1.5, 3, 4.5]);
  });

  test("names an unknown zone", async () => {
    await expect(async () => run(plotted("Mars/Olympus"), { data })).rejects.toThrow(/Mars\/Olympus/);
  });
});
