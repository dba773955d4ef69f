import { readFileSync } from "node:fs";
import { join } from "node:path";
import { blueprint, dayOfWeek, follow, gt, resample, run, strategy, sweep, timeOfDay, vwap, walk } from "aura-sim";
import { describe, expect, test } from "vitest";
import { redisServer, worker } from "../farm/cluster/support.js";
import { columnOf, reported } from "../report/read.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { collect } from "../support/random-markets.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const HOLD = `import { gt, strategy } from "aura-sim";
export default strategy({ name: "hold", build: ({ bars }) => ({ target: gt(bars.close, 0) }) });`;

const iso = (millis) => new Date(millis).toISOString().slice(0, 19);
const price = (row) => 100 + ((row * row * 7) % 23) + row / 4;
const rowsOf = (times) => times.map((time, row) => ({ time, close: price(row), volume: 1 + (row % 5) }));
const csv = (rows) =>
  `time,close,volume\n${rows.map(({ time, close, volume = 1 }) => `${time},${close},${volume}\n`).join("")}`;
const file = (rows) => join(folder({ "bars.csv": csv(rows) }), "bars.csv");
const steps = (from, count, step) => Array.from({ length: count }, (_, i) => Date.parse(from) + i * step);
const isWeekday = (millis) => new Date(millis).getUTCDay() % 6 !== 0;
const plotsOf = ({ series }) => series.plots;

const holding = (plot = () => ({})) =>
  strategy({ name: "hold", build: ({ bars }) => ({ target: gt(bars.close, 0), plot: plot(bars) }) });

/** Everything that a strategy can learn of a bar's day. */
const dated = holding((bars) => ({
  weekday: dayOfWeek(bars.time),
  weekdayThere: dayOfWeek(bars.time, "America/Chicago"),
  vwap: vwap(bars),
  day: resample(bars, "1d").close,
  week: resample(bars, "1w").close,
  month: resample(bars, "1mo").volume,
  weekStart: dayOfWeek(resample(bars, "1w").time),
}));

async function expectFollowed(plan, feed, options, ran) {
  const live = follow(plan, { feeds: { bars: feed }, ...options });
  const rows = (await collect(live)).filter(({ labels }) => "bars" in labels);
  expect(live.summary().metrics).toEqual(ran.metrics);
  for (const [name, { values, first }] of Object.entries(plotsOf(ran)))
    expect(rows.map(({ plots }) => plots[name])).toEqual(Array.from(values, (it, row) => (row < first ? null : it)));
}

describe("end labels", () => {
  const starts = steps("2024-01-27", 200, HOUR);
  const [early, late] = [0, HOUR].map((shift) => rowsOf(starts.map((time) => iso(time + shift))));

  test("give every reader of time, and the daily results, the values that start labels give", async () => {
    const clock = holding((bars) => ({ clock: timeOfDay(bars.time), session: vwap(bars, "Asia/Tokyo", "17h") }));
    for (const plan of [dated, clock]) {
      const expected = await run(plan, { data: file(early) });
      const ran = await run(plan, { data: { path: file(late), labels: "end" } });
      expect([plotsOf(ran), ran.metrics]).toEqual([plotsOf(expected), expected.metrics]);
    }
  });

  test("do not reset vwap a bar early, in a sweep through the command", async () => {
    const plan = HOLD.replace("gt,", "gt, vwap,").replace("close, 0", "close, vwap(bars)");
    const cwd = folder({ "early.csv": csv(early), "late.csv": csv(late), "plan.ts": plan });
    const { best } = await auraJson("sweep plan.ts --data late.csv --labels end", { cwd });
    expect(best.metrics).toEqual((await auraJson("run plan.ts --data early.csv", { cwd })).metrics);
  });

  test("at a session's close leave a daily bar its date", async () => {
    const days = steps("2024-01-01", 10, DAY).filter(isWeekday);
    const path = file(rowsOf(days.map((day) => iso(day + 16 * HOUR))));
    const { weekday, week } = plotsOf(await run(dated, { data: { path, labels: "end" } }));
    expect([...weekday.values]).toEqual([1, 2, 3, 4, 5, 1, 2, 3]);
    expect(week.values[7]).toBe(price(4));
  });
});

describe("a bar of a day or more keeps its written date", () => {
  const dates = steps("2023-12-01", 400, DAY)
    .filter(isWeekday)
    .map((day) => iso(day).slice(0, 10));
  const summer = (from, to, winter, other) => (date) => (date > from && date <= to ? other : winter);
  const OFFSETS = {
    Tokyo: () => "+09:00",
    "New York": summer("2024-03-10", "2024-11-03", "-05:00", "-04:00"),
    London: summer("2024-03-31", "2024-10-27", "+00:00", "+01:00"),
    Sydney: summer("2024-04-07", "2024-10-06", "+11:00", "+10:00"),
  };
  const written = (offset) => rowsOf(dates.map((date) => `${date} 00:00:00${offset(date)}`));
  const window = { from: "2024-04-01", to: "2024-12-02", cash: 1000 };

  test("in a window, and in what the command writes", async () => {
    const rows = [10, 11, 13, 16, 20].map((close, i) => ({ time: `2024-03-${25 + i} 00:00:00+09:00`, close }));
    const cwd = folder({ "bars.csv": csv(rows), "hold.ts": HOLD });
    const command = "run hold.ts --data bars.csv --from 2024-03-26 --to 2024-03-29";
    expect((await auraJson(command, { cwd })).metrics.buyHoldPips).toBe(5);
    const { stdout } = await aura(`${command} --trades t.csv --equity e.csv`, { cwd });
    const firstRow = (name) => readFileSync(join(cwd, name), "utf8").split("\n")[1];
    for (const text of [stdout, firstRow("t.csv"), firstRow("e.csv")])
      expect(text).toContain("2024-03-26T00:00:00.000+09:00");
  });

  test.each(Object.entries(OFFSETS))("in %s, as a bare date does", async (_, offset) => {
    const both = (work, plan, options) =>
      Promise.all(
        [rowsOf(dates), written(offset)].map((rows) => reported(work, plan, { data: file(rows), ...options })),
      );
    const [bare, zoned] = await both(run, dated, window);
    expect([plotsOf(zoned.result), zoned.result.metrics]).toEqual([plotsOf(bare.result), bare.result.metrics]);
    expect(plotsOf(bare.result).weekdayThere).toEqual(plotsOf(bare.result).weekday);
    expect(zoned.report.sections).toEqual(bare.report.sections);

    const [bareWalk, zonedWalk] = await both(walk, "sma-cross", {
      params: { fast: "2,3", slow: 5 },
      train: "2mo",
      test: "1mo",
    });
    const foldsOf = ({ result }) => result.folds.map((fold) => [fold.testFrom.slice(0, 16), fold.metrics]);
    expect(foldsOf(zonedWalk)).toEqual(foldsOf(bareWalk));
    // A fold's command must name the instant, and so has the zone's offset.
    const inUtc = ({ report }) =>
      JSON.stringify(report.sections).replace(/(--(?:from|to) [\dT:.-]+)[+-]\d\d:\d\d/g, "$1Z");
    expect(inUtc(zonedWalk)).toBe(inUtc(bareWalk));
    const folds = zonedWalk.report.sections.find(({ heading }) => heading === "Folds");
    expect(columnOf(folds, "Test from")[0]).toBe(Date.parse("2024-02-01"));
  });

  test.each(Object.entries(OFFSETS))("in a live feed from %s", async (_, offset) => {
    const [records, options] = [written(offset), { from: window.from }];
    await expectFollowed(
      dated,
      { barLength: "1d", records },
      options,
      await run(dated, { data: file(records), ...options }),
    );
  });

  test("beside daily bars of another zone", async () => {
    const plan = strategy({
      name: "two",
      sources: ["a", "b"],
      build: () => ({ trade: { a: { target: 1 }, b: { target: -2 } } }),
    });
    const { from, to } = window;
    const bare = await run(plan, { data: { a: file(rowsOf(dates)), b: file(rowsOf(dates)) }, from, to });
    const zoned = await run(plan, {
      data: { a: file(written(OFFSETS["New York"])), b: file(written(OFFSETS.Tokyo)) },
      from,
      to,
    });
    expect(zoned.sources).toEqual(bare.sources);
  });
});

describe("daily results are cut at midnight in the first traded source's zone", () => {
  // Sydney's clocks go back on 7 April, and London's forward on 31 March.
  const session = rowsOf(
    steps("2024-03-18", 30, DAY)
      .filter(isWeekday)
      .flatMap((day) => steps(`${iso(day + 10 * HOUR)}Z`, 6, HOUR).map(iso)),
  );
  const ZONES = ["Europe/London", "Australia/Sydney", "America/Los_Angeles"];

  test("through the command", async () => {
    const cwd = folder({ "bars.csv": csv(session), "hold.ts": HOLD });
    const metricsIn = async (zone) =>
      (await auraJson(`run hold.ts --data bars.csv --time-zone ${zone}`, { cwd })).metrics;
    expect(await metricsIn(ZONES[1])).toEqual(await metricsIn(ZONES[0]));
  });

  test.each(ZONES)("in a sweep, a walk and a live feed in %s", async (timeZone) => {
    const [path, params] = [file(session), { fast: "2,3", slow: 5 }];
    const outcome = async (data) => {
      const { best, deflatedSharpe } = await sweep("sma-cross", { data, params });
      const walked = await walk("sma-cross", { data, params, from: "2024-04-08", train: "3d", test: "3d" });
      return [best.metrics, deflatedSharpe, walked.metrics];
    };
    expect(await outcome({ path, timeZone })).toEqual(await outcome(path));
    const options = { from: "2024-03-20T12:00" };
    const ran = await run(holding(), { data: path, ...options });
    await expectFollowed(holding(), { barLength: "1h", timeZone, records: session }, options, ran);
  });

  test("by the offsets that a file or a live feed writes", async () => {
    const records = session.map((row) => ({ ...row, time: `${row.time}+11:00` }));
    const ran = await run(holding(), { data: file(records) });
    expect(ran.metrics).toEqual((await run(holding(), { data: file(session) })).metrics);
    await expectFollowed(holding(), { barLength: "1h", records }, {}, ran);
  });

  test("and not in that of a source that is only read", async () => {
    const plan = strategy({
      name: "second",
      sources: ["other", "bars"],
      build: () => ({ trade: { bars: { target: 1 } } }),
    });
    const path = file(session);
    const sharpeIn = async (timeZone) =>
      (await run(plan, { data: { other: path, bars: { path, timeZone } }, from: "2024-03-23T12:00Z" })).metrics.sharpe;
    expect(await sharpeIn(ZONES[1])).toBe(await sharpeIn(ZONES[0]));
  });

  test("on a cluster", { tags: ["redis"] }, async () => {
    const { url } = await redisServer();
    await worker(url);
    const options = { data: { path: file(session), timeZone: ZONES[1] }, params: { fast: "2,3", slow: 5 } };
    expect((await sweep("sma-cross", { ...options, redis: url })).digest).toBe(
      (await sweep("sma-cross", options)).digest,
    );
  });

  test("a live feed's repeated hour comes in order, and a skipped one is refused", async () => {
    const labels = async (...times) => {
      const feeds = { bars: { barLength: "1h", timeZone: "Europe/London", records: rowsOf(times) } };
      return (await collect(follow(holding(), { feeds }))).map(({ labels }) =>
        iso(Number(labels.bars / 1_000_000n)).slice(11, 16),
      );
    };
    expect(await labels("2024-10-27T01:00", "2024-10-27T01:00", "2024-10-27T02:00")).toEqual([
      "00:00",
      "01:00",
      "02:00",
    ]);
    await expect(labels("2024-03-31T01:30")).rejects.toThrow(/the clocks of Europe\/London skipped/);
  });
});

describe("readers of time default to their source's zone", () => {
  // Sydney's clocks go back on 7 April, and its sessions span midnight in UTC.
  const timeZone = "Australia/Sydney";
  const session = rowsOf(
    steps("2024-03-25", 21, DAY)
      .filter(isWeekday)
      .flatMap((day) => steps(`${iso(day + 8 * HOUR)}Z`, 8, HOUR).map(iso)),
  );
  const data = () => ({ path: file(session), timeZone });
  const readers = (...zone) =>
    holding((bars) => ({
      clock: timeOfDay(bars.time, ...zone),
      weekday: dayOfWeek(bars.time, ...zone),
      vwap: vwap(bars, ...zone),
      day: resample(bars, "1d", { zone: zone[0] }).volume,
      hours: resample(bars, "4h", { zone: zone[0] }).volume,
      dayStart: timeOfDay(resample(bars, "1d", { zone: zone[0] }).time, ...zone),
    }));

  test("in a run and a live feed, by a named zone or by written offsets", async () => {
    const expected = plotsOf(await run(readers(), { data: file(session) }));
    expect(expected.clock.values[0]).toBe(480);
    const records = session.map((row) => ({
      ...row,
      time: row.time + (row.time < "2024-04-07" ? "+11:00" : "+10:00"),
    }));
    for (const [given, feed] of [
      [data(), { timeZone, records: session }],
      [file(records), { records }],
    ]) {
      const ran = await run(readers(), { data: given });
      expect(plotsOf(ran)).toEqual(expected);
      await expectFollowed(readers(), { barLength: "1h", ...feed }, {}, ran);
    }
  });

  test("but not with a zone given, or in a blueprint whose frames name none", async () => {
    const inUtc = plotsOf(await run(readers("UTC"), { data: data() }));
    expect(inUtc.clock.values[0]).toBe(21 * 60);
    const stored = blueprint(readers("UTC"));
    const frames = stored.frames.map(({ zone: _, ...frame }) => frame);
    expect(plotsOf(await run({ ...stored, frames }, { data: data() }))).toEqual(inUtc);
  });

  test("and vwap starts one session when its start comes twice", async () => {
    const path = file(rowsOf(steps("2024-04-06T12:00Z", 40, HOUR / 4).map((time) => `${iso(time)}Z`)));
    const plan = holding((bars) => ({ own: vwap(bars, "source", "150m"), named: vwap(bars, timeZone, "150m") }));
    const { own, named } = plotsOf(await run(plan, { data: { path, timeZone } }));
    expect(own).toEqual(named);
  });

  test("in a sweep, here and on a cluster", { tags: ["redis"] }, async () => {
    const { url } = await redisServer();
    await worker(url);
    const plan = strategy({
      name: "above",
      build: ({ bars }) => ({
        enterLong: gt(bars.close, vwap(bars)),
        exitLong: gt(resample(bars, "1d").close, bars.close),
      }),
    });
    const { metrics } = await run(plan, { data: file(session) });
    for (const where of [{}, { redis: url }])
      expect((await sweep(plan, { data: data(), ...where })).best.metrics).toEqual(metrics);
  });
});

describe("the last bar's length counts in a year", () => {
  const months = (year, day = 1) =>
    Array.from({ length: 12 }, (_, i) => iso(Date.UTC(year, i + 1 - day, day)).slice(0, 10));
  const rising = (times) => times.map((time, row) => ({ time, close: row === times.length - 1 ? 121 : 100 }));
  const CAGR = 100 * (1.21 ** (365.25 / 365) - 1);

  test.each([
    ["first", 1],
    ["last", 0],
  ])("for months dated by their %s day, through the command", async (_, day) => {
    const cwd = folder({ "bars.csv": csv(rising(months(2023, day))), "hold.ts": HOLD });
    const { metrics } = await auraJson("run hold.ts --data bars.csv --cash 1000", { cwd });
    expect(metrics.cagrPct).toBeCloseTo(CAGR, 9);
    expect((await auraJson("sweep hold.ts --data bars.csv --cash 1000", { cwd })).best.metrics).toEqual(metrics);
  });

  test("in a live feed and a walk", async () => {
    const records = rising(months(2023));
    const options = { cash: 1000 };
    await expectFollowed(
      holding(),
      { barLength: "1mo", records },
      options,
      await run(holding(), { data: file(records), ...options }),
    );
    const data = file([...rowsOf(months(2022)), ...records]);
    const { metrics } = await walk(holding(), { data, train: "1y", test: "6mo", ...options });
    expect(metrics.cagrPct).toBeCloseTo(CAGR, 9);
  });
});
