import { readFileSync } from "node:fs";
import { join } from "node:path";
import { int, Pool, strategy, sweep, walk } from "aura-sim";
import { afterAll, describe, expect, test } from "vitest";
import { METRICS } from "../../src/metrics/metrics.js";
import { Heat } from "../../src/report/heat.js";
import { Objective } from "../../src/search/objective.js";
import { Rows } from "../../src/search/rows.js";
import { aura, auraJson, folder } from "../support/cli.js";
import { bars, DAY, toCsv } from "../support/prices.js";

const pool = new Pool({ workers: 1 });
afterAll(() => pool.close());

const rising = bars([100, 101, 103, 104, 107, 108, 110, 113, 114, 118, 119, 121], { step: DAY });
const sided = strategy({ name: "sided", params: { side: int(1) }, build: (_, { side }) => ({ target: side }) });
const options = { pool, data: rising, params: { side: "-1..1" } };
const sidesOf = (rows) => rows.map((row) => row.params.side);

describe.each(["sortino", "calmar", "profitFactor"])("by %s, a set that only gains", (rank) => {
  test.each([undefined, 1000])("wins a sweep, with cash %s", async (cash) => {
    const { top, best } = await sweep(sided, { ...options, rank, cash });
    expect([sidesOf(top), best.metrics[rank]]).toEqual([[1, -1, 0], null]);
  });

  test("is traded in every fold of a walk", async () => {
    const { folds } = await walk(sided, { ...options, rank, train: "4d", test: "4d" });
    expect(sidesOf(folds)).toEqual([1, 1]);
  });

  test("is compared with its neighbours by gain, and leads in show and the report", async () => {
    const dipped = bars([104, 103, 102, 101, 100, 105, 106, 108, 111, 112, 116], { step: DAY });
    const cwd = folder({ "bars.csv": toCsv(dipped) });
    const grid = "sma-cross --data bars.csv -p fast=1 -p slow=50,2 --from 2024-01-08";
    const { id, best, neighbourhood } = await auraJson(`sweep ${grid} --rank ${rank} --report sweep.html`, { cwd });
    expect([best.params.slow, best.metrics[rank]]).toEqual([2, null]);
    expect(neighbourhood).toMatchObject({ score: 0, shape: "spike", verdict: expect.stringMatching(/by netPips/) });
    expect((await auraJson(`show ${id}`, { cwd })).best).toEqual(best);
    expect((await aura(`show ${id}`, { cwd })).stdout).toContain(`Sets that gained and have no ${rank} rank first`);
    expect(readFileSync(join(cwd, "sweep.html"), "utf8")).toMatch(/The winner: fast.1,? slow.2/);
  });
});

test("a set that gains the same every day wins by sharpe", async () => {
  const steady = bars(
    [100, 101, 102, 103].map((open) => [open, open + 1, open, open + 1]),
    { step: DAY },
  );
  const { best } = await sweep(sided, { ...options, data: steady, from: "2024-01-02" });
  expect([best.params.side, best.metrics.sharpe]).toEqual([1, null]);
});

test("the heat map shows a ratio with no risk as infinite, and leaves an idle set's risks blank", () => {
  const layout = { params: [{ name: "side" }], metrics: ["trades", "netPips", "sortino", "maxDrawdownPips"] };
  const none = Number.NaN;
  const cells = [
    [-1, 1, -21, -9, 21],
    [0, 0, 0, none, 0],
    [1, 1, 21, none, 0],
  ];
  const heat = new Heat(
    [{ name: "side", values: Float64Array.of(-1, 0, 1) }],
    layout,
    new Objective(layout, { rank: "sortino" }),
  );
  heat.add(new Rows(layout, 0, Float64Array.from(cells.flat()), new Map()));
  const map = heat.finish("pips", null).maps[0][0];
  const bySide = (metric) => [0, 1, 2].map((side) => map[4 * side + metric]);
  expect([bySide(2), bySide(3)]).toEqual([
    [-9, none, Infinity],
    [21, none, 0],
  ]);
});

describe("a set that never trades", () => {
  const lower = METRICS.filter(({ better, needs }) => better === "lower" && !needs).map(({ name }) => name);

  test.each(lower)("ranks last by %s", async (rank) => {
    const { top } = await sweep(sided, { ...options, params: { side: "0,1,-1" }, rank, cash: 1000 });
    expect(sidesOf(top).at(-1)).toBe(0);
  });

  test("is no good as a neighbour", async () => {
    const { neighbourhood } = await sweep(sided, { ...options, params: { side: "0,1" }, rank: "exposurePct" });
    expect(neighbourhood).toMatchObject({ score: 0, neighbours: [{ value: null }] });
  });

  test("is not chosen by a walk", async () => {
    const given = { ...options, params: { side: 0 }, rank: "maxDrawdownPips", train: "6d", test: "6d" };
    expect((await walk(sided, given)).folds).toMatchObject([{ satOut: "no set trades in the training window" }]);
  });
});
