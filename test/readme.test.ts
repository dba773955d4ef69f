import { execSync } from "node:child_process";
import { syntheticBars } from "aura-sim";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";
import { blocksOf, runExamples } from "./support/doc-examples.js";
import { toCsv } from "./support/prices.js";

const PAGES = [
  "docs/cli.md",
  "docs/library.md",
  "docs/determinism.md",
  "docs/registry.md",
  "docs/research.md",
  "docs/search.md",
  "docs/walk.md",
  "docs/live.md",
  "docs/managing-trades.md",
];

test.each(PAGES)("the examples of %s print what it shows", (page) => runExamples(page));

test("the README's examples print what it shows", () => {
  const stock = (seed) => [`stocks/${seed}.csv`, toCsv(syntheticBars({ bars: 400, barLength: "1d", seed }))];
  runExamples("README.md", Object.fromEntries(Array.from({ length: 12 }, (_, i) => stock(i + 1))));
});

test("the README's first command runs the demo", () => {
  const [install, demo] = blocksOf("README.md")[0].text.split("\n")[0].split(" && ");
  // Installing again would remove node_modules from under the other tests.
  expect(install).toBe("npm ci");
  expect(execSync(demo, { cwd: ROOT, encoding: "utf8" })).toMatch(/Synthetic prices.*ranked by sharpe.*Identical/s);
});
