import fc from "fast-check";
import { expect, test } from "vitest";
import { addDecimal, mulDecimal, snap } from "../../src/core/decimal.js";
import { decimals } from "../../src/nodes/rolling/decimals.js";

const short = fc
  .tuple(fc.integer(), fc.integer({ min: -20, max: 8 }))
  .map(([digits, power]) => Number(`${digits}e${power}`));
const number = fc.oneof(short, fc.double());

test("decimals gives the bits of addDecimal, mulDecimal and snap", () => {
  fc.assert(
    fc.property(number, number, (a, b) => {
      expect(decimals.sum.of(a, b)).toBe(addDecimal(a, b));
      expect(decimals.product.of(a, b)).toBe(mulDecimal(a, b));
      expect(decimals.ratio.of(a, b)).toBe(snap(a / b));
    }),
    { numRuns: 3000 },
  );
});
