import { choice, cross, int, mul, real, run, sma, strategy, sweep, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { inBrowsers } from "../support/browser.js";
import { PORTFOLIO, rotation } from "./portfolio.js";
import { reported } from "./read.js";

const HOSTILE = `</script><!--<script>document.title="run"</script><img src="x.png">"'\u2028&amp;$&`;
const OPTIONS = { data: syntheticBars({ bars: 2000 }), pip: 0.0001, spread: 1, workers: 1 };
const GRID = { ...OPTIONS, params: { fast: "2..8", slow: "20..50:10", stop: "0,20" } };

inBrowsers("a report", (show, browser) => {
  async function open(work, input, options, settings = {}) {
    const { html, result } = await reported(work, input, options);
    const page = await show(html, settings);
    const text = (selector) => page.locator(selector).first().textContent();
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const picture = (selector) =>
      page
        .locator(`${selector} canvas`)
        .first()
        .evaluate((canvas) => canvas.toDataURL());
    expect(await text(".facts")).toContain(result.digest);
    return { page, result, html, text, press, picture };
  }

  test("a portfolio shows its holdings, and a member zooms the chart to when it was held", async () => {
    const { page, text } = await open(run, rotation, PORTFOLIO);
    expect(await text(".legend")).toContain("benchmark");
    const shading = await page
      .locator(".strip")
      .evaluateAll((strips) => strips.map((strip) => strip.style.backgroundImage));
    expect(new Set(shading).size).toBeGreaterThan(3);
    const whole = await text(".range");
    await page.getByRole("region", { name: "Contribution by member" }).locator("tbody button").last().click();
    expect(await text(".range")).not.toBe(whole);
    expect(await text("main")).not.toMatch(/NaN|undefined|price units/);
  });

  test("a run's charts zoom together by button, key, drag and trade", async () => {
    const { page, text, press, picture } = await open(run, "sma-cross", OPTIONS);
    const pictures = () => Promise.all([1, 2, 3].map((pane) => picture(`.pane:nth-child(${pane})`)));
    const whole = await pictures();
    await press("Zoom in");
    expect(await text(".range")).toBe("Bars 501 to 1,500");
    expect((await pictures()).filter((each) => whole.includes(each))).toEqual([]);
    await page.locator(".stack").press("PageDown");
    expect(await text(".range")).toBe("Bars 751 to 1,750");
    await page.locator(".stack").press("0");

    const { x, y, width } = await page.locator(".u-over").first().boundingBox();
    await page.mouse.move(x + width / 4, y + 50);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + 50, { steps: 3 });
    await page.mouse.up();
    expect(await text(".range")).toMatch(/^Bars (49|50)\d to (99\d|1,00\d)$/);
    const plot = page.locator(".u-over").first();
    // Over BiDi, Playwright sends a double click as two single ones.
    await (browser === "firefox" ? plot.dispatchEvent("dblclick") : plot.dblclick());
    expect(await text(".range")).toBe("Bars 1 to 2,000");
    await press("Show trade 1 on the chart");
    expect(await text(".range")).toMatch(/^Bars \d+ to \d{2,3}$/);
  });

  test("the trade list sorts and turns its pages", async () => {
    const { result, text, press } = await open(run, "sma-cross", OPTIONS);
    const results = result.trades.map((trade) => trade.pips).sort((a, b) => b - a);
    const first = async () => Number((await text(".rows td:nth-child(9)")).replace("−", "-"));
    await press("Result, pips");
    expect(await first()).toBeCloseTo(results[0], 1);
    await press("Next rows");
    expect(await first()).toBeCloseTo(results[15], 1);
    await press("Result, pips");
    expect(await first()).toBeCloseTo(results.at(-1), 1);
  });

  test("a sweep maps any metric over any parameters, and shows a top set's curve", async () => {
    const { page, result, text, press, picture } = await open(sweep, "sma-cross", { ...GRID, pbo: true });
    const { params, metrics } = result.best;
    const choose = (name, label) => page.getByLabel(name, { exact: true }).selectOption({ label });
    expect(await text(".read-out")).toBe(
      `fast ${params.fast}, slow ${params.slow}: sharpe ${metrics.sharpe.toFixed(2)} (best of 2)`,
    );
    expect(await text(".verdicts")).toContain(result.deflation.verdict);
    expect(await text(".verdicts")).toContain(result.overfitting.verdict);

    expect(await text(".verdicts")).toContain(result.deflatedSharpe.toFixed(3));

    await choose("Across", "slow");
    expect(await text(".read-out")).toContain(`slow ${params.slow}, fast ${params.fast}:`);
    const before = await picture(".heat");
    await choose("Metric", "trades");
    await choose("Across", "stop");
    await choose("Up", "fast");
    expect(await picture(".heat")).not.toBe(before);
    for (const key of ["ArrowRight", ...Array(7).fill("ArrowDown"), "ArrowUp"]) await page.locator(".heat").press(key);
    const sets = [...result.rows].filter((row) => row.params.stop === 20 && row.params.fast === 3);
    expect(await text(".read-out")).toBe(
      `stop 20, fast 3: trades ${Math.max(...sets.map((row) => row.metrics.trades))} (best of 4)`,
    );

    await press("Show the curve of 3");
    expect(await text(".legend")).toContain(`Equity, pips${result.top[2].metrics.netPips.toFixed(1)}`);
  });

  test("a walk lists its folds, and zooms to one", async () => {
    const { page, result, text, press } = await open(walk, "sma-cross", { ...GRID, train: "30d", test: "20d" });
    const folds = page.getByRole("region", { name: "Folds" });
    expect(await folds.locator("tbody tr").count()).toBe(result.folds.length);
    expect(await folds.locator(".scroll").evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    expect(await folds.textContent()).toMatch(/Every chosen set has .*take=0/);
    await folds.getByRole("button", { name: "Show 2 on the chart" }).click();
    expect(await text(".range")).toBe("Bars 361 to 1,080");
    await press("Show all");
    expect(await text(".range")).toBe("Bars 1 to 1,280");
  });

  test("it follows the reader's theme, switches it, and fits a phone", async () => {
    const settings = { colorScheme: "dark", viewport: { width: 360, height: 700 } };
    const { page, press, picture } = await open(sweep, "sma-cross", GRID, settings);
    const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await picture(".pane");
    expect(await paper()).toBe("rgb(14, 17, 22)");
    await press("Switch between light and dark");
    expect(await paper()).toBe("rgb(244, 245, 247)");
    expect(await picture(".pane")).not.toBe(dark);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });

  test("trades are marked only where there is room", async () => {
    const options = { ...OPTIONS, params: { fast: 3, slow: 9 } };
    const { text, press } = await open(run, "sma-cross", options, { viewport: { width: 360, height: 700 } });
    expect(await text(".legend")).toContain("Zoom in to see");
    await press("Show trade 1 on the chart");
    expect(await text(".legend")).not.toContain("Zoom in to see");
    expect(await text(".legend")).toContain("Picked");
  });

  test("a phone keeps every month in view, and a command's flags whole", async () => {
    const { page } = await open(run, "sma-cross", OPTIONS, { viewport: { width: 360, height: 700 } });
    expect((await page.locator(".months").boundingBox()).width).toBeLessThan(360);
    const lines = await page
      .locator("code span")
      .evaluateAll((words) => words.map((word) => word.getClientRects().length));
    expect(new Set(lines)).toEqual(new Set([1]));
  });

  test("names stay text, and failed sets are shown", async () => {
    const hostile = strategy({
      name: HOSTILE,
      params: { kind: choice([HOSTILE, "plain"]), risk: real(1), length: int(5) },
      build: ({ bars }, { risk, length }) => ({
        target: cross(bars.close, sma(bars.close, length)),
        stop: mul(bars.close, risk),
      }),
    });
    const params = { kind: [HOSTILE, "plain"], risk: [-1, 0.5] };
    const { page, html, text } = await open(sweep, hostile, { ...OPTIONS, params });
    expect(await text("h1")).toBe(HOSTILE);
    expect(await page.title()).toBe(`${HOSTILE}: Aura sweep report`);
    expect(await text(".rows td:nth-child(2)")).toBe(HOSTILE);
    expect(await text("section")).toContain("2 of 4 sets failed");
    expect(await page.locator("img, script").count()).toBe(2);
    expect(html).toContain("Copyright (c) 2022 Leon Sorokin");
  });

  test.each([
    ["one bar", run, { data: syntheticBars({ bars: 1 }) }, "There were no trades."],
    ["one set", sweep, OPTIONS, "1 set, ranked"],
    ["one parameter", sweep, { ...OPTIONS, params: { fast: "2..20" } }, "The grid"],
    ["no winner", sweep, { ...GRID, minTrades: 9999 }, "No set has the 9,999 trades"],
    ["no set that trades", sweep, { ...OPTIONS, params: { slow: "3000,4000" } }, "No set made a trade."],
    ["no fold that trades", walk, { ...GRID, train: "30d", test: "20d", minTrades: 9999 }, "sat out"],
  ])("a report with %s draws", async (_, work, options, words) => {
    const { text } = await open(work, "sma-cross", options);
    expect(await text("main")).toContain(words);
    expect(await text("main")).not.toMatch(/NaN|undefined|Infinity|∞/);
  });
});
