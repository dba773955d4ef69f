import type uPlot from "uplot";
import { axisLabels } from "./format.js";

/** The width of every value axis, so that stacked panes line up. */
export const GUTTER = 68;
export const RIGHT_PADDING = 8;

/** A colour of the current theme. */
export function colour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function fontOf(pixels: number): string {
  return `${pixels}px ${getComputedStyle(document.body).fontFamily}`;
}

export function axis(options: uPlot.Axis): uPlot.Axis {
  const font = fontOf(12);
  const stroke = colour("muted");
  const grid = { stroke: colour("grid"), width: 1 };
  return { font, labelFont: `600 ${font}`, stroke, grid, ticks: { show: false }, gap: 6, ...options };
}

export function valueAxis(suffix = ""): uPlot.Axis {
  return axis({ size: GUTTER, space: 26, values: (_, splits) => axisLabels(splits).map((label) => label + suffix) });
}

/** A canvas, with the scales that lead to its pixels. */
export interface Canvas {
  readonly ctx: CanvasRenderingContext2D;
  /** Canvas pixels to one of the page. */
  readonly px: number;
  x(value: number): number;
  y(value: number): number;
}

export function canvasOf({ ctx, valToPos }: uPlot): Canvas {
  return {
    ctx,
    px: devicePixelRatio,
    x: (value) => valToPos(value, "x", true),
    y: (value) => valToPos(value, "y", true),
  };
}

/** Draws within the plot, and leaves the canvas as uPlot expects it. */
export function drawClipped(plot: uPlot, work: (canvas: Canvas) => void): void {
  const { ctx, bbox } = plot;
  ctx.save();
  ctx.beginPath();
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
  ctx.clip();
  ctx.setLineDash([]);
  work(canvasOf(plot));
  ctx.restore();
}
