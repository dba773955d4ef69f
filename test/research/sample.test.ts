import { Pool, smaCross, sweep, syntheticBars } from "aura-sim";
import { afterAll, expect, test } from "vitest";
import { resolveTerms } from "../../src/broker/terms.js";
import { Grid } from "../../src/grid/grid.js";
import { setsOf } from "../../src/grid/sample.js";
import { loadStrategy } from "../../src/strategy/load.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";

const pool = new Pool({ workers: 2 });
afterAll(() => pool.close());

const data = syntheticBars({ bars: 400 });
const options = { pool, data, pip: 0.0001 };
const VAST = { fast: "1..20000", slow: "1..20000", stop: "0..99999", take: "0..99999" };
const pointsOf = ({ rows }) => Array.from(rows, ({ params }) => Object.values(params));
const inGridOrder = (a, b) => a.map((value, i) => value - b[i]).find((gap) => gap !== 0);

test("a sample of more than 2^53 points has distinct sets, in grid order, that depend on the seed alone", async () => {
  const result = await sweep(smaCross, { ...options, params: VAST, sample: 200, seed: 5 });
  const points = pointsOf(result);
  expect(new Set(points.map(String)).size).toBe(200);
  expect(points).toEqual(points.toSorted(inGridOrder));
  expect(points.filter(([fast, slow]) => fast >= slow)).toEqual([]);
  expect(new Set(points.map((point) => point[3] % 8)).size).toBe(8);
  expect((await sweep(smaCross, { ...options, params: VAST, sample: 200, seed: 6 })).digest).not.toBe(result.digest);

  const cwd = folder({ "bars.csv": toCsv(data) });
  const grid = Object.entries(VAST).map(([name, values]) => `-p ${name}=${values}`);
  const given = `sma-cross --data bars.csv --pip 0.0001 ${grid.join(" ")} --sample 200 --seed 5`;
  const { id, digest } = await auraJson(`sweep ${given} --workers 3`, { cwd });
  expect(digest).toBe(result.digest);
  expect(await auraJson(`replay ${id} --workers 1`, { cwd })).toMatchObject({ identical: true });
  expect(await auraJson(`verify ${given}`, { cwd })).toMatchObject({ identical: true, sets: 200 });
  expect(await auraJson(`walk ${given} --train 8d --test 5d`, { cwd })).toMatchObject({ sets: 200 });
});

test.each([
  ["drawn", { fast: "1..8", slow: "1..8" }, 2],
  ["sifted", { fast: "1..8", slow: "1..8" }, 14],
])("every set is as likely as any other to be %s", async (_, params, sample) => {
  const setup = { grid: new Grid(loadStrategy("sma-cross"), params), terms: resolveTerms({}, ["bars"], ["bars"]) };
  const counts = new Map();
  for (let seed = 0; seed < 2000; seed++) {
    const [{ rows }] = (await setsOf(setup, { sample, seed })).segments(sample);
    for (let at = 0; at < rows.length; at += 4) {
      const key = `${rows[at]} ${rows[at + 1]}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  const expected = (2000 * sample) / 28;
  expect(counts.size).toBe(28);
  // Chi-squared with 27 degrees of freedom passes 55 once in a thousand times.
  expect([...counts.values()].reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0)).toBeLessThan(55);
});

test("a sample larger than the grid is the whole grid, and says so", async () => {
  const notes = [];
  const given = { ...options, params: { fast: "2..9", slow: "5..12" } };
  const result = await sweep(smaCross, { ...given, sample: 1000, onNote: (note) => notes.push(note) });
  expect(result.digest).toBe((await sweep(smaCross, given)).digest);
  expect(notes).toEqual([expect.stringMatching(/grid's 49, so all of them/)]);
});

test("a where that keeps 3 points in a million still gives its sets", async () => {
  const result = await sweep(smaCross, { ...options, params: { fast: "998..1997", slow: "1..1000" }, sample: 3 });
  expect(pointsOf(result).map(([fast, slow]) => `${fast}/${slow}`)).toEqual(["998/999", "998/1000", "999/1000"]);
});

test.each([
  ["--sample 0", /--sample must be a whole number from 1/],
  ["--sample 2.5", /--sample must be/],
  ["--sample 5 --seed -1", /--seed must be/],
  ["--sample 5 -p fast=50..60 -p slow=2..9", /where rejects every point/],
  ["--sample 5 -p fast=500..900 -p slow=2..400 -p stop=0..9999", /kept only 0 of 1,000,000 points drawn/],
])("%s is refused in one line", async (flags, message) => {
  const cwd = folder({ "bars.csv": toCsv(data) });
  const { code, stderr } = await aura(`sweep sma-cross --data bars.csv --pip 0.0001 ${flags}`, { cwd });
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringMatching(message)]]);
});
