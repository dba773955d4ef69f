import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BROWSER_PATHS } from "../test/support/browser-paths.js";
import { launchChromium } from "../test/support/launch.js";
import { aura } from "./support/built.js";
import { type Context, Skipped } from "./support/context.js";
import { race, target } from "./support/race.js";

export default async function report({ scale, folder }: Context): Promise<void> {
  const [bars, side] = scale([1_000_000, 1_000], [10_000, 30]);
  const terms = { pip: 0.0001, spread: 1, cash: 10_000, size: 10 };
  const long = aura.syntheticBars({ bars, barLength: "1m" });
  const short = { ...terms, data: aura.syntheticBars({ bars: 2_000 }), onRows: () => {} };
  const makers: Record<string, (onReport: (html: string) => void) => Promise<unknown>> = {
    [`a run of ${bars} bars`]: (onReport) => aura.run("sma-cross", { ...terms, data: long, onReport }),
    [`a sweep of ${side * side} sets`]: (onReport) =>
      aura.sweep("sma-cross", {
        ...short,
        params: { fast: `1..${side / 10}`, slow: `101..${100 + side / 5}`, stop: "1..50" },
        onReport,
      }),
    [`a walk of ${bars} bars`]: (onReport) =>
      aura.walk("sma-cross", { ...terms, data: long, params: { fast: "5,10" }, train: "3d", test: "3d", onReport }),
  };
  const files = Object.keys(makers).map((name, i) => ({ name, path: join(folder, `${i}.html`) }));
  for (const { name, path } of files) {
    await makers[name]((html) => writeFileSync(path, html));
    target(`MB for ${name}`, statSync(path).size / 1e6, { atMost: 10 });
  }

  if (!BROWSER_PATHS.chromium) throw new Skipped("there is no Chromium to open the reports in; set AURA_CHROMIUM");
  const browser = await launchChromium();
  const open = async (path: string): Promise<number> => {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path).href);
    await page.waitForSelector("canvas");
    const millis = await page.evaluate(
      "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))",
    );
    await page.close();
    return Number(millis) / 1000;
  };
  try {
    const outcomes = await race<number>(
      "Headless Chromium, from the start of navigation until the charts are painted",
      files.map(({ name, path }) => ({ name, work: 1, run: () => open(path), seconds: (seconds) => seconds })),
      { rounds: scale(3, 1), unit: null },
    );
    for (const [i, { seconds }] of outcomes.entries())
      target(`seconds to open ${files[i].name}`, seconds, { atMost: 2 });
  } finally {
    await browser.close();
  }
}
