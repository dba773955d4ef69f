import { int, Pool, strategy, sweep, syntheticBars, verify, walk } from "aura-sim";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { resolveTerms } from "../../src/broker/terms.js";
import { Grid } from "../../src/grid/grid.js";
import { Sets } from "../../src/grid/sets.js";

const data = syntheticBars({ bars: 600 });
const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

test.each([
  ["a sweep", sweep, {}],
  ["a sample", sweep, { sample: 5000 }],
  ["a sample that sifts the grid", sweep, { sample: 5_000_000, params: { a: "1..6000", b: "1..6000" } }],
  ["a search", sweep, { search: 5000 }],
  ["a walk", walk, { train: "4d", test: "3d" }],
  ["verify", verify, {}],
])("an abort stops %s long before where has seen a huge grid", async (_, work, options) => {
  const controller = new AbortController();
  let asked = 0;
  const where = ({ a, b }) => {
    // From a timer, as an abort from outside comes.
    if (++asked === 5000) setTimeout(() => controller.abort(new Error("enough")));
    return a === 9999 && b < 4;
  };
  const sparse = strategy({ name: "sparse", params: { a: int(1), b: int(1) }, where, build: () => ({ target: 1 }) });
  const params = { a: "1..10000", b: "1..10000" };
  await expect(work(sparse, { data, pool, params, signal: controller.signal, ...options })).rejects.toThrow("enough");
  expect(asked).toBeLessThan(20_000_000);
});

test("segments leap over rejected points, and land on each set", () => {
  const length = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(length, length, length, fc.array(fc.nat(), { minLength: 1 }), length, (a, b, c, picks, size) => {
      const kept = new Set(picks.map((pick) => pick % (a * b * c)));
      const numberOf = ([x, y, z]) => (x * b + y) * c + z;
      const where = (set) => kept.has(numberOf([set.a, set.b, set.c]));
      const params = { a: int(0), b: int(0), c: int(0) };
      const any = strategy({ name: "any", params, where, build: () => ({ target: 1 }) });
      const grid = new Grid(any, { a: `0..${a - 1}`, b: `0..${b - 1}`, c: `0..${c - 1}` });
      const found = [...new Sets(grid, resolveTerms({}, ["bars"], ["bars"])).segments(size)].flatMap(
        ({ count, rows }) => Array.from({ length: count }, (_, set) => numberOf([...rows.subarray(3 * set)] as never)),
      );
      expect(found).toEqual([...kept].sort((x, y) => x - y));
    }),
  );
});
