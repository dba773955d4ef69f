import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { syntheticBars } from "aura-sim";
import { expect, test } from "vitest";
import { aura, auraJson, folder, ROOT } from "../support/cli.js";
import { runExamples } from "../support/doc-examples.js";
import { toCsv } from "../support/prices.js";
import { dataOf, inShell } from "./read.js";

const CSV = toCsv(syntheticBars({ bars: 1500 }));
const AWKWARD = `-it's $HOME "a=b" \`x\`.csv`;
const GRID = "-p fast=2..4 -p slow=10,20 --workers 1";
const WORK = {
  run: "run sma-cross -p fast=5 --cash 1000 --size 50% --from 2020-01-05 --time-zone +02:00 --fill close",
  sweep: `sweep sma-cross ${GRID} --pip 0.0001 --spread 1 --sample 5 --seed 3 --pbo --rank netPips`,
  walk: `walk sma-cross ${GRID} --train 20d --test 15d --anchored`,
};

const digestOf = (command, cwd) => inShell(command, cwd).digest;

test.each(Object.keys(WORK))(
  "a %s's report reproduces, comes again from its record, and outlives its data",
  async (kind) => {
    const cwd = folder({ [AWKWARD]: CSV });
    const read = (name) => readFileSync(join(cwd, name), "utf8");
    const { id, digest } = await auraJson([...WORK[kind].split(" "), "--data", `./${AWKWARD}`, "--report", "a.html"], {
      cwd,
    });
    const report = dataOf(read("a.html"));
    expect(report).toMatchObject({ kind, digest });
    expect(report.subtitle[0]).toBe(AWKWARD);

    expect(await auraJson("report --out b.html", { cwd })).toEqual({ id, kind, out: "b.html" });
    expect(read("b.html") === read("a.html")).toBe(true);
    expect(digestOf(report.command, cwd)).toBe(digest);

    renameSync(join(cwd, AWKWARD), join(cwd, "moved.csv"));
    const gone = await aura(`report ${id} --out c.html`, { cwd });
    expect(gone).toMatchObject({ code: 0, stderr: expect.stringContaining("the report has no curves") });
    const types = dataOf(read("c.html")).sections.map(({ body }) => body?.type);
    expect(types).not.toContain("timeline");
    expect(types).toContain({ run: "figures", sweep: "heat", walk: "table" }[kind]);

    await auraJson(`report ${id} --out d.html --data moved.csv`, { cwd });
    expect(read("d.html") === read("a.html")).toBe(true);
  },
);

test("the command names each source's file and terms", async () => {
  const cwd = folder({ "a.csv": CSV, "b.csv": toCsv(syntheticBars({ bars: 1400, seed: 2 })) });
  const flags = "--data a=a.csv --data b=b.csv --pip a=0.0001 --pip b=0.01 --spread 1 --no-store --report r.html";
  const { digest } = await auraJson(["run", join(ROOT, "examples/pairs.ts"), ...flags.split(" ")], { cwd });
  expect(digestOf(dataOf(readFileSync(join(cwd, "r.html"), "utf8")).command, cwd)).toBe(digest);
});

test("a report neither replaces an input nor draws other prices", async () => {
  const cwd = folder({ prices: CSV, "other.csv": toCsv(syntheticBars({ bars: 1500, seed: 9 })) });
  await auraJson("run sma-cross --data prices", { cwd });
  for (const [args, message] of [
    ["run sma-cross --data prices --report prices", "would overwrite an input"],
    ["report --out prices", "would overwrite an input"],
    ["report --out r.html --data other.csv", "the data of bars was"],
  ])
    expect(await aura(args, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(readFileSync(join(cwd, "prices"), "utf8")).toBe(CSV);
  expect(readdirSync(cwd)).not.toContain("r.html");
});

test("the demo says where its report is, and replaces only its own", async () => {
  const cwd = folder({ "aura-demo.html": "mine" });
  for (let turn = 0; turn < 2; turn++) expect((await aura("demo", { cwd })).stdout).toMatch(/aura-demo-2\.html\n$/);
  expect(readdirSync(cwd).sort()).toEqual(["aura-demo-2.html", "aura-demo.html"]);
  expect(readFileSync(join(cwd, "aura-demo.html"), "utf8")).toBe("mine");
  expect(dataOf(readFileSync(join(cwd, "aura-demo-2.html"), "utf8"))).toMatchObject({
    command: "aura demo",
    subtitle: expect.arrayContaining(["Synthetic prices"]),
  });
});

test("the examples of docs/reports.md print what it shows", () => runExamples("docs/reports.md"));
