// Remakes docs/report.png: the report of `aura demo`, down to its heat map.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../test/support/launch.js";

const WIDTH = 1100;
const MARGIN = 12;

const browser = await launchChromium();
const folder = mkdtempSync(join(tmpdir(), "aura-screenshot-"));
try {
  const report = join(folder, "demo.html");
  execFileSync(process.execPath, ["dist/aura.js", "demo", "--report", report]);
  const page = await browser.newPage({ offline: true, viewport: { width: WIDTH, height: 800 } });
  await page.goto(pathToFileURL(report).href);
  const bottom = await page
    .getByRole("region", { name: "The grid" })
    .evaluate((map) => map.getBoundingClientRect().bottom);
  const clip = { x: 0, y: 0, width: WIDTH, height: Math.ceil(bottom) + MARGIN };
  await page.screenshot({ path: "docs/report.png", fullPage: true, clip });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
