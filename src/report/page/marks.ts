import type { Marks, Series } from "../model.js";
import { extent } from "../thin.js";
import { type Canvas, colour, fontOf } from "./chart.js";

/** Rising candles are hollow and falling ones filled, which leaves colour to the trades. */
export function drawCandles({ ctx, px, x, y }: Canvas, xs: readonly number[], span: number, series: Series): void {
  const { open, high, low, close } = series as Required<Series>;
  const [foreground, background] = [colour("candle"), colour("card")];
  const line = Math.max(1, Math.floor(px));
  const half = Math.max(line, Math.min(Math.floor(0.32 * (x(span) - x(0))), 8 * line));
  for (const [i, at] of xs.entries()) {
    if (Number.isNaN(close[i])) continue;
    const middle = Math.round(x(at));
    const top = Math.round(y(Math.max(open[i], close[i])));
    const height = Math.max(line, Math.round(y(Math.min(open[i], close[i]))) - top);
    ctx.fillStyle = foreground;
    ctx.fillRect(middle, y(high[i]), line, y(low[i]) - y(high[i]));
    ctx.fillRect(middle - half, top, 2 * half + line, height);
    ctx.fillStyle = background;
    if (close[i] > open[i] && height > 2 * line)
      ctx.fillRect(middle - half + line, top + line, 2 * half - line, height - 2 * line);
  }
}

/** The shade between each point's lowest and highest value. */
export function drawRange({ ctx, x, y }: Canvas, xs: readonly number[], { low, high }: Series, fill: string): void {
  if (!low || !high) return;
  const points = Array.from(xs.keys()).filter((i) => !Number.isNaN(low[i]));
  ctx.beginPath();
  for (const i of points) ctx.lineTo(x(xs[i]), y(high[i]));
  for (const i of points.reverse()) ctx.lineTo(x(xs[i]), y(low[i]));
  ctx.fillStyle = `${fill}33`;
  ctx.fill();
}

/** A triangle at each entry, pointing the way of the trade, and a line to a dot at its exit. */
export function drawTrades(
  { ctx, px, x, y }: Canvas,
  marks: Marks,
  trades: readonly number[],
  place: (bar: number) => number,
): void {
  const [long, short, background] = [colour("gain"), colour("loss"), colour("card")];
  const size = (trades.length > 60 ? 4 : 6) * px;
  for (const i of trades) {
    ctx.strokeStyle = ctx.fillStyle = marks.side[i] > 0 ? long : short;
    ctx.lineWidth = px;
    const [right, end] = [x(place(marks.exit[i])), y(marks.exitPrice[i])];
    ctx.setLineDash([3 * px, 3 * px]);
    ctx.beginPath();
    ctx.moveTo(x(place(marks.entry[i])), y(marks.entryPrice[i]));
    ctx.lineTo(right, end);
    ctx.stroke();
    ctx.beginPath();
    ctx.arc(right, end, size / 2, 0, 2 * Math.PI);
    ctx.fill();
  }
  ctx.setLineDash([]);
  ctx.strokeStyle = background;
  for (const i of trades) {
    const [left, tip] = [x(place(marks.entry[i])), y(marks.entryPrice[i])];
    ctx.fillStyle = marks.side[i] > 0 ? long : short;
    ctx.beginPath();
    ctx.moveTo(left, tip);
    for (const side of [-size, size]) ctx.lineTo(left + side, tip + 1.8 * size * marks.side[i]);
    ctx.closePath();
    ctx.fill();
    ctx.stroke();
  }
}

/** Shades the bars of a trade or a drawdown that was picked. */
export function drawPicked({ ctx, x }: Canvas, from: number, to: number): void {
  ctx.fillStyle = `${colour("plot-3")}1a`;
  ctx.fillRect(x(from), 0, x(to) - x(from), ctx.canvas.height);
}

/** Rings a trade's entry and exit, and joins them with a solid line. */
export function ringTrade({ ctx, px, x, y }: Canvas, marks: Marks, i: number, place: (bar: number) => number): void {
  const ends = [
    [x(place(marks.entry[i])), y(marks.entryPrice[i])],
    [x(place(marks.exit[i])), y(marks.exitPrice[i])],
  ];
  ctx.strokeStyle = colour("ink");
  ctx.lineWidth = 2 * px;
  for (const [left, top] of ends) {
    ctx.beginPath();
    ctx.arc(left, top, 14 * px, 0, 2 * Math.PI);
    ctx.stroke();
  }
  ctx.beginPath();
  for (const [left, top] of ends) ctx.lineTo(left, top);
  ctx.stroke();
}

export const POSITION_HEIGHT = 36;

/** A strip at the foot of the canvas. A long stands on its rule and a short hangs from it, the taller the larger. */
export function drawPosition({ ctx, px, x }: Canvas, edges: readonly number[], position: Series): void {
  const { high, low } = position as Required<Series>;
  const half = (POSITION_HEIGHT / 2 - 4) * px;
  const rule = Math.round(ctx.canvas.height - half - 6 * px);
  const [least, most] = extent(low, high);
  const pixels = edges.map((edge) => Math.round(x(edge)));
  ctx.save();
  ctx.font = fontOf(11 * px);
  ctx.textAlign = "right";
  ctx.textBaseline = "middle";
  for (const [name, sign, values, fill] of [
    ["long", 1, high, "gain"],
    ["short", -1, low, "loss"],
  ] as const) {
    ctx.fillStyle = colour("muted");
    ctx.fillText(name, pixels[0] - 6 * px, rule - (sign * half) / 2);
    ctx.fillStyle = `${colour(fill)}b0`;
    for (const [i, units] of values.entries()) {
      const height = half * (0.3 + (0.7 * Math.abs(units)) / Math.max(most, -least));
      if (sign * units > 0) ctx.fillRect(pixels[i], rule, pixels[i + 1] - pixels[i], -sign * Math.round(height));
    }
  }
  ctx.fillStyle = colour("muted");
  ctx.fillRect(pixels[0], rule, pixels[pixels.length - 1] - pixels[0], 1);
  ctx.restore();
}

/** Shades every other fold, and numbers those that have room. */
export function drawFolds({ ctx, px, x }: Canvas, edges: readonly number[], top: number, numbered: boolean): void {
  const [shade, foreground] = [`${colour("muted")}14`, colour("muted")];
  ctx.font = fontOf(11 * px);
  ctx.textAlign = "center";
  ctx.textBaseline = "top";
  for (let fold = 0; fold + 1 < edges.length; fold++) {
    const [left, right] = [x(edges[fold]), x(edges[fold + 1])];
    ctx.fillStyle = shade;
    if (fold % 2 === 1) ctx.fillRect(left, 0, right - left, ctx.canvas.height);
    ctx.fillStyle = foreground;
    if (numbered && right - left > ctx.measureText(`${edges.length}`).width + 3 * px)
      ctx.fillText(`${fold + 1}`, (left + right) / 2, top + 4 * px);
  }
}
