import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./support/cli.js";
import { blocksOf, runExamples } from "./support/doc-examples.js";

const PAGES = [
  "README.md",
  "docs/cli.md",
  "docs/library.md",
  "docs/determinism.md",
  "docs/registry.md",
  "docs/research.md",
  "docs/search.md",
  "docs/live.md",
  "docs/managing-trades.md",
];

test.each(PAGES)("the examples of %s print what it shows", (page) => runExamples(page));

test("the README's first command runs the demo", () => {
  const [install, demo] = blocksOf("README.md")[0].text.split("\n")[0].split(" && ");
  // Installing again would remove node_modules from under the other tests.
  expect(install).toBe("npm ci");
  expect(execSync(demo, { cwd: ROOT, encoding: "utf8" })).toMatch(/Synthetic prices.*ranked by sharpe.*Identical/s);
});

test.each([...PAGES, "docs/architecture.md", "docs/limits.md", "docs/failures.md"])(
  "the links of %s lead to files",
  (page) => {
    const links = Array.from(readFileSync(join(ROOT, page), "utf8").matchAll(/\]\(([^)#:]+)[)#]/g), ([, path]) => path);
    expect(links.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
  },
);
