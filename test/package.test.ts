import { execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sweep, syntheticBars } from "aura-sim";
import { expect, test } from "vitest";
import { folder, ROOT } from "./support/cli.js";
import { toCsv } from "./support/prices.js";
import { HONEST } from "./support/strategy-files.js";

const shell = (command, cwd) => execSync(command, { cwd, encoding: "utf8", stdio: "pipe" });

/** Packs a copy without its scripts, since `prepare` would rebuild dist/ under the other tests. */
function pack() {
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const copy = folder({ "package.json": JSON.stringify(manifest) });
  for (const name of manifest.files) {
    if (existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  return join(copy, JSON.parse(shell("npm pack --json", copy))[0].filename);
}

test("the packed package works in an empty folder", { timeout: 300_000 }, async () => {
  const data = syntheticBars({ bars: 500 });
  const app = folder({
    "package.json": "{}",
    "bars.csv": toCsv(data),
    "mine.ts": HONEST,
    "check.mjs": 'import { sma } from "aura-sim"; import { checkNode } from "aura-sim/testing"; checkNode(sma);',
    "script.mjs": `import { sweep } from "aura-sim";
      console.log((await sweep("mine.ts", { data: "bars.csv", params: { length: "2..9" } })).digest);`,
  });
  shell(`npm install --prefer-offline --no-audit --no-fund "${pack()}"`, app);

  expect(shell("npx --no-install aura demo", app)).toMatch(/^Synthetic prices.*ranked by sharpe.*Identical/s);

  const swept = JSON.parse(shell("npx --no-install aura sweep mine.ts --data bars.csv -p length=2..9 --json", app));
  // The close is its own average of one.
  const { best } = await sweep("sma-cross", { data, params: { fast: 1, slow: "2..9" } });
  expect(swept).toMatchObject({ sets: 8, best: { params: { length: best.params.slow }, metrics: best.metrics } });
  expect(shell("node script.mjs", app)).toBe(`${swept.digest}\n`);

  expect(shell("node check.mjs", app)).toBe("");

  const installed = join(app, "node_modules/aura-sim");
  const { exports } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  expect(readFileSync(join(installed, exports["."].types), "utf8")).toContain("SweepOptions");
});
