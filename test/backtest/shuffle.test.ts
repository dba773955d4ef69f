import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Shuffler } from "../../src/backtest/shuffle/history.js";
import { assemblePrices } from "../../src/data/assemble.js";
import { syntheticBars } from "../../src/data/synthetic.js";
import { HOUR } from "../support/prices.js";
import { rowsWhere, shuffled } from "../support/shuffles.js";

const FIELDS = ["open", "high", "low", "close"];
const seeds = fc.nat(1000);

function pricesOf(columns) {
  const arrays = Object.entries(columns).map(([field, values]) => [field, Float64Array.from(values)]);
  const time = BigInt64Array.from(arrays[0][1], (_, row) => BigInt(row) * HOUR);
  return assemblePrices(time, Object.fromEntries(arrays), { barLength: "1h", labels: "start" });
}

/** Bars whose volume is their row, by which a shuffled bar tells where it came from. */
const barsOf = (rows, toPrice) =>
  pricesOf({
    ...Object.fromEntries(FIELDS.map((field, i) => [field, rows.map((row) => toPrice(row[i]))])),
    volume: rows.keys(),
  });

const ticks = (min, max) =>
  fc.array(
    fc
      .tuple(fc.integer({ min, max }), fc.integer({ min, max }), fc.nat(30), fc.nat(30))
      .map(([open, close, up, down]) => [
        open,
        Math.max(open, close) + up,
        Math.max(min, Math.min(open, close) - down),
        close,
      ]),
    { minLength: 1, maxLength: 40 },
  );

const shapeOf = ({ columns: { open, high, low, close } }, row, move) => [
  move(open[row], close[row - 1]),
  ...[high, low, close].map((column) => move(column[row], open[row])),
];

describe("a shuffled history", () => {
  test("has every bar once, with its prices in order, above 0 and on the tick, however wild they are", () => {
    fc.assert(
      fc.property(ticks(1, 2000), fc.constantFrom(1, 5, 25), seeds, (rows, step, seed) => {
        const real = barsOf(rows, (count) => (count * step) / 100);
        const [{ columns }] = shuffled([real], { seed });
        const { open, high, low, close, volume } = columns;
        expect(volume.toSorted()).toEqual(real.columns.volume);
        expect([open[0], close.at(-1)]).toEqual([real.columns.open[0], real.columns.close.at(-1)]);
        for (const row of rows.keys()) {
          expect(low[row]).toBeGreaterThan(0);
          expect(low[row]).toBeLessThanOrEqual(Math.min(open[row], close[row]));
          expect(high[row]).toBeGreaterThanOrEqual(Math.max(open[row], close[row]));
          for (const price of FIELDS.map((field) => columns[field][row]).filter((price) => price < 1e11))
            expect((Math.round((price * 100) / step) * step) / 100).toBe(price);
        }
      }),
    );
  });

  test("keeps each bar's ratios where prices have no short decimals", () => {
    fc.assert(
      fc.property(ticks(100, 2000), seeds, (rows, seed) => {
        const real = barsOf(rows, (count) => count * Math.PI);
        const [made] = shuffled([real], { seed });
        for (let row = 1; row < rows.length; row++) {
          const [own, source] = [shapeOf(made, row, (a, b) => a / b), made.columns.volume[row]];
          expect(own).toEqual(shapeOf(real, source, (a, b) => expect.closeTo(a / b, 8)));
        }
      }),
    );
  });

  test("keeps each bar's differences exactly where prices reach 0", () => {
    fc.assert(
      fc.property(ticks(-500, 500), seeds, (rows, seed) => {
        const real = barsOf([...rows, [0, 0, 0, 0]], (count) => count / 100);
        const [made] = shuffled([real], { seed });
        const cents = (a, b) => Math.round(100 * a) - Math.round(100 * b) + 0;
        for (let row = 1; row <= rows.length; row++)
          expect(shapeOf(made, row, cents)).toEqual(shapeOf(real, made.columns.volume[row], cents));
      }),
    );
  });

  test("is within half a tick of its moves after a hundredfold rise", () => {
    const close = Array.from({ length: 5000 }, (_, row) =>
      Math.round(100 * 100 ** (row / 5000) * (1 + (row % 7) / 99)),
    );
    const real = pricesOf({ close: close.map((cents) => cents / 100), volume: close.keys() });
    const [{ columns }] = shuffled([real]);
    let level = close[0];
    const errors = Array.from(columns.volume.subarray(1), (source, i) => {
      level *= close[source] / close[source - 1];
      return Math.abs(100 * columns.close[i + 1] - level);
    });
    expect(Math.max(...errors)).toBeLessThan(0.500001);
  });

  test("keeps the spreads of quotes, and their mids", () => {
    const { close } = syntheticBars({ bars: 300, volatility: 5 }).columns;
    const real = pricesOf({ bid: close, ask: close.map((bid, row) => (Math.round(bid * 1e5) + (row % 9)) / 1e5) });
    const [{ columns }] = shuffled([real]);
    const spreadsOf = ({ bid, ask }) => bid.map((_, row) => Math.round(1e5 * (ask[row] - bid[row])));
    expect(spreadsOf(columns)).not.toEqual(spreadsOf(real.columns));
    expect(spreadsOf(columns).toSorted()).toEqual(spreadsOf(real.columns).toSorted());
    expect(columns).toEqual(pricesOf({ bid: columns.bid, ask: columns.ask }).columns);
  });

  test("leaves the rows outside its window, and is the same whatever they hold", () => {
    fc.assert(
      fc.property(ticks(-9, 9), ticks(900, 1000), ticks(-9, 9), seeds, (before, inside, after, seed) => {
        const [first, end] = [before.length, before.length + inside.length];
        const outside = (rows) => rows.map((row) => row.map((count) => count * Math.PI));
        const real = barsOf([...outside(before), ...inside, ...outside(after)], (count) => count / 100);
        const [made] = shuffled([real], { seed, windows: [{ from: real.time[first], to: real.time[end] }] });
        const within = (row) => row >= first && row < end;
        const without = (row) => !within(row);
        expect(rowsWhere(made, without)).toEqual(rowsWhere(real, without));
        expect(rowsWhere(made, within)).toEqual(shuffled([rowsWhere(real, within)], { seed })[0]);
      }),
    );
  });

  test("keeps sources together that start late, pause and end", () => {
    const gaps = fc.array(fc.tuple(fc.nat(60), fc.integer({ min: 1, max: 12 })), { maxLength: 3 });
    fc.assert(
      fc.property(fc.array(gaps, { minLength: 2, maxLength: 4 }), seeds, (missing, seed) => {
        // They are one series, so they must be one after the shuffle too, wherever two have a row.
        const whole = pricesOf({ close: syntheticBars({ bars: 60, seed }).columns.close });
        const sources = missing.map((own) =>
          rowsWhere(whole, (row) => !own.some(([from, length]) => row >= from - 5 && row < from - 5 + length)),
        );
        const closes = new Map();
        for (const [i, { time, columns }] of shuffled(sources, { seed }).entries()) {
          expect(columns.close.at(-1)).toBe(sources[i].columns.close.at(-1));
          for (const [row, label] of time.entries()) {
            if (!closes.has(label)) closes.set(label, columns.close[row]);
            expect(Math.abs(columns.close[row] - closes.get(label))).toBeLessThan(1.1e-5);
          }
        }
      }),
    );
  });

  test("comes in every order equally often", () => {
    const shuffler = new Shuffler([pricesOf({ close: [1, 2, 3, 4, 5], volume: [0, 1, 2, 3, 4] })], [{}]);
    const into = shuffler.copy();
    const counts = new Map();
    for (let number = 0; number < 6000; number++) {
      shuffler.shuffle(1, number, into);
      counts.set(`${into[0].volume}`, (counts.get(`${into[0].volume}`) ?? 0) + 1);
    }
    expect(counts.size).toBe(6);
    for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(100);
  });
});
