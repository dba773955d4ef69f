import { report, sweep, syntheticBars } from "aura-sim";
import { expect, test } from "vitest";
import { shuffleSections } from "../../src/report/shuffles.js";
import { folder } from "../support/cli.js";
import { dataOf, reported, sectionOf } from "./read.js";

const params = { fast: "2..21", slow: "30..49", stop: "10..100:10" };
const OPTIONS = { data: syntheticBars({ bars: 500 }), pip: 0.0001, workers: 1, params };

async function sharesOf(options) {
  const { report } = await reported(sweep, "sma-cross", { ...OPTIONS, ...options });
  return Object.fromEntries(sectionOf(report, "shares")?.body.rows.map(({ label, percent }) => [label, percent]) ?? []);
}

test.each(["sharpe", "maxDrawdownPips"])("a search's report follows the best %s so far", async (rank) => {
  const store = folder();
  const { result, report: made } = await reported(sweep, "sma-cross", { ...OPTIONS, search: 200, rank, store });
  const values = result.rows.column(rank);
  const best = rank === "sharpe" ? Math.max : Math.min;
  const { x, lines } = sectionOf(made, "plot").body;
  expect(x.values).toEqual(values.map((_, set) => set + 1));
  expect(lines[0].values).toEqual(values.map((_, set) => best(...values.subarray(0, set + 1))));
  expect(made.subtitle[0]).toContain("200 sets tried by a search");
  expect(sectionOf(made, "heat").notes[0]).toMatch(/no set there was tried.*flatters a median/);
  const again = dataOf(await report(result.id, { store, data: OPTIONS.data }));
  for (const type of ["plot", "shares"]) expect(sectionOf(again, type)).toEqual(sectionOf(made, type));
});

test.each([{}, { sample: 400 }, { search: 1200 }, { params: { ...params, take: "10..40:10" } }])(
  "only the parameter that makes the objective matters, with %j",
  async (options) => {
    const { slow, fast, stop } = await sharesOf({ ...options, rank: "0 - abs(slow - 40)" });
    expect(slow).toBeGreaterThan(90);
    expect(Math.max(fast, stop)).toBeLessThan(4);
  },
);

test("two parameters that count alike share the order", async () => {
  const { slow, fast } = await sharesOf({ rank: "slow + fast" });
  for (const share of [slow, fast]) expect(Math.abs(share - 49)).toBeLessThan(2);
});

test("a given list, which may be uneven, gets no shares", async () => {
  const sets = Array.from({ length: 40 }, (_, i) => ({ fast: 2 + i, slow: 50 + i }));
  expect(await sharesOf({ params: {}, sets })).toEqual({});
});

test.each([
  [
    [1, 1.1, null, 5, 9],
    [2, 0, 0, 0, 1, 0, 0, 1],
  ],
  [[3, 3], [2]],
])("the shuffled winners %j are counted, and the real one marked", (winners, counts) => {
  const shuffles = { count: winners.length, objective: "sharpe", real: 20, winners };
  const [{ body }] = shuffleSections({ shuffles }, "pips", "winner");
  expect([...body.lines[0].values]).toEqual(counts);
  expect(body.references).toEqual([{ axis: "x", value: 20, label: "The real winner" }]);
});
