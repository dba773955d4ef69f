import { join } from "node:path";
import { sweep, syntheticBars, walk } from "aura-sim";
import { expect, test } from "vitest";
import { inBrowsers } from "../support/browser.js";
import { folder } from "../support/cli.js";
import { toCsv } from "../support/prices.js";
import { inShell, reported } from "./read.js";

const KINDS = ["a,b", "a", "b", `-it's "$HOME" = 1`, " padded "];
const csv = (seed) => toCsv(syntheticBars({ bars: 900, seed }));
const daily = (seed) => toCsv(syntheticBars({ bars: 300, seed, barLength: "1d" }));
const FILES = {
  "it's a=b.csv": csv(1),
  "index.csv": csv(2),
  "daily.csv": daily(3),
  "sets.csv": "fast,slow\n3,20\n7,31\n",
  "members/A.csv": csv(4),
  "members/B.csv": csv(5),
  "members/C.csv": csv(6),
  "wide.csv": [
    "time,A,B",
    ...daily(7)
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(",").slice(0, 3).join()),
  ].join("\n"),
  "kinds.ts": `import { choice, cross, int, sma, strategy } from "aura-sim";
    const KINDS = ${JSON.stringify(KINDS)};
    export default strategy({
      name: "kinds",
      params: { kind: choice(KINDS), fast: int(3), slow: int(20) },
      build: ({ bars }, { kind, fast, slow }) => ({
        target: cross(sma(bars.close, fast), sma(bars.close, slow + KINDS.indexOf(kind))),
      }),
    });`,
};

inBrowsers("picking a set", (show) => {
  async function open(work, strategy, optionsOf) {
    const cwd = folder(FILES);
    const path = (name) => join(cwd, name);
    const input = strategy in FILES ? path(strategy) : strategy;
    const { html, result, report } = await reported(work, input, { workers: 1, ...optionsOf(path) });
    const page = await show(html);
    const region = (name) => page.getByRole("region", { name });
    const commands = (name) => region(name).locator(".picked code").allTextContents();
    const ran = async (name, which = 0) => inShell(`${(await commands(name))[which]} --no-store`, cwd);
    return { page, result, report, cwd, region, commands, ran };
  }

  test("a row, a cell and a level each give a command with their figures", { tags: ["posix"] }, async () => {
    const { page, result, report, cwd, region, commands, ran } = await open(sweep, "kinds.ts", (path) => ({
      data: { path: path("it's a=b.csv"), timeZone: "+02:00" },
      params: { kind: KINDS, fast: "2..4" },
      benchmark: path("index.csv"),
      from: "2020-01-05",
      to: "2020-02-03",
      pip: 0.0001,
      spread: [1, 4],
      commission: -0.00001,
      cash: 5000,
      size: "50%",
      lot: 10,
      fill: "close",
      rank: "returnPct",
      where: "trades>0",
      minTrades: 1,
      top: 15,
      pbo: true,
    }));
    const { top } = result.levels[0];
    const [sets, grid, levels] = [/^Sets/, /^The grid/, /each level/];
    expect(inShell(`${report.command} --no-store`, cwd).digest).toBe(result.digest);
    expect(await commands(grid)).toEqual(await commands(sets));
    expect((await commands(sets))[0]).not.toMatch(/--(rank|where|min-trades|top|pbo)/);

    // Between them, these rows have every choice.
    const rows = region(sets).locator("tbody tr");
    for (const kind of KINDS) {
      const place = top.findIndex(({ params }) => params.kind === kind);
      await rows.nth(place).locator("td").nth(3).click();
      expect(await region(sets).locator(".set").textContent()).toMatch(`Rank ${place + 1}kind=${kind}fast=`);
      expect(await ran(sets)).toMatchObject({ params: top[place].params, metrics: top[place].metrics });
    }
    await page.getByRole("radio", { name: "Pick Rank 1", exact: true }).press("ArrowDown");
    expect(await region(sets).locator(".set b").textContent()).toBe("Rank 2");

    const map = page.locator(".heat .u-over");
    await map.click({ position: { x: 5, y: 5 } });
    await page.locator(".heat").press("ArrowDown");
    const cell = top.find(({ params }) => params.kind === KINDS[0] && params.fast === 3);
    expect((await ran(grid)).metrics).toEqual(cell.metrics);

    await page.getByRole("radio", { name: "Pick The winner at spread 4" }).check();
    expect((await ran(levels)).metrics).toEqual(result.levels[1].best.metrics);
  });

  test("the button copies the command", async () => {
    const { page, region, commands } = await open(sweep, "sma-cross", (path) => ({
      data: path("index.csv"),
      params: { fast: "2,3" },
    }));
    await region("Sets").getByRole("button", { name: "Copy" }).click();
    await region("Sets").getByRole("button", { name: "Copied" }).waitFor();
    await page.getByLabel("Filter").press("ControlOrMeta+v");
    expect([await page.getByLabel("Filter").inputValue()]).toEqual(await commands("Sets"));
  });

  test.each([
    ["a list", (path) => ({ sets: path("sets.csv") })],
    ["a search", () => ({ params: { fast: "2..20", slow: "21..60" }, search: 40, seed: 5 })],
  ])("the winner of %s is picked at the start", { tags: ["posix"] }, async (_, optionsOf) => {
    const { result, ran } = await open(sweep, "sma-cross", (path) => ({ data: path("index.csv"), ...optionsOf(path) }));
    const { params, metrics } = result.best;
    expect(await ran("Sets")).toMatchObject({ params, metrics, bootstrap: result.bootstrap });
    expect((await ran("The grid")).params).toEqual(params);
  });

  test.each([
    ["a folder", (path) => ({ path: path("members"), exclude: "C" })],
    ["one file", (path) => path("wide.csv")],
  ])("a cell of a sweep over each member of %s runs on its symbol", { tags: ["posix"] }, async (_, each) => {
    const { page, result, ran } = await open(sweep, "sma-cross", (path) => ({
      each: each(path),
      params: { fast: "2,5" },
    }));
    await page.locator(".matrix [aria-current]").press("ArrowDown");
    await page.keyboard.press("ArrowRight");
    expect(await page.locator(".set b").textContent()).toBe("Rank 2 on B");
    expect((await ran("Sets against symbols")).metrics.sharpe).toBe(result.top[1].values[1]);
  });

  test.each([
    ["hours", { name: "index.csv", train: "12d", test: "8d" }],
    ["days", { name: "daily.csv", train: "90d", test: "60d" }],
  ])(
    "a fold of %s gives both its commands, and lists its trades",
    { tags: ["posix"] },
    async (_, { name, ...folds }) => {
      const { page, result, region, ran } = await open(walk, "sma-cross", (path) => ({
        data: { path: path(name), timeZone: "America/New_York" },
        params: { fast: "2..4", slow: 9 },
        cash: 1000,
        lot: 100,
        interest: "5%",
        ...folds,
      }));
      const [first, second] = result.folds;
      await page.getByRole("radio", { name: "Pick Fold 1" }).press("ArrowDown");
      expect((await ran("Folds")).metrics).toEqual(second.inSample);
      expect((await ran("Folds", 1)).metrics).toEqual(second.metrics);

      const numbers = await region("Trades").locator("tbody td:first-child").allTextContents();
      expect(Number(numbers[0])).toBe(first.metrics.trades + 1);
      expect(await region("Trades").locator(".pages output").textContent()).toMatch(
        ` of ${second.metrics.trades}, out of ${result.trades.length}`,
      );
      await page.getByRole("combobox", { name: "Fold" }).selectOption("All");
      expect(await region("Trades").locator("tbody td").first().textContent()).toBe("1");
    },
  );
});
