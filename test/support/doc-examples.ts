import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { syntheticBars } from "aura-sim";
import { expect } from "vitest";
import { BIN, folder, ROOT } from "./cli.js";
import { toCsv } from "./prices.js";

const FENCE = /^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$/gms;

/** A page's fenced blocks, in order: `{ language, title, text }`. */
export function blocksOf(page) {
  const fences = readFileSync(join(ROOT, page), "utf8").matchAll(FENCE);
  return Array.from(fences, ([, language, title, text]) => ({ language, title, text }));
}

/**
 * Follows a page as a reader would, in a folder that has the package, `bars.csv` and `files`.
 * A block with a `title` is saved under that name. In a `console` block, each `$` line is run and must succeed. What
 * it prints must be the lines below it, in which `...` stands for anything.
 */
export function runExamples(page, files = {}) {
  const cwd = folder({
    "package.json": '{ "type": "module" }',
    "bars.csv": toCsv(syntheticBars({ bars: 5000 })),
    ...files,
  });
  const bin = join(cwd, "node_modules/.bin");
  mkdirSync(bin, { recursive: true });
  symlinkSync(ROOT, join(cwd, "node_modules/aura-sim"));
  symlinkSync(BIN, join(bin, "aura"));
  const env = { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` };

  const blocks = blocksOf(page);
  const sessions = blocks.filter(({ language }) => language === "console");
  expect(sessions, `${page} has nothing to run`).not.toEqual([]);
  for (const { language, title, text } of blocks) {
    if (title) writeFileSync(join(cwd, title), text);
    else expect(["js", "ts"], `give this code a title, so that it can be run:\n${text}`).not.toContain(language);
    if (language !== "console") continue;
    for (const step of text.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = step.split("\n");
      const printed = execSync(command, { cwd, env, encoding: "utf8", stdio: "pipe" });
      expect(printed.trim(), `${page}: ${command}`).toMatch(patternOf(shown.join("\n").trim()));
    }
  }
}

function patternOf(shown) {
  const literals = shown.split("...").map((part) => part.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${literals.join(".*")}$`, "s");
}
