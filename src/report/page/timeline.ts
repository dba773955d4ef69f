import { type Excerpt, marginAround, type Pane, type Timeline } from "../model.js";
import { calendarTicks } from "./calendar.js";
import { GUTTER, RIGHT_PADDING } from "./chart.js";
import { button, chooser, el, onKeys } from "./dom.js";
import { format, writerFor } from "./format.js";
import { onGestures } from "./gestures.js";
import { PaneChart } from "./pane.js";
import { type Picked, topics } from "./topics.js";

const FEWEST_BUCKETS = 10;
const PIXELS_PER_TICK = 95;
const HELP =
  "Drag or pinch to zoom. Keys: the arrows, Home and End move the cursor, + and − zoom, Page Up and Page Down pan, and 0 shows all.";

/** Stacked panes with one zoom and one cursor. Places count buckets, and are merged to what the screen can show. */
export function timelineView(timeline: Timeline): HTMLElement {
  const { time, step, noun, panes, sets, excerpts = [] } = timeline;
  const fixed = panes.map((pane, i) => new PaneChart(pane, i === 0));
  const pixelsPerPoint = panes.some(({ lines }) => lines[0].style === "candles") ? 5 : 2;
  const timeText = writerFor(time, "time");
  const [range, date] = [el("output", { className: "range" }), el("b", { className: "cursor" })];
  const [ticks, spoken] = [el("div", { className: "ticks" }), el("p", { className: "spoken", role: "status" })];
  const stack = el(
    "div",
    { className: "stack", tabIndex: 0, role: "application", ariaLabel: `Charts. ${HELP}` },
    ...fixed.map((chart) => chart.element),
  );
  const choice =
    sets &&
    chooser(
      "Set",
      sets.map(({ label }) => label),
      0,
      draw,
    );
  let charts = fixed;
  let [from, to, perPoint] = [0, time.length, 1];
  let cursor: number | undefined;
  let picked: Picked | undefined;

  const plotWidth = (): number => Math.max(1, stack.clientWidth - GUTTER - RIGHT_PADDING);
  const mostPoints = (): number => Math.max(FEWEST_BUCKETS, Math.floor(plotWidth() / pixelsPerPoint));
  const shareOf = (place: number): number => (place - from) / (to - from);
  const placeAt = (share: number): number => from + share * (to - from);
  const setStyle = (name: string, share: number): void => stack.style.setProperty(name, `${share * plotWidth()}px`);

  function draw(): void {
    perPoint = Math.ceil((to - from) / mostPoints());
    const edges = [...Array.from({ length: Math.ceil((to - from) / perPoint) }, (_, i) => from + i * perPoint), to];
    const starts = edges.slice(0, -1).map((edge) => time[edge]);
    const labels = calendarTicks(starts, plotWidth() / PIXELS_PER_TICK).map(([i, text]) => ({
      text,
      place: (edges[i] + edges[i + 1]) / 2,
    }));
    const view = {
      timeline,
      edges,
      ticks: labels.map(({ place }) => place),
      set: choice && sets[choice.select.selectedIndex].set,
      picked,
      isClosest: to - from <= FEWEST_BUCKETS,
      width: stack.clientWidth,
    };
    for (const chart of charts) chart.draw(view);
    ticks.replaceChildren(
      ...labels.map(({ text, place }) => {
        const label = el("span", {}, text);
        label.style.left = `${GUTTER + shareOf(place) * plotWidth()}px`;
        return label;
      }),
    );
    range.textContent = `${noun === "bar" ? "Bars" : "Quotes"} ${format(from * step + 1, "count")} to ${format(Math.min(to * step, timeline.bars), "count")}`;
    readOut(cursor);
  }

  /** Puts the cursor on a bucket. With none in view, the last point is read out. */
  function readOut(bucket: number | undefined): void {
    cursor = bucket !== undefined && bucket >= from && bucket < to ? bucket : undefined;
    const point = Math.floor(((cursor ?? to - 1) - from) / perPoint);
    const [start, end] = [from + point * perPoint, Math.min(to, from + (point + 1) * perPoint)];
    const bars = Math.min(end * step, timeline.bars) - start * step;
    const when = timeText(time[start]);
    // A bare date is shown as its file wrote it, in any zone.
    date.textContent = `${bars > 1 ? `${format(bars, "count")} ${noun}s from ` : ""}${when}${when.includes(":") ? " UTC" : ""}`;
    for (const chart of charts) chart.readOut(point);
    stack.classList.toggle("has-cursor", cursor !== undefined);
    setStyle("--cursor", shareOf((start + end) / 2));
  }

  function show(start: number, end: number): void {
    const length = Math.min(time.length, Math.max(FEWEST_BUCKETS, Math.round(end - start)));
    from = Math.max(0, Math.min(time.length - length, Math.round((start + end - length) / 2)));
    to = from + length;
    draw();
  }

  /** Only keys and picks are read aloud, since a pointer would never stop. */
  function speak(): void {
    spoken.textContent = [date.textContent, ...charts.map((chart) => chart.text)].join(". ");
  }

  /** Zooms in until the bucket is a point of its own, and pans to keep it in view. */
  function moveCursor(wanted: number): void {
    const bucket = Math.max(0, Math.min(time.length - 1, wanted));
    const half = Math.min(to - from, mostPoints()) / 2;
    if (perPoint > 1 || bucket < from || bucket >= to) show(bucket + 0.5 - half, bucket + 0.5 + half);
    readOut(bucket);
    speak();
  }

  const stepBy = (buckets: number) => () => moveCursor((cursor ?? to - 1) + buckets);
  const pan = (share: number) => () => show(placeAt(share), placeAt(1 + share));
  const zoom = (scale: number) => () => {
    const centre = cursor === undefined ? placeAt(0.5) : cursor + 0.5;
    show(centre - scale * (centre - from), centre + scale * (to - centre));
  };
  const [zoomIn, zoomOut, earlier, later] = [zoom(0.5), zoom(2), pan(-0.25), pan(0.25)];
  const all = (): void => show(0, time.length);
  onKeys(stack, {
    ArrowLeft: stepBy(-1),
    ArrowRight: stepBy(1),
    Home: () => moveCursor(0),
    End: () => moveCursor(Infinity),
    PageUp: earlier,
    PageDown: later,
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: all,
  });
  onGestures(
    stack,
    ({ clientX }) => Math.max(0, Math.min(1, (clientX - stack.getBoundingClientRect().left - GUTTER) / plotWidth())),
    {
      point: (share) => readOut(Math.min(to - 1, Math.floor(placeAt(share)))),
      drag(start, end, isDone) {
        setStyle("--drag-start", start);
        setStyle("--drag-width", isDone ? 0 : end - start);
        if (isDone && end > start) show(placeAt(start), placeAt(end));
      },
      pinch() {
        const [first, length] = [from, to - from];
        return (start, end) => show(first + start * length, first + end * length);
      },
    },
  );
  stack.ondblclick = all;
  stack.style.setProperty("--gutter", `${GUTTER}px`);
  const buttons = [
    button("←", earlier, "Earlier"),
    button("→", later, "Later"),
    button("+", zoomIn, "Zoom in"),
    button("−", zoomOut, "Zoom out"),
    button("All", all, "Show all"),
  ];
  const controls = el(
    "div",
    { className: "controls" },
    choice?.label,
    date,
    el("span", { className: "end" }, range, ...buttons),
  );

  function reveal(chart = charts[0]): void {
    stack.focus({ preventScroll: true });
    chart.element.scrollIntoView({ block: "center" });
    speak();
  }

  topics.draw.on(draw);
  topics.showBars.on(([start, end, pick]) => {
    picked = pick;
    const hasTrade = ({ marks }: Pick<Pane, "marks">) => pick?.subject === "trade" && marks?.row.includes(pick.row);
    const excerpt = excerpts.find(hasTrade);
    charts = excerpt ? [new PaneChart(paneOf(excerpt, time.length), false), ...fixed] : fixed;
    stack.replaceChildren(...charts.map((chart) => chart.element));
    cursor = pick && Math.floor(pick.at / step);
    const margin = marginAround((end - start) / step);
    show(start / step - margin, end / step + margin);
    reveal(
      charts.find(({ pane }) => (pick?.subject === "trade" ? hasTrade(pane) : pick && pane.lines[0].style === "depth")),
    );
  });
  topics.showSet.on((wanted) => {
    if (choice) choice.select.selectedIndex = sets.findIndex(({ set }) => set === wanted);
    draw();
    reveal();
  });
  return el(
    "div",
    {},
    el("div", { className: "timeline" }, controls, el("div", {}, stack, ticks), spoken),
    el("p", { className: "note" }, `${HELP} A point that covers several ${noun}s shows their extremes.`),
  );
}

function paneOf({ label, marks, first, stride, close, position }: Excerpt, buckets: number): Pane {
  const spread = (values: Float64Array) => ({
    close: new Float64Array(buckets).map((_, bucket) => values[(bucket - first) / stride] ?? Number.NaN),
  });
  const lines = [{ name: "close", style: "price", series: spread(close) }] as const;
  return { label, format: "price", tall: true, lines, marks, position: position && spread(position) };
}
