import fc from "fast-check";
import { expect, test } from "vitest";
import { Heat } from "../../src/report/heat.js";
import { KeptRows } from "../../src/report/kept-rows.js";
import { cellsOf } from "../../src/report/page/cells.js";
import { parseFilter } from "../../src/report/page/filter.js";
import { format } from "../../src/report/page/format.js";
import { Rows } from "../../src/search/rows.js";

const AXES = ["a", "b", "c"].map((name) => ({ name, values: Float64Array.of(1, 2, 3) }));
const LAYOUT = { params: AXES.map(({ name }) => ({ name })), metrics: ["trades", "returnPct", "sharpe", "ruined"] };

/** The cells of a map over these rows, from every row or from stored maps. */
function cells(rows, isWhole, view) {
  const kept = new KeptRows(LAYOUT, rows.length, { minTrades: 2 });
  const heat = new Heat(AXES, LAYOUT, kept.objective, undefined, isWhole);
  for (const each of [kept, heat]) each.add(new Rows(LAYOUT, 0, Float64Array.from(rows.flat()), new Map()));
  const table = kept.section("pips", ["a", "b", "c"], [], []).body;
  return cellsOf(heat.finish("pips", null, kept.rows([])), table, { isMedian: false, held: [], ...view });
}

test("a map made from the rows is the stored one, with the same ruin and the same best sets", () => {
  const [small, axis] = [fc.integer({ min: 1, max: 3 }), fc.nat(2)];
  const row = fc.tuple(small, small, small, fc.nat(5), fc.integer({ min: -9, max: 9 }), fc.nat(50), fc.nat(1));
  const view = fc.record({ x: axis, y: axis, metric: fc.nat(3) });
  fc.assert(
    fc.property(fc.array(row, { minLength: 1, maxLength: 40, size: "max" }), view, (rows, view) => {
      const [exact, stored] = [true, false].map((isWhole) =>
        cells(rows, isWhole, view).map((cell) => [
          cell.value + 0,
          cell.isRuined,
          view.metric === 2 && cell.value >= 0 && Object.values(cell.set().params).join(),
        ]),
      );
      expect(exact).toEqual(stored);
    }),
  );
});

test("a median counts a ruined set as the worst, whatever its ratio", () => {
  const median = (...sets) =>
    cells(
      sets.map(([sharpe, ruined], i) => [1, 1, i + 1, 9, -1, sharpe, ruined]),
      true,
      { x: 0, y: 1, metric: 2, isMedian: true },
    )[0];
  expect(median([1, 0], [2, 0], [9, 1])).toMatchObject({ value: 1, isRuined: false, remark: "median of 3, 1 ruined" });
  expect(median([1, 0], [8, 1], [9, 1])).toMatchObject({ value: Number.NaN, isRuined: true });
});

test.each([
  ['kind="a, b"', [0]],
  ["kind!=c && SHARPE >= −1", [0]],
  ["sharpe<∞", [0, 1]],
  ["kind>c", /holds words/],
  ["kind=d", /No row has kind d/],
  ["sharpe>x", /x is not one/],
  ["sharpe>1 or kind=c", /Write conditions/],
  ["sharpe>=", /Write conditions/],
])("the filter %s gives %s", (text, expected) => {
  const filter = parseFilter(text, [
    { label: "kind", words: ["a, b", "c"], values: Float64Array.of(0, 1, 1) },
    { label: "sharpe", values: Float64Array.of(-1, 2, Number.NaN) },
  ]);
  if (expected instanceof RegExp) expect(filter).toMatch(expected);
  else expect([0, 1, 2].filter(filter)).toEqual(expected);
});

test("the page rounds a figure as a sentence does", () => {
  expect([1.005, 2.675, 0.125].map((value) => format(value, "ratio"))).toEqual(["1.00", "2.67", "0.13"]);
});
