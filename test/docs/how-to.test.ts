import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, syntheticBars } from "aura-sim";
import { expect, test } from "vitest";
import { aura, folder, ROOT } from "../support/cli.js";
import { toCsv } from "../support/prices.js";

const data = syntheticBars({ bars: 1000 });
const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: ["node"] };

// Each TypeScript block is a whole file, named in its first line. One named *.check.ts is a script.
test.each(["writing-strategies.md", "writing-nodes.md"])("the code in %s compiles and runs", async (page) => {
  const text = readFileSync(join(ROOT, "docs", page), "utf8");
  const blocks = (language) =>
    Array.from(text.matchAll(new RegExp(`\`{3}${language}\n(.*?)\`{3}`, "gs")), (it) => it[1]);
  const files = Object.fromEntries(blocks("ts").map((code) => [/^\/\/ (\S+)/.exec(code)[1], code]));
  const cwd = folder({
    ...files,
    "bars.csv": toCsv(data),
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/aura-sim"));
  symlinkSync(join(ROOT, "node_modules/@types"), join(cwd, "node_modules/@types"));
  const tool = (name, ...args) => execFileSync(join(ROOT, "node_modules/.bin", name), args, { cwd, encoding: "utf8" });

  expect(tool("tsc")).toBe("");
  for (const [name, code] of Object.entries(files)) {
    if (name.endsWith(".check.ts")) expect(tool("tsx", name)).toBe("");
    if (!code.includes("export default")) continue;
    expect((await run(join(cwd, name), { data, pip: 0.0001 })).metrics.trades, name).toBeGreaterThan(0);
  }
  const commands = blocks("sh").flatMap((block) => block.trim().split("\n"));
  expect(commands).not.toEqual([]);
  for (const line of commands) {
    const [command, output] = line.replace(/^aura /, "").split(" > ");
    const { code, stdout, stderr } = await aura(command, { cwd });
    expect(code, `${line}: ${stderr}`).toBe(0);
    if (output) writeFileSync(join(cwd, output), stdout);
  }
});
