import { join } from "node:path";
import { formatTime, sweep, syntheticBars } from "aura-sim";
import { describe, expect, test } from "vitest";
import { auraJson, folder } from "../../support/cli.js";
import { toCsv } from "../../support/prices.js";
import { aliasedProject } from "../../support/strategy-files.js";
import { data, project, redisServer, worker } from "./support.js";

const other = (seed) => toCsv(syntheticBars({ bars: 600, seed }));
const times = Array.from(data.time, (time) => formatTime(time));
const every = (rows, rate) =>
  `time,rate\n${times.flatMap((time, i) => (i % rows ? [] : `${time},${rate(i)}\n`)).join("")}`;
const FILES = {
  "signal.csv": toCsv(data)
    .trimEnd()
    .split("\n")
    .map((line, i) => `${line},${i === 0 ? "pred" : i < 20 || i % 7 === 0 ? "" : Math.sin(i / 9)}\n`)
    .join(""),
  "signal.ts": `import { int, strategy } from "aura-sim";
    export default strategy({
      name: "signal", columns: ["pred"], params: { fast: int(1) },
      build: ({ bars }, { fast }) => ({ target: bars.pred * 10 > fast }),
    });`,
  "index.csv": other(2),
  "symbols/A.csv": other(3),
  "symbols/B.csv": other(4),
  "yearly.csv": every(100, (i) => 3 + i / 100),
  "funding.csv": every(8, (i) => (i % 16 ? 0.0001 : -0.0002)),
};
const PLAIN = "sma-cross --data bars.csv --cash 1000";

describe("a worker that has none of the files", { tags: ["redis"] }, () => {
  test.each([
    ["a column with empty cells", "signal.ts --data signal.csv"],
    ["a benchmark", `${PLAIN} --benchmark index.csv`],
    ["each symbol", "sma-cross --each symbols"],
    ["each symbol against a benchmark", "sma-cross --each symbols --cash 1000 --benchmark index.csv"],
    [
      "yearly rates",
      `${PLAIN} --interest yearly.csv --borrow-rate yearly.csv --leverage 2 --size 150% --margin-rate yearly.csv`,
    ],
    ["funding and conversion", `${PLAIN} --funding funding.csv --convert 1/index.csv`],
  ])("gives the local result for %s", async (_, args) => {
    const { url } = await redisServer();
    await worker(url);
    const cwd = project(FILES);
    const command = `sweep ${args} -p fast=2..6 --no-store --workers 1`;
    const local = await auraJson(command, { cwd });
    expect(local.best).toBeTruthy();
    expect(await auraJson(`${command.replace(" --workers 1", "")} --redis ${url}`, { cwd })).toEqual(local);
  });
});

test("a worker follows a strategy's tsconfig paths from any folder", { tags: ["redis"] }, async () => {
  const { url } = await redisServer();
  const [mine, theirs] = [0, 1].map(() => join(folder(aliasedProject(0.001)), "strategies/mine.ts"));
  await worker(url, { nodes: [theirs] });
  const options = { data, params: { length: "2..9" } };
  expect((await sweep(mine, { ...options, redis: url })).digest).toBe((await sweep(mine, options)).digest);
});
