import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ExactSum } from "../../src/nodes/rolling/exact-sum.js";
import { RollingSum } from "../../src/nodes/rolling/rolling-sum.js";
import { binaryOf, decimalOf, printsShort, toDouble, total } from "../support/rational.js";

const decimal = (most, places) => fc.tuple(fc.bigInt(-most, most), places).map(([n, p]) => Number(`${n}e-${p}`));
const price = decimal(200_000n, fc.constantFrom(0, 2, 5));
// Together these overflow a double's whole numbers.
const wide = decimal(10n ** 14n - 1n, fc.integer({ min: 0, max: 18 }));
const finite = fc.double({ min: -1e280, max: 1e280, noNaN: true });
const wild = fc.constantFrom(Number.NaN, Infinity, -Infinity, Number.MAX_VALUE, -Number.MAX_VALUE, 1e290, 5e-324, -0);
const lengths = fc.integer({ min: 1, max: 7 });

/** Stretches of one sort of value after another, so that the sum keeps changing its method. */
const stretches = (...sorts) =>
  fc
    .array(fc.oneof(...sorts.map((sort) => fc.array(sort, { minLength: 1 }))), { minLength: 2, maxLength: 6 })
    .map((parts) => parts.flat());

/** Each full window, with the result for it. */
function windows(sum, values) {
  return values.flatMap((value, i) => {
    sum.push(value);
    return sum.full ? [{ window: values.slice(i + 1 - sum.length, i + 1), result: sum.value + 0 }] : [];
  });
}

const lastMean = (values, length = values.length) => windows(RollingSum.mean(length), values).at(-1).result;

function expected(window, divisor) {
  if (window.every(printsShort)) {
    const [numerator, denominator] = total(window.map(decimalOf));
    return toDouble([numerator, denominator * BigInt(divisor)]);
  }
  if (divisor === window.length && window.every((value) => value === window[0])) return window[0];
  return toDouble(total(window.map(binaryOf))) / divisor + 0;
}

describe("RollingSum", () => {
  test("agrees with rational arithmetic through every change of method", () => {
    fc.assert(
      fc.property(lengths, fc.boolean(), stretches(price, wide, finite), (length, mean, values) => {
        const divisor = mean ? length : 1;
        for (const { window, result } of windows(new RollingSum(length, divisor), values)) {
          expect(result).toBe(expected(window, divisor));
        }
      }),
    );
  });

  test("depends on the values in the window, not on their order or on what came before", () => {
    fc.assert(
      fc.property(lengths, stretches(price, wide, finite, wild), (length, values) => {
        for (const { window, result } of windows(RollingSum.mean(length), values)) {
          expect(result).toBe(lastMean(window.toReversed()));
        }
      }),
    );
  });

  test("a flat window gives exactly its value", () => {
    const any = fc.oneof(price, wide, finite, wild);
    fc.assert(
      fc.property(fc.array(any), any, fc.integer({ min: 1, max: 200 }), (before, value, length) => {
        expect(lastMean([...before, ...Array(length).fill(value)], length)).toBe(value + 0);
      }),
    );
  });

  test("a long window of large ticks stays exact", () => {
    const values = Array.from({ length: 500 }, (_, i) => Number(`${99_999_999_999_999 - 7 * i * i}e-5`));
    expect(lastMean(values, 300)).toBe(expected(values.slice(-300), 300));
  });

  test.each([
    [[1, Infinity], Infinity],
    [[-Infinity, 1], -Infinity],
    [[Infinity, -Infinity], Number.NaN],
    [[Infinity, Number.NaN], Number.NaN],
    [[Number.MAX_VALUE, Number.MAX_VALUE, 0, 0], Number.MAX_VALUE / 2],
    [[Number.MAX_VALUE, 3, -Number.MAX_VALUE], 1],
  ])("the mean of %o is %d", (values, mean) => {
    expect(lastMean(values)).toBe(mean);
  });
});

describe("ExactSum", () => {
  function sumOf(values) {
    const sum = new ExactSum();
    for (const value of values) sum.add(value);
    sum.round();
    return sum.value;
  }

  test("is the double nearest to the true sum", () => {
    // Sums of a few powers of two often fall on a tie, or just beside one.
    const power = fc
      .tuple(fc.constantFrom(1, -1, 3), fc.constantFrom(0n, 1n, 53n, 54n, 55n, 107n, 108n, 109n, 170n))
      .map(([factor, exponent]) => factor * Number(1n << exponent));
    fc.assert(
      fc.property(fc.oneof(fc.array(finite), fc.array(power)), (values) => {
        expect(sumOf(values)).toBe(toDouble(total(values.map(binaryOf))));
      }),
      { numRuns: 10 * fc.readConfigureGlobal().numRuns },
    );
  });

  test("the smallest part settles a tie", () => {
    const even = Number.MAX_SAFE_INTEGER + 1;
    expect([0, 1e-30, -1e-30].map((crumb) => sumOf([even, 1, crumb]) - even)).toEqual([0, 2, 0]);
  });
});
