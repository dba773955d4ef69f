import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { syntheticBars } from "aura-sim";
import { expect, test } from "vitest";
import { aura, folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { strategyWithNode } from "../support/strategy-files.js";

const csv = toCsv(syntheticBars({ bars: 50 }));
const module = (members) => `import { strategy } from "aura-sim";
  const fail = (): never => { throw new Error("no luck\\nat all"); };
  export default strategy({ name: "mine", ${members} });`;
const FILES = {
  "bars.csv": csv,
  "malformed.csv": csv.replace(/^((?:.*\n){6}[^,]*,)[^,]*/, "$1oops"),
  "build.ts": module("build: fail"),
  "where.ts": module("where: fail, build: ({ bars }) => ({ target: bars.close })"),
  "load.ts": module("build: fail()"),
  "node.ts": strategyWithNode('throw new Error("no luck");'),
};

const everyCommand = (rest, ...outcome) => ["run", "sweep", "verify"].map((name) => [`${name} ${rest}`, ...outcome]);

test.each([
  ...everyCommand("sma-cross --data missing.csv", 2, /missing\.csv/),
  ...everyCommand("sma-cross --data bars.csv -p fast=0", 2, /length .*not 0/),
  ...everyCommand("node.ts --data bars.csv", 1, /custom.*no luck/),
  ["sweep sma-cross --data malformed.csv", 2, /line 7\b/],
  ["sweep sma-cross --data bars.csv -p fsat=3", 2, /no parameter fsat; .*fast, slow/],
  ["sweep sma-cross --data bars.csv -p fast=9..2", 2, /fast=9\.\.2 is empty/],
  ["sweep sma-cross --data bars.csv -p fast=2.5", 2, /fast must be a whole number, not 2\.5/],
  ["sweep sma-cross --data bars.csv -p fast=40..50", 2, /where rejects every point/],
  ["sweep sma-cross --data bars.csv -p stop=0,5", 2, /--pip/],
  ["sweep sma-cross --data bars.csv --workers 0", 2, /--workers/],
  ["sweep sma-cross --data bars.csv --out bars.csv", 2, /would overwrite an input/],
  ["sweep sma-cross --data . --out rows.csv", 2, /would be read as prices of \./],
  ["run sma-cross --data ./bars*.csv --trades bars-trades.csv", 2, /would be read as prices/],
  ["sweep sma-cross --data bars.csv --out no/rows.csv", 2, /folder does not exist/],
  ["sweep missing.ts --data bars.csv", 2, /missing\.ts/],
  ["sweep build.ts --data bars.csv --out rows.csv", 2, /threw in build.*no luck/],
  ["sweep where.ts --data bars.csv", 2, /where threw.*no luck/],
  ["sweep load.ts --data bars.csv", 2, /load\.ts.*no luck/],
  ["run sma-cross --data bars.csv -p fast=2..5", 2, /use sweep/],
  ["run sma-cross --data bars.csv -p fast", 2, /name=value/],
  ["run sma-cross", 2, /--data/],
  ["swep", 2, /unknown command.*sweep/],
])("aura %s exits %i with one line, and changes no file", async (args, exit, cause) => {
  const cwd = folder(FILES);
  const { code, stderr } = await aura(args, { cwd });
  expect(stderr).toMatch(/^aura: .+\n$/);
  expect(stderr).toMatch(cause);
  expect(code).toBe(exit);
  // Work that began has a store. Input that was refused must not leave even that.
  const names = readdirSync(cwd).filter((name) => !(exit === 1 && name === ".aura"));
  expect(Object.fromEntries(names.map((name) => [name, readFileSync(join(cwd, name), "utf8")]))).toEqual(FILES);
});
