import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SCRIPT = fileURLToPath(new URL("measure-heap.mjs", import.meta.url));
// Compiling on the main thread keeps the result apart from how busy the machine is.
const FLAGS = ["--expose-gc", "--no-concurrent-recompilation"];
const measure = (...args) => JSON.parse(execFileSync(process.execPath, [...FLAGS, SCRIPT, ...args]));

test("ten million cycles allocate nothing", () => {
  const { runs, collections, bytes } = measure("10000000");
  expect({ runs, collections }).toEqual({ runs: 10_000_000, collections: 0 });
  // With no collection, growth is all that was allocated. Measuring takes a little itself.
  expect(bytes).toBeLessThan(500_000);
});

test("the measurement notices garbage that is not retained", () => {
  expect(measure("1000000", "leaky").collections).toBeGreaterThan(0);
});
