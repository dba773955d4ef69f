import fc from "fast-check";
import { expect, test } from "vitest";
import { Comoment } from "../../src/nodes/rolling/comoment.js";
import { binaryOf, decimalOf, printsShort, toDouble, total } from "../support/rational.js";

const UNIT = 10n ** 11n;
const times = ([a, b], [c, d]) => [a * c, b * d];
const scaled = (factor, ratio) => times([BigInt(factor), 1n], ratio);

function termOf(value) {
  const isDecimal = printsShort(value) && decimalOf(value)[1] <= UNIT;
  return scaled(UNIT, (isDecimal ? decimalOf : binaryOf)(value));
}

function exactly(xs, ys) {
  const [x, y] = [xs.map(termOf), ys.map(termOf)];
  const products = total(x.map((term, i) => times(term, y[i])));
  const comoment = total([scaled(x.length, products), scaled(-1, times(total(x), total(y)))]);
  return [comoment, total([scaled(y.length, y.at(-1)), scaled(-1, total(y))])].map(toDouble);
}

/** Long stretches of one kind of value, so that every form gets its turn, and each of the others interrupts it. */
const series = fc
  .array(
    fc.tuple(
      fc.constantFrom(
        (k) => (110_000 + k) / 1e5,
        (k) => (110_000 + k) / 130_001,
        (k) => k / 7e3,
        (k) => 1 + k * 2 ** -52,
        (k) => Math.fround(1.1 + k / 1e4),
        (k) => (k % 9 === 0 ? 1e17 / 3 : 1 / 3),
      ),
      fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 1, maxLength: 30, size: "max" }),
    ),
    { minLength: 3, maxLength: 5 },
  )
  .map((stretches) => stretches.flatMap(([kind, draws]) => draws.map(kind)));

test("a comoment is the double nearest to the exact one, whatever came before its window", () => {
  fc.assert(
    fc.property(series, fc.integer({ min: 1, max: 6 }), fc.boolean(), (ys, length, paired) => {
      const xs = paired ? ys.toReversed() : ys;
      const comoment = paired ? Comoment.ofPairs(length) : Comoment.ofSquares(length);
      for (let end = 1; end <= ys.length; end++) {
        comoment.x.entering = xs[end - 1];
        comoment.y.entering = ys[end - 1];
        comoment.advance();
        if (end < length) continue;
        const expected = exactly(xs.slice(end - length, end), ys.slice(end - length, end));
        expect([comoment.value + 0, comoment.y.lead + 0]).toEqual(expected);
      }
    }),
  );
});

test.each([Number.NaN, Infinity, 1e140])("%d spoils a comoment only while it is in the window", (bad) => {
  const values = Array.from({ length: 40 }, (_, i) => (i === 20 ? bad : Math.sqrt(i + 2)));
  const comoment = Comoment.ofSquares(3);
  const spoilt = values.flatMap((value, i) => {
    comoment.x.entering = value;
    comoment.advance();
    return Number.isNaN(comoment.value) ? i : [];
  });
  expect(spoilt).toEqual([0, 1, 20, 21, 22]);
  expect(comoment.value).toBe(exactly(values.slice(-3), values.slice(-3))[0]);
});
