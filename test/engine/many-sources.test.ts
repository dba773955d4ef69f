import fc from "fast-check";
import { expect, test } from "vitest";
import { addAll, Worklist } from "../../src/core/worklist.js";
import { BlockBounds } from "../../src/engine/block/block-bounds.js";
import { bySchedule } from "../../src/engine/feed.js";
import { Sim } from "../../src/engine/sim.js";
import { TimeQueue } from "../../src/engine/timeline/time-queue.js";
import { planGraph } from "../../src/graph/plan.js";

const range = (length) => Array.from({ length }, (_, i) => i);
const schemaOf = (inputs, spec = {}) => ({
  inputs: range(inputs).map(() => ({ kind: "f64", lookback: 1, ...spec })),
  output: "f64",
});

test("a worklist gives its members in order, each once", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(4999)), fc.array(fc.nat(4999)), fc.nat(4999), (members, joined, later) => {
      const worklist = new Worklist(5000);
      const list = joined.reduce((rest, member) => worklist.join(rest, member), undefined);
      const all = [...members, ...joined];
      const sorted = [...new Set(all.some((member) => member < later) ? [...all, later] : all)].sort((a, b) => a - b);
      for (const _ of range(2)) {
        for (const member of members) worklist.add(member);
        addAll(list);
        const taken = [];
        for (let at = worklist.take(); at >= 0; at = worklist.take()) {
          taken.push(at);
          if (at < later) worklist.add(later);
        }
        expect(taken).toEqual(sorted);
      }
    }),
  );
});

test("the merge's queue tells apart times that differ by a nanosecond", () => {
  const time = fc.tuple(fc.constantFrom(-(2n ** 62n), 0n, 2n ** 62n), fc.bigInt(-3n, 3n)).map(([a, b]) => a + b);
  fc.assert(
    fc.property(fc.array(time), (times) => {
      const queue = new TimeQueue(times.length);
      for (const [index, each] of times.entries()) queue.push(index, each);
      expect(times.map(() => times[queue.takeBy(2n ** 63n)])).toEqual(times.toSorted((a, b) => Number(a - b)));
    }),
  );
});

test("a node is told its listed slots that are fresh: the prompt ones in eval, and all of them in after", () => {
  const seen = [];
  const slotsOf = (ctx) => range(ctx.freshCount).map((i) => ctx.freshSlot(i));
  const wide = {
    schema: () => ({
      ...schemaOf(0),
      inputs: [
        ...schemaOf(2000, { optional: true, listed: true }).inputs,
        ...schemaOf(1, { late: true, listed: true }).inputs,
      ],
    }),
    eval(ctx) {
      seen.push(slotsOf(ctx));
      ctx.emit(1);
    },
    after: (ctx) => seen.push(slotsOf(ctx)),
  };
  const targets = range(2000).map((slot) => ({ node: 0, slot, source: slot }));
  const sim = Sim.bootstrap([wide], targets, [{ from: 0, to: 0, slot: 2000 }], range(2000).fill("f64"), 0);
  for (const sources of [[1999, 7, 7], [], [3]]) {
    for (const source of sources) sim.push(source, 1);
    sim.step();
  }
  expect(seen.map((slots) => slots.sort((a, b) => a - b))).toEqual([[7, 1999], [7, 1999, 2000], [3], [3, 2000]]);
});

test("a node that emits in after is stopped, since its readers have had their turn", () => {
  const node = { schema: () => schemaOf(1), eval() {}, after: (ctx) => ctx.emit(1) };
  const sim = Sim.bootstrap([node], [{ node: 0, slot: 0 }], [], "f64", 0);
  sim.push(0, 1);
  expect(() => sim.step()).toThrow("after must not emit");
});

test.each([
  ["sources that never meet fill their lanes", range(50).map((source) => [source]), 50 * 16],
  ["sources that meet in pairs share a lane", range(25).map((pair) => [2 * pair, 2 * pair + 1]), 50 * 8],
  ["a node that reads them all bounds a block by its cycles", [range(50)], 16],
])("%s", (_, reads, length) => {
  const feeds = range(50).map((source) => ({
    schedule: { rows: 100, cycles: Int32Array.from(range(100), (row) => 50 * row + source) },
  }));
  const plan = planGraph({
    sources: feeds.map(() => ({ label: "source", kind: "f64" })),
    nodes: reads.map((read) => ({
      label: "node",
      schema: schemaOf(read.length),
      inputs: read.map((source) => ({ source })),
    })),
  });
  expect(new BlockBounds(plan, bySchedule(feeds), 5000).endOfBlock(100, 16)).toBe(100 + length);
});
