import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const SCRIPT = fileURLToPath(new URL("measure-garbage.mjs", import.meta.url));
// Compiling on the main thread keeps the result apart from how busy the machine is.
const FLAGS = ["--expose-gc", "--no-concurrent-recompilation"];
/** Half a boxed double. Measuring takes a little itself. */
const SLACK = 8;

const KNOWN_TO_ALLOCATE = [
  // A time is a bigint.
  ...["dayOfWeek", "timeOfDay", "vwap"],
  // The portable functions are too long to inline.
  ...["exp", "log", "pow"],
  // V8 runs out of room to inline these whole.
  ...["mfi", "slope", "stddev", "stochastic", "wma"],
];

// What V8 inlines differs between its versions.
test.runIf(process.version.startsWith("v20."))("a step of a standard node allocates nothing", () => {
  const report = JSON.parse(execFileSync(process.execPath, [...FLAGS, SCRIPT]));
  const allocating = Object.keys(report).filter((name) => Math.max(...Object.values(report[name])) > SLACK);
  expect(allocating).toContain("timeOfDay");
  expect(allocating.filter((name) => !KNOWN_TO_ALLOCATE.includes(name))).toEqual([]);
});
