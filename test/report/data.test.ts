import { int, rsi, run, sma, strategy, sub, sweep, syntheticBars } from "aura-sim";
import fc from "fast-check";
import { expect, test } from "vitest";
import { METRICS } from "../../src/metrics/metrics.js";
import { toHtml } from "../../src/report/document.js";
import { Heat } from "../../src/report/heat.js";
import { SweepReport } from "../../src/report/sweep.js";
import { extent, merge } from "../../src/report/thin.js";
import { Objective } from "../../src/search/objective.js";
import { Rows } from "../../src/search/rows.js";
import { at, bars, DAY } from "../support/prices.js";
import { columnOf, reported, sectionOf } from "./read.js";

const TEN_MB = 10_000_000;
const axisOf = (name, count) => ({ name, values: Float64Array.from({ length: count }, (_, i) => count - i) });
const layoutOf = (axes, metrics) => ({ params: axes.map(({ name }) => ({ name })), metrics });

test("a merged candle has the first open, the extremes and the last close", () => {
  const { columns } = syntheticBars({ bars: 200 });
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 0, max: 200 }), { minLength: 2 }), (cuts) => {
      const edges = cuts.sort((a, b) => a - b);
      const merged = merge(columns, edges);
      for (const [i, end] of edges.slice(1).entries()) {
        const [open, high, low, close] = ["open", "high", "low", "close"].map((key) =>
          columns[key].slice(edges[i], end),
        );
        const expected = [open[0], Math.max(...high), Math.min(...low), close.at(-1)];
        expect([merged.open[i], merged.high[i], merged.low[i], merged.close[i]]).toEqual(expected);
      }
    }),
  );
});

test("a run of a million bars is under 10 MB, and keeps every extreme", async () => {
  const data = syntheticBars({ bars: 1_000_000, barLength: "1m" });
  const options = { data, params: { fast: 3, slow: 9 }, pip: 0.0001, cash: 10_000, size: 100 };
  const { result, html, report } = await reported(run, "sma-cross", options);
  expect(Buffer.byteLength(html)).toBeLessThan(TEN_MB);

  const chart = sectionOf(report, "timeline");
  const [price, equity, drawdown] = chart.body.panes.map(({ lines }) => lines[0].series);
  expect(extent(price.low, price.high)).toEqual(extent(data.columns.low, data.columns.high));
  expect(extent(equity.low, equity.high)).toEqual(extent(result.equity.money));
  expect(equity.close.at(-1)).toBe(result.metrics.finalEquity);
  expect(-extent(drawdown.low)[0]).toBeCloseTo(result.metrics.maxDrawdownPct, 9);
  expect(chart.notes[0]).toMatch(/^Thinned: the 1,000,000 bars/);

  const list = report.sections.find(({ heading }) => heading === "Trades");
  expect(extent(columnOf(list, "Profit"))).toEqual(extent(result.trades.map((trade) => trade.profit)));
  expect(columnOf(list, "#").at(-1)).toBe(result.trades.length);
  expect(list.notes[0]).toMatch(/^Thinned/);
});

test.each([[[1000, 1000]], [[100, 100, 100]], [Array(20).fill(2)]])(
  "a million sets of %j are under 10 MB, and keep the extremes",
  (counts) => {
    const axes = counts.map((count, i) => axisOf(`p${i}`, count));
    const layout = layoutOf(
      axes,
      METRICS.map(({ name }) => name),
    );
    const sweep = new SweepReport(axes, layout, 1_000_000, {});
    const width = axes.length + METRICS.length;
    const [sharpe, peak, trough] = [layout.metrics.indexOf("sharpe"), 654_321, 123_456];
    for (let first = 0; first < 1_000_000; first += 50_000) {
      const cells = new Float64Array(50_000 * width);
      for (let set = first, row = 0; row < cells.length; set++, row += width) {
        for (let i = axes.length - 1, rest = set; i >= 0; rest = Math.floor(rest / counts[i--]))
          cells[row + i] = axes[i].values[rest % counts[i]];
        cells.fill((set * 0.618) % 1, row + axes.length, row + width);
        if (set === peak || set === trough) cells[row + axes.length + sharpe] = set === peak ? 9 : -9;
      }
      sweep.add(new Rows(layout, first, cells, new Map()));
    }
    const report = sweep.content({
      sets: 1_000_000,
      failed: 0,
      failures: [],
      rank: "sharpe",
      best: null,
      unit: "pips",
    });
    // The curves, which are not here, take 2.6 MB.
    expect(toHtml(report).length).toBeLessThan(TEN_MB - 2_700_000);
    expect(extent(columnOf(sectionOf(report, "table"), "sharpe"))).toEqual([-9, 9]);
    const { maps, metrics, rank } = sectionOf(report, "heat").body;
    for (const map of maps.flat()) expect(extent(map.filter((_, i) => i % metrics.length === rank))[1]).toBe(9);
  },
);

test("every cell of every map is the best of its sets, in whatever order they come", () => {
  const axes = [axisOf("a", 3), axisOf("b", 2), axisOf("c", 4)];
  const layout = layoutOf(axes, ["trades", "maxDrawdownPips", "netPips"]);
  const metric = fc.option(fc.integer({ min: 1, max: 50 }), { nil: Number.NaN });
  const row = fc.tuple(...axes.map(({ values }) => fc.constantFrom(...values)), metric, metric, metric);
  fc.assert(
    fc.property(fc.array(row, { maxLength: 60, size: "max" }), (rows) => {
      const heat = new Heat(axes, layout, new Objective(layout, { rank: "trades", minTrades: 5 }));
      for (const part of [rows.slice(0, 9), rows.slice(9)])
        heat.add(new Rows(layout, 0, Float64Array.from(part.flat()), new Map()));
      for (const [j, maps] of heat.finish("pips", null).maps.entries()) {
        for (const [i, map] of maps.entries()) {
          const cellOf = (set) => (i === j ? set[j] - 1 : (set[j] - 1) * axes[i].values.length + set[i] - 1);
          const expected = map.map((_, at) => {
            const sets = rows.filter((set) => set[3] >= 5 && cellOf(set) === Math.floor(at / 3));
            const best = extent(sets.map((set) => set[3 + (at % 3)]))[at % 3 === 1 ? 0 : 1];
            return Number.isFinite(best) ? best : Number.NaN;
          });
          expect(map).toEqual(expected);
        }
      }
    }),
  );
});

test("a sweep keeps its rows and digest, and each curve ends on its set's result", async () => {
  const options = {
    data: syntheticBars({ bars: 900 }),
    params: { fast: "2..6", slow: "10..30:5" },
    pip: 0.0001,
    workers: 1,
  };
  const { result, report } = await reported(sweep, "sma-cross", options);
  expect(result).toEqual(await sweep("sma-cross", options));
  const [equity] = sectionOf(report, "timeline").body.panes;
  expect(equity.lines.map(({ series }) => series.close.at(-1))).toEqual(result.top.map((row) => row.metrics.netPips));
  expect(columnOf(sectionOf(report, "table"), "Rank")).toHaveLength(25);
});

test("an average lies on the price, and an RSI gets a pane even when the price is near 50", async () => {
  const { time, columns } = syntheticBars({ bars: 3000, volatility: 600 });
  const plotting = strategy({
    name: "plotting",
    params: { length: int(14) },
    build: ({ bars: { close } }, { length }) => ({
      target: 1,
      plot: {
        average: sma(close, length),
        strength: rsi(close, length),
        slower: rsi(close, 20),
        gap: sub(close, sma(close, length)),
      },
    }),
  });
  const data = { time, close: columns.close.map((price) => (50 * price) / columns.close[1500]) };
  const { report } = await reported(run, plotting, { data });
  const names = sectionOf(report, "timeline").body.panes.map(({ lines }) => lines.map(({ name }) => name));
  expect(names.slice(0, 3)).toEqual([["close", "average"], ["strength", "slower"], ["gap"]]);
});

test("months are cut at UTC midnight, and returns compound", async () => {
  const holding = strategy({ name: "holding", build: () => ({ target: 1 }) });
  const data = bars([100, 100, 110, 121, 242], { from: at("2023-12-29"), step: DAY });
  const yearsOf = async (options) =>
    sectionOf((await reported(run, holding, { data, ...options })).report, "months").body.years;
  const [last, next] = await yearsOf({});
  expect([last.months[10], last.months[11], last.total, next.months[0], next.total]).toEqual([
    Number.NaN,
    10,
    10,
    132,
    132,
  ]);
  expect((await yearsOf({ cash: 1000 })).map(({ total }) => Math.round(total))).toEqual([10, 120]);
});

test("quotes that share a time each keep their own price, inside the window only", async () => {
  const time = BigInt64Array.from([0, 1, 1, 1, 2, 3], (day) => at("2024-01-01") + BigInt(day) * DAY);
  const bid = Float64Array.of(1, 2, 3, 4, 5, 6);
  const options = { data: { time, bid, ask: bid.map((price) => price + 1) }, from: time[1], to: time[5] };
  const { report } = await reported(run, strategy({ name: "holding", build: () => ({ target: 1 }) }), options);
  const { low, close } = sectionOf(report, "timeline").body.panes[0].lines[0].series;
  expect([[...low], [...close]]).toEqual([
    [2, 3, 4, 5],
    [2.5, 3.5, 4.5, 5.5],
  ]);
  expect(report.subtitle).toEqual(["4 quotes, 2024-01-02 to 2024-01-03"]);
});

test("an account's metrics stand apart, so that no label is given twice in a list", async () => {
  const { report } = await reported(run, "sma-cross", { data: syntheticBars({ bars: 200 }), cash: 1000 });
  const lists = report.sections.filter(({ body }) => body?.type === "figures");
  expect(lists.map(({ heading }) => heading)).toEqual(["Account", "Metrics"]);
  for (const { body } of lists) expect(new Set(body.figures.map(({ label }) => label)).size).toBe(body.figures.length);
});

test("with money and no pip, the average, best and worst trade are in money", async () => {
  const options = { data: syntheticBars({ bars: 900 }), cash: 1000, commission: 0.001 };
  const { result, report } = await reported(run, "sma-cross", options);
  const { figures } = report.sections.find(({ heading }) => heading === "Account").body;
  const [worst, best] = extent(result.trades.map(({ profit }) => profit));
  const average = (result.metrics.finalEquity - 1000) / result.metrics.trades;
  expect(figures.slice(-3)).toMatchObject([
    { label: "Average trade", format: "money", value: expect.closeTo(average, 9) },
    { label: "Best trade", format: "money", value: best },
    { label: "Worst trade", format: "money", value: worst },
  ]);
});

test("a sweep in which nothing trades has no winner, and its table only the parameters that vary", async () => {
  const options = { data: syntheticBars({ bars: 50 }), params: { slow: "100,200" }, workers: 1 };
  const { report } = await reported(sweep, "sma-cross", options);
  expect(report.sections.map(({ heading }) => heading)).toEqual(["No winner", "Sets"]);
  expect(report.sections[1].notes[0]).toContain("in price units");
  expect(report.sections[1].body.columns.slice(0, 3).map(({ label }) => label)).toEqual(["Rank", "slow", "sharpe"]);
});
