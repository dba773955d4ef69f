import type { HeatAxis, HeatMap } from "../model.js";
import type { Cell, View } from "./cells.js";
import { type Canvas, colour, fontOf } from "./chart.js";
import { format, writerFor } from "./format.js";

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

export const GRADIENT = `linear-gradient(to right, ${RAMP.map((stop) => `rgb(${stop})`)})`;

function shade(share: number): string {
  const at = share * (RAMP.length - 1);
  const stop = Math.min(Math.floor(at), RAMP.length - 2);
  return `rgb(${RAMP[stop].map((from, i) => Math.round(from + (RAMP[stop + 1][i] - from) * (at - stop)))})`;
}

/** One metric over two parameters, or as bars over one. */
export class Slice {
  readonly across: HeatAxis;
  readonly up: HeatAxis | undefined;
  readonly columns: number;
  readonly rows: number;
  readonly values: Float64Array;
  /** The ends of the colour scale. The worst fiftieth share a colour, so that a few cells cannot wash out the rest. */
  readonly poor: number;
  readonly best: number;
  readonly metric: HeatMap["metrics"][number];

  constructor(
    { axes, metrics }: HeatMap,
    { x, y, metric }: View,
    readonly cells: readonly Cell[],
  ) {
    this.across = axes[x];
    this.up = x === y ? undefined : axes[y];
    this.metric = metrics[metric];
    this.columns = axes[x].bins.length;
    this.rows = this.up?.bins.length ?? 1;
    this.values = Float64Array.from(cells, ({ value }) => value);
    const order = this.values.filter(Number.isFinite).sort();
    if (this.metric.better === "lower") order.reverse();
    // A ratio whose denominator, the risk, is 0 is infinite, and takes the colour of the best finite one.
    const fallback = this.values.includes(Infinity) ? Infinity : Number.NaN;
    this.poor = order[Math.floor(order.length / 50)] ?? fallback;
    this.best = order[order.length - 1] ?? fallback;
  }

  /** How tall a value's bar is. An infinite one stands above the rest. */
  heightOf(value: number): number {
    if (value !== Infinity) return value;
    return this.best > 0 && this.best < Infinity ? 1.25 * this.best : 1;
  }

  describe(column: number, row: number): string {
    const { across, up, metric } = this;
    const at = ({ name, bins }: HeatAxis, bin: number): string => `${name} ${bins[bin].join(" to ")}`;
    const place = up ? `${at(across, column)}, ${at(up, row)}` : at(across, column);
    const { value, remark } = this.cells[row * this.columns + column];
    return `${place}: ${metric.label} ${format(value, metric.format)}${remark && ` (${remark})`}`;
  }

  draw(canvas: Canvas): void {
    const { ctx, px, x, y } = canvas;
    const { up, columns, poor, best } = this;
    const gap = Math.min(x(1) - x(0), up ? y(0) - y(1) : Infinity) > 12 * px ? Math.round(px) : 0;
    const write = this.cellWriter(canvas);
    for (const [cell, value] of this.values.entries()) {
      const [column, row] = [cell % columns, Math.floor(cell / columns)];
      const { isRuined } = this.cells[cell];
      if (isRuined) this.markRuin(canvas, column, row);
      if (Number.isNaN(value) || (isRuined && up)) continue;
      const share =
        value === best || value === Infinity ? 1 : best === poor ? 0 : Math.max(0, (value - poor) / (best - poor));
      const [left, right] = [x(column), x(column + 1)].map(Math.round);
      const ends = up ? [row + 1, row] : [Math.max(this.heightOf(value), 0), Math.min(value, 0)];
      const [top, bottom] = ends.map((at) => Math.round(y(at)));
      ctx.fillStyle = shade(share);
      ctx.fillRect(left, top, right - left - gap, Math.max(1, bottom - top - (up ? gap : 0)));
      if (!write) continue;
      ctx.fillStyle = share > 0.45 ? "#000" : "#fff";
      ctx.fillText(write(value), (left + right) / 2, (top + bottom) / 2);
    }
  }

  /** A cross on a tint, so that a cell too small for the cross still differs from a blank. */
  private markRuin({ ctx, px, x, y }: Canvas, column: number, row: number): void {
    const [left, right] = [x(column), x(column + 1)];
    const [top, bottom] = this.up ? [y(row + 1), y(row)] : [y(0) - 9 * px, y(0) + 9 * px];
    const arm = Math.min(0.3 * (right - left), 0.3 * (bottom - top), 5 * px);
    const [across, down] = [(left + right) / 2, (top + bottom) / 2];
    ctx.save();
    ctx.fillStyle = `${colour("loss")}30`;
    ctx.fillRect(left, top, right - left, bottom - top);
    ctx.strokeStyle = colour("loss");
    ctx.lineWidth = Math.min(1.5 * px, arm);
    ctx.beginPath();
    for (const side of [-arm, arm]) {
      ctx.moveTo(across - arm, down - side);
      ctx.lineTo(across + arm, down + side);
    }
    ctx.stroke();
    ctx.restore();
  }

  /** A ring, or a frame where the cell has its value written in it. */
  markWinner(canvas: Canvas): void {
    const { ctx, px, x, y } = canvas;
    const { across, up, columns, values } = this;
    const [column, row] = [across.winner, up?.winner ?? 0];
    const value = values[row * columns + column];
    if (column < 0 || Number.isNaN(value)) return;
    ctx.save();
    ctx.beginPath();
    if (this.cellWriter(canvas)) ctx.rect(x(column), y(row + 1), x(1) - x(0), y(0) - y(1));
    else ctx.arc(x(column + 0.5), y(up ? row + 0.5 : this.heightOf(value)), 7 * px, 0, 2 * Math.PI);
    for (const [foreground, width] of [
      ["#fff", 4.5],
      ["#111", 2],
    ] as const) {
      ctx.strokeStyle = foreground;
      ctx.lineWidth = width * px;
      ctx.stroke();
    }
    ctx.restore();
  }

  /** Readies the canvas to write the values in their cells, if every one fits. */
  private cellWriter({ ctx, px, x, y }: Canvas): ((value: number) => string) | undefined {
    if (!this.up || y(0) - y(1) < 18 * px) return undefined;
    const write = writerFor(this.values, this.metric.format);
    ctx.font = fontOf(11 * px);
    ctx.textAlign = "center";
    ctx.textBaseline = "middle";
    return this.values.every((value) => ctx.measureText(write(value)).width + 8 * px < x(1) - x(0)) ? write : undefined;
  }
}
