import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { equalWeight, follow, gt, run, show, strategy, sweep } from "aura-sim";
import { describe, expect, test } from "vitest";
import { zstd } from "../data/writers.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { reference } from "../support/reference-data.js";

const hold = (target) => strategy({ name: "hold", build: () => ({ target }) });
const dates = [1, 2, 3, 4, 5].map((day) => `2024-01-0${day}`);
const csv = (closes) =>
  `date,open,high,low,close\n${closes.map((c, i) => `${dates[i]},${c},${c},${c},${c}\n`).join("")}`;
const CLOSES = [100, 100, 102, 101, 104];
const FILES = {
  "eurusd.csv": csv(CLOSES),
  "fx.csv": csv([2, 2, 4, 4, 5]),
  "rates.csv": "date,low,high\n2023-12-01,0.01,0.0365\n2024-01-03,0.02,0.073\n",
  "funding.csv": `time,rate\n${dates.map((date) => `${date} 08:00,0.0001\n`).join("")}`,
  "hold.js":
    'import { strategy } from "aura-sim";\nexport default strategy({ name: "hold", build: () => ({ target: -1 }) });',
};
const RATES = "rates.csv,column=high,unit=fraction";
const written = (text) => join(folder({ "file.csv": text }), "file.csv");
const equityOf = async (target, options) => (await run(hold(target), { cash: 1000, ...options })).metrics.finalEquity;

describe("yearly rates", () => {
  const earned = (interest) => equityOf(0, { data: written(csv([1, 1, 1])), interest });

  test.each([
    ["one row", "date,rate\n2023-01-01,3.65\n", 1000 * 1.0001 ** 2],
    ["a dot for none", "observation_date,DGS3MO\n2023-12-29,3.65\n2024-01-01,.\n2024-01-02,\n", 1000 * 1.0001 ** 2],
    ["zero, then negative", "date,rate\n2024-01-01,0\n2024-01-02,-3.65\n", 999.9],
    ["percent signs", "date,rate\n2024-01-01,0.365%\n2024-01-02,0%\n", 1000.01],
    ["a rate that comes too late to count", "date,rate\n2024-01-01,0\n2024-01-03,50\n", 1000],
  ])("%s", async (_, text, expected) => {
    expect(await earned(written(text))).toBeCloseTo(expected, 9);
  });

  test("doubts are refused with the text that settles them", async () => {
    const path = written(FILES["rates.csv"]);
    await expect(earned(path)).rejects.toThrow(`${path},column=low`);
    await expect(earned(`${path},column=high`)).rejects.toThrow(`${path},column=high,unit=fraction`);
    await expect(earned(written("date,rate\n2024-01-02,4\n"))).rejects.toThrow("after the window");
  });

  test("real files", { tags: ["reference-data"] }, async () => {
    const data = written("date,close\n2003-01-13,1\n2003-01-14,1\n");
    const on = (file) => equityOf(0, { data, interest: reference(`data/rates/${file}`) });
    expect(await on("fed-irregular.csv")).toBeCloseTo(1000 + 22.5 / 365, 9);
    expect(await on("treasury-curves.csv,column=1month,unit=fraction")).toBeCloseTo(1000 + 12 / 365, 2);
  });
});

describe("funding", () => {
  const data = () => written("time,close\n2024-01-01 06:00,50000\n2024-01-01 07:00,50000\n2024-01-01 08:00,50000\n");
  const paid = async (text) => (await equityOf(1, { data: data(), cash: 1e6, size: 2, funding: written(text) })) - 1e6;

  test.each([
    "calc_time,funding_interval_hours,last_funding_rate\n1704067200000,8,0.0003\n1704096000001,8,0.0001\n",
    "symbol,fundingTime,fundingRate,markPrice\nBTCUSDT,1704096000000,0.0001,50000\n",
    '"Time","Contracts","Funding Interval","Funding Rate"\n"2024-01-01 08:00:00","BTCUSDT Perpetual","8h","0.010000%"\n"2024-01-01 00:00:00","BTCUSDT Perpetual","8h","-0.020000%"\n',
  ])("a long of 2 at 50,000 pays 10: %#", async (text) => {
    expect(await paid(text)).toBeCloseTo(-10, 6);
  });

  test("a file that may be in percent, or is of another time, is refused", async () => {
    await expect(paid("time,rate\n2024-01-01 08:00,0.01\n")).rejects.toThrow("unit=percent");
    await expect(paid("time,rate\n2023-01-01 08:00,0.0001\n")).rejects.toThrow("ends at");
  });
});

test("conversion is at the latest known rate", async () => {
  const options = { data: written(csv(CLOSES)), size: 1 };
  const fx = written(csv([2, 2, 4, 4, 5]));
  expect(await equityOf(1, { ...options, convert: fx })).toBeCloseTo(1020, 9);
  expect(await equityOf(1, { ...options, convert: `1/${fx}` })).toBeCloseTo(1000.8, 9);
  expect(await equityOf(1, { ...options, convert: fx, to: "2024-01-05" })).toBeCloseTo(1004, 9);
  const closesAlone = written("date,close\n2024-01-01,2\n2024-01-02,3\n");
  await expect(equityOf(1, { ...options, convert: closesAlone })).rejects.toThrow("starts at 2024-01-02");
});

describe("follow", () => {
  const records = CLOSES.map((close, i) => ({ time: dates[i], open: close, high: close, low: close, close }));
  const feeds = { bars: { barLength: "1d", records } };

  test.each([1, -1])("equals run with every option, at a target of %d", async (target) => {
    const at = (
      (root) => (name) =>
        join(root, name)
    )(folder(FILES));
    const options = {
      ...{ cash: 1000, size: 8, pip: 0.01, swap: [-0.5, 0.2], spread: "5bps", leverage: 3, maintenance: 0.05 },
      ...{ interest: at(RATES), marginRate: at(RATES), borrowRate: at(RATES) },
      ...{ funding: at("funding.csv"), convert: at("fx.csv") },
    };
    const live = follow(hold(target), { feeds, ...options });
    for await (const _ of live);
    expect(live.summary().metrics).toEqual((await run(hold(target), { data: at("eurusd.csv"), ...options })).metrics);
  });

  test("refuses a feed that starts before its rates, unless it only warms up", async () => {
    const options = { feeds, cash: 1000, interest: written("date,rate\n2024-01-02,4\n") };
    await expect(follow(hold(0), options).next()).rejects.toThrow("after the window");
    const live = follow(hold(0), { ...options, from: "2024-01-02" });
    for await (const _ of live);
    expect(live.summary().metrics.finalEquity).toBeGreaterThan(1000);
  });
});

describe("terms", () => {
  const setUp = (terms) => {
    const members = { "all/AAA.csv": csv(CLOSES), "all/BBB.csv": csv(CLOSES) };
    const symbols = `date,symbol,close\n${CLOSES.map((close, i) => `${dates[i]},GBP,${close}\n`).join("")}`;
    const root = folder({
      ...FILES,
      ...members,
      "symbols.csv": symbols,
      "eurusd.csv.zst": zstd(Buffer.from(csv(CLOSES))),
      "broker/terms.json": JSON.stringify(terms),
    });
    return { root, terms: join(root, "broker/terms.json") };
  };

  test.each([
    ["bars", { path: "eurusd.csv" }],
    ["EURUSD", { path: "eurusd.csv" }],
    ["eurusd", { path: "eurusd.csv.zst" }],
    ["gbp", { path: "symbols.csv", symbol: "GBP" }],
  ])("a section is found as %s, and options override it", async (section, file) => {
    const { root, terms } = setUp({ size: 1, fee: 9, [section]: { fee: 2, convert: "../fx.csv" }, other: { fee: 7 } });
    const data = { ...file, path: join(root, file.path) };
    const plain = { data, size: 1, convert: join(root, "fx.csv") };
    expect(await equityOf(1, { data, terms })).toBe(await equityOf(1, { ...plain, fee: 2 }));
    expect(await equityOf(1, { data, terms, fee: 1 })).toBe(await equityOf(1, { ...plain, fee: 1 }));
  });

  test("members share a section, and one of their own is refused", async () => {
    const all = strategy({
      name: "all",
      universe: "stocks",
      build: ({ stocks }) => ({ weights: equalWeight(gt(stocks.close, 0)), rebalance: "1d" }),
    });
    const runs = ({ root, terms }, options = { terms }) => [
      async () => (await run(all, { data: join(root, "all"), ...options })).metrics,
      async () => {
        const flags = options.terms ? `--terms ${terms}` : "--cash 1000 --fee 3";
        await auraJson(`sweep hold.js --each all ${flags} --no-store --out out.csv`, { cwd: root });
        return readFileSync(join(root, "out.csv"), "utf8");
      },
    ];
    const shared = setUp({ cash: 1000, all: { fee: 3 } });
    const plain = runs(shared, { cash: 1000, fee: 3 });
    for (const [i, each] of runs(shared).entries()) expect(await each()).toEqual(await plain[i]());
    for (const each of runs(setUp({ all: {}, AAA: { fee: 3 } }))) await expect(each()).rejects.toThrow("AAA alone");
  });

  test.each([
    ["a run", run, (root) => ({ data: join(root, "eurusd.csv") })],
    ["a sweep at several costs", sweep, (root) => ({ data: join(root, "eurusd.csv"), commission: [0, 0.001] })],
    ["a sweep over each member", sweep, (root) => ({ each: join(root, "all") })],
  ])("%s records the terms that it ran on, though their file is edited meanwhile", async (_, work, inputs) => {
    const { root, terms } = setUp({ cash: 1000 });
    // `where` is asked once the prices are loaded, and before the record is written.
    const where = () => {
      writeFileSync(terms, '{ "cash": 5 }');
      return true;
    };
    const store = join(root, ".aura");
    const { id } = await work(strategy({ name: "hold", where, build: () => ({ target: 1 }) }), {
      ...inputs(root),
      terms,
      store,
    });
    expect((await show(id, { store })).request.options.cash).toBe(1000);
  });

  test("an output replaces neither the terms nor any rates", async () => {
    const { root, terms } = setUp({ cash: 1000, eurusd: { convert: "1/../fx.csv" } });
    symlinkSync(terms, join(root, "link.csv"));
    for (const output of ["--equity fx.csv", "--trades rates.csv", "--fills link.csv"]) {
      const { stderr } = await aura(`run hold.js --data eurusd.csv --terms ${terms} --interest ${RATES} ${output}`, {
        cwd: root,
      });
      expect(stderr).toContain("would overwrite an input");
    }
  });
});

describe("the command", () => {
  const RUN = "run hold.js --data eurusd.csv --cash 1000 --pip 0.01";

  test.each(["-0.5,0.2", "bars=-0.5,0.2"])("takes --swap %s, and its report's command runs again", async (swap) => {
    const cwd = folder(FILES);
    const costs = `--swap ${swap} --commission -0.0001 --spread 5bps --convert 1/fx.csv --funding funding.csv`;
    const { metrics } = await auraJson(`${RUN} ${costs} --interest ${RATES} --borrow-rate ${RATES} --report r.html`, {
      cwd,
    });
    const [command] = /(?<=aura )run hold\.js [^"<]*/.exec(readFileSync(join(cwd, "r.html"), "utf8"));
    expect(command).not.toContain(cwd);
    expect((await auraJson(command.replace(/'|&#39;|\\u0027/g, ""), { cwd })).metrics).toEqual(metrics);
  });

  test.each(["--interest", "--margin-rate"])("%s takes no source's name", async (flag) => {
    const { stderr } = await aura(`${RUN} ${flag} bars=4%`, { cwd: folder(FILES) });
    expect(stderr).toContain(`${flag} is for the whole account`);
  });

  test("replay notices changed rates", async () => {
    const cwd = folder(FILES);
    const { id } = await auraJson(`${RUN} --interest ${RATES}`, { cwd });
    expect((await aura(`replay ${id}`, { cwd })).code).toBe(0);
    writeFileSync(join(cwd, "rates.csv"), FILES["rates.csv"].replace("0.073", "0.08"));
    const { code, stdout, stderr } = await aura(`replay ${id}`, { cwd });
    expect(code).not.toBe(0);
    expect(stdout + stderr).toContain("the hash of the rates");
  });

  test("resume refuses changed rates", async () => {
    const cwd = folder(FILES);
    const { id } = await auraJson(`sweep hold.js --data eurusd.csv --cash 1000 --interest ${RATES}`, { cwd });
    writeFileSync(join(cwd, "rates.csv"), FILES["rates.csv"].replace("0.073", "0.08"));
    expect((await aura(`resume ${id}`, { cwd })).stderr).toContain("the hash of the rates");
  });
});
