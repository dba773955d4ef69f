import uPlot from "uplot";
import type { Pane, Timeline } from "../model.js";
import { merge } from "../thin.js";
import { axis, canvasOf, colour, drawClipped, GUTTER, RIGHT_PADDING, valueAxis } from "./chart.js";
import { el } from "./dom.js";
import { Legend } from "./legend.js";
import { shown, styledLines, styleOf, valueRange } from "./lines.js";
import {
  drawCandles,
  drawFolds,
  drawPicked,
  drawPosition,
  drawRange,
  drawTrades,
  POSITION_HEIGHT,
  ringTrade,
} from "./marks.js";
import type { Picked } from "./topics.js";

/** What all the panes show. Places on the axis count buckets. */
export interface View {
  readonly timeline: Timeline;
  /** The buckets at which the points on screen start, and then the end. */
  readonly edges: readonly number[];
  readonly ticks: number[];
  readonly set: number | undefined;
  readonly picked: Picked | undefined;
  /** There is no zooming in any further. */
  readonly isClosest: boolean;
  readonly width: number;
}

/** With less room than this, the marks hide the prices. */
const PIXELS_PER_TRADE = 5;

/** One chart of a timeline, under a legend that reads out the point at the cursor. */
export class PaneChart {
  readonly element: HTMLElement;
  private readonly chart = el("div", { className: "chart" });
  private readonly legend: Legend;
  private plot: uPlot | undefined;

  constructor(
    readonly pane: Pane,
    private readonly numbersFolds: boolean,
  ) {
    this.legend = new Legend(pane);
    this.element = el("div", { className: "pane" }, this.legend.element, this.chart);
  }

  get text(): string {
    return this.legend.text;
  }

  draw(view: View): void {
    const { timeline, edges, width, picked } = view;
    const { pane } = this;
    const { marks } = pane;
    const { step } = timeline;
    const [from, to] = [edges[0], edges[edges.length - 1]];
    const xs = edges.slice(1).map((end, i) => (edges[i] + end) / 2);
    const lines = styledLines(pane.lines, edges, view.set);
    const position = pane.position && merge(pane.position, edges);
    const place = (bar: number): number => Math.floor(bar / step) + 0.5;
    const inView = this.tradesBetween(from * step, to * step);
    const own = inView.filter((i) => picked?.subject === "trade" && marks?.row[i] === picked.row);
    const trades = view.isClosest || inView.length * PIXELS_PER_TRADE <= width - GUTTER ? inView : own;
    const curves = lines.filter(({ style }) => style !== "candles");
    const under = (plot: uPlot): void =>
      drawClipped(plot, (canvas) => {
        const folds = timeline.folds && [...timeline.folds, timeline.bars].map((bar) => bar / step);
        if (folds) drawFolds(canvas, folds, plot.bbox.top, this.numbersFolds);
        if (picked) drawPicked(canvas, Math.floor(picked.from / step), Math.ceil(picked.to / step));
        for (const { style, series, colourName, isFaint } of lines) {
          // A plot's shaded range would obscure the prices under it.
          if (marks && style === "line") continue;
          if (style === "candles") drawCandles(canvas, xs, edges[1] - from, series);
          else if (style !== "depth" && !isFaint) drawRange(canvas, xs, series, colour(colourName));
        }
      });
    const over = (plot: uPlot): void => {
      if (position) drawPosition(canvasOf(plot), edges, position);
      if (!marks) return;
      drawClipped(plot, (canvas) => {
        drawTrades(canvas, marks, trades, place);
        for (const i of own) ringTrade(canvas, marks, i, place);
      });
    };
    const fills = marks ? own.flatMap((i) => [marks.entryPrice[i], marks.exitPrice[i]]) : [];
    const strip = position ? POSITION_HEIGHT : 0;
    const height = Math.round(pane.tall ? Math.min(marks ? 300 : 240, 0.6 * width) : 120) + strip;

    // The height is held, so that the page does not move while a pane is redrawn.
    this.chart.style.height = `${height}px`;
    this.plot?.destroy();
    this.legend.describe({ lines, position, edges, hidden: inView.length - trades.length, picked: own[0] });
    this.plot = new uPlot(
      {
        width,
        height,
        padding: [8, RIGHT_PADDING, 8 + strip, 0],
        legend: { show: false },
        cursor: { show: false },
        select: { show: false, left: 0, top: 0, width: 0, height: 0 },
        scales: { x: { time: false, range: [from, to] }, y: { range: valueRange(lines, fills) } },
        axes: [
          axis({ size: 0, splits: () => view.ticks, values: () => [] }),
          valueAxis(pane.format === "percent" ? "%" : ""),
        ],
        series: [{}, ...curves.map(styleOf)],
        hooks: { drawAxes: [under], draw: [over] },
      },
      [xs, ...curves.map((line) => Array.from(shown(line), (value) => (Number.isNaN(value) ? null : value)))],
      this.chart,
    );
  }

  readOut(point: number): void {
    this.legend.readOut(point);
  }

  private tradesBetween(from: number, to: number): number[] {
    const { marks } = this.pane;
    return marks ? Array.from(marks.side.keys()).filter((i) => marks.exit[i] >= from && marks.entry[i] < to) : [];
  }
}
