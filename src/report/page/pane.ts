import uPlot from "uplot";
import type { Line, Pane, Series, Timeline } from "../model.js";
import { extent, merge } from "../thin.js";
import { axis, colour, paint, valueAxis } from "./chart.js";
import { el } from "./dom.js";
import { calendarTicks, format } from "./format.js";
import { drawCandles, drawFolds, drawRange, drawTrades } from "./marks.js";

/** What all the panes show. Places on the axis count buckets. */
export interface View {
  readonly timeline: Timeline;
  /** The buckets at which the points on screen start, and then the end. */
  readonly edges: readonly number[];
  readonly set: number | undefined;
  readonly width: number;
  onCursor(point: number | undefined): void;
  onZoom(from: number, to: number): void;
}

interface Drawn extends Line {
  readonly ink: string;
  readonly dash: number[];
  readonly isFaint: boolean;
}

const MOST_TRADES_DRAWN = 400;
const INKS = ["plot-1", "plot-2", "plot-3", "plot-4"];
const DASHES = [[], [6, 3], [2, 3]];

/** One chart of a timeline, under a legend that reads out the point at the cursor. */
export class PaneChart {
  private readonly legend = el("div", { className: "legend" });
  readonly element = el("div", { className: "pane" }, this.legend);
  private plot: uPlot | undefined;
  private lines: Drawn[] = [];
  private tradesKey: (Node | string)[] = [];

  constructor(
    private readonly pane: Pane,
    private readonly isFirst: boolean,
    private readonly isLast: boolean,
  ) {}

  draw(view: View): void {
    const { timeline, edges, width } = view;
    const { pane, isLast } = this;
    const [from, to] = [edges[0], edges[edges.length - 1]];
    const xs = edges.slice(1).map((end, i) => (edges[i] + end) / 2);
    const lines = this.dress(view);
    const place = (bar: number): number => Math.floor(bar / timeline.step) + 0.5;
    const trades = this.tradesBetween(from * timeline.step, to * timeline.step);
    const ticks = calendarTicks(
      edges.slice(0, -1).map((edge) => timeline.time[edge]),
      width / 110,
    );
    const curves = lines.filter(({ style }) => style !== "candles");
    const under = (plot: uPlot): void =>
      paint(plot, (brush) => {
        const folds = timeline.folds && [...timeline.folds, timeline.bars].map((bar) => bar / timeline.step);
        if (folds) drawFolds(brush, folds, plot.bbox.top, this.isFirst);
        for (const { style, series, ink, isFaint } of lines) {
          if (style === "candles") drawCandles(brush, xs, edges[1] - from, series);
          else if (style !== "depth" && !isFaint) drawRange(brush, xs, series, colour(ink));
        }
      });
    const over = (plot: uPlot): void =>
      paint(plot, (brush) => pane.marks && drawTrades(brush, pane.marks, trades, place));
    const select = ({ select: { left, width: dragged }, posToVal }: uPlot): void => {
      if (dragged > 4) queueMicrotask(() => view.onZoom(posToVal(left, "x"), posToVal(left + dragged, "x")));
    };

    this.plot?.destroy();
    this.lines = lines;
    this.plot = new uPlot(
      {
        width,
        height: (pane.tall ? Math.min(320, 0.65 * width) : 130) + (isLast ? 28 : 0),
        padding: [8, 8, isLast ? 0 : 8, 0],
        legend: { show: false },
        cursor: {
          y: false,
          points: { show: false },
          drag: { setScale: false },
          sync: { key: "time", filters: { pub: (type) => type === "mousemove" || type === "mouseleave" } },
        },
        scales: { x: { time: false, range: [from, to] }, y: { range: valueRange(lines) } },
        axes: [
          axis({
            size: isLast ? 28 : 0,
            splits: () => ticks.map(([i]) => xs[i]),
            values: () => ticks.map(([, text]) => (isLast ? text : "")),
          }),
          valueAxis(),
        ],
        series: [{}, ...curves.map(styleOf)],
        hooks: {
          drawAxes: [under],
          draw: [over],
          setSelect: [select],
          setCursor: [({ cursor }) => view.onCursor(cursor.idx ?? undefined)],
        },
      },
      [xs, ...curves.map((line) => Array.from(shown(line), (value) => (Number.isNaN(value) ? null : value)))],
      this.element,
    );
  }

  readOut(point: number): void {
    const text = (values?: Float64Array): string => format(values?.[point], this.pane.format);
    const candle = ({ open, high, low, close }: Series): string =>
      `O ${text(open)}  H ${text(high)}  L ${text(low)}  C ${text(close)}`;
    const entries = this.lines
      .filter(({ isFaint }) => !isFaint)
      .map((line) => {
        if (line.style === "candles") return el("span", {}, candle(line.series));
        const key = el("i", { className: `key dash-${DASHES.indexOf(line.dash)}` });
        key.style.color = `var(--${line.ink})`;
        const { low, high, close } = line.series;
        const range = !line.name && text(low) !== text(high) && ` (${text(low)} to ${text(high)})`;
        return el("span", {}, key, line.name && `${line.name} `, text(close), range);
      });
    this.legend.replaceChildren(
      ...(this.pane.label ? [el("b", {}, this.pane.label)] : []),
      ...entries,
      ...this.tradesKey,
    );
  }

  /** The lines at the screen's resolution, the faint ones first. */
  private dress({ edges, set }: View): Drawn[] {
    let plots = 0;
    const lines = this.pane.lines.flatMap((line): Drawn[] => {
      const isFaint = line.set !== undefined && line.set !== set;
      if (isFaint && line.style === "depth") return [];
      const plot = line.style === "line" && line.name ? plots++ : -1;
      const plain = isFaint ? "faint" : { line: "gain", depth: "loss", price: "candle", candles: "candle" }[line.style];
      const ink = plot < 0 ? plain : INKS[plot % INKS.length];
      return [
        { ...line, series: merge(line.series, edges), isFaint, ink, dash: DASHES[Math.max(plot, 0) % DASHES.length] },
      ];
    });
    return lines.sort((a, b) => Number(b.isFaint) - Number(a.isFaint));
  }

  private tradesBetween(from: number, to: number): number[] {
    const { marks } = this.pane;
    if (!marks || marks.side.length === 0) return [];
    const trades = Array.from(marks.side.keys()).filter((i) => marks.exit[i] >= from && marks.entry[i] < to);
    const fit = trades.length <= MOST_TRADES_DRAWN;
    const key = fit
      ? [el("i", { className: "gain" }, "▲"), " long  ", el("i", { className: "loss" }, "▼"), " short  ● exit"]
      : [`Zoom in to see the ${format(trades.length, "count")} trades`];
    this.tradesKey = [el("span", { className: "end" }, ...key)];
    return fit ? trades : [];
  }
}

/** A drawdown is drawn at its deepest. */
function shown({ style, series }: Line): Float64Array {
  return (style === "depth" && series.low) || series.close;
}

function styleOf({ name, style, ink, dash, isFaint }: Drawn): uPlot.Series {
  const stroke = colour(ink);
  const fill = style === "depth" ? `${stroke}30` : undefined;
  const width = isFaint || style === "depth" ? 1 : name ? 1.2 : 1.6;
  return {
    stroke,
    fill,
    width,
    dash: dash.map((length) => length * devicePixelRatio),
    pxAlign: 0,
    points: { show: false },
  };
}

function valueRange(lines: readonly Drawn[]): [number, number] {
  const [low, high] = extent(...lines.flatMap(({ series }) => [series.low, series.high]));
  if (low > high) return [0, 1];
  if (lines[0].style === "depth") return [1.06 * low || -1, 0];
  const margin = 0.07 * (high - low) || 0.001 * Math.abs(high) || 1;
  return [low - margin, high + margin];
}
