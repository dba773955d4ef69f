import { cross, int, mul, real, sma, strategy, sweep, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { inBrowsers } from "../support/browser.js";
import { bars, DAY } from "../support/prices.js";
import { reported } from "./read.js";

const OPTIONS = { data: syntheticBars({ bars: 1500 }), pip: 0.0001, spread: 1, workers: 1 };
const GRID = { ...OPTIONS, params: { fast: "2..8:2", slow: "20..40:10", stop: "0,5,10,30" } };
const written = (value) => value.toFixed(2).replace("-", "−");

const holding = strategy({
  name: "holding",
  params: { size: real(1), spare: int(1) },
  build: (_, { size }) => ({ target: size }),
});
const RISING = bars(
  Array.from({ length: 40 }, (_, day) => 100 + day),
  { step: DAY },
);

inBrowsers("a report's sets", (show) => {
  async function open(work, input, options) {
    const { html, result } = await reported(work, input, options);
    const page = await show(html);
    const region = (name) => page.getByRole("region", { name, exact: true });
    return {
      page,
      result,
      region,
      text: (selector) => page.locator(selector).first().textContent(),
      choose: (name, label) => page.getByLabel(name, { exact: true }).selectOption({ label }),
      firstRow: (name) => region(name).locator("tbody tr").first().locator("td").allTextContents(),
    };
  }

  test("a cell shows the best over a hidden parameter, its median, or one value of it", async () => {
    const { page, result, text, choose } = await open(sweep, "sma-cross", GRID);
    const { fast, slow } = result.best.params;
    const sets = [...result.rows].filter(({ params }) => params.fast === fast && params.slow === slow);
    const sharpes = sets.map(({ metrics }) => metrics.sharpe).sort((a, b) => b - a);
    const cell = `fast ${fast}, slow ${slow}: sharpe`;
    expect(await text(".read-out")).toBe(`${cell} ${written(sharpes[0])} (best of 4)`);
    await choose("A cell shows", "the median");
    expect(await text(".read-out")).toBe(`${cell} ${written((sharpes[1] + sharpes[2]) / 2)} (median of 4)`);
    expect(await page.getByLabel("Hold fast at").isVisible()).toBe(false);
    await choose("Hold stop at", "5");
    expect(await text(".read-out")).toBe(`${cell} ${written(sets[1].metrics.sharpe)}`);
    expect(await text(".picked code")).toContain(`-p fast=${fast} -p slow=${slow} -p stop=5 -p take=0`);
  });

  test("the table is filtered by conditions, and says what is wrong with one", async () => {
    const { page, result, region, text } = await open(sweep, "sma-cross", GRID);
    const filter = page.getByLabel("Filter");
    const status = () => region("Sets").locator(".pages output").textContent();
    await filter.fill("stop != 0, sharpe<1 fast=4");
    const met = [...result.rows].filter(
      ({ params, metrics }) => params.stop && params.fast === 4 && metrics.sharpe < 1,
    );
    expect(await status()).toBe(`1 to ${met.length} of ${met.length}, out of 48`);
    expect(await text(".caveat")).toBe("");
    await filter.fill("fast>99");
    expect(await status()).toBe("No rows, out of 48");
    await filter.fill("sharp>1");
    expect(await text(".filter + output")).toBe("There is no column sharp.");
    expect(await status()).toBe("1 to 15 of 48");
  });

  test("of too many sets, it says what a sort covers, and still knows each cell's set", async () => {
    const params = { fast: "2..31", slow: "32..71", stop: "1..20" };
    const data = syntheticBars({ bars: 300 });
    const { page, result, region, text } = await open(sweep, "sma-cross", { ...OPTIONS, data, params });
    expect(await page.getByLabel("A cell shows").isVisible()).toBe(false);
    expect(await region("The grid").textContent()).toMatch(/taking the median needs every set.* of the 24,000/);
    await page.locator(".heat .u-over").click({ position: { x: 2, y: 2 } });
    const sets = [...result.rows].filter(({ params }) => params.fast === 2 && params.slow === 71);
    const [best] = sets.sort((a, b) => b.metrics.sharpe - a.metrics.sharpe);
    expect(await text(".picked code")).toContain(`-p fast=2 -p slow=71 -p stop=${best.params.stop} -p take=0`);

    expect(await text(".caveat")).toBe("");
    await page.getByRole("button", { name: "trades", exact: true }).click();
    expect(await text(".caveat")).toMatch(/^This sort covers only the 2,0\d\d rows kept of 24,000\.$/);
    await page.getByLabel("Filter").fill("fast=2");
    expect(await text(".caveat")).toMatch(/^This sort and filter cover only/);
  });

  test("ruined sets are marked in the map and the table", async () => {
    const options = { data: RISING, cash: 1000, workers: 1, params: { size: "-9,-1,1", spare: "1,2" } };
    const { page, region, text, firstRow } = await open(sweep, holding, options);
    await page.locator(".heat .u-over").click({ position: { x: 5, y: 5 } });
    expect(await text(".read-out")).toBe("size -9, spare 2: sharpe – (ruined)");
    expect(await text(".scale")).toContain("× ruined");
    expect(await region("The grid").textContent()).toContain("A cross marks ruin");
    const isPainted = await page.locator(".heat canvas").evaluate((canvas) => {
      const { offsetLeft, offsetTop } = document.querySelector(".heat .u-over");
      return canvas.getContext("2d").getImageData(offsetLeft + 9, offsetTop + 9, 1, 1).data[3] > 0;
    });
    expect(isPainted).toBe(true);
    await page.getByLabel("Filter").fill("ruined=1");
    expect((await firstRow("Sets")).slice(0, 4)).toEqual(["5", "−9", "1", "× ruined"]);
  });

  test.each(["netPips / maxDrawdownPips", "sortino"])("an infinite %s is shown as that", async (rank) => {
    const options = { data: RISING, rank, workers: 1, params: { size: "-1,1" } };
    const swept = await open(sweep, holding, options);
    expect((await swept.firstRow("Sets")).slice(0, 3)).toEqual(["1", "1", "∞"]);
    const walked = await open(walk, holding, { ...options, train: "10d", test: "10d" });
    expect((await walked.firstRow("Folds")).slice(4, 6)).toEqual(["∞", "∞"]);
    const each = await open(sweep, holding, { ...options, data: undefined, each: { A: RISING, B: RISING } });
    expect(await each.page.locator(".matrix tbody td:nth-child(2)").allTextContents()).toEqual(["∞", "∞", "∞"]);
  });

  test("a walk counts its failed sets by fold", async () => {
    const risky = strategy({
      name: "risky",
      params: { risk: real(1), length: int(5) },
      build: ({ bars }, { risk, length }) => ({
        target: cross(bars.close, sma(bars.close, length)),
        stop: mul(bars.close, risk),
      }),
    });
    const params = { risk: [-1, 0.5], length: "3..7" };
    const { region } = await open(walk, risky, { ...OPTIONS, params, train: "14d", test: "7d" });
    expect(await region("Failures").textContent()).toContain("5 sets failed in training in each of 7 folds.");
  });

  test("a score and its sentence agree", async () => {
    const { page } = await open(sweep, "sma-cross", { ...GRID, pbo: true });
    for (const label of ["Neighbourhood score", "Probability of overfitting"]) {
      const tile = page.locator(".verdicts > div", { hasText: label });
      const thousandths = Number((await tile.locator("dd span").first().textContent()).replace(".", ""));
      expect(await tile.locator(".sentence").textContent()).toContain(` ${Math.round(thousandths / 10)}% `);
    }
  });
});
