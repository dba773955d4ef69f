import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedPages } from "../../scripts/docs/pages.js";

test.each(generatedPages())("docs/$name is current", ({ file, text }) => {
  expect(readFileSync(file, "utf8"), "run `npm run docs`").toBe(text);
});
