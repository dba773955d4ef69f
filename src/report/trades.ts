import { gainOf, type Trade } from "../backtest/trades.js";
import { formatCount, plural } from "../core/limits.js";
import { includes, rowAt, type Table } from "../core/table.js";
import { formatMetric } from "../metrics/format.js";
import { unitName } from "../metrics/units.js";
import { columnsOf } from "./columns.js";
import { type Account, inAccount } from "./equity.js";
import { pipFormat } from "./figures.js";
import type { Figure, Format, Section } from "./model.js";
import { extent } from "./thin.js";
import type { TimeAxis } from "./time-axis.js";

/** They take up to 2.6 MB of the file. */
const MOST_TRADES = 12_000;

const SPREAD = "Half the gap from bid to ask, at each fill.";
const CARRY = "The borrowing, swap and funding in the result; negative if paid.";
const MARGIN_CALL =
  "A trade whose reason is “margin” was closed by a margin call: equity fell to the --maintenance share of what was held.";

/** The numbers of the trades to list. Of too many, the best fill a quarter, the worst a quarter, and the latest the rest. */
export function keptTrades(trades: Table<Trade>): number[] {
  const numbers = Array.from({ length: trades.length }, (_, number) => number);
  if (trades.length <= MOST_TRADES) return numbers;
  const results = gainsOf(trades);
  numbers.sort((a, b) => results[a] - results[b]);
  const kept = new Set([...numbers.slice(0, MOST_TRADES / 4), ...numbers.slice(-MOST_TRADES / 4)]);
  for (let number = trades.length - 1; kept.size < MOST_TRADES; number--) kept.add(number);
  return [...kept].sort((a, b) => a - b);
}

/** The average, best and worst trade of a money account. The metrics have them only in pips. */
export function profitFigures(trades: Table<Trade>): Figure[] {
  if (trades.length === 0) return [];
  const profits = gainsOf(trades);
  const [worst, best] = extent(profits);
  const figure = (label: string, value: number): Figure => ({ label, format: "money", value, hint: "After costs." });
  return [
    figure("Average trade", profits.reduce((sum, profit) => sum + profit) / trades.length),
    figure("Best trade", best),
    figure("Worst trade", worst),
  ];
}

function gainsOf(trades: Table<Trade>): Float64Array {
  return new Float64Array(trades.length).map((_, number) => gainOf(trades, number));
}

export function tradeList(
  all: Table<Trade>,
  kept: readonly number[],
  axis: TimeAxis,
  account: Account,
  { withPips, spreads }: { readonly withPips: boolean; readonly spreads?: Float64Array },
): Section {
  if (kept.length === 0) return { heading: "Trades", notes: ["There were no trades."] };
  const trades = kept.map((number) => rowAt(all, number));
  const column = columnsOf(trades);
  const of = (label: string, format: Format, value: (trade: Trade) => string | number | null, hint?: string) =>
    column({ label, format, hint }, value);
  const { unit, cash } = account;
  const pips = pipFormat(unit);
  const columns = [
    column({ label: "#", format: "count" }, (_, place) => kept[place] + 1),
    ...(trades.some((trade) => trade.source !== trades[0].source)
      ? [of("Source", "exact", (trade) => trade.source)]
      : []),
    of("Side", "exact", (trade) => trade.side),
    of(cash === undefined ? "Size" : "Units", "measured", (trade) => trade.units ?? trade.size),
    of("Entered", "time", (trade) => axis.times.millis(trade.entryTime)),
    of("Entry price", "price", (trade) => trade.entryPrice, "Of the first fill. Adds have prices of their own."),
    of("Exited", "time", (trade) => axis.times.millis(trade.exitTime)),
    of(
      "Exit price",
      "price",
      (trade) => trade.exitPrice,
      "Of the last fill. An open trade is marked at the last close.",
    ),
    of("Reason", "exact", (trade) => trade.reason),
    column(
      { ...inAccount(cash === undefined ? "Result" : "Profit", account), hint: "After costs.", isResult: true },
      (trade) => trade.profit ?? trade.pips,
    ),
    ...(withPips && cash !== undefined ? [of("Result, pips", pips, (trade) => trade.pips, "After costs.")] : []),
    ...(spreads
      ? [column({ ...inAccount("Spread paid", account), hint: SPREAD }, (_, place) => spreads[kept[place]])]
      : []),
    ...(all.columns.carry ? [column({ ...inAccount("Carry", account), hint: CARRY }, (trade) => trade.carry)] : []),
    ...(withPips
      ? [
          of("Best", pips, (trade) => trade.bestPips, "How far the price went for the trade."),
          of("Worst", pips, (trade) => trade.worstPips, "How far the price went against the trade."),
        ]
      : []),
  ];
  const spans = {
    subject: "trade" as const,
    from: Float64Array.from(trades, (trade) => axis.barAt(trade.entryTime)),
    to: Float64Array.from(trades, (trade) => axis.barAt(trade.exitTime) + 1),
  };
  const quarter = formatCount(MOST_TRADES / 4);
  const thinned = `Thinned: of ${plural(all.length, "trade")}, these are the ${quarter} best, the ${quarter} worst and the latest of the rest. --trades writes them all.`;
  return {
    heading: "Trades",
    body: { type: "table", columns, spans, outOf: kept.length < all.length ? all.length : undefined },
    notes: [
      ...(spreads ? [spreadNote(spreads, account)] : []),
      ...(includes(all.columns.reason, "margin") ? [MARGIN_CALL] : []),
      ...(kept.length < all.length ? [thinned] : []),
    ],
  };
}

function spreadNote(spreads: Float64Array, { unit, cash }: Account): string {
  const total = spreads.reduce((sum, paid) => sum + (paid || 0), 0);
  const amount =
    cash === undefined
      ? `${formatMetric("costsPips", total, unit)} ${unitName(unit)}`
      : formatMetric("costsPaid", total, unit);
  return `The quotes' spread cost ${amount} in all. It is in the prices, so the results include it and “Costs paid” does not.`;
}
