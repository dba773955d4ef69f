import uPlot from "uplot";
import type { Plot, PlotLine, Quantity, Reference } from "../model.js";
import { extent } from "../thin.js";
import { canvasOf, colour, fontOf, valueAxis } from "./chart.js";
import { el, onKeys } from "./dom.js";
import { writerFor } from "./format.js";
import { DASHES, keyOf, PLOT_DASHES } from "./lines.js";
import { topics } from "./topics.js";

const HEIGHT = 260;
const LABEL_HEIGHT = 16;
const MOST_DOTS = 40;
const COLOURS = ["gain", "plot-2", "plot-1", "plot-3"];
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

const lookOf = (line: number) => ({
  colourName: COLOURS[line % COLOURS.length],
  dash: PLOT_DASHES[line % PLOT_DASHES.length],
});

export function plotView(plot: Plot, name: string): HTMLElement {
  const { x, y, lines, references = [] } = plot;
  const writeX = writerFor(x.values, x.format);
  const writers = lines.map(({ values }) => writerFor(values, y.format));
  const readOut = el("output", { className: "legend" });
  const marked = references.flatMap(({ label }) => (label ? `Marked: ${label}.` : []));
  const description = [`${name}: ${y.label} against ${x.label}.`, ...marked, "The arrow keys read out its points."];
  const frame = el("div", { className: "plot", tabIndex: 0, role: "group", ariaLabel: description.join(" ") });
  frame.style.height = `${HEIGHT}px`;
  let chart: uPlot | undefined;
  let at = x.values.length - 1;

  function point(place: number): void {
    at = Math.max(0, Math.min(x.values.length - 1, place));
    const entries = lines.map(({ name = y.label, values }, i) =>
      el("span", {}, lines.length > 1 && keyOf(lookOf(i)), `${name} `, el("b", {}, writers[i](values[at]))),
    );
    readOut.replaceChildren(el("span", {}, `${x.label} `, el("b", {}, writeX(x.values[at]))), ...entries);
  }

  function draw(): void {
    chart?.destroy();
    chart = new uPlot(
      {
        width: frame.clientWidth,
        height: HEIGHT,
        padding: [10, 16, 0, 0],
        legend: { show: false },
        cursor: { y: false, drag: { x: false }, points: { show: false } },
        scales: { x: { time: false, range: rangeOf(plot, "x") }, y: { range: rangeOf(plot, "y") } },
        axes: [
          { ...axisOf(x), size: 28, space: 70 },
          { ...axisOf(y), size: 56 },
        ],
        series: [{}, ...lines.map(styleOf)],
        hooks: {
          draw: [(drawn) => drawReferences(drawn, references)],
          setCursor: [({ cursor: { idx } }) => typeof idx === "number" && point(idx)],
        },
      },
      [x.values, ...lines.map(({ values }) => Array.from(values, (value) => (Number.isFinite(value) ? value : null)))],
      frame,
    );
    point(at);
  }

  const step = (by: number) => () => {
    point(at + by);
    chart?.setCursor({ left: chart.valToPos(x.values[at], "x"), top: 0 });
  };
  onKeys(frame, { ArrowLeft: step(-1), ArrowRight: step(1) });
  topics.draw.on(draw);
  return el("div", {}, readOut, frame);
}

function axisOf({ label, format }: Quantity): uPlot.Axis {
  const steps = format === "count" ? { incrs: WHOLE_STEPS } : {};
  return { ...valueAxis(format === "percent" ? "%" : ""), ...steps, label, labelSize: 18 };
}

function rangeOf({ x, lines, references = [] }: Plot, axis: Reference["axis"]): [number, number] {
  const hasBars = lines.some(({ style }) => style === "bars");
  const marked = references.filter((each) => each.axis === axis).map(({ value }) => value);
  const halfBar = hasBars ? (x.values[1] - x.values[0]) / 2 || 0 : 0;
  const values =
    axis === "x"
      ? [x.values[0] - halfBar, x.values[x.values.length - 1] + halfBar]
      : [...lines.flatMap((line) => Array.from(line.values)), ...(hasBars ? [0] : [])];
  const [low, high] = extent(Float64Array.from([...values, ...marked].filter(Number.isFinite)));
  if (low > high) return [0, 1];
  const margin = (axis === "x" ? 0.02 : 0.1) * (high - low) || 0.1 * Math.abs(high) || 1;
  return [axis === "y" && hasBars && low === 0 ? 0 : low - margin, high + margin];
}

function styleOf({ style, values }: PlotLine, line: number): uPlot.Series {
  const { colourName, dash } = lookOf(line);
  const stroke = colour(colourName);
  if (style === "bars")
    return {
      fill: `${stroke}90`,
      width: 0,
      paths: uPlot.paths.bars?.({ size: [0.94, Infinity] }),
      points: { show: false },
    };
  return {
    stroke,
    width: 2,
    dash: DASHES[dash].map((length) => length * devicePixelRatio),
    spanGaps: true,
    paths: style === "steps" ? uPlot.paths.stepped?.({ align: 1 }) : undefined,
    points: { show: values.length <= (style === "line" ? MOST_DOTS : 1), size: 6, fill: stroke },
  };
}

/** A label lies on the side of its rule that has more room, and those of upright rules each get a row. */
function drawReferences(chart: uPlot, references: readonly Reference[]): void {
  const { ctx, px, x, y } = canvasOf(chart);
  const { left, top, width, height } = chart.bbox;
  const gap = 6 * px;
  let rows = 0;
  ctx.save();
  ctx.font = `600 ${fontOf(12 * px)}`;
  ctx.fillStyle = colour("ink");
  ctx.textBaseline = "middle";
  ctx.lineJoin = "round";
  for (const { axis, value, label } of references) {
    const upright = axis === "x";
    ctx.strokeStyle = colour(upright ? "ink" : "muted");
    ctx.lineWidth = 1.5 * px;
    ctx.setLineDash([5 * px, 3 * px]);
    ctx.beginPath();
    ctx.moveTo(upright ? x(value) : left, upright ? top : y(value));
    ctx.lineTo(upright ? x(value) : left + width, upright ? top + height : y(value));
    ctx.stroke();

    const leftward = upright && x(value) > left + width / 2;
    const place: [number, number] = upright
      ? [x(value) + (leftward ? -gap : gap), top + (rows++ + 0.5) * LABEL_HEIGHT * px]
      : [left + gap, y(value) - (LABEL_HEIGHT / 2) * px];
    ctx.textAlign = leftward ? "right" : "left";
    ctx.strokeStyle = colour("card");
    ctx.lineWidth = 4 * px;
    ctx.setLineDash([]);
    ctx.strokeText(label, ...place);
    ctx.fillText(label, ...place);
  }
  ctx.restore();
}
