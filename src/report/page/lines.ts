import type uPlot from "uplot";
import type { Line } from "../model.js";
import { extent, merge } from "../thin.js";
import { colour } from "./chart.js";
import { el } from "./dom.js";

/** A line at the screen's resolution, and how it looks. */
export interface StyledLine extends Line {
  readonly colourName: string;
  readonly dash: keyof typeof DASHES;
  readonly isFaint: boolean;
}

export const DASHES = { solid: [], dashed: [6, 3], dotted: [2, 3] };
const LINE_COLOURS = { line: "gain", depth: "loss", price: "candle", candles: "candle" };
const PLOT_COLOURS = ["plot-1", "plot-2", "plot-3", "plot-4"];
export const PLOT_DASHES = ["solid", "dashed", "dotted"] as const;

/** Plots differ in dash as well as colour. Sets other than `set` are faint, and come first so as to lie beneath. */
export function styledLines(lines: readonly Line[], edges: readonly number[], set: number | undefined): StyledLine[] {
  let plots = 0;
  // An account's own curve is solid, so those beside it are not.
  const firstDash = lines[0].style === "line" && !lines[0].name ? 1 : 0;
  const drawn = lines.flatMap((line): StyledLine[] => {
    const isFaint = line.set !== undefined && line.set !== set;
    if (isFaint && line.style === "depth") return [];
    const merged = { ...line, series: merge(line.series, edges), isFaint };
    if (line.style !== "line" || !line.name)
      return [{ ...merged, colourName: isFaint ? "faint" : LINE_COLOURS[line.style], dash: "solid" }];
    const plot = plots++;
    return [
      {
        ...merged,
        colourName: PLOT_COLOURS[plot % PLOT_COLOURS.length],
        dash: PLOT_DASHES[(firstDash + plot) % PLOT_DASHES.length],
      },
    ];
  });
  return drawn.sort((a, b) => Number(b.isFaint) - Number(a.isFaint));
}

/** A sample of a line, for a legend. */
export function keyOf({ colourName, dash }: Pick<StyledLine, "colourName" | "dash">): HTMLElement {
  const key = el("i", { className: "key" });
  key.style.borderTop = `2px ${dash} var(--${colourName})`;
  return key;
}

/** A drawdown is drawn at its deepest. */
export function shown({ style, series }: Line): Float64Array {
  return (style === "depth" && series.low) || series.close;
}

export function styleOf({ name, style, colourName, dash, isFaint }: StyledLine): uPlot.Series {
  const stroke = colour(colourName);
  const fill = style === "depth" ? `${stroke}30` : undefined;
  const width = isFaint || style === "depth" ? 1 : name ? 1.2 : 1.6;
  return {
    stroke,
    fill,
    width,
    dash: DASHES[dash].map((length) => length * devicePixelRatio),
    pxAlign: 0,
    spanGaps: style === "price",
    points: { show: false },
  };
}

/** The range of the value axis, which covers the lines and `prices`. */
export function valueRange(lines: readonly StyledLine[], prices: readonly number[]): [number, number] {
  const [low, high] = extent(prices, ...lines.flatMap(({ series }) => [series.low, series.high]));
  if (low > high) return [0, 1];
  if (lines[0].style === "depth") return [1.06 * low || -1, 0];
  const margin = 0.07 * (high - low) || 0.001 * Math.abs(high) || 1;
  return [low - margin, high + margin];
}
