import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { listRecords, report, show, sweep, syntheticBars, walk } from "aura-sim";
import { describe, expect, test } from "vitest";
import { judgedSweep } from "../../src/report/verdicts.js";
import { concludeSweep, concludeWalk } from "../../src/research/conclusion.js";
import { dataOf, sectionOf } from "../report/read.js";
import { aura, auraJson, folder, ROOT } from "../support/cli.js";
import { toCsv } from "../support/prices.js";

const GAINED = { trades: 50, netPips: 100, sharpe: 1 };
const won = (metrics) => ({ top: [{ metrics: { ...GAINED, ...metrics } }] });
const deflated = (lucky) => ({
  deflatedSharpe: lucky ? 0.5 : 0.99,
  deflation: {
    lucky,
    luckySharpe: 0.9,
    evidence: { sharpe: 1, trials: 100 },
    verdict: lucky ? "The winner may well be luck" : "The winner is unlikely to be luck",
  },
});
const shuffled = (atLeastAsGood, count) => ({
  shufflePValue: (1 + atLeastAsGood) / (count + 1),
  shuffles: { count, atLeastAsGood, objective: "sharpe", real: 1, winners: Array(count).fill(0), verdict: "" },
});
const SWEEP = { sets: 100, failed: 0, ...won(), ...deflated(false), neighbourhood: { score: 0.9, shape: "plateau" } };

describe.each([
  ["every set failed", { failed: 100, top: [] }, "no-winner"],
  ["no set qualifies", { top: [] }, "no-winner"],
  ["no set traded", won({ trades: 0, netPips: 0 }), "no-winner"],
  ["a loss that beats every shuffle", { ...won({ netPips: -1 }), ...shuffled(0, 99) }, "no-gain"],
  ["pips gained and money lost", won({ returnPct: -1 }), "no-gain"],
  ["less than cash earns", won({ returnPct: 1, sharpe: -0.1 }), "no-gain"],
  ["ruin", won({ ruined: 1 }), "no-gain"],
  ["few trades", won({ trades: 9 }), "unproven"],
  ["no test", { deflatedSharpe: null, deflation: { lucky: null, evidence: null, verdict: "" } }, "unproven"],
  ["a low deflated ratio", deflated(true), "luck"],
  ["a high one", {}, "edge"],
  ["a low one and a low p-value", { ...deflated(true), ...shuffled(0, 19) }, "edge"],
  ["a high one and a high p-value", shuffled(5, 99), "luck"],
  ["a low one and too few shuffles", { ...deflated(true), ...shuffled(0, 18) }, "unproven"],
  ["a high one and too few shuffles", shuffled(0, 18), "edge"],
  ["few shuffles, of which one did as well", shuffled(1, 9), "luck"],
  ["shuffles that were not run", shuffled(0, 0), "edge"],
  ["a spike", { neighbourhood: { score: 0.2, shape: "spike" } }, "fragile"],
  ["overfitting", { pbo: 0.6, overfitting: { verdict: "" } }, "fragile"],
])("a sweep with %s", (_, evidence, finding) => {
  const given = { ...SWEEP, ...evidence };

  test(`is found to be ${finding}, and no evidence says otherwise`, () => {
    const { conclusion, deflation } = concludeSweep(given);
    expect(conclusion.finding).toBe(finding);
    const isReal = ["edge", "fragile"].includes(finding);
    if (!isReal) expect(deflation.verdict).not.toContain("unlikely to be luck");
    if (finding !== "luck") expect(deflation.verdict).not.toContain("may well be luck");
    const tones = judgedSweep(given).evidence[0].body.verdicts.map(({ tone }) => tone);
    if (!isReal) expect(tones).not.toContain("good");
    if (finding === "edge") expect(tones).not.toContain("bad");
  });
});

test.each([
  [{ bootstrap: { sharpe: { low: 0.1 } } }, "edge"],
  [{ bootstrap: { sharpe: { low: -0.1 } } }, "luck"],
  [{ bootstrap: { sharpe: null } }, "unproven"],
  [{ bootstrap: { sharpe: { low: 0.1 } }, ...shuffled(30, 99) }, "luck"],
  [{ metrics: { ...GAINED, netPips: -5 } }, "no-gain"],
  [{ metrics: { trades: 0 } }, "no-winner"],
  [{ metrics: { ...GAINED, sharpe: 0.85 } }, "edge"],
  [{ metrics: { ...GAINED, sharpe: 0.8 } }, "luck"],
])("a walk of four years with %j is found to be %s", (evidence, finding) => {
  const folds = [{ testFrom: "2020-01-01T00:00:00.000Z", testTo: "2024-01-01T00:00:00.000Z" }];
  expect(concludeWalk({ metrics: GAINED, folds, ...evidence }).conclusion.finding).toBe(finding);
});

const OPTIONS = { pip: 0.0001, workers: 1, params: { fast: "5..30:5", slow: "40..100:10" } };

test.each([
  [0, 1, "luck"],
  [10, 1, "edge"],
  [0, 200, "no-gain"],
])("a trend of %d and a spread of %d give %s", async (trend, spread, finding) => {
  const options = { ...OPTIONS, spread, data: syntheticBars({ bars: 5000, trend }) };
  expect((await sweep("sma-cross", options)).conclusion.finding).toBe(finding);
  const walked = await walk("sma-cross", { ...options, train: "60d", test: "30d" });
  expect(walked.conclusion.finding === "edge").toBe(finding === "edge");
});

test("the deflated Sharpe ratio counts every set that a search tried, whatever where says", async () => {
  const options = { ...OPTIONS, data: syntheticBars({ bars: 2000 }), params: { fast: "2..30", slow: "40..100" } };
  const { deflation, matched } = await sweep("sma-cross", { ...options, search: 120, where: "fast<10" });
  expect(matched).toBeLessThan(120);
  expect(deflation.evidence.trials).toBe(120);
});

test.each(["sweep", "walk --train 40d --test 20d"])(
  "%s and show print the verdict before its evidence",
  async (work) => {
    const cwd = folder({ "bars.csv": toCsv(syntheticBars({ bars: 3000 })) });
    const command = `${work} sma-cross --data bars.csv -p fast=4,8 --pip 0.0001 --spread 100 --workers 1`;
    const { id, conclusion } = await auraJson(command, { cwd });
    expect(conclusion).toEqual({ finding: "no-gain", title: "No gain", verdict: expect.stringMatching(/lost money/) });
    for (const each of [command, `show ${id}`]) {
      const { stdout } = await aura(each, { cwd });
      expect(stdout).toMatch(/\n\nVerdict: No gain\. .* lost money\.\n( {2}.*\n)+ {2}90% ranges/);
      expect(stdout).not.toContain("luck");
    }
  },
);

test("another winner of a stored sweep does not inherit the evidence", async () => {
  const store = folder();
  const { id, best } = await sweep("sma-cross", { ...OPTIONS, data: syntheticBars({ bars: 5000, trend: 10 }), store });
  const shown = await show(id, { store, where: `fast!=${best.params.fast}` });
  expect(shown.conclusion.finding).toBe("unproven");
  expect(shown).not.toHaveProperty("bootstrap");
});

test.each(["v1", "v2"])("the sweeps and walks of the released store %s get a verdict", async (name) => {
  const store = folder();
  copyFileSync(join(ROOT, "test/released", name, "aura.db"), join(store, "aura.db"));
  const shown = await Promise.all(
    (await listRecords({ store })).map(({ id }) => show(id, { store }).catch(() => ({}))),
  );
  const judged = shown.filter(({ kind }) => kind === "sweep" || kind === "walk");
  expect(new Set(judged.map(({ kind }) => kind)).size).toBe(2);
  for (const { id, conclusion } of judged)
    expect(sectionOf(dataOf(await report(id, { store, workers: 1 })), "banner").body.title).toBe(conclusion.title);
});
