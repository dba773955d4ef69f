import { join } from "node:path";
import { equalWeight, gt, roc, run, select, strategy, top } from "aura-sim";
import { describe, expect, test } from "vitest";
import { aura, auraJson, folder } from "../support/cli.js";

const DAYS = Array.from({ length: 200 }, (_, i) => new Date(Date.UTC(2024, 0, 1 + i)));
const dateOf = (day) => day.toISOString().slice(0, 10);
const isWeekday = (day) => day.getUTCDay() % 6 !== 0;
const CLOCKS = {
  BP: (date) => ` 00:00:00${date > "2024-03-31" ? "+01:00" : "+00:00"}`,
  SONY: () => " 00:00:00+09:00",
  SPY: (date) => ` 00:00:00${date > "2024-03-10" ? "-04:00" : "-05:00"}`,
};
const bare = () => "";

function lines(seed, clock, has = isWeekday) {
  const price = (day) => Math.round(10000 + 2000 * Math.sin(day / (5 + seed) + seed)) / 100;
  return DAYS.flatMap((day, i) => {
    const [open, close] = [price(i - 0.4), price(i)];
    const label = dateOf(day) + clock(dateOf(day));
    return has(day) ? [label, open, Math.max(open, close), Math.min(open, close), close].join() : [];
  });
}
const HEADER = "date,open,high,low,close";
const csv = (rows, header = HEADER) => `${[header, ...rows].join("\n")}\n`;
const fileOf = (text) => join(folder({ "p.csv": text }), "p.csv");
const mapped = (members, change) => Object.fromEntries(Object.entries(members).map(change));
const folderOf = (members) => folder(mapped(members, ([name, rows]) => [`${name}.csv`, csv(rows)]));
const membersWith = (clockOf) => mapped(CLOCKS, ([name], i) => [name, lines(i, clockOf(name))]);
const [ZONED, PLAIN] = [membersWith((name) => CLOCKS[name]), membersWith(() => bare)];

const momentum = (rebalance) =>
  strategy({
    name: "momentum",
    universe: "stocks",
    build: ({ stocks }) => ({ weights: equalWeight(top(roc(stocks.close, 3), 2)), rebalance }),
  });
const filtered = strategy({
  name: "filtered",
  universe: "stocks",
  sources: ["index"],
  build: ({ stocks, index }) => ({
    weights: select(gt(roc(index.close, 1), 0), equalWeight(top(roc(stocks.close, 3), 2)), 0),
    rebalance: "1d",
  }),
});
const metricsOf = async (which, data, more = {}) => (await run(which, { data, ...more })).metrics;

describe("daily members of different zones", () => {
  const long = (members) => Object.entries(members).flatMap(([name, rows]) => rows.map((row) => `${row},${name}`));

  test.each([
    ["a folder", folderOf],
    ["a long file", (members) => fileOf(csv(long(members), `${HEADER},symbol`))],
    ["an object", (members) => mapped(members, ([name, rows]) => [name, fileOf(csv(rows))])],
  ])("meet on their dates in %s", async (_, given) => {
    const window = { from: "2024-02-01", to: "2024-07-01" };
    const plain = await metricsOf(momentum("1w"), given(PLAIN), window);
    expect(plain.trades).toBeGreaterThan(5);
    expect(await metricsOf(momentum("1w"), given(ZONED), window)).toEqual(plain);
  });

  test.each(Object.keys(CLOCKS))("meet an index in the zone of %s", async (name) => {
    const data = (members, clock) => ({ stocks: folderOf(members), index: fileOf(csv(lines(7, clock))) });
    expect(await metricsOf(filtered, data(ZONED, CLOCKS[name]))).toEqual(await metricsOf(filtered, data(PLAIN, bare)));
  });

  test("meet as named sources under weights", async () => {
    const fixed = strategy({
      name: "fixed",
      sources: ["SONY", "SPY"],
      build: () => ({ weights: { SONY: 0.6, SPY: 0.4 }, rebalance: "1w" }),
    });
    const data = ({ SONY, SPY }) => ({ SONY: fileOf(csv(SONY)), SPY: fileOf(csv(SPY)) });
    expect(await metricsOf(fixed, data(ZONED))).toEqual(await metricsOf(fixed, data(PLAIN)));
  });

  const labelledAt = (clock) => folderOf(membersWith((name) => (date) => CLOCKS[name](date).replace("00:00", clock)));

  test.each([
    ["09:30", undefined],
    ["16:00", "end"],
  ])("meet when labelled at %s", async (clock, labels) => {
    expect(await metricsOf(momentum("1w"), { path: labelledAt(clock), labels })).toEqual(
      await metricsOf(momentum("1w"), folderOf(PLAIN)),
    );
  });

  test("are refused where sharing a date would look ahead", async () => {
    await expect(metricsOf(momentum("1w"), labelledAt("17:00"))).rejects.toThrow(/BP has a bar that starts late/);
    const hourly = DAYS.flatMap((day) => [10, 11, 12].map((hour) => `${dateOf(day)} ${hour}:00,5`));
    const data = { stocks: folderOf(ZONED), index: fileOf(csv(hourly, "time,close")) };
    await expect(metricsOf(filtered, data)).rejects.toThrow(/index has 1h bars; give it daily bars/);
  });

  test("keep their offsets if they are of one exchange, whenever they list", async () => {
    const cwd = folder({
      "u/A.csv": csv(ZONED.SPY),
      "u/B.csv": csv(lines(4, CLOCKS.SPY).slice(80)),
      "s.ts": `import { strategy } from "aura-sim";
        export default strategy({ name: "s", universe: "u", build: () => ({ weights: 0.5, rebalance: "1w" }) });`,
    });
    expect((await aura("run s.ts --data u", { cwd })).stdout).toContain("2024-01-01T00:00:00.000-05:00");
  });
});

test("months end on their dates, though the first member ends before the clocks change", async () => {
  const given = (clock) => folderOf({ A: lines(1, clock).slice(0, 30), B: lines(2, clock), C: lines(3, clock) });
  expect(await metricsOf(momentum("1mo"), given(CLOCKS.SPY))).toEqual(await metricsOf(momentum("1mo"), given(bare)));
});

describe("rows that most listed members lack", () => {
  const mixed = { ...PLAIN, BTC: lines(5, bare, () => true) };
  async function notesOf(which, members, more = {}) {
    const notes = [];
    await run(which, { data: folderOf(members), onNote: (note) => notes.push(note), ...more });
    return notes;
  }

  test("are noted once, with the rebalances that fill in the window", async () => {
    expect(await notesOf(momentum("1w"), mixed)).toEqual([
      expect.stringMatching(/^28 of 28 1w rebalances fall on .* first at 2024-01-07.* only BTC has.*`exclude`$/),
    ]);
    expect(await notesOf(momentum("1mo"), mixed)).toEqual([expect.stringMatching(/^2 of 6 .* 2024-03-31/)]);
    expect(await notesOf(momentum("1mo"), mixed, { from: "2024-04-10", to: "2024-06-10" })).toEqual([
      expect.stringMatching(/^1 of 3 1mo rebalances falls .* 2024-03-31/),
    ]);
  });

  test("are not those before a listing, and do not matter to weights that compare no members", async () => {
    const late = { ...PLAIN, SONY: PLAIN.SONY.slice(60), SPY: PLAIN.SPY.slice(0, 30) };
    expect(await notesOf(momentum("1w"), late)).toEqual([]);
    const fixed = strategy({ name: "fixed", universe: "stocks", build: () => ({ weights: 0.2, rebalance: "1w" }) });
    expect(await notesOf(fixed, mixed)).toEqual([]);
  });

  test("are counted by `aura data`, on the written dates", async () => {
    expect((await auraJson(["data", folderOf(mixed)])).notes).toEqual([
      expect.stringMatching(/no bar in 56 of 200 rows, first at 2024-01-06.* only BTC has.*--exclude$/),
    ]);
    expect((await auraJson(["data", folderOf(ZONED)])).notes).toEqual([]);
  });
});
