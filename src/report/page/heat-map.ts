import uPlot from "uplot";
import type { HeatMap, Report, Table } from "../model.js";
import { extent } from "../thin.js";
import { horizontalAxis, verticalAxis } from "./bin-axis.js";
import { cellsOf } from "./cells.js";
import { canvasOf, colour, drawClipped, valueAxis } from "./chart.js";
import { chooser, el, onKeys } from "./dom.js";
import { format } from "./format.js";
import { pickedView } from "./picked.js";
import { GRADIENT, Slice } from "./slice.js";
import { topics } from "./topics.js";

export function heatView(heat: HeatMap, { sections, run }: Report): HTMLElement {
  const table = sections.find(({ body }) => body?.type === "table" && body.params)?.body as Table;
  const names = heat.axes.map(({ name }) => name);
  const metric = chooser(
    "Metric",
    heat.metrics.map(({ label }) => label),
    heat.rank,
    draw,
  );
  const across = chooser("Across", names, 0, () => choose(across.select, up.select, shown.x));
  const up = chooser("Up", [...names, "(the metric)"], 1, () => choose(up.select, across.select, shown.y));
  const statistic = chooser("A cell shows", ["the best", "the median"], 0, draw);
  const holds = heat.axes.map(({ name, bins }) =>
    chooser(`Hold ${name} at`, ["any value", ...bins.map((bin) => bin.join(" to "))], 0, draw),
  );
  const holding = el("div", { className: "controls" }, statistic.label, ...holds.map(({ label }) => label));
  const panel = pickedView(run);
  const marker = el("div", { className: "picked-cell" });
  /** The picked bin of each axis. */
  const place = heat.axes.map(({ winner }) => Math.max(0, winner));
  const readOut = el("output", { className: "read-out" });
  const scale = el("span", { className: "end scale" });
  const frame = el("div", {
    className: "heat",
    tabIndex: 0,
    role: "group",
    ariaLabel: "Heat map. The arrow keys pick its cells.",
  });
  let plot: uPlot | undefined;
  let slice: Slice;
  let shown = { x: 0, y: 1 };

  /** Choosing the other axis's parameter swaps the two. */
  function choose(changed: HTMLSelectElement, other: HTMLSelectElement, before: number): void {
    if (changed.selectedIndex === other.selectedIndex)
      other.selectedIndex = before < names.length ? before : (changed.selectedIndex + 1) % names.length;
    draw();
  }

  const pickedCell = (): [number, number] => [place[shown.x], slice.up ? place[shown.y] : 0];
  const cellAt = (x: number, y: number): [number, number] => [
    Math.max(0, Math.min(slice.columns - 1, Math.floor(x))),
    Math.max(0, Math.min(slice.rows - 1, Math.floor(y))),
  ];

  function pick(column: number, row: number): void {
    const { columns, rows, cells } = slice;
    place[shown.x] = column;
    if (slice.up) place[shown.y] = row;
    readOut.textContent = slice.describe(column, row);
    panel.show(cells[row * columns + column].set());
    const [left, width, bottom, height] = [column / columns, 1 / columns, row / rows, 1 / rows].map(
      (share) => `${100 * share}%`,
    );
    Object.assign(marker.style, { left, width, bottom, height });
  }

  function draw(): void {
    shown = { x: across.select.selectedIndex, y: up.select.selectedIndex };
    const [x, y] = [shown.x, shown.y < names.length ? shown.y : shown.x];
    const held = holds.map(({ label, select }, axis) => {
      label.hidden = axis === x || axis === y;
      return label.hidden ? -1 : select.selectedIndex - 1;
    });
    const isShared =
      holds.some(({ label }) => !label.hidden) || [x, y].some((axis) => heat.axes[axis].bins[0].length > 1);
    holding.hidden = !heat.sets || !isShared;
    const hasWinner = held.every((bin, axis) => bin < 0 || bin === heat.axes[axis].winner);
    const view = { x, y, held, metric: metric.select.selectedIndex, isMedian: statistic.select.selectedIndex === 1 };
    slice = new Slice(heat, view, cellsOf(heat, table, view));
    const { columns, rows } = slice;
    const [low, high] = extent(slice.values.map((value) => slice.heightOf(value)));
    const width = frame.clientWidth;
    const height = slice.up ? Math.min(420, 0.9 * width, 70 + 70 * rows) : 300;
    const [floor, ceiling] = [Math.min(0, low), Math.max(0, high)];
    const margin = 0.06 * (ceiling - floor) || 1;
    const setCursor = ({ cursor: { left = -1, top = -1 }, posToVal }: uPlot): void => {
      readOut.textContent = slice.describe(
        ...(left < 0 ? pickedCell() : cellAt(posToVal(left, "x"), posToVal(top, "y"))),
      );
    };
    const side = slice.up
      ? verticalAxis(slice.up, height - 56, width / 4)
      : valueAxis(slice.metric.format === "percent" ? "%" : "");
    const drawCells = (chart: uPlot): void => {
      drawClipped(chart, (canvas) => slice.draw(canvas));
      // Not clipped, since the winner may be on the edge.
      if (hasWinner) slice.markWinner(canvasOf(chart));
    };
    plot?.destroy();
    frame.style.height = `${height}px`;
    plot = new uPlot(
      {
        width,
        height,
        padding: [10, 10, 0, 0],
        legend: { show: false },
        cursor: { drag: { x: false }, points: { show: false } },
        scales: {
          x: { time: false, range: [0, columns] },
          y: { range: slice.up ? [0, rows] : [floor && floor - margin, ceiling + margin] },
        },
        axes: [horizontalAxis(slice.across, width - Number(side.size) - 30), side],
        series: [{}, { stroke: colour("card") }],
        hooks: { draw: [drawCells], setCursor: [setCursor] },
      },
      [
        [0, columns],
        [null, null],
      ],
      frame,
    );
    const { over, posToVal } = plot;
    over.append(marker);
    over.onclick = ({ clientX, clientY }) => {
      const { left, top } = over.getBoundingClientRect();
      pick(...cellAt(posToVal(clientX - left, "x"), posToVal(clientY - top, "y")));
    };
    const ramp = el("i");
    ramp.style.background = GRADIENT;
    const [poor, best] = [slice.poor, slice.best].map((value) => format(value, slice.metric.format));
    const top = slice.values.includes(Infinity) ? `${best} or better` : `${best}, the best`;
    const hasRuin = slice.cells.some(({ isRuined }) => isRuined);
    if (low > high) scale.replaceChildren(hasRuin ? "" : "No set has this metric.");
    else if (slice.best === Infinity) scale.replaceChildren("∞: a gain with no risk to divide by.");
    else scale.replaceChildren(`${poor} or worse`, ramp, top);
    if (hasRuin) scale.prepend(el("b", { className: "loss" }, "× ruined"));
    pick(...pickedCell());
  }

  const step = (right: number, higher: number) => () => {
    const [column, row] = pickedCell();
    pick(...cellAt(column + right, row + higher));
  };
  onKeys(frame, { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, 1), ArrowDown: step(0, -1) });
  topics.draw.on(draw);
  const pickers = names.length > 1 ? [across.label, up.label] : [];
  return el(
    "div",
    {},
    el("div", { className: "controls" }, metric.label, ...pickers, scale),
    holding,
    readOut,
    frame,
    panel.element,
  );
}
