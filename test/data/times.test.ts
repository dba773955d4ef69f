import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dayOfWeek, describePrices, loadPrices, resample, timeOfDay, vwap } from "aura-sim";
import { describe, expect, test } from "vitest";
import { formatSpan } from "../../src/time/units.js";
import { Zone } from "../../src/time/zone.js";
import { held, play, quoted } from "../engine/timeline/watch.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { bars } from "../support/prices.js";
import { reference } from "../support/reference-data.js";
import { lines, read } from "./read.js";
import { DAY, HOUR, iso, labelsAfter, MINUTE, nanos, SCHEDULES } from "./schedules.js";

const START = Date.UTC(2023, 11, 31, 23, 59, 59);
const fileOf = (text) => join(folder({ "prices.csv": text }), "prices.csv");
const closes = (times) => lines("time,close", ...times.map((time, row) => `${time},${row + 1}`));
const arrays = (times, options) => ({ time: times.map(nanos), close: times.map((_, row) => row + 1), ...options });
const lengthOf = async (times) => formatSpan((await loadPrices(arrays(times))).barLength);
const apart = (gaps) => {
  const times = [Date.UTC(2024, 0, 1)];
  for (const gap of gaps) times.push(times.at(-1) + gap);
  return times;
};
/** The close of `other` that is known at each of these times. */
const knownAt = (other, ...times) =>
  held({ clock: quoted(...times.map((time) => [time, 1])), other }, ({ other }) => other.close);

describe("the length of bars", () => {
  test.each(Object.entries(SCHEDULES))("on %s", async (name, [length]) => {
    for (const rows of [12, 400]) expect(await lengthOf(labelsAfter(START, name, rows))).toBe(length);
  });

  test.each([
    ["a last half hour", [...Array(6).fill(HOUR), 30 * MINUTE, 17.5 * HOUR], "1h"],
    ["two bars a day", [4 * HOUR, 20 * HOUR, 4 * HOUR, 20 * HOUR, 4 * HOUR, 68 * HOUR], "4h"],
    ["thin minutes", [2, 2, 5, 3, 1, 9, 2, 14, 4, 7, 31, 6].map((gap) => gap * MINUTE), "1m"],
    ["weeks moved by holidays", [8, 6, 7, 7].map((gap) => gap * DAY), "1w"],
    ["a change of the clocks", [23 * HOUR, DAY, DAY, 25 * HOUR], "1d"],
    ["dates with no rhythm", [42, 42, 51, 33, 42, 12, 400, 49].map((gap) => gap * DAY), "1d"],
  ])("with %s", async (_, gaps, length) => {
    for (const times of [1, 40]) expect(await lengthOf(apart(Array(times).fill(gaps).flat()))).toBe(length);
  });

  test("minutes that are missing at random are no other length", async () => {
    let seed = 1;
    const random = () => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    };
    for (const share of [0.03, 0.1, 0.3, 0.5, 0.8]) {
      const times = Array.from({ length: 200_000 }, (_, minute) => minute * MINUTE).filter(() => random() < share);
      expect(await lengthOf(times)).toBe("1m");
    }
  });

  test.each([
    ["hours", 500, "minutes", 600],
    ["hours", 6, "minutes", 600],
    ["minutes", 600, "hours", 20],
    ["weekdays", 300, "hours in a session", 40],
    ["Mondays", 15, "first trading days", 15],
  ])("%s (%i), then %s (%i), are refused with both lengths", async (first, rows, second, more) => {
    const early = labelsAfter(START, first, rows);
    const times = [...early, ...labelsAfter(early.at(-1), second, more)];
    for (const input of [arrays(times), fileOf(closes(times.map(iso)))]) {
      const { message } = await loadPrices(input).catch((error) => error);
      expect(message).toContain(`${SCHEDULES[first][0]} bars`);
      expect(message).toMatch(/bars from .* bars elsewhere; .*`barLength`/);
      expect(message).toContain(`${SCHEDULES[second][0]} bars`);
    }
    expect((await loadPrices(arrays(times, { barLength: "1mo" }))).time).toHaveLength(rows + more);
  });

  test("a bar of so many trades lasts until the next", async () => {
    const other = arrays(apart([41, 97, 13, 260, 75, 133, 58, 19, 301, 88].map((seconds) => 1000 * seconds)));
    const ranged = { ...other, open: other.close, high: other.close, low: other.close };
    expect(await knownAt(ranged, "2024-01-01T00:02:17", "2024-01-01T00:02:18")).toEqual([1, 2]);
  });

  test("a decision dated with no rhythm is known the next day", async () => {
    const rates = fileOf(closes(["2019-06-20", "2019-08-01", "2019-09-12", "2019-10-31", "2020-03-04", "2020-03-16"]));
    expect(await knownAt(rates, "2020-03-16T23:59", "2020-03-17T00:00")).toEqual([5, 6]);
  });

  test("a last row off the rhythm is an oddity, and one after a weekend is not", async () => {
    const flat = (times) => lines("time,close", ...times.map((time) => `${iso(time)},10`));
    const odditiesOf = async (times) => (await describePrices(fileOf(flat(times)))).oddities;
    const hours = labelsAfter(START, "hours", 9);
    expect(await odditiesOf([...hours, hours[8] + 17 * MINUTE])).toEqual([
      expect.stringMatching(/08:17.*off the rhythm/),
    ]);
    const months = labelsAfter(START, "first trading days", 9);
    expect(await odditiesOf([...months, months[8] + 11 * DAY])).toHaveLength(1);
    expect(await odditiesOf(labelsAfter(START, "weekdays", 6))).toEqual([]);
  });
});

describe("a date names its whole day", () => {
  const dates = (times) => times.map((time) => iso(time).slice(0, 10));
  const weekdays = labelsAfter(START, "weekdays", 8);
  const fridays = apart([7 * DAY, 7 * DAY]).map((monday) => monday + 4 * DAY);

  test("with --labels end, in files and arrays", async () => {
    for (const other of [
      { path: fileOf(closes(dates(weekdays))) },
      { path: fileOf(closes(dates(weekdays).map((date) => `${date} 00:00:00`))) },
      arrays(weekdays),
    ])
      expect(await knownAt({ ...other, labels: "end" }, "2024-01-02T23:59", "2024-01-03T00:00")).toEqual([1, 2]);
  });

  test("in its own zone", async () => {
    const other = { path: fileOf(closes(dates(weekdays))), labels: "end", timeZone: "Asia/Tokyo" };
    expect(await knownAt(other, "2024-01-02T14:59", "2024-01-02T15:00")).toEqual([1, 2]);
  });

  test("but a written midnight that follows each trading day is an end", async () => {
    const other = { path: fileOf(closes(weekdays.map((day) => iso(day + DAY)))), labels: "end" };
    expect(await knownAt(other, "2024-01-02T23:59", "2024-01-03T00:00")).toEqual([1, 2]);
  });

  test("a week is known when its last day is over", async () => {
    const other = arrays(fridays, { labels: "end" });
    expect(await knownAt(other, "2024-01-12T23:59", "2024-01-13T00:00")).toEqual([1, 2]);
    await expect(knownAt(arrays(fridays), "2024-01-12T00:00")).rejects.toThrow(
      /on a Friday.*`data.other.labels: "end"`/,
    );
  });

  test("a month dated by its last trading day needs no option, and keeps its date", async () => {
    const path = fileOf(closes(["2024-01-31", "2024-02-29", "2024-03-28", "2024-04-30"]));
    expect(await knownAt(path, "2024-03-28T23:59", "2024-03-29T00:00", "2024-04-30T12:00")).toEqual([2, 3, 3]);
    const { trades } = await play({ bars: path }, ({ bars }) => ({ target: bars.close }));
    expect(trades[0].entryTime).toBe(nanos(Date.UTC(2024, 1, 29)));
  });

  test("the last day of a file lasts 25 hours when the clocks go back", async () => {
    const other = { path: fileOf(closes(["2023-11-04", "2023-11-05"])), timeZone: "America/New_York" };
    expect(await knownAt(other, "2023-11-06T04:30", "2023-11-06T05:00")).toEqual([1, 2]);
  });
});

const TRADESTATION = lines(
  '"Date","Time","Open","High","Low","Close","Up","Down"',
  "01/22/2024,09:35,1,1,1,1,5,5",
  "01/22/2024,09:40,2,2,2,2,5,5",
);

describe("a layout that labels ends", () => {
  const unnamed = (...clocks) => fileOf(lines(...clocks.map((clock) => `20240122 ${clock};2;3;1;2;7`)));
  const minutes = () => unnamed("090100", "090200", "090300");
  const watch = (data) => held(data, ({ b }) => b.close);

  test.each([
    TRADESTATION,
    TRADESTATION.replace('"Up","Down"', '"Vol","OI"'),
    lines("Close time,Close", "2024-01-22 09:35,1", "2024-01-22 09:40,2"),
  ])("is read so: %j", async (text) => {
    expect(await knownAt(fileOf(text), "2024-01-22T09:39", "2024-01-22T09:40")).toEqual([1, 2]);
    expect((await read(text, { labels: "start" })).labels).toBe("start");
  });

  test("or may, needs --labels beside another layout or length", async () => {
    const named = fileOf(closes(["2024-01-22 09:01", "2024-01-22 09:02"]));
    for (const b of [named, unnamed("090000", "090500", "091000")])
      await expect(watch({ a: minutes(), b })).rejects.toThrow(
        /NinjaTrader.*`data.a.labels: "start"` or `data.a.labels: "end"`/,
      );
    expect(await watch({ a: { path: minutes(), labels: "end" }, b: named })).toEqual([null, 1, 2]);
    expect(await watch({ a: minutes(), b: minutes() })).toEqual([2, 2, 2]);
  });
});

describe("zones", () => {
  test.each(["BST", "AST", "NST", "ART", "IST", "CST", "EST", "bst"])(
    "%s is refused wherever it is named",
    async (zone) => {
      await expect(read(closes(["2024-01-01 09:00"]), { timeZone: zone })).rejects.toThrow(/ambiguous/);
      for (const stream of [
        ({ a }) => resample(a, "1d", { zone }).close,
        ({ a }) => timeOfDay(a.time, zone),
        ({ a }) => dayOfWeek(a.time, zone),
        ({ a }) => vwap(a, zone),
      ])
        await expect(held({ a: bars([1, 2]) }, stream)).rejects.toThrow(/ambiguous/);
      await expect(read(lines(`Time (${zone.toUpperCase()}),Close`, "2024-01-01 09:00,1"))).rejects.toThrow(
        /`timeZone`/,
      );
    },
  );

  test("the offsets that rows write are kept, in either order", async () => {
    const written = ["2024-03-08 00:00:00-05:00", "2024-03-11 00:00:00-04:00", "2024-03-12 00:00:00-04:00"];
    for (const times of [written, written.toReversed()]) {
      const { time, zone } = await read(closes(times));
      const walls = Array.from(time, (each) => iso(new Zone(zone).toWall(Number(each / 1_000_000n))).slice(0, 16));
      expect(walls).toEqual(["2024-03-08T00:00", "2024-03-11T00:00", "2024-03-12T00:00"]);
    }
  });

  // Each file has one row, written by pyarrow for 2024-03-25 14:30: with no zone, or in Tokyo.
  const parquet = (name) => readFileSync(new URL(`parquet/${name}.parquet`, import.meta.url));

  test("Parquet's INT96 is in --time-zone, unless its column has a zone", async () => {
    const timeZone = "America/New_York";
    expect((await read(parquet("int96"))).rows).toEqual(["2024-03-25T14:30 1"]);
    expect((await read(parquet("int96"), { timeZone })).rows).toEqual(["2024-03-25T18:30 1"]);
    expect((await read(parquet("int96"), { timeZone, edition: 1 })).rows).toEqual(["2024-03-25T14:30 1"]);
    expect((await read(parquet("int96-tokyo"), { timeZone })).rows).toEqual(["2024-03-25T05:30 1"]);
    expect((await read(parquet("int96-tokyo"))).zone).toBe("Asia/Tokyo");
  });
});

describe("counts from another start", () => {
  test.each([
    ["ticks", ["638469738000000000", "638469738600000000"]],
    ["filetime", ["133558506000000000", "133558506600000000"]],
  ])("%s need --date-format", async (dateFormat, times) => {
    await expect(read(closes(times))).rejects.toThrow(`dateFormat: "${dateFormat}"`);
    expect((await read(closes(times), { dateFormat })).rows).toEqual(["2024-03-25T14:30 1", "2024-03-25T14:31 2"]);
  });

  test("nanoseconds of bars in 1990 do not", async () => {
    expect((await read(closes(["631238400000000000", "631324800000000000"]))).rows[0]).toBe("1990-01-02 1");
  });

  test.each([
    [["34200.004", "34200.25"], { dateFormat: "s" }],
    [["1900-01-01 09:30:00", "1900-01-01 09:31:00"], {}],
    [["093000250", "093001500"], {}],
  ])("times of day like %j are refused", async (times, options) => {
    await expect(read(closes(times), options)).rejects.toThrow(/times of day/);
  });
});

test("the first edition reads times as the first release did", async () => {
  const first = (text, options) => read(text, { ...options, edition: 1 });
  const mixed = apart([...Array(20).fill(HOUR), ...Array(30).fill(MINUTE)]).map(iso);
  expect(formatSpan((await first(closes(mixed))).barLength)).toBe("1m");
  expect((await first(TRADESTATION)).labels).toBe("start");
  expect((await first(closes(["2024-01-01", "2024-01-02"]), { labels: "end" })).labels).toBe("end");
  expect((await first(closes(["2024-01-31", "2024-02-29"]))).labels).toBe("start");
  expect((await first(closes(["2024-01-01 09:00"]), { timeZone: "BST" })).rows).toEqual(["2024-01-01T03:00 1"]);
  expect((await first(closes(["638469738000000000"]))).rows[0]).toMatch(/^1990/);
  expect((await first(closes(["2024-01-01 00:00+09:00"]))).zone).toBeUndefined();
});

describe("real files, through the command", { tags: ["reference-data"] }, () => {
  const cwd = () =>
    folder({
      "follow.ts": `import { strategy } from "aura-sim";
        export default strategy({ name: "follow", sources: ["a", "b"], build: ({ b }) => ({ trade: { a: { target: b.close } } }) });`,
      "seen.ts": `import { lt, strategy } from "aura-sim";
        export default strategy({ name: "seen", sources: ["a", "b"], build: ({ b }) => ({ trade: { a: { target: lt(b.close, 0.3) } } }) });`,
      "march.csv": closes(labelsAfter(Date.UTC(2020, 2, 9), "weekdays", 40).map(iso)),
    });

  test.each([
    ["formats-2/tradestation-5m.txt", "5m", "end"],
    ["formats/ninjatrader.csv", "1m", "start"],
    ["data/rates/fed-irregular.csv", "1d", "start"],
    ["data/usdjpy-m1.csv", "1m", "start"],
  ])("%s has %s bars, labelled at their %s", async (path, barLength, labels) => {
    expect(await auraJson(["data", reference(path)])).toMatchObject({ barLength, labels });
  });

  test("the rate cut of 2020-03-16 is traded on the 17th", async () => {
    const rates = `b=${reference("data/rates/fed-irregular.csv")}`;
    const args = ["run", "seen.ts", "--data", "a=march.csv", "--data", rates, "--trades", "trades.csv"];
    const here = cwd();
    await auraJson(args, { cwd: here });
    expect(readFileSync(join(here, "trades.csv"), "utf8").split("\n")[1]).toContain("2020-03-17");
  });

  test("NinjaTrader's layout needs --labels beside daily bars", async () => {
    const data = [
      "--data",
      `a=${reference("formats/ninjatrader.csv")}`,
      "--data",
      `b=${reference("data/goog-d1.csv")}`,
    ];
    expect((await aura(["run", "follow.ts", ...data], { cwd: cwd() })).stderr).toContain("--labels a=end");
    expect((await aura(["run", "follow.ts", ...data, "--labels", "a=end"], { cwd: cwd() })).code).toBe(0);
  });
});

test("a day that follows its own month is no hour of the first", async () => {
  const { rows } = await read(lines("date,close", "2024-01,1", "2024-02,2", "2024-03,3", "2024-03-15,4"));
  expect(rows.slice(2)).toEqual(["2024-03-01 3", "2024-03-15 4"]);
});
