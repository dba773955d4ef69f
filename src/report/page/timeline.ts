import type { Timeline } from "../model.js";
import { GUTTER } from "./chart.js";
import { button, chooser, el, onKeys, topics } from "./dom.js";
import { format, writerFor } from "./format.js";
import { PaneChart } from "./pane.js";

const FEWEST_BUCKETS = 10;
const HELP = "Drag to zoom; double-click for all. Keys: + and − zoom, arrows pan, 0 shows all.";

/** Stacked panes that zoom together. Each view is merged down to what the screen can show. */
export function timelineView(timeline: Timeline): HTMLElement {
  const { time, step, noun, panes, sets } = timeline;
  const charts = panes.map((pane, i) => new PaneChart(pane, i === 0, i === panes.length - 1));
  const pixelsPerPoint = panes.some(({ lines }) => lines[0].style === "candles") ? 5 : 2;
  const timeText = writerFor(time, "time");
  const [range, cursor] = [el("output", { className: "range" }), el("span", { className: "cursor" })];
  const stack = el(
    "div",
    { className: "stack", tabIndex: 0, role: "group", ariaLabel: `Charts. ${HELP}` },
    ...charts.map((chart) => chart.element),
  );
  const choice =
    sets &&
    chooser(
      "Set",
      sets.map(({ label }) => label),
      0,
      draw,
    );
  let [from, to] = [0, time.length];

  function draw(): void {
    const width = stack.clientWidth;
    const each = Math.ceil((to - from) / Math.max(1, (width - GUTTER) / pixelsPerPoint));
    const edges = [...Array.from({ length: Math.ceil((to - from) / each) }, (_, i) => from + i * each), to];
    const onCursor = (point = edges.length - 2): void => {
      const bars = Math.min(edges[point + 1] * step, timeline.bars) - edges[point] * step;
      cursor.textContent = `${bars > 1 ? `${format(bars, "count")} ${noun}s from ` : ""}${timeText(time[edges[point]])} UTC`;
      for (const chart of charts) chart.readOut(point);
    };
    const set = choice && sets[choice.select.selectedIndex].set;
    const isClosest = to - from <= FEWEST_BUCKETS;
    // A pane is empty while it is redrawn, which must not move the page.
    stack.style.minHeight = `${stack.clientHeight}px`;
    for (const chart of charts) chart.draw({ timeline, edges, set, isClosest, width, onCursor, onZoom: show });
    onCursor();
    requestAnimationFrame(() => stack.style.removeProperty("min-height"));
    range.textContent = `${noun === "bar" ? "Bars" : "Quotes"} ${format(from * step + 1, "count")} to ${format(Math.min(to * step, timeline.bars), "count")}`;
  }

  function show(start: number, end: number): void {
    const length = Math.min(time.length, Math.max(FEWEST_BUCKETS, Math.round(end - start)));
    from = Math.max(0, Math.min(time.length - length, Math.round((start + end - length) / 2)));
    to = from + length;
    draw();
  }

  const move = (left: number, right: number) => () => show(from + left * (to - from), to + right * (to - from));
  const [zoomIn, zoomOut, earlier, later] = [move(0.25, -0.25), move(-0.5, 0.5), move(-0.25, -0.25), move(0.25, 0.25)];
  const all = (): void => show(0, time.length);
  onKeys(stack, { "+": zoomIn, "=": zoomIn, "-": zoomOut, ArrowLeft: earlier, ArrowRight: later, 0: all });
  stack.ondblclick = all;
  const buttons = [
    button("←", earlier, "Earlier"),
    button("→", later, "Later"),
    button("+", zoomIn, "Zoom in"),
    button("−", zoomOut, "Zoom out"),
    button("All", all, "Show all"),
  ];
  const element = el(
    "div",
    {},
    el("div", { className: "controls" }, choice?.label, cursor, el("span", { className: "end" }, range, ...buttons)),
    stack,
    el("p", { className: "note" }, `${HELP} A point that covers several ${noun}s shows their extremes.`),
  );

  const reveal = (): void => {
    stack.focus({ preventScroll: true });
    element.scrollIntoView({ block: "nearest" });
  };
  topics.draw.on(draw);
  topics.showBars.on(([start, end]) => {
    const margin = Math.max(15, (end - start) / step / 4);
    show(start / step - margin, end / step + margin);
    reveal();
  });
  topics.showSet.on((wanted) => {
    if (choice) choice.select.selectedIndex = sets.findIndex(({ set }) => set === wanted);
    draw();
    reveal();
  });
  return element;
}
