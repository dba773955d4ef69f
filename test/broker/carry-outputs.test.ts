import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as aura from "aura-sim";
import { afterAll, describe, expect, test } from "vitest";
import { tradeSchema } from "../../src/backtest/trades.js";
import { TableBuilder } from "../../src/core/table.js";
import { tradeList } from "../../src/report/trades.js";

const DAY = 86_400_000;
const START = Date.parse("2024-01-02");
const folder = mkdtempSync(join(tmpdir(), "aura-carry-"));
afterAll(() => rmSync(folder, { recursive: true }));

function daily(prices) {
  const close = Float64Array.from(prices);
  const time = BigInt64Array.from(prices, (_, row) => BigInt(START + row * DAY) * 1_000_000n);
  return { time, open: close, high: close, low: close, close, barLength: "1d" };
}

const wave = Array.from({ length: 60 }, (_, row) => 100 + Math.round(40 * Math.sin(row / 3) + row) / 4);
const data = daily(wave);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const hold = (target) => aura.strategy({ name: "hold", build: () => ({ target }) });
const swing = aura.strategy({
  name: "swing",
  build: ({ bars }) => ({ target: aura.sign(aura.roc(bars.close, 2)) }),
});

describe("a run", () => {
  test("has no carry and no reduced orders unless its terms do", async () => {
    const { trades, metrics } = await aura.run(swing, { data, cash: 1000 });
    expect(trades[0]).not.toHaveProperty("carry");
    expect(metrics).not.toHaveProperty("carry");
    expect(metrics).not.toHaveProperty("reducedOrders");
    await expect(aura.sweep(swing, { data, rank: "carry" })).rejects.toThrow("carry needs a rate for holding");
  });

  test.each([undefined, "4%"])("adds fills, carry and what is open up to equity, at interest %s", async (interest) => {
    const terms = { cash: 1000, size: 5, fee: 0.1, pip: 0.01, swap: "-2,1", borrowRate: "9%", interest };
    const { fills, trades, metrics } = await aura.run(swing, { data, ...terms });
    const signed = (fill) => (fill.side === "buy" ? fill.units : -fill.units);
    const paid = sum([...fills].map((fill) => signed(fill) * fill.price + fill.costs));
    const held = sum([...fills].map(signed)) * wave.at(-1);
    expect(1000 - paid + held + metrics.carry).toBeCloseTo(metrics.finalEquity, 8);
    const earned = metrics.carry - sum([...trades].map((trade) => trade.carry));
    if (interest) expect(earned).toBeGreaterThan(1);
    else expect(earned).toBeCloseTo(0, 9);
    expect(1000 + sum([...trades].map((trade) => trade.profit)) + earned).toBeCloseTo(metrics.finalEquity, 8);
  });

  test("gives carry in pips without money", async () => {
    const options = { pip: 0.0001, swap: "-0.5,0.2" };
    const { trades, metrics } = await aura.run(hold(1), { data: daily(Array(8).fill(1)), ...options });
    expect([trades[0].carry, metrics.carry]).toEqual([-3.5, -3.5]);
  });

  test("counts the orders that leverage cut down", async () => {
    const { metrics } = await aura.run(hold(1), { data, cash: 1000, size: 50, leverage: 2 });
    expect(metrics.reducedOrders).toBe(1);
  });

  test("takes interest off the benchmark too", async () => {
    const growing = daily(wave.map((_, row) => 100 * 1.0001 ** row));
    const { metrics } = await aura.run(swing, { data, cash: 1000, size: 5, interest: "3.65%", benchmark: growing });
    expect(metrics.informationRatio).toBeCloseTo(metrics.sharpe, 6);
  });

  test("writes carry to the trades' file, the summary and the report", () => {
    const [prices, trades, report] = ["prices.csv", "trades.csv", "report.html"].map((name) => join(folder, name));
    const rows = wave.map((price, row) => [new Date(START + row * DAY).toISOString(), price, price, price, price]);
    writeFileSync(prices, ["time,open,high,low,close", ...rows].join("\n"));
    const command = [join(import.meta.dirname, "../../dist/aura.js"), "run", "sma-cross", "--data", prices];
    const options = [
      "-p",
      "fast=2",
      "-p",
      "slow=5",
      "--pip",
      "0.01",
      "--swap=-2,1",
      "--trades",
      trades,
      "--report",
      report,
    ];
    const printed = execFileSync(process.execPath, [...command, ...options], { cwd: folder, encoding: "utf8" });
    expect(printed).toMatch(/Carry +-?[\d.]+ +pips/);
    expect(readFileSync(trades, "utf8")).toContain("costsPips,carry,reason");
    expect(readFileSync(report, "utf8")).toContain("Carry, pips");
  });

  test("has its margin calls explained in the report", async () => {
    const options = { data: daily([100, 100, 60, 60]), cash: 1000, size: 20, maintenance: 0.25 };
    const { trades } = await aura.run(hold(1), options);
    const table = new TableBuilder(tradeSchema(true, false));
    table.push(trades[0]);
    const axis = { times: { millis: Number }, barAt: Number };
    const { notes } = tradeList(table.table(), [0], axis, { unit: "price", cash: 1000 }, { withPips: false });
    expect(trades[0].reason).toBe("margin");
    expect(notes).toEqual([expect.stringContaining("margin call")]);
  });
});

describe("a script", () => {
  test("is told a trade's carry, and its cash in the account's currency", async () => {
    const seen = { cash: [], carry: [] };
    const script = ({ bars }, _, account) => ({
      onBar() {
        seen.cash.push(account.cash);
        if (seen.cash.length === 1) bars.sell({ units: 1000 });
        if (seen.cash.length === 2) bars.flatten();
      },
      onTrade: (trade) => void seen.carry.push(trade.carry),
    });
    const options = { data: daily([150, 150, 150, 150]), cash: 5000, convert: "inverse", borrowRate: "36.5%" };
    await aura.run(aura.strategy({ name: "short", script }), options);
    expect(seen.cash[1]).toBeCloseTo(6000, 9);
    expect(seen.carry).toEqual([expect.closeTo(-1, 9)]);
  });
});

test("follow gives the carry of a trade that has closed", async () => {
  const stopped = aura.strategy({ name: "stopped", build: () => ({ target: 1, stop: 3 }) });
  const records = [100, 100, 100, 90].map((close, row) => {
    return { time: new Date(START + row * DAY), open: close, high: close, low: close, close };
  });
  const feeds = { bars: { barLength: "1d", records } };
  const closed = [];
  for await (const update of aura.follow(stopped, { feeds, pip: 0.01, swap: "-1,0" })) closed.push(...update.closed);
  // Wednesday counts three times, and Thursday once.
  expect(closed).toMatchObject([{ carry: -4 }]);
});

describe("a walk", () => {
  const folds = { data, train: "20d", test: "10d", workers: 1, cash: 1000 };

  test.each([0, 1000])("in cash earns every night and has no Sharpe ratio, with minTrades %d", async (minTrades) => {
    const { metrics } = await aura.walk(hold(0), { ...folds, interest: "3.65%", rank: "returnPct", minTrades });
    expect(metrics.finalEquity).toBeCloseTo(1000 * 1.0001 ** 39, 8);
    expect(metrics.carry).toBeCloseTo(metrics.finalEquity - 1000, 8);
    expect([metrics.sharpe, metrics.sortino]).toEqual([null, null]);
  });

  test("of one fold measures as a run of that window does", async () => {
    const terms = { size: 50, leverage: 2, interest: "5%", borrowRate: "3%", benchmark: data };
    const walked = await aura.walk(swing, { ...folds, ...terms, test: "40d", fee: 1e-12 });
    const run = await aura.run(swing, { data, cash: 1000, ...terms, from: "2024-01-22" });
    for (const name of ["carry", "reducedOrders", "sharpe", "sortino", "alphaPct", "beta", "informationRatio"]) {
      expect(run.metrics[name], name).toBeTruthy();
      expect(walked.metrics[name], name).toBeCloseTo(run.metrics[name], 6);
    }
    expect(walked.trades[0].carry).toBeCloseTo(run.trades[0].carry, 9);
  });

  test("of a portfolio has its leverage and turnover", async () => {
    const half = aura.strategy({ name: "half", build: () => ({ weights: 0.5, rebalance: "1d" }) });
    const { metrics } = await aura.walk(half, { ...folds, data: daily(Array(60).fill(10)), rank: "returnPct" });
    expect(metrics.maxLeverage).toBeCloseTo(0.5, 12);
    // Each of four folds buys half the equity and sells it again.
    expect(metrics.turnover).toBeCloseTo(2 / (40 / 365.25), 9);
  });
});
