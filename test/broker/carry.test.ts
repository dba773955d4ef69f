import { join } from "node:path";
import * as aura from "aura-sim";
import { describe, expect, test } from "vitest";
import { folder } from "../support/cli.js";

const HOUR = 3_600_000;

/** Bars of a length from a time on. A number is a bar of four equal prices. */
function barsFrom(start, hours, rows) {
  const bars = rows.map((row) => (Array.isArray(row) ? row : [row, row, row, row]));
  const column = (field) => Float64Array.from(bars, (bar) => bar[field]);
  const offsets = Array.isArray(hours) ? hours : bars.map((_, row) => row * hours);
  return {
    time: BigInt64Array.from(offsets, (offset) => BigInt(Date.parse(start) + offset * HOUR) * 1_000_000n),
    open: column(0),
    high: column(1),
    low: column(2),
    close: column(3),
    barLength: Array.isArray(hours) ? "1d" : `${hours}h`,
  };
}

const days = (rows) => barsFrom("2024-01-02", 24, rows);

/** Holds a target from the second bar on, on both executors. */
async function hold(target, data, options) {
  const strategy = aura.strategy({ name: "hold", build: () => ({ target }) });
  const result = await aura.run(strategy, { data, ...options });
  const swept = await aura.sweep(strategy, { data, workers: 1, ...options });
  expect(swept.top[0].metrics).toEqual(result.metrics);
  return result;
}

describe("interest", () => {
  test("cash earns for each calendar day, and no more than that counts for the Sharpe ratio", async () => {
    const weekend = barsFrom("2024-01-05", [0, 72], [1, 1]);
    expect((await hold(0, weekend, { cash: 1000, interest: "3.65%" })).metrics.finalEquity).toBeCloseTo(1000.3, 9);
    const { metrics } = await hold(0, days([1, 1, 1, 1, 1]), { cash: 1000, interest: "5%" });
    expect(metrics.sharpe).toBeNull();
  });

  test("a short pays for its borrowing", async () => {
    const { metrics } = await hold(-1, days([100, 100, 100]), { cash: 1000, size: 10, borrowRate: "7.3%" });
    expect(metrics.finalEquity).toBeCloseTo(999.8, 9);
  });

  test("cash below zero pays the margin rate", async () => {
    const { metrics } = await hold(1, days([100, 100, 100]), { cash: 1000, size: 20, marginRate: "7.3%" });
    expect(metrics.finalEquity).toBeCloseTo(999.8, 9);
  });

  test("a rate that may be percent or a share is refused", async () => {
    await expect(hold(0, days([1, 1]), { cash: 1000, interest: 4 })).rejects.toThrow("such as 4%");
  });
});

describe("swap", () => {
  const flat = (count) => Array(count).fill(1);
  const terms = { pip: 0.0001, swap: "-0.5,0.2" };

  test.each(["open", "close"])("Wednesday counts three times, with fills at the %s", async (fill) => {
    const data = barsFrom("2024-01-02T16:00Z", 1, flat(49));
    expect((await hold(1, data, { ...terms, fill })).metrics.netPips).toBe(-2);
    expect((await hold(-1, data, { ...terms, fill })).metrics.netPips).toBeCloseTo(0.8, 9);
  });

  test("a week has seven nights, in daily bars too", async () => {
    expect((await hold(1, days(flat(8)), terms)).metrics.netPips).toBe(-3.5);
  });

  test("the rollover follows New York's clock", async () => {
    const until2130 = (date) => hold(1, barsFrom(`${date}T18:30Z`, 1, flat(3)), terms);
    expect((await until2130("2024-03-07")).metrics.netPips).toBe(0);
    expect((await until2130("2024-03-14")).metrics.netPips).toBe(-0.5);
  });
});

test.each(["open", "close"])("funding is on the last close known at its time, with fills at the %s", async (fill) => {
  const data = barsFrom("2024-01-02", [0, 24, 48, 96], [100, 100, 200, 400]);
  const paidAt = async (time) => {
    const path = folder({ "funding.csv": `time,percent\n2024-01-01T00:00Z,0\n${time},1\n` });
    return -(await hold(1, data, { cash: 1000, size: 1, fill, funding: join(path, "funding.csv") })).metrics.carry;
  };
  expect(await paidAt("2024-01-04T23:00Z")).toBeCloseTo(1, 9);
  expect(await paidAt("2024-01-05T00:00Z")).toBeCloseTo(2, 9);
  expect(await paidAt("2024-01-06T00:00Z")).toBeCloseTo(2, 9);
});

test("a result in the quote currency is valued at one over the price", async () => {
  const { metrics } = await hold(1, days([100, 100, 101]), { cash: 10_000, size: 100_000, convert: "inverse" });
  expect(metrics.finalEquity).toBeCloseTo(10_990.1, 2);
});

test("an order is cut down to the leverage", async () => {
  const { trades } = await hold(1, days([100, 100, 101]), { cash: 1000, size: 100, leverage: 5 });
  expect(trades[0].units).toBe(50);
});

test("a margin call closes the position inside the bar, and leaves the account open", async () => {
  const terms = { cash: 1000, size: 100, maintenance: 0.05 };
  const { trades, metrics } = await hold(1, days([100, 100, [100, 100, 80, 99]]), terms);
  expect(trades.map(({ reason }) => reason)).toEqual(["margin"]);
  expect(trades[0].exitPrice).toBeCloseTo(94.7368, 4);
  expect(metrics.finalEquity).toBeCloseTo(473.68, 2);
  expect(metrics.ruined).toBe(0);
});

test("costs may be basis points, and a commission a rebate", async () => {
  const paid = async (costs) =>
    (await hold(1, days([100, 100, 100]), { cash: 1000, size: 10, ...costs })).metrics.costsPaid;
  expect(await paid({ spread: "10bps", slippage: "5bps" })).toBeCloseTo(1, 9);
  expect(await paid({ commission: -0.001 })).toBeCloseTo(-1, 9);
});
