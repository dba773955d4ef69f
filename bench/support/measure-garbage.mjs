// Prints the bytes that each standard node allocates a step, on prices and on 17-digit values:
// node --import tsx --expose-gc --no-concurrent-recompilation measure-garbage.mjs [NODE...]
import { GCProfiler, getHeapStatistics } from "node:v8";
import { Interpreter } from "../../src/engine/interpreter.js";
import { argsOf, createBehaviour, toInstance } from "../../src/engine/template.js";
import { buildTemplate } from "../../src/engine/template-builder.js";
import { lowerNode } from "../../src/graph/program/call.js";
import { Input, literal } from "../../src/graph/program/terms.js";
import * as aura from "../../src/index.js";

const ROWS = 4096;
const STEPS = 50_000;
const { time, columns } = aura.syntheticBars({ bars: ROWS, barLength: "1m" });
const conditions = columns.close.map((close, row) => +(close > columns.open[row]));
const TEXTURES = { prices: (price) => price, long: (price) => price * Math.PI };

/** What the node compiles to, alone in an interpreter, and a column of values for each of its slots. */
function wire(definition, texture) {
  const slots = definition.inputs.flatMap(({ fields, kind }, i) =>
    (fields ?? [kind === "timestamp" ? "time" : ["close", "open", "high"][i]]).map((field) => {
      if (field === "time") return { kind: "timestamp", values: time };
      return kind === "bool" ? { kind, values: conditions } : { kind: "f64", values: columns[field].map(texture) };
    }),
  );
  const args = definition.args.map((arg) => (arg.type === "text" ? arg.default : literal(arg.default ?? 14)));
  const inputs = slots.map(({ kind }, slot) => new Input(slot, kind));
  const sources = slots.map(({ kind }) => ({ label: kind, kind }));
  const kept = lowerNode(definition, inputs, args);
  const { plan, nodes } = buildTemplate(sources, [], { kept, instances: () => 1 }).template;
  const members = plan.groups.flat();
  const instances = members
    .map((member) => nodes[member])
    .map((node) => toInstance(node, argsOf(node, []), createBehaviour(node, argsOf(node, []))));
  return {
    sim: new Interpreter(plan, members, instances, [...slots.keys()]),
    slots: slots.map(({ values }) => values),
  };
}

function drive({ sim, slots }, steps) {
  for (let step = 0; step < steps; step++) {
    for (let slot = 0; slot < slots.length; slot++) {
      const column = sim.column(slot);
      if (slots[slot] === time) column.pushWide(time, step % ROWS);
      else column.pushNumber(slots[slot][step % ROWS]);
      column.publish(sim.cycle);
    }
    sim.step();
    sim.cycle++;
  }
}

function bytesPerStep(wired) {
  globalThis.gc();
  const profiler = new GCProfiler();
  profiler.start();
  let bytes = -getHeapStatistics().used_heap_size;
  drive(wired, STEPS);
  bytes += getHeapStatistics().used_heap_size;
  for (const { beforeGC, afterGC } of profiler.stop().statistics) {
    bytes += beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  }
  return Math.round(bytes / STEPS);
}

// A node that looks across members cannot be wired without a universe.
const definitions = new Map(
  Object.entries(aura).flatMap(([name, { definition }]) =>
    definition && !definition.across ? [[name, definition]] : [],
  ),
);
const names = process.argv.length > 2 ? process.argv.slice(2) : definitions.keys();
const report = {};
for (const name of names) {
  report[name] = {};
  for (const [key, texture] of Object.entries(TEXTURES)) {
    const wired = wire(definitions.get(name), texture);
    // V8 boxes doubles until it has optimised the step.
    for (let round = 0; round < 15; round++) drive(wired, ROWS);
    report[name][key] = bytesPerStep(wired);
  }
}
console.log(JSON.stringify(report));
