import { highest, lag, lowest, run, strategy } from "aura-sim";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { rowsOf } from "../../../src/core/table.js";
import { bars as barsOf, HOUR } from "../../support/prices.js";
import { reference } from "../../support/reference-data.js";
import { metricOf, prepare } from "./trace.js";

describe.each(["sim", "block"])("on the %s executor", (executor) => {
  /** Takes a step at each close. `heard` lists the calls, with a fill as `buy 1 at 100`. */
  async function play(rows, steps, { onFill, data = { bars: barsOf(rows) }, ...options } = {}) {
    const heard = [];
    const script = (sources) => {
      const { bars } = sources;
      let count = 0;
      return {
        onBar() {
          heard.push("bar");
          steps[count++]?.(bars, sources);
        },
        onFill(fill) {
          heard.push(`${fill.side} ${fill.units} at ${fill.price}`);
          onFill?.(fill, bars);
        },
        onTrade: () => void heard.push("trade"),
      };
    };
    const input = strategy({ name: "steps", sources: Object.keys(data), script });
    const trace = (await prepare(input, { data, pip: 1, ...options })).trace(executor);
    const fills = heard.filter((call) => call.includes(" at "));
    return { heard, fills, trades: [...rowsOf(trace.trades)], metric: (name) => metricOf(trace, name) };
  }
  const buy = (order) => (bars) => bars.buy(order);
  const sell = (order) => (bars) => bars.sell(order);
  const all =
    (...steps) =>
    (...given) => {
      for (const step of steps) step(...given);
    };
  const stopAt = (price) => (bars) => {
    bars.entries[0].stopAt = price;
  };
  const cash = 10_000;

  test("a pyramid on Google ends as in backtesting.py", { tags: ["reference-data"] }, async () => {
    let entries = 0;
    const pyramid = strategy({
      name: "pyramid",
      build: ({ bars }) => ({ watch: { top: lag(highest(bars.high, 20)), floor: lag(lowest(bars.low, 10)) } }),
      script: ({ bars }) => ({
        onBar({ top, floor }) {
          if (bars.close < floor) bars.flatten();
          else if (bars.close > top && bars.entries.length < 4) bars.buy({ units: 10, stopAt: bars.close - 25 });
        },
        onFill({ side }) {
          if (side === "buy") entries++;
        },
      }),
    });
    const set = await prepare(pyramid, { data: reference("data/goog-d1.csv"), cash: 100_000 });
    const trace = set.trace(executor);
    expect(metricOf(trace, "finalEquity")).toBeCloseTo(115_843.1, 6);
    // 2010-04-16 opens at 563, below its order's stop of 570.30. backtesting.py counts that as a 134th entry, which it
    // stops at the same price.
    expect([entries, metricOf(trace, "skippedEntries")]).toEqual([133, 1]);
  });

  test("a stop that was moved at a close holds in the next bar", async () => {
    const { fills } = await play([100, 100, 110, [110, 110, 85, 86]], [buy({ stopAt: 90 }), null, stopAt(104)]);
    expect(fills).toEqual(["buy 1 at 100", "sell 1 at 104"]);
  });

  test("stopAt is a price, wherever the fill is", async () => {
    const { fills } = await play([100, 102, [101, 101, 94, 96]], [buy({ stopAt: 95 })]);
    expect(fills).toEqual(["buy 1 at 102", "sell 1 at 95"]);
  });

  test.each([94, 95])("a fill at %d with stopAt 95 is skipped", async (price) => {
    const { fills, metric } = await play([100, price, 100], [buy({ stopAt: 95 })]);
    expect([fills, metric("skippedEntries")]).toEqual([[], 1]);
  });

  test("a stop-out loses what was risked", async () => {
    const { fills, trades } = await play([51, 50, [50, 50, 47, 47]], [buy({ risk: 0.01, stopAt: 48 })], { cash });
    expect(fills).toEqual(["buy 50 at 50", "sell 50 at 48"]);
    expect(trades[0].profit).toBeCloseTo(-100, 9);
  });

  test("entries make one trade, and the oldest closes first", async () => {
    const seen = [];
    const look = ({ averagePrice, entries }) => seen.push([averagePrice, ...entries.map(({ price }) => price)]);
    const one = { units: 1 };
    const { trades, metric } = await play([100, 100, 90, 98, 90], [buy(one), buy(one), all(look, sell(one)), look], {
      cash,
    });
    expect(seen).toEqual([
      [95, 100, 90],
      [90, 90],
    ]);
    expect(trades).toHaveLength(1);
    expect(metric("finalEquity")).toBeCloseTo(cash - 2, 9);
  });

  test("one entry's take can move another's stop", async () => {
    const onFill = ({ reason }, bars) => reason === "take" && stopAt(100)(bars);
    const steps = [all(buy({ units: 1, takeAt: 105 }), buy({ units: 1 }))];
    const { trades } = await play([100, 100, [101, 106, 101, 105], [104, 104, 97, 98]], steps, { cash, onFill });
    expect(trades).toMatchObject([{ profit: expect.closeTo(5, 9), reason: "stop" }]);
  });

  test.each([
    [99.5, "buy 1 at 101", 0],
    [98, "sell 1 at 99", 1],
  ])("of a group of two stops, with a low of %d, one fills: %s", async (low, fill, ambiguous) => {
    const steps = [all(buy({ stopEntry: 101, group: 1 }), sell({ stopEntry: 99, group: 1 }))];
    const { fills, metric } = await play([100, [100, 102, low, 101.5], [100, 110, 90, 100]], steps);
    expect([fills, metric("ambiguousBars")]).toEqual([[fill], ambiguous]);
  });

  test("limits that the open has passed fill there", async () => {
    const { fills } = await play(
      [100, [95, 97, 93, 94]],
      [all(...[98, 96, 94].map((limitEntry) => buy({ limitEntry })))],
    );
    expect(fills).toEqual(["buy 1 at 95", "buy 1 at 95", "buy 1 at 94"]);
  });

  test("a trade within one bar is heard of before that bar", async () => {
    const { heard } = await play([100, [100, 101, 97, 99]], [buy({ stop: 2 })]);
    expect(heard).toEqual(["bar", "buy 1 at 100", "sell 1 at 98", "trade", "bar"]);
  });

  test("an order for the barred side closes, and opens nothing", async () => {
    const { fills } = await play([100, 101, 102, 103], [sell(), buy(), sell({ size: 3 })], { side: "long" });
    expect(fills).toEqual(["buy 1 at 102", "sell 1 at 103"]);
  });

  test("what a reversal by units opens is one target", async () => {
    const { trades } = await play([100, 100, 100, 90], [buy({ units: 10 }), sell({ units: 20 })], { cash });
    expect(trades[1]).toMatchObject({ side: "short", size: 1, units: 10, pips: 10 });
  });

  test("units are not opened without equity", async () => {
    const { fills, trades } = await play([100, 100, 50, 200], [buy({ units: 1000 }), sell({ units: 2000 })], { cash });
    expect(fills).toEqual(["buy 1000 at 100", "sell 1000 at 50"]);
    expect(trades).toHaveLength(1);
  });

  test("a trade's best and worst follow the path that stands", async () => {
    const steps = [all(buy({ stop: 3 }), buy({ stop: 5 }))];
    const { trades } = await play([100, 100, [100, 104, 90, 92]], steps);
    expect(trades).toMatchObject([{ bestPips: 4, worstPips: -5, exitPrice: 95 }]);
  });

  test("a level that waited for a long bar does not undo a later one", async () => {
    const data = {
      bars: barsOf([100, 100, 100, [100, 100, 90, 95]], { step: 2n * HOUR }),
      fast: barsOf(Array(8).fill(1)),
    };
    const trading = (_, { fast }) => fast.flatten();
    const { fills } = await play([], [trading, buy(), null, null, stopAt(92), stopAt(97)], { data });
    expect(fills).toEqual(["buy 1 at 100", "sell 1 at 97"]);
  });

  test("an order that has filled is not mistaken for a later one of another source", async () => {
    const data = { bars: barsOf([100, 100, 100]), other: barsOf([10, 10, 8]) };
    let first = null;
    const steps = [
      (bars) => {
        first = bars.buy();
      },
      (_, { other }) => {
        other.buy({ limitEntry: 9 });
        expect(first.working).toBe(false);
        first.cancel();
      },
    ];
    expect((await play([], steps, { data })).fills).toEqual(["buy 1 at 100", "buy 1 at 8"]);
  });

  test("a bar in which orders meet can ruin an account of several sources", async () => {
    const data = { bars: barsOf([100, 100, [100, 100, 80, 100]]), other: barsOf([10, 10, 10]) };
    const steps = [
      all(buy({ units: 999 }), buy({ units: 1, limitEntry: 99 }), (_, { other }) => other.buy({ units: 1 })),
    ];
    const { trades, metric } = await play([], steps, { data, cash, pointValue: 1 });
    expect(metric("ruined")).toBe(1);
    expect(trades[0].exitPrice).toBeCloseTo(89.999, 9);
  });
});

test("selling a position in equal parts ends flat, whatever its units", async () => {
  const data = barsOf(Array(70).fill(100));
  const cases = [fc.double({ min: 1e-3, max: 1e7, noNaN: true }), fc.integer({ min: 2, max: 60 })];
  await fc.assert(
    fc.asyncProperty(...cases, async (units, parts) => {
      const script = ({ bars }) => {
        let count = 0;
        return {
          onBar() {
            if (count++ === 0) bars.buy({ units: (units * Math.PI) / 3 });
            else if (count <= parts + 1) bars.sell({ units: (units * Math.PI) / 3 / parts });
          },
        };
      };
      const { trades } = await run(strategy({ name: "parts", script }), { data, cash: 1e10 });
      expect([...trades].map(({ open }) => open)).toEqual([false]);
    }),
    { numRuns: 60 },
  );
});
