import type { Pane, Series } from "../model.js";
import { el } from "./dom.js";
import { format, writerFor } from "./format.js";
import { keyOf, type StyledLine, shown } from "./lines.js";

/** What a pane has drawn, at the screen's resolution. */
interface Drawn {
  readonly lines: readonly StyledLine[];
  readonly position?: Series;
  readonly edges: readonly number[];
  /** How many trades in view there was no room to mark. */
  readonly hidden: number;
  /** The place among the pane's marks of the trade that was picked, if it is in view. */
  readonly picked?: number;
}

const sideOf = (units: number): string =>
  units === 0 ? "flat" : `${units > 0 ? "long" : "short"} ${format(Math.abs(units), "measured")}`;

/** Names a pane's lines, and reads out their values at a point. */
export class Legend {
  readonly element = el("div", { className: "legend" });
  private readonly write: (value: number) => string;
  private readonly readings: ((bucket: number) => string)[];
  private drawn: Drawn = { lines: [], edges: [], hidden: 0 };
  private entries: HTMLElement[] = [];

  constructor(private readonly pane: Pane) {
    this.write = writerFor(pane.lines[0].series.close, pane.format);
    this.readings = (pane.readings ?? []).map(({ label, values, format: as }) => {
      const write = writerFor(values, as);
      return (bucket) => `${label} ${write(values[bucket])}`;
    });
  }

  get text(): string {
    return this.entries.map((entry) => entry.textContent).join(", ");
  }

  describe(drawn: Drawn): void {
    this.drawn = drawn;
  }

  readOut(point: number): void {
    const { label } = this.pane;
    const { lines, position, edges } = this.drawn;
    const [first, ...rest] = lines.filter(({ isFaint }) => !isFaint).map((line) => this.entry(line, point));
    this.entries = [
      ...(label ? [el("b", {}, label)] : []),
      first,
      ...this.readings.map((reading) => el("span", {}, reading(edges[point + 1] - 1))),
      ...rest,
      ...(position ? [el("span", { className: "position" }, `position ${positionText(position, point)}`)] : []),
    ];
    this.element.replaceChildren(...this.entries, ...this.tradesKey());
  }

  private tradesKey(): HTMLElement[] {
    const { marks } = this.pane;
    const { hidden, picked } = this.drawn;
    if (!marks?.side.length) return [];
    if (picked !== undefined) {
      const [entry, exit] = [marks.entryPrice, marks.exitPrice].map((prices) => this.write(prices[picked]));
      const side = marks.side[picked] > 0 ? "long" : "short";
      return [el("b", { className: "end trade" }, `◯ Picked: ${side} from ${entry} to ${exit}`)];
    }
    const key =
      hidden > 0
        ? [`Zoom in to see the ${format(hidden, "count")} trades`]
        : [el("i", { className: "gain" }, "▲"), " long  ", el("i", { className: "loss" }, "▼"), " short  ● exit"];
    return [el("span", { className: "end" }, ...key)];
  }

  private entry(line: StyledLine, point: number): HTMLElement {
    const { name, style, series } = line;
    // A plot may be finer than the line that it shares a pane with.
    const isPlot = name && style === "line" && ["price", "measured"].includes(this.pane.format);
    const write = isPlot ? (value: number) => format(value, "measured") : this.write;
    const [open, high, low, value] = [series.open, series.high, series.low, shown(line)].map((values) =>
      write(values?.[point] ?? Number.NaN),
    );
    if (style === "candles") return el("span", {}, `O ${open}  H ${high}  L ${low}  C ${value}`);
    const extremes = style === "depth" ? " at its deepest" : ` (${low} to ${high})`;
    return el("span", {}, keyOf(line), name ? `${name} ${value}` : value, !name && low !== high && extremes);
  }
}

function positionText({ close, low = close, high = close }: Series, point: number): string {
  // An excerpt has no position outside its stretch.
  if (Number.isNaN(close[point])) return format(null, "measured");
  return sideOf(close[point]) + (low[point] < high[point] ? ` (${sideOf(low[point])} to ${sideOf(high[point])})` : "");
}
