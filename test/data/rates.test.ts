import { join } from "node:path";
import { expect, test } from "vitest";
import { readRates } from "../../src/data/rates.js";
import { folder } from "../support/cli.js";

test.each([
  ["1", 0.01],
  ["2", 0.02],
  ["5", 0.05],
  ["3m", 0.03],
])("among columns that are named by numbers, column=%s is the one of that name", async (column, rate) => {
  const rows = ["2024-01-02", "2024-01-03"].map((date) => ({ date, 1: 1, 2: 2, 5: 5, "3m": 3 }));
  const path = join(folder({ "curve.json": JSON.stringify(rows) }), "curve.json");
  const { columns } = await readRates({ path, column, unit: "percent" }, true, {});
  expect([...columns.close]).toEqual([rate, rate]);
});
