import fc from "fast-check";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { expect, test } from "vitest";
import { slotsOf } from "../../src/core/definition.js";
import * as standard from "../../src/nodes/index.js";
import { comoment, secondMoment } from "../../src/nodes/rolling/moments.js";
import { Harness } from "../../src/testing/harness.js";
import { emitted } from "./indicators-harness.js";

const nodes = { ...standard, comoment, secondMoment };

/** Long stretches of one kind of value, so that each vector loop gets a run, and each other kind interrupts it. */
const series = fc
  .array(
    fc.tuple(
      fc.constantFrom(
        (k) => (110_000 + k) / 1e5,
        (k) => (k * 1e9 + 1) / 1e2,
        (k) => k / 1e12,
        (k) => (110_000 + k) / 130_001,
        (k) => k / 7e3,
        (k) => (k % 4 === 0 ? k / 3 : k),
        (k) => Math.PI * 2 ** (k % 40),
        (k) => (k % 20 === 0 ? 2 / 3 : 1 / 3),
        (k) => [Number.NaN, Infinity, 1e300, 1e-300, 0][k] ?? k / 7,
      ),
      fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 1, maxLength: 120, size: "max" }),
    ),
    { minLength: 1, maxLength: 5 },
  )
  .map((stretches) => stretches.flatMap(([kind, draws]) => draws.map(kind)));

test.each("sma sum stochastic zscore regression aroon donchian wma kama cci lag comoment secondMoment".split(" "))(
  "%s gives the same bits by block as by cycle, through every change of method",
  (name) => {
    const { definition } = nodes[name];
    const sizes = [fc.integer({ min: 2, max: 40 }), fc.integer({ min: 5, max: 300 })];
    fc.assert(
      fc.property(series, ...sizes, (values, length, blockSize) => {
        const schedule = { rows: values.length, cycles: Int32Array.from(values.keys()) };
        const inputs = slotsOf(definition).map(({ kind }, slot) => {
          const column = Float64Array.from(slot === 1 ? values.toReversed() : values);
          return { kind, values: column, schedule, firstRow: 0, constant: false };
        });
        const args = definition.args.map((arg, i) => (i === 0 ? length : arg.default));
        const harness = new Harness(definition, args, inputs, values.length);
        expect(harness.byBlock(blockSize)).toEqual(harness.byCycle());
      }),
      { numRuns: name === "sma" ? 300 : 40 },
    );
  },
);

/** A level, and what is done to each value of a random walk around it. */
const wandering = fc.record({
  seed: fc.integer({ min: 1, max: 2 ** 30 }),
  level: fc.constantFrom(0, 1e-9, -1.2, 1.1, 999.99, 1e5, 3e15),
  step: fc.constantFrom(1e-15, 1e-10, 1e-4, 1, 1e7),
  digits: fc.constantFrom([17], [6, 17], [12, 13, 14], [7]),
  stillShare: fc.constantFrom(0, 0, 0.9),
});

function walkOf({ seed, level, step, digits, stillShare }, rows) {
  const generator = xoroshiro128plus(seed);
  const random = () => (generator.next() >>> 0) / 2 ** 32;
  return Float64Array.from({ length: rows }, () => {
    if (random() >= stillShare) level += step * (random() - 0.5);
    return Number(level.toPrecision(digits[Math.floor(random() * digits.length)]));
  });
}

test.each(["comoment", "secondMoment"])("%s has the bits of its exact sums where a block estimates it", (name) => {
  const { definition } = nodes[name];
  const rows = 3000;
  const schedule = { rows, cycles: Int32Array.from({ length: rows }, (_, row) => row) };
  const lengths = fc.oneof(fc.integer({ min: 1, max: 30 }), fc.integer({ min: 31, max: 1500 }));
  fc.assert(
    fc.property(wandering, wandering, lengths, fc.integer({ min: 200, max: rows }), (x, y, length, blockSize) => {
      const inputs = [x, y]
        .slice(0, definition.inputs.length)
        .map((walk) => ({ kind: "f64", values: walkOf(walk, rows), schedule, firstRow: 0, constant: false }));
      const harness = new Harness(definition, [length], inputs, rows);
      expect(harness.byBlock(blockSize)).toEqual(harness.byCycle());
    }),
  );
});

test("a window of two inputs counts the firings of either", () => {
  const _ = undefined;
  const columns = { a: [1, 2, _, _, 5], b: [3, _, 1, 7, _] };
  const held = { a: [1, 2, 2, 2, 5], b: [3, 3, 1, 7, 7] };
  expect(emitted(nodes.correlation, columns, [3])).toEqual(emitted(nodes.correlation, held, [3]));
  const line = ({ a, b }) => emitted(nodes.regression, { y: a, x: b }, [3], "slope");
  expect(line(columns)).toEqual(line(held));
});
