import uPlot from "uplot";
import type { HeatAxis, HeatMap } from "../model.js";
import { extent } from "../thin.js";
import { axis, type Brush, colour, GUTTER, paint, valueAxis } from "./chart.js";
import { chooser, el, onKeys, topics } from "./dom.js";
import { format } from "./format.js";

/** Viridis, whose lightness alone carries the order. */
const RAMP = [
  [68, 1, 84],
  [71, 45, 123],
  [59, 82, 139],
  [44, 114, 142],
  [33, 145, 140],
  [40, 174, 128],
  [94, 201, 98],
  [173, 220, 48],
  [253, 231, 37],
];

function shade(share: number): string {
  const at = share * (RAMP.length - 1);
  const stop = Math.min(Math.floor(at), RAMP.length - 2);
  return `rgb(${RAMP[stop].map((from, i) => Math.round(from + (RAMP[stop + 1][i] - from) * (at - stop)))})`;
}

/** One metric over two parameters, or as bars over one. */
class Slice {
  readonly across: HeatAxis;
  readonly up: HeatAxis | undefined;
  readonly columns: number;
  readonly rows: number;
  readonly values: Float64Array;
  /** The ends of the colour scale. The worst fiftieth share a colour, so that a few cells cannot wash out the rest. */
  readonly poor: number;
  readonly best: number;
  readonly metric: HeatMap["metrics"][number];

  constructor({ axes, maps, metrics }: HeatMap, x: number, y: number, metric: number) {
    this.across = axes[x];
    this.up = x === y ? undefined : axes[y];
    this.metric = metrics[metric];
    this.columns = axes[x].bins.length;
    this.rows = this.up?.bins.length ?? 1;
    const { columns, rows } = this;
    const map = maps[Math.max(x, y)][Math.min(x, y)];
    const stored = (cell: number): number => (x <= y ? cell : (cell % columns) * rows + Math.floor(cell / columns));
    this.values = Float64Array.from(
      { length: columns * rows },
      (_, cell) => map[stored(cell) * metrics.length + metric],
    );
    const order = this.values.filter((value) => !Number.isNaN(value)).sort();
    if (this.metric.better === "lower") order.reverse();
    this.poor = order[Math.floor(order.length / 50)];
    this.best = order[order.length - 1];
  }

  describe(column: number, row: number): string {
    const { across, up, metric } = this;
    const place = [`${across.name} ${across.bins[column]}`, ...(up ? [`${up.name} ${up.bins[row]}`] : [])];
    return `${place.join(", ")}: ${metric.label} ${format(this.values[row * this.columns + column], metric.format)}`;
  }

  draw({ ctx, px, x, y }: Brush): void {
    const { across, up, columns, poor, best } = this;
    const gap = Math.min(x(1) - x(0), up ? y(0) - y(1) : Infinity) > 12 * px ? Math.round(px) : 0;
    for (const [cell, value] of this.values.entries()) {
      if (Number.isNaN(value)) continue;
      const [column, row] = [cell % columns, Math.floor(cell / columns)];
      const share = best === poor ? Number(value === best) : Math.max(0, (value - poor) / (best - poor));
      const [left, right] = [x(column), x(column + 1)].map(Math.round);
      const [top, bottom] = (up ? [row + 1, row] : [Math.max(value, 0), Math.min(value, 0)]).map((at) =>
        Math.round(y(at)),
      );
      ctx.fillStyle = shade(share);
      ctx.fillRect(left, top, right - left - gap, Math.max(1, bottom - top - (up ? gap : 0)));
    }
    if (across.winner < 0) return;
    ctx.beginPath();
    ctx.arc(x(across.winner + 0.5), y(up ? up.winner + 0.5 : this.values[across.winner]), 8 * px, 0, 2 * Math.PI);
    for (const [ink, width] of [
      ["#fff", 4.5],
      ["#111", 2],
    ] as const) {
      ctx.strokeStyle = ink;
      ctx.lineWidth = width * px;
      ctx.stroke();
    }
  }
}

function binAxis({ name, bins }: HeatAxis, room: number, size: number): uPlot.Axis {
  const every = Math.ceil(bins.length / room);
  const ticks = Array.from(bins.keys()).filter((bin) => bin % every === 0);
  const short = (text: string): string => (text.length > 9 ? `${text.slice(0, 8)}…` : text);
  const values = () => ticks.map((bin) => short(bins[bin].split(" to ")[0]));
  return axis({
    label: name,
    labelSize: 20,
    size,
    grid: { show: false },
    splits: () => ticks.map((bin) => bin + 0.5),
    values,
  });
}

export function heatView(heat: HeatMap): HTMLElement {
  const names = heat.axes.map(({ name }) => name);
  const metric = chooser(
    "Metric",
    heat.metrics.map(({ label }) => label),
    heat.rank,
    draw,
  );
  const across = chooser("Across", names, 0, draw);
  const up = chooser("Up", [...names, "(the metric)"], 1, draw);
  const readOut = el("output", { className: "read-out" });
  const scale = el("span", { className: "end scale" });
  const frame = el("div", {
    className: "heat",
    tabIndex: 0,
    role: "group",
    ariaLabel: "Heat map. The arrow keys read out its cells.",
  });
  let plot: uPlot | undefined;
  let slice: Slice;
  let [column, row] = [0, 0];

  function point(x: number, y: number): void {
    column = Math.max(0, Math.min(slice.columns - 1, Math.floor(x)));
    row = Math.max(0, Math.min(slice.rows - 1, Math.floor(y)));
    readOut.textContent = slice.describe(column, row);
  }

  function draw(): void {
    const [x, y] = [across.select.selectedIndex, up.select.selectedIndex];
    slice = new Slice(heat, x, y < names.length ? y : x, metric.select.selectedIndex);
    const { columns, rows } = slice;
    const [low, high] = extent(slice.values);
    const width = frame.clientWidth;
    const height = slice.up ? Math.min(420, 0.9 * width, 70 + 70 * rows) : 300;
    const [floor, ceiling] = [Math.min(0, low), Math.max(0, high)];
    const margin = 0.06 * (ceiling - floor) || 1;
    const setCursor = ({ cursor: { left = -1, top = -1 }, posToVal }: uPlot): void => {
      if (left >= 0) point(posToVal(left, "x"), posToVal(top, "y"));
    };
    plot?.destroy();
    frame.style.height = `${height}px`;
    plot = new uPlot(
      {
        width,
        height,
        padding: [8, 8, 0, 0],
        legend: { show: false },
        cursor: { drag: { x: false }, points: { show: false } },
        scales: {
          x: { time: false, range: [0, columns] },
          y: { range: slice.up ? [0, rows] : [floor && floor - margin, ceiling + margin] },
        },
        axes: [
          binAxis(slice.across, width / 80, 26),
          slice.up ? binAxis(slice.up, height / 36, GUTTER - 8) : valueAxis(),
        ],
        series: [{}, { stroke: colour("card") }],
        hooks: { draw: [(chart) => paint(chart, (brush) => slice.draw(brush))], setCursor: [setCursor] },
      },
      [
        [0, columns],
        [null, null],
      ],
      frame,
    );
    const ramp = el("i");
    ramp.style.background = `linear-gradient(to right, ${RAMP.map((stop) => `rgb(${stop})`)})`;
    const [poor, best] = [slice.poor, slice.best].map((value) => format(value, slice.metric.format));
    scale.replaceChildren(
      ...(low > high ? ["No set has this metric."] : [`${poor} or worse`, ramp, `${best}, the best`]),
    );
    point(slice.across.winner, slice.up?.winner ?? 0);
  }

  const step = (right: number, higher: number) => () => {
    point(column + right, row + higher);
    plot?.setCursor({ left: plot.valToPos(column + 0.5, "x"), top: plot.valToPos(slice.up ? row + 0.5 : 0, "y") });
  };
  onKeys(frame, { ArrowLeft: step(-1, 0), ArrowRight: step(1, 0), ArrowUp: step(0, 1), ArrowDown: step(0, -1) });
  topics.draw.on(draw);
  const pickers = names.length > 1 ? [across.label, up.label] : [];
  return el("div", {}, el("div", { className: "controls" }, metric.label, ...pickers, scale), readOut, frame);
}
