import { real, strategy, walk } from "aura-sim";
import { expect, test } from "vitest";
import { walkLines } from "../../src/cli/output/walk.js";
import { describeFailures } from "../../src/research/fold-figures.js";
import { scorePercent, shownPValue, shownScore } from "../../src/research/scores.js";
import { bars, DAY } from "../support/prices.js";

test.each([
  ["neighbourhood", 0.7696, 0.77, "77%"],
  ["neighbourhood", 0.7, 0.7, "70%"],
  ["neighbourhood", 0.6999, 0.699, "69.9%"],
  ["neighbourhood", 0.6949, 0.695, "69.5%"],
  ["pbo", 0.1249, 0.125, "13%"],
  ["pbo", 0.4998, 0.499, "49.9%"],
  ["deflatedSharpe", 0.9497, 0.949, "94.9%"],
])("a %s of %d is shown as %d and %s", (name, score, figure, percent) => {
  expect([shownScore(name, score), scorePercent(name, score)]).toEqual([figure, percent]);
});

test.each([
  [1 / 20, 0.05],
  [501 / 10_019, 0.0501],
  [1 / 30_001, 0.0000333],
])("a p-value of %d is shown as %d", (p, shown) => expect(shownPValue(p)).toBe(shown));

test.each([
  [[5, 5, 5], "5 sets failed in training in each of 3 folds"],
  [[10, undefined, 2], "2 to 10 sets failed in training in each of 2 of the 3 folds"],
  [[undefined, 1], "1 set failed in training in 1 of the 2 folds"],
  [[undefined, undefined], "35 training runs failed over 2 folds"],
])("failures of %j by fold are worded", (counts, words) => {
  expect(describeFailures({ failed: 35, folds: counts.map((failed) => ({ failed })) })).toBe(words);
});

test.each(["netPips / maxDrawdownPips", "sortino"])("a walk's table has an infinite %s as that", async (rank) => {
  const holding = strategy({ name: "holding", params: { size: real(1) }, build: (_, { size }) => ({ target: size }) });
  const data = bars(
    Array.from({ length: 30 }, (_, day) => 100 + day),
    { step: DAY },
  );
  const result = await walk(holding, { data, rank, params: { size: "-1,1" }, train: "10d", test: "10d", workers: 1 });
  expect(walkLines(result)[3]).toMatch(/infinite +infinite/);
});
