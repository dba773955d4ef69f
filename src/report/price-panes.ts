import type { RunOutcome } from "../backtest/run.js";
import type { Trade } from "../backtest/trades.js";
import type { Prices } from "../core/prices.js";
import type { Line, Marks, Pane, Series } from "./model.js";
import { extent } from "./thin.js";
import type { TimeAxis } from "./time-axis.js";

type OpenPane = Pane & { readonly lines: Line[] };

export function pricePane(axis: TimeAxis, label: string, prices: Prices, pip: number | undefined): OpenPane {
  const readings = prices.kind === "quotes" ? quoteReadings(axis, prices, pip) : undefined;
  return { label, format: "price", tall: true, lines: [priceLine(axis, prices)], readings };
}

/** A source's trades, out of the rows of the trade list. */
export function marksOf(axis: TimeAxis, source: string, trades: readonly Trade[]): Marks {
  const row = Float64Array.from(trades.keys()).filter((each) => trades[each].source === source);
  const of = (value: (trade: Trade) => number): Float64Array => row.map((each) => value(trades[each]));
  return {
    row,
    entry: of((trade) => axis.barAt(trade.entryTime)),
    exit: of((trade) => axis.barAt(trade.exitTime)),
    entryPrice: of((trade) => trade.entryPrice),
    exitPrice: of((trade) => trade.exitPrice),
    side: of((trade) => (trade.side === "long" ? 1 : -1)),
  };
}

function quoteReadings(axis: TimeAxis, { time, columns }: Prices, pip: number | undefined): Pane["readings"] {
  const [bid, ask] = [columns.bid, columns.ask].map((close) => axis.thin(time, { close: close as Float64Array }).close);
  const spread = ask.map((price, i) => (price - bid[i]) / (pip ?? 1));
  return [
    { label: "bid", format: "price", values: bid },
    { label: "ask", format: "price", values: ask },
    pip
      ? { label: "spread in pips", format: "pips", values: spread }
      : { label: "spread", format: "measured", values: spread },
  ];
}

function priceLine(axis: TimeAxis, { kind, time, columns }: Prices): Line {
  const { open, high, low, close, bid, ask, mid } = columns as Required<Prices["columns"]>;
  if (kind === "quotes")
    return { name: "mid", style: "price", series: axis.thin(time, { low: bid, high: ask, close: mid }) };
  if (high.every((value, row) => value === low[row]))
    return { name: "close", style: "price", series: axis.thin(time, { close }) };
  return { name: "", style: "candles", series: axis.thin(time, { open, high, low, close }) };
}

/** Lays each plot over the price that it follows. The others get panes, shared by those of a like range. */
export function addPlots(
  axis: TimeAxis,
  prices: readonly OpenPane[],
  { time, plots }: Pick<RunOutcome["series"], "time" | "plots">,
): Pane[] {
  const others: OpenPane[] = [];
  for (const [name, { values }] of Object.entries(plots)) {
    const line: Line = { name, style: "line", series: axis.thin(time, { close: values }) };
    const pane =
      prices.find(({ lines }) => follows(line.series, lines[0].series)) ??
      others.find(({ lines }) => sharesRange(line.series, lines[0].series));
    if (pane) pane.lines.push(line);
    else others.push({ label: "", format: "measured", tall: false, lines: [line] });
  }
  return others;
}

/** An RSI of 50 beside a share at 50 is told apart by not moving with it. */
function follows(plot: Series, price: Series): boolean {
  const both = Array.from(plot.close.keys()).filter((i) => !Number.isNaN(plot.close[i] + price.close[i]));
  const mean = (term: (plotted: number, close: number) => number): number =>
    both.reduce((sum, i) => sum + term(plot.close[i], price.close[i]), 0) / both.length;
  const [low, high] = extent(price.low, price.high);
  const [least, most] = extent(plot.low, plot.high);
  if (least < low - (high - low) || most > high + (high - low)) return false;
  const [a, b] = [mean((plotted) => plotted), mean((_, close) => close)];
  const gap = mean((plotted, close) => Math.abs(plotted - close));
  const spread = Math.sqrt(mean((plotted) => (plotted - a) ** 2) * mean((_, close) => (close - b) ** 2));
  const correlation = mean((plotted, close) => (plotted - a) * (close - b)) / spread;
  return gap < 0.05 * Math.abs(b) || (correlation > 0.7 && gap < (high - low) / 2);
}

function sharesRange(one: Series, other: Series): boolean {
  const [[a, b], [c, d]] = [one, other].map(({ low, high }) => extent(low, high));
  return Math.min(b, d) - Math.max(a, c) > (Math.max(b, d) - Math.min(a, c)) / 2;
}
