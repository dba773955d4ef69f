import type { Equity } from "../backtest/run.js";
import { columnsOf } from "./columns.js";
import { type Account, fallsOf, inAccount } from "./equity.js";
import type { Section } from "./model.js";
import type { TimeAxis } from "./time-axis.js";

const LISTED = 5;

/** A stretch of bars that closed below the running peak. `end` is the first bar after it. */
interface Drawdown {
  readonly start: number;
  readonly trough: number;
  readonly end: number;
}

function deepest(falls: Float64Array): Drawdown[] {
  const all: Drawdown[] = [];
  for (let start = 0, end = 0; start < falls.length; start = ++end) {
    let trough = start;
    for (; falls[end] < 0; end++) if (falls[end] < falls[trough]) trough = end;
    if (end > start) all.push({ start, trough, end });
  }
  return all.sort((a, b) => falls[a.trough] - falls[b.trough]).slice(0, LISTED);
}

/** Nothing if the equity never fell. */
export function drawdownList(equity: Equity, axis: TimeAxis, account: Account): Section[] {
  const falls = fallsOf(equity, account);
  const rows = deepest(falls);
  if (rows.length === 0) return [];
  const column = columnsOf(rows);
  const peakOf = ({ start }: Drawdown): number => Math.max(0, start - 1);
  const date = (label: string, barOf: (row: Drawdown) => number, hint?: string) =>
    column({ label, format: "time", hint }, (row) =>
      barOf(row) < falls.length ? axis.times.millis(equity.time[barOf(row)]) : null,
    );
  const columns = [
    column({ label: "#", format: "count" }, (_, place) => place + 1),
    column(inAccount("Depth", account, "percent"), ({ trough }) => -falls[trough]),
    date("Peak", peakOf),
    date("Trough", ({ trough }) => trough),
    date("Recovery", ({ end }) => end, "The first close back at the peak."),
    column(
      { label: `Length, ${axis.noun}s`, format: "count", hint: "Closes below the peak." },
      (row) => row.end - row.start,
    ),
  ];
  const spans = {
    subject: "drawdown" as const,
    from: Float64Array.from(rows, peakOf),
    to: Float64Array.from(rows, ({ end }) => Math.min(end + 1, falls.length)),
    at: Float64Array.from(rows, ({ trough }) => trough),
  };
  const open = rows.findIndex(({ end }) => end === falls.length);
  const notes = open < 0 ? [] : [`Number ${open + 1} had not recovered by the end.`];
  return [{ heading: "Deepest drawdowns", body: { type: "table", columns, spans }, notes }];
}
