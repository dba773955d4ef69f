import { inspect } from "node:util";
import { type Order, run, strategy } from "aura-sim";
import { expect, test } from "vitest";
import { bars, DAY } from "../support/prices.js";

const data = bars([100, 102, 104, 106, 108, 110], { step: DAY });

function play(script, options = {}) {
  return run(strategy({ name: "handles", build: () => ({ watch: {} }), script }), { data, pip: 1, ...options });
}

test("an order shows the keys that it was placed with, and cancels itself", async () => {
  let order: Order | undefined;
  const working = [];
  await play(({ bars }) => ({
    onBar() {
      if (order) return;
      const request = { limitEntry: 50, tag: "dip" };
      order = bars.buy(request);
      request.limitEntry = 60;
      working.push(order.working, bars.orders[0] === order);
      order.cancel();
      working.push(order.working);
    },
  }));
  expect(working).toEqual([true, true, false]);
  expect({ ...order }).toEqual({ side: "buy", limitEntry: 50, tag: "dip" });
  expect(inspect(order)).toContain("limitEntry: 50");
});

test.each([
  ["an order's price", (bars) => Object.assign(bars.buy({ limitEntry: 50 }), { limitEntry: 51 }), /cannot be changed/],
  ["an entry's price", (bars) => Object.assign(bars.entries[0], { price: 1 }), /read only/],
  ["a key that an entry lacks", (bars) => Object.assign(bars.entries[0], { stop: 1 }), /not extensible/],
  ["a source's position", (bars) => Object.assign(bars, { position: 0 }), /only a getter/],
])("setting %s is an error", async (_, change, message) => {
  const script = ({ bars }) => ({ onBar: () => (bars.position === 0 ? bars.buy() : change(bars)) });
  await expect(play(script)).rejects.toThrow(message);
});

test.each([
  [{}, [102, 103, 104]],
  [{ fill: "close" }, [100, 101, 102]],
])("the average price follows each fill, with %o", async (options, first) => {
  const averages = [];
  const steps = [(bars) => bars.buy(), (bars) => bars.buy(), (bars) => bars.sell(), (bars) => bars.flatten()];
  await play(({ bars }) => {
    let step = 0;
    return { onBar: () => steps[step++]?.(bars), onFill: () => averages.push(bars.averagePrice) };
  }, options);
  expect(averages).toEqual([...first, Number.NaN]);
});

test("a copy of a source keeps its bar", async () => {
  const seen = [];
  await play(({ bars }) => ({ onBar: () => void seen.push({ ...bars }) }));
  expect(seen.map(({ close }) => close)).toEqual([100, 102, 104, 106, 108, 110]);
});
