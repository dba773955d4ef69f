// Prints what the heap did over some cycles of the built Sim: node measure-heap.mjs CYCLES [leaky]
import { GCProfiler, getHeapStatistics } from "node:v8";
import { Sim, Sma, Sub } from "../../dist/index.js";

const [cycles, leaky] = [Number(process.argv[2]), process.argv[3] === "leaky"];
const prices = Float64Array.from({ length: 1024 }, (_, i) => (110_000 + ((i * i) % 977)) / 1e5);
const counter = {
  runs: 0,
  litter: [],
  schema: () => ({ inputs: [{ kind: "f64", lookback: 8 }], output: "bool" }),
  eval(ctx) {
    this.runs++;
    if (leaky) this.litter = [ctx.f64(0)];
    ctx.emitBool(ctx.f64(0) > ctx.window(0).at(ctx.window(0).length - 1));
  },
};
const sim = Sim.bootstrap(
  [new Sma(10), new Sma(30), new Sub(), counter],
  [0, 1].map((node) => ({ node, slot: 0 })),
  [
    { from: 0, to: 2, slot: 0 },
    { from: 1, to: 2, slot: 1 },
    { from: 2, to: 3, slot: 0 },
  ],
  "f64",
  3,
);

function drive(count) {
  for (let i = 0; i < count; i++) {
    sim.push(0, prices[i % prices.length]);
    sim.step();
  }
}

// V8 boxes doubles until it has optimised the loop.
for (let round = 0; round < 200; round++) drive(5000);
counter.runs = 0;
globalThis.gc();
const profiler = new GCProfiler();
profiler.start();
const before = getHeapStatistics().used_heap_size;
drive(cycles);
const bytes = getHeapStatistics().used_heap_size - before;
console.log(JSON.stringify({ runs: counter.runs, collections: profiler.stop().statistics.length, bytes }));
