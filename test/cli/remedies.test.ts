import { expect, test } from "vitest";
import { aura, folder } from "../support/cli.js";

const csv = (header, cells) => `${[header, ...[1, 2, 3, 4].map((day) => `2024-01-0${day},${cells}`)].join("\n")}\n`;
const PRICES = csv("date,close", "100");
const FILES = {
  "u/A.csv": PRICES,
  "u/B.csv": PRICES,
  "fx.csv": csv("date,open,high,low,close", "2,2,2,2"),
  "EUR=fx.csv": csv("date,open,high,low,close", "2,2,2,2"),
  "wide.csv": csv("date,A,B", "1,2"),
  "doubtful.csv": "date,rate\n01/02/2023,3.5\n",
  "s.js": `import { strategy } from "aura-sim";
    export default strategy({ name: "s", universe: "u", build: () => ({ weights: 0.5, rebalance: "1d" }) });`,
};
const run = (flags) => aura(`run s.js --data u ${flags}`, { cwd: folder(FILES) });

test.each([
  ["--benchmark", "wide.csv"],
  ["--convert", "wide.csv"],
  ["--interest", "doubtful.csv"],
])("the file of %s is not told to use a flag of --data", async (flag, file) => {
  const { stderr } = await run(`${flag} ${file}`);
  expect(stderr).toContain(`; ${flag} takes no options for reading`);
  expect(stderr.match(/--[a-z-]+/g)).toEqual([flag]);
});

test("weights that buy less than a lot are not told to use --size", async () => {
  const { stderr } = await run("--cash 1000 --lot 100");
  expect(stderr).toContain("its weight's share of --cash comes to at least one --lot");
});

test.each(["fx.csv", "1/fx.csv", "inverse"])("--convert A=%s names an unknown source", async (value) => {
  expect((await run(`--convert A=${value}`)).stderr).toContain("--convert names the source A, which is unused");
});

test("a file for --convert may have = in its name", async () => {
  expect(await run("--convert EUR=fx.csv")).toMatchObject({ code: 0 });
});
