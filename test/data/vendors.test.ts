import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { aura, auraJson, folder } from "../support/cli.js";
import { hasReference, reference } from "../support/reference-data.js";
import { HOLDING } from "./holding.js";

describe("real files, through the command", { tags: ["reference-data"] }, () => {
  test.each([
    ["quandl-2014.zip --symbol AAPL", 42.69],
    ["quandl-2014.zip --symbol AAPL --adjusted", 42.69],
    ["quandl-2014.zip --symbol AAPL --raw", -80.03],
    ["calm-yfinance.csv", 120.49],
    ["calm-yfinance.csv --raw-source bars", 90.84],
    ["ko-dividends.csv.gz", 31.57],
    ["aapl-split-already.csv.gz", 99.01],
  ])("holding %s returns %d percent", async (data, percent) => {
    const [file, ...flags] = data.split(" ");
    const args = ["run", "hold.ts", "--cash", "1000", "--data", reference(`data/actions/${file}`), ...flags];
    const { metrics } = await auraJson(args, { cwd: folder({ "hold.ts": HOLDING }) });
    expect(metrics.returnPct).toBeCloseTo(percent, 2);
  });

  test("a row with a close and no open is filled in, and counted", async () => {
    const { oddities } = await auraJson(["data", reference("data/sp500/A.csv")]);
    expect(oddities).toContainEqual(expect.stringMatching(/1 bar with a missing open.*2017-07-31/));
  });

  test("a header in GBK is refused", async () => {
    const { code, stderr } = await aura(["data", reference("formats-2/netease-gbk.csv")]);
    expect(code).not.toBe(0);
    expect(stderr).toContain("--encoding");
  });

  const expected = hasReference ? JSON.parse(readFileSync(reference("formats-2/expected.json"), "utf8")) : {};
  test.each(Object.entries(expected))("%s", async (name, { options, ...summary }) => {
    const flags = options?.split(" ") ?? [];
    const { kind, rows, first, last } = await auraJson(["data", reference(`formats-2/${name}`), ...flags]);
    expect({ kind, rows, first, last }).toEqual(summary);
  });
});
