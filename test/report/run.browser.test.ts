import { readFileSync } from "node:fs";
import { join } from "node:path";
import { div, run, strategy, sub, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { inBrowsers } from "../support/browser.js";
import { aura, folder, ROOT } from "../support/cli.js";
import { at, bars, DAY, toCsv } from "../support/prices.js";
import { PORTFOLIO, rotation } from "./portfolio.js";
import { reported } from "./read.js";

const LAPTOP = { viewport: { width: 1280, height: 800 } };
const PHONE = { viewport: { width: 360, height: 700 } };
const HOURLY = { data: syntheticBars({ bars: 2000 }), pip: 0.0001, workers: 1 };
const RSI = join(ROOT, "examples/rsi-reversion.ts");
const PAIRS = join(ROOT, "examples/pairs.ts");
const PAIR = { data: { a: syntheticBars({ bars: 900, seed: 1 }), b: syntheticBars({ bars: 900, seed: 2 }) } };
const WALK = { ...HOURLY, params: { fast: "4,8" }, train: "30d", test: "20d" };

const holding = strategy({ name: "holding", build: () => ({ target: 1 }) });
const following = (field) =>
  strategy({ name: "following", build: ({ bars }) => ({ target: div(sub(bars[field], 100), 10) }) });
const daily = (closes) => bars(closes, { from: at("2024-01-01"), step: DAY });
const numbersIn = (text) => text.match(/\d[\d,]*(\.\d+)?/g).map((each) => Number(each.replaceAll(",", "")));

inBrowsers("a run's report", (show, browser) => {
  async function view(html, settings = LAPTOP) {
    const page = await show(html, settings);
    const text = (selector) => page.locator(selector).first().textContent();
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    const keys = async (...names) => {
      for (const name of names) await page.locator(".stack").press(name);
    };
    const rows = (name) =>
      page
        .getByRole("region", { name, exact: true })
        .locator("tr")
        .evaluateAll((all) => all.map((row) => Array.from(row.children, (cell) => cell.textContent)));
    /** Whether all of an element is on screen, with nothing over its top or its foot. */
    const isInSight = (locator) =>
      locator.evaluate((element) => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) =>
          [left + 2, right - 2].every((x) => element.contains(document.elementFromPoint(x, y))),
        );
      });
    return { page, text, press, keys, rows, isInSight };
  }

  async function open(work, input, options, settings = LAPTOP) {
    const { html, result } = await reported(work, input, options);
    return { result, ...(await view(html, settings)) };
  }

  test("answers once, at the top, whether it beat buying and holding, and draws that beside the equity", async () => {
    const options = { data: daily([100, 100, 120, 150]), cash: 1000, size: "50%" };
    const { page, text, isInSight } = await open(run, holding, options);
    expect(await text(".banner")).toContain("It did not beat buying and holdingIt returned 25.00%, against 50.00%.");
    expect(await isInSight(page.locator(".banner p"))).toBe(true);
    expect(await text(".pane:nth-child(2) .legend")).toBe("Equity1,250.00buy and hold 1,500.00");
    expect(await text("main")).not.toMatch(/pips|price units/i);
  });

  test.each([
    ["plots", run, RSI, HOURLY],
    ["two sources", run, PAIRS, PAIR],
    ["a universe", run, rotation, PORTFOLIO],
    ["folds", walk, "sma-cross", WALK],
    ["a universe and folds", walk, rotation, { ...PORTFOLIO, train: "150d", test: "100d" }],
  ])("with %s, a picked trade is on screen in its own source's pane", async (_, work, input, options) => {
    const { page, result, press, isInSight } = await open(work, input, options);
    for (const number of [2, 1, 5]) {
      const { source, side, entryPrice, exitPrice } = result.trades[number - 1];
      await press(`Show trade ${number} on the chart`);
      const pane = page.locator(".pane:has(.trade)");
      expect(await pane.locator("b").first().textContent()).toBe(source);
      expect(await isInSight(pane)).toBe(true);
      const [entry, exit] = numbersIn(await pane.locator(".trade").textContent());
      expect(entry).toBeCloseTo(entryPrice, 3);
      expect(exit).toBeCloseTo(exitPrice, 3);
      expect(await pane.locator(".position").textContent()).toContain(side);
      const inked = await pane.locator("canvas").evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff261c17).length;
      });
      expect(inked).toBeGreaterThan(30);
    }
  });

  test("reads out the position at each bar, and draws longs above a rule and shorts below it", async () => {
    const options = { data: daily([110, 100, 80, 100, 100]), fill: "close" };
    const { page, text, keys } = await open(run, following("close"), options);
    const read = [];
    for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight"]) {
      await keys(key);
      read.push(await text(".position"));
    }
    expect(read).toEqual(["position long 1", "position flat", "position short 2", "position flat"]);
    const painted = await page
      .locator(".pane canvas")
      .first()
      .evaluate((canvas) => {
        const { width, height } = canvas;
        const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
        const isPainted = (x, y) => data[4 * ((height - y) * width + Math.round(x)) + 3] > 0;
        return [0.15, 0.35, 0.55].map((share) => [24, 15].map((y) => isPainted(68 + share * (width - 76), y)));
      });
    expect(painted).toEqual([
      [true, false],
      [false, false],
      [false, true],
    ]);
  });

  test("lists the five deepest drawdowns with their dates, and shows each", async () => {
    const closes = [100, 100, 99, 100, 80, 70, 90, 100, 95, 200, 180, 200, 196, 200, 192, 200, 100, 150];
    const { page, text, press, rows, isInSight } = await open(run, holding, { data: daily(closes), cash: 1000 });
    expect(await rows("Deepest drawdowns")).toEqual([
      ["#", "Depth", "Peak", "Trough", "Recovery", "Length, bars"],
      ["1", "50.00%", "2024-01-16", "2024-01-17", "–", "2"],
      ["2", "30.00%", "2024-01-04", "2024-01-06", "2024-01-08", "3"],
      ["3", "10.00%", "2024-01-10", "2024-01-11", "2024-01-12", "1"],
      ["4", "5.00%", "2024-01-08", "2024-01-09", "2024-01-10", "1"],
      ["5", "4.00%", "2024-01-14", "2024-01-15", "2024-01-16", "1"],
    ]);
    await press("Show drawdown 2 on the chart");
    expect(await text(".cursor")).toBe("2024-01-06");
    expect(await text(".pane:last-child .legend")).toBe("Drawdown−30.00%");
    expect(await isInSight(page.locator(".pane:last-child"))).toBe(true);
  });

  test("a merged point reads out the drawdown that is drawn", async () => {
    const closes = Array.from({ length: 3000 }, (_, bar) => (bar === 2998 ? 60 : 100));
    const { text } = await open(run, holding, { data: daily(closes), cash: 1000 });
    expect(await text(".cursor")).toMatch(/^\d+ bars from/);
    expect(await text(".pane:last-child .legend")).toBe("Drawdown−40.00% at its deepest");
  });

  test("keys move a cursor from bar to bar, which is read aloud, inside a focus ring", async () => {
    const { page, text, keys } = await open(run, holding, {
      data: daily(Array.from({ length: 3000 }, (_, i) => 100 + i)),
    });
    await page.getByRole("button", { name: "Show all" }).focus();
    await page.keyboard.press("Tab");
    expect(await page.locator(".stack").evaluate((stack) => getComputedStyle(stack).outlineStyle)).toBe("solid");
    await keys("Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
    expect(await text(".cursor")).toBe("2024-01-03");
    expect(await text("[role=status]")).toMatch(/^2024-01-03\. bars, close 102, position long 1\. Equity/);
    await keys("End", "ArrowRight", "ArrowLeft");
    expect(await text(".legend")).toContain("close 3,098");
  });

  test("two fingers zoom in and out", async () => {
    const { page, text } = await open(run, "sma-cross", HOURLY, PHONE);
    const { x, width } = await page.locator(".u-over").first().boundingBox();
    const touch = async (type, ...shares) => {
      for (const [pointerId, share] of shares.entries()) {
        const init = { pointerId, pointerType: "touch", clientX: x + share * width, bubbles: true };
        await page
          .locator(".stack")
          .evaluate((stack, event) => stack.dispatchEvent(new PointerEvent(event.type, event)), { type, ...init });
      }
    };
    await touch("pointerdown", 0.375, 0.625);
    await touch("pointermove", 0.25, 0.75);
    const [first, last] = numbersIn(await text(".range"));
    expect(Math.abs(first - 501) + Math.abs(last - 1500)).toBeLessThan(50);
    await touch("pointermove", 0.45, 0.55);
    await touch("pointerup", 0.45, 0.55);
    expect(await text(".range")).toBe("Bars 1 to 2,000");
  });

  // Only Chromium can be sent real touches, which the browser might keep for itself.
  if (browser === "chromium") {
    test("a real pinch zooms the chart and not the page", async () => {
      const { page, text } = await open(run, "sma-cross", HOURLY, { ...PHONE, hasTouch: true, isMobile: true });
      await page.locator(".chart").first().scrollIntoViewIfNeeded();
      const { y } = await page.locator(".chart").first().boundingBox();
      const session = await page.context().newCDPSession(page);
      const touch = (type, gap) =>
        session.send("Input.dispatchTouchEvent", {
          type,
          touchPoints: gap ? [-gap, gap].map((offset, id) => ({ id, x: 210 + offset, y: y + 80 })) : [],
        });
      await touch("touchStart", 20);
      for (const gap of [40, 60, 80]) await touch("touchMove", gap);
      await touch("touchEnd", 0);
      await expect
        .poll(async () => numbersIn(await text(".range")).reduce((first, last) => last - first + 1))
        .toBe(500);
      expect(await page.evaluate(() => visualViewport.scale)).toBe(1);
    });
  }

  test("the date and the axis stay in view from the first pane to the last", async () => {
    const { page, isInSight } = await open(run, PAIRS, PAIR);
    expect(await page.locator(".pane").count()).toBeGreaterThan(3);
    for (const pane of await page.locator(".pane").all()) {
      await pane.evaluate((element) => element.scrollIntoView({ block: "center" }));
      expect(await isInSight(page.locator(".cursor"))).toBe(true);
      expect(await isInSight(page.locator(".ticks span").first())).toBe(true);
    }
  });

  test("the pager keeps the focus on its last page", async () => {
    const { page, result, text } = await open(run, "sma-cross", HOURLY);
    await page.getByRole("button", { name: "Next rows" }).focus();
    for (let row = 0; row < result.trades.length; row += 15) await page.keyboard.press("Enter");
    const [first, last, all] = numbersIn(await text(".pages output"));
    expect([first <= last, last]).toEqual([true, all]);
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Next rows");
  });

  test.each([
    ["Trades", "Result, pips", run, HOURLY],
    ["Trades", "Profit", run, { ...HOURLY, cash: 1000 }],
    ["Deepest drawdowns", "Depth, pips", run, HOURLY],
    ["Trades", "Result, pips", walk, WALK],
    ["Folds", "netPips out", walk, WALK],
  ])("on a phone, %s open with %s on screen", async (table, name, work, options) => {
    const { page, isInSight } = await open(work, "sma-cross", options, PHONE);
    const region = page.getByRole("region", { name: table, exact: true });
    await region.locator("h2").evaluate((heading) => heading.scrollIntoView());
    expect(await isInSight(region.locator("th", { hasText: name }))).toBe(true);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });

  test("on quotes, shows the bid, the ask and the spread paid", async () => {
    const { time } = daily([1, 2, 3, 4]);
    const data = { time, bid: Float64Array.of(109, 109, 99, 98), ask: Float64Array.of(111, 113, 101, 102) };
    const { text, keys, rows } = await open(run, following("mid"), { data, pip: 0.5, fill: "close" });
    await keys("Home");
    expect(await text(".legend")).toContain("mid 110bid 109ask 111spread in pips 4.0");
    const [labels, trade] = await rows("Trades");
    // 1 at a spread of 4 pips, 0.1 more at 8, and then all 1.1 at 4. Each pays half.
    expect(trade[labels.indexOf("Spread paid, pips")]).toBe("4.6");
    expect(await text("main")).toContain("spread cost 4.6 pips in all");
  });

  test("a later report names each source by its file, and says why there was no trade", async () => {
    const cwd = folder({ "gold.csv": toCsv(PAIR.data.a), "silver.csv": toCsv(PAIR.data.b) });
    const { stderr } = await aura(
      ["run", PAIRS, "--data", "a=gold.csv", "--data", "b=silver.csv", "-p", "length=5000"],
      { cwd },
    );
    await aura("report --out later.html", { cwd });
    const { page, text, rows } = await view(readFileSync(join(cwd, "later.html"), "utf8"));
    const names = ["a (gold.csv)", "b (silver.csv)"];
    expect((await page.locator(".legend b").allTextContents()).slice(0, 2)).toEqual(names);
    expect((await rows("By source")).slice(1).map(([name]) => name)).toEqual(names);
    const [, why] = /no trade was made: (.+)/.exec(stderr);
    expect(await text(".banner")).toContain(`No trade was madeWhy: ${why}`);
  });
});
