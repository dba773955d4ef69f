import { run, sweep, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { inBrowsers } from "../support/browser.js";
import { reported } from "./read.js";

const OPTIONS = { data: syntheticBars({ bars: 2000, trend: 5 }), pip: 0.0001, spread: 1, workers: 1 };
const GRID = { ...OPTIONS, params: { fast: "2..20:2", slow: "25..100:5" } };
const written = (value) => value.toFixed(2).replace("-", "−");

inBrowsers("a report's evidence", (show) => {
  async function open(work, options, settings = {}) {
    const { html, result } = await reported(work, "sma-cross", options);
    const page = await show(html, settings);
    expect(await page.locator("main").textContent()).not.toMatch(/NaN|undefined|Infinity/);
    return { page, result, region: (name) => page.getByRole("region", { name, exact: true }) };
  }

  test("a search leads with its verdict, and its charts read out by key on a phone", async () => {
    const phone = { viewport: { width: 360, height: 700 }, colorScheme: "dark" };
    const { page, result, region } = await open(sweep, { ...GRID, search: 128, shuffles: 19 }, phone);
    const { title, verdict } = result.conclusion;
    expect(await page.locator("section").first().textContent()).toContain(title + verdict);
    expect(await region("The evidence").textContent()).toContain(result.shuffles.verdict);
    expect(await region("The real winner among the shuffled ones").locator(".plot").getAttribute("aria-label")).toMatch(
      /Shuffles against sharpe\. Marked: The real winner\./,
    );
    const progress = region("The search");
    const readOut = () => progress.locator("output").textContent();
    expect(await readOut()).toBe(`Sets spent 128Best sharpe ${written(result.best.metrics.sharpe)}`);
    await progress.locator(".plot").press("ArrowLeft");
    expect(await readOut()).toContain("Sets spent 127");
    expect((await region("Which parameters matter").locator("dt").allTextContents()).sort()).toEqual(["fast", "slow"]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });

  test("a winner that lost money gets no good badge for its plateau", async () => {
    const { page, result } = await open(sweep, { ...GRID, spread: 300, rank: "trades" });
    expect(result.neighbourhood.shape).toBe("plateau");
    expect(await page.locator(".banner.bad").textContent()).toContain("lost money");
    expect(await page.locator(".good").count()).toBe(0);
  });

  test.each([
    ["a run", run, OPTIONS],
    ["a walk", walk, { ...GRID, train: "30d", test: "20d", shuffles: 1 }],
  ])("%s shows its ranges", async (_, work, options) => {
    const { result, region } = await open(work, { ...options, cash: 10_000 });
    const { sharpe, maxDrawdownPct } = result.bootstrap;
    expect(await region("90% ranges").locator("dd").allTextContents()).toEqual([
      `${written(sharpe.low)} to ${written(sharpe.high)}`,
      `${written(maxDrawdownPct.low)}% to ${written(maxDrawdownPct.high)}%`,
    ]);
  });
});
