import fc from "fast-check";
import { expect, test } from "vitest";
import { Ranking } from "../../src/search/ranking.js";
import { Rows } from "../../src/search/rows.js";

const layout = { params: [], metrics: ["trades", "sharpe", "maxDrawdownPips"] };

/** Ranks rows of `[trades, score]` that arrive `segment` at a time, and returns the set numbers. */
function ranked(rows, options = {}, segment = rows.length) {
  const ranking = new Ranking(layout, options);
  for (let first = 0; first < rows.length; first += segment) {
    const cells = rows.slice(first, first + segment).flatMap(([trades, score]) => [trades, score, score]);
    ranking.add(new Rows(layout, first, Float64Array.from(cells), new Map()));
  }
  return ranking.top.map((row) => row.index);
}

const scored = (...scores) => scores.map((score) => [1, score ?? Number.NaN]);

test("null ranks last and ties go by grid order, whichever way is better", () => {
  const rows = scored(null, -1, 2, null, 2, -1);
  expect(ranked(rows)).toEqual([2, 4, 1, 5, 0, 3]);
  expect(ranked(rows, { rank: "maxDrawdownPips" })).toEqual([1, 5, 2, 4, 0, 3]);
});

test("failed sets, and those with too few trades, are not ranked", () => {
  const rows = [
    [Number.NaN, Number.NaN],
    [2, 9],
    [3, 1],
  ];
  expect(ranked(rows)).toEqual([1, 2]);
  expect(ranked(rows, { minTrades: 3 })).toEqual([2]);
});

test("the top is that of a full sort, however the rows arrive", () => {
  const lists = fc.array(fc.option(fc.integer({ min: -3, max: 3 })), { maxLength: 60, size: "max" });
  const sizes = fc.integer({ min: 1, max: 12 });
  fc.assert(
    fc.property(lists, sizes, sizes, (scores, top, segment) => {
      const sorted = [...scores.keys()].sort((a, b) => (scores[b] ?? -9) - (scores[a] ?? -9) || a - b);
      expect(ranked(scored(...scores), { top }, segment)).toEqual(sorted.slice(0, top));
    }),
  );
});

test("an undefined ratio ranks first, by gain, if the set gained and was not ruined", () => {
  const none = Number.NaN;
  const rows = [
    [0, none, 0, 0],
    [1, none, 0, 0],
    [1, -2, -5, 0],
    [1, none, 3, 0],
    [1, 900, 50, 0],
    [1, none, 7, 0],
    [1, none, 9, 1],
    [1, none, 7, 0],
  ];
  const withMoney = { params: [], metrics: ["trades", "sortino", "returnPct", "ruined"] };
  for (let top = 1; top <= rows.length; top++) {
    const ranking = new Ranking(withMoney, { rank: "sortino", top });
    for (const [first, row] of rows.entries())
      ranking.add(new Rows(withMoney, first, Float64Array.from(row), new Map()));
    expect(ranking.top.map((row) => row.index)).toEqual([5, 7, 3, 4, 2, 1, 0, 6].slice(0, top));
  }
});
