import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { aura, auraJson, folder } from "../support/cli.js";
import { bars, DAY, toCsv } from "../support/prices.js";
import { readCsv, reference } from "../support/reference-data.js";

const daily = (rows) => toCsv(bars(rows, { step: DAY }));

// The close crosses its two-bar average upwards on the third day, and downwards on the fifth.
const SWING = daily([102, 101, 103, [104, 109, 102, 108], 107, [106, 107, 101, 103]]);
const RUN = "run sma-cross --data swing.csv -p fast=1 -p slow=2 --pip 1 --spread 1";

test("run writes the position table, the equity and the plots, and prints a summary", async () => {
  const cwd = folder({ "swing.csv": SWING });
  const { code, stdout } = await aura(`${RUN} --cash 1000 --size 2 --trades t --equity e --series s`, { cwd });
  const day = (n) => expect.stringContaining(`2024-01-0${n}`);
  const near = (value) => expect.closeTo(value, 9);
  const both = { source: "bars", size: 1, units: 2, exitTime: day(6) };
  expect(code).toBe(0);
  expect(readCsv(join(cwd, "t"))).toEqual([
    {
      ...both,
      ...{ side: "long", entryTime: day(4), entryPrice: 104, exitPrice: 106, reason: "signal", open: "false" },
      ...{ pips: 1, costsPips: 1, profit: near(2), costs: near(2), bestPips: 5, worstPips: -2 },
    },
    {
      ...both,
      ...{ side: "short", entryTime: day(6), entryPrice: 106, exitPrice: 103, reason: "open", open: "true" },
      ...{ pips: 2.5, costsPips: 0.5, profit: near(5), costs: near(1), bestPips: 5, worstPips: -1 },
    },
  ]);
  expect(readCsv(join(cwd, "e"))).toEqual(
    [0, 0, 0, 3.5, 2.5, 3.5].map((pips, i) => ({ time: day(i + 1), pips, money: near(1000 + 2 * pips) })),
  );
  expect(readFileSync(join(cwd, "s"), "utf8")).toMatch(
    /^time,fast,slow,position\n2024-01-01.*,102,,0\n2024-01-02.*,101,101.5,0\n/,
  );
  expect(stdout).toMatch(/Net result +3\.5 +pips/);
  expect(stdout).toMatch(/Final equity +1,007\.00/);
});

describe("a sweep", () => {
  // Holds `base - step` below a price of 150 and `base + step` above it, divided by `over`.
  const STEPPED = `
    import { add, div, mul, real, sign, strategy, sub } from "aura-sim";
    export default strategy({
      name: "stepped",
      params: { base: real(0), step: real(0), over: real(1) },
      build: ({ bars }, p) => ({ target: div(add(p.base, mul(p.step, sign(sub(bars.close, 150)))), p.over) }),
    });`;
  const sweep = (prices, flags) => {
    const cwd = folder({ "prices.csv": daily(prices), "stepped.js": STEPPED });
    return { cwd, args: `sweep stepped.js --data prices.csv --workers 1 ${flags}` };
  };
  const best = async (prices, flags) => {
    const { args, cwd } = sweep(prices, flags);
    return (await auraJson(args, { cwd })).best;
  };

  test("ranks a set that never trades below one that loses", async () => {
    const { params, metrics } = await best([100, 99, 97, 96], "-p base=0,1");
    expect(params.base).toBe(1);
    expect(metrics.sharpe).toBeLessThan(0);
  });

  test("keeps a barely trading set from winning with --min-trades", async () => {
    const prices = [140, 140, 160, 160, 140, 140, 145];
    const flags = "-p base=0.5 -p step=0,1 --rank netPips";
    expect((await best(prices, flags)).metrics.trades).toBe(1);
    expect((await best(prices, `${flags} --min-trades 2`)).metrics.trades).toBe(3);
  });

  test("never prefers a ruined account, whatever its ratio", async () => {
    const { args, cwd } = sweep([100, 100, 200, 400, 800, 40], "-p base=0,2 --cash 1000");
    const { top, best, conclusion } = await auraJson(args, { cwd });
    expect(top.map(({ params }) => params.base)).toEqual([0, 2]);
    expect([best, conclusion.verdict]).toEqual([null, expect.stringContaining("without being ruined")]);
  });

  test("fails only the set whose target is infinite", async () => {
    const { args, cwd } = sweep([100, 101, 103], "-p base=1 -p over=0,1 --out rows.csv");
    await aura(args, { cwd });
    expect(readCsv(join(cwd, "rows.csv"))).toMatchObject([
      { trades: null, error: expect.stringMatching(/target of bars is Infinity \(at 2024-01-01/) },
      { trades: 1, netPips: 2, error: null },
    ]);
  });
});

describe("on real prices", { tags: ["reference-data"] }, () => {
  test("stops and takes give every expected row", async () => {
    const cwd = folder();
    const grid = "-p fast=2,5,10 -p slow=20,40 -p stop=0,8,20 -p take=0,8,30 --pip 0.0001 --spread 1 --out rows.csv";
    await auraJson(["sweep", "sma-cross", "--data", reference("data/eurusd-h1.csv"), ...grid.split(" ")], { cwd });
    const expected = readCsv(reference("expected/sma-cross-exits-eurusd-h1.csv"));
    expect(expected).toHaveLength(54);
    expect(readCsv(join(cwd, "rows.csv"))).toMatchObject(
      expected.map((row) => ({ ...row, sharpe: expect.closeTo(row.sharpe, 10) })),
    );
  });

  test("the money account gives backtesting.py's result on GOOG", async () => {
    const cwd = folder();
    const terms = "-p fast=10 -p slow=20 --cash 10000 --size 100% --lot 1 --commission 0.002 --trades trades.csv";
    const args = ["run", "sma-cross", "--data", reference("data/goog-d1.csv"), ...terms.split(" ")];
    expect((await auraJson(args, { cwd })).metrics).toMatchObject({
      trades: 94,
      finalEquity: expect.closeTo(56263.52, 2),
      maxDrawdownPct: expect.closeTo(33.93, 2),
    });
    expect(readCsv(join(cwd, "trades.csv")).filter(({ open }) => open === "true")).toHaveLength(1);
  });
});
