import { stringify } from "csv-stringify/sync";
import type { Ran, Trade } from "../../farm/run.js";
import type { Rows } from "../../farm/sweep/rows.js";
import { formatTime } from "../../time/iso.js";
import type { OutputFile, Outputs } from "./files.js";

const LINES_PER_WRITE = 8192;

/** Quoted where needed, and never a formula to a spreadsheet. */
function text(value: string): string {
  return stringify([[value]], { escape_formulas: true, eof: false });
}

function cell(value: unknown): string {
  if (typeof value === "bigint") return formatTime(value);
  return typeof value === "string" ? text(value) : `${value ?? ""}`;
}

function writeLines(file: OutputFile, count: number, line: (index: number) => string): void {
  for (let first = 0; first < count; first += LINES_PER_WRITE) {
    let chunk = "";
    for (let index = first; index < Math.min(count, first + LINES_PER_WRITE); index++) chunk += `${line(index)}\n`;
    file.write(chunk);
  }
}

function writeHeader(file: OutputFile, names: readonly string[]): void {
  file.write(`${names.map(text).join()}\n`);
}

/** Returns a function that appends a sweep's rows, after a header the first time. `admit` may leave some out. */
export function rowWriter(file: OutputFile): (rows: Rows, admit?: (position: number) => boolean) => void {
  let started = false;
  return ({ layout, cells, width, length, first, errors }, admit) => {
    if (!started) writeHeader(file, [...layout.params.map((param) => param.name), ...layout.metrics, "error"]);
    started = true;
    const choices = layout.params.map((param) => param.choices?.map(cell));
    const all = Array.from({ length }, (_, position) => position);
    const positions = admit ? all.filter((position) => admit(position)) : all;
    writeLines(file, positions.length, (index) => {
      const position = positions[index];
      const at = position * width;
      const params = choices.map((texts, i) => `${texts?.[cells[at + i]] ?? cells[at + i]},`).join("");
      const metrics = cells.subarray(at + choices.length, at + width).join();
      return `${params}${metrics.replaceAll("NaN", "")},${cell(errors.get(first + position))}`;
    });
  };
}

const TRADE_COLUMNS: readonly (keyof Trade)[] = [
  "source",
  "side",
  "size",
  "units",
  "entryTime",
  "entryPrice",
  "exitTime",
  "exitPrice",
  "pips",
  "costsPips",
  "profit",
  "costs",
  "reason",
  "bestPips",
  "worstPips",
  "open",
];
const MONEY_COLUMNS: readonly (keyof Trade)[] = ["units", "profit", "costs"];

type Books = Pick<Ran, "trades" | "equity">;

/** Writes whichever of the two was asked for. */
export function writeBooks(files: Outputs<keyof Books>, books: Books): void {
  if (files.trades) writeTrades(files.trades, books);
  if (files.equity) writeEquity(files.equity, books.equity);
}

function writeTrades(file: OutputFile, { trades, equity }: Books): void {
  const columns = TRADE_COLUMNS.filter((name) => equity.money || !MONEY_COLUMNS.includes(name));
  const texts = new Map<unknown, string>();
  // The few distinct texts are quoted once each.
  const cached = (value: unknown): string => {
    if (typeof value !== "string") return cell(value);
    if (!texts.has(value)) texts.set(value, text(value));
    return texts.get(value) as string;
  };
  writeHeader(file, columns);
  writeLines(file, trades.length, (index) => columns.map((name) => cached(trades[index][name])).join());
}

function writeEquity(file: OutputFile, { time, pips, money }: Ran["equity"]): void {
  writeHeader(file, money ? ["time", "pips", "money"] : ["time", "pips"]);
  writeLines(file, time.length, (row) => `${formatTime(time[row])},${pips[row]}${money ? `,${money[row]}` : ""}`);
}

export function writeSeries(file: OutputFile, { time, plots }: Ran["series"]): void {
  const columns = Object.values(plots);
  writeHeader(file, ["time", ...Object.keys(plots)]);
  writeLines(file, time.length, (row) =>
    [formatTime(time[row]), ...columns.map(({ values, first }) => (row < first ? "" : values[row]))].join(),
  );
}
