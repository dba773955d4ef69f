import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { firstMarkIn, isNumber, readNumber } from "../cells/numbers.js";
import type { Row, Table } from "../file/table.js";
import type { Roles } from "./names.js";
import { mostly, valuesOf } from "./sample.js";

function numberColumns(table: Table, taken: readonly (number | undefined)[]): number[] {
  return Array.from(table.sample[0].keys()).filter(
    (column) => !taken.includes(column) && mostly(valuesOf(table, column), isNumber),
  );
}

/** Roles for columns without known names: the only numbers, or without a header the usual order if the values fit. */
export function rolesByPosition(table: Table, time: number, clock?: number, volume?: number, edition?: 1): Roles {
  const all = numberColumns(table, [time, clock]);
  const columns = table.header && all.length === 1 ? all : all.filter((column) => column > time);
  const [a, b, c, d, e, f] = columns;
  if (all.length === 1 && a === volume)
    throw new InputError(
      `${table.name} holds no prices, only a volume; check the export, or give ${optionText("columns", "close=NAME")}`,
    );
  const cells = table.sample.map((row) => columns.slice(0, 4).map((column) => row[column]));
  const mark = firstMarkIn(cells.flat()) ?? "point";
  const rows = cells.map((row) => row.map((cell) => readNumber(cell, mark))).filter((row) => !row.some(Number.isNaN));
  const near = (x: number, y: number, share: number): boolean => Math.abs(x - y) <= share * Math.abs(x);
  const isBar = ([open, high, low, close]: number[]): boolean =>
    high >= Math.max(open, close) && low <= Math.min(open, close) && near(high, low, 0.75);
  const isQuote = ([bid, ask, ...sizes]: number[]): boolean =>
    ask >= bid && near(bid, ask, 0.05) && !sizes.some((size) => near(bid, size, 0.05));

  // Kraken puts the bar's average price before its volume, and 0 there if nothing traded.
  const isAverage = (column: number | undefined): boolean => {
    const traded = table.sample.filter((row) => readNumber(row[column ?? -1] ?? "", mark) > 0);
    const isInside = (row: Row): boolean => {
      const [high, low, value] = [b, c, column ?? -1].map((at) => readNumber(row[at], mark));
      return low <= value && value <= high;
    };
    return traded.length > 0 && traded.every(isInside);
  };

  const symbol = table.header
    ? undefined
    : table.sample[0].findIndex(
        (cell, column) => column < a && column !== time && column !== clock && /^\^?[a-z]/i.test(cell),
      );
  const found = symbol === undefined || symbol < 0 ? {} : { symbol };
  if (columns.length === 1) return { ...found, close: a };
  // The first edition also went by position under unknown names, unless they looked like tickers.
  const mayGuess =
    !table.header ||
    (edition === 1 && rows.every(isBar) && !table.header.slice(1).every((name) => /^[A-Z.^]+$/.test(name)));
  if (mayGuess && columns.length >= 4 && mostly(rows, isBar))
    return {
      ...found,
      open: a,
      high: b,
      low: c,
      close: d,
      volume: edition !== 1 && isAverage(e) && f !== undefined ? f : e,
    };
  if (!table.header && columns.length > 1) {
    if (columns.length <= 4 && mostly(rows, isQuote)) return { ...found, bid: a, ask: b };
    if (columns.length === 2 && mostly(rows, ([price, size]) => !near(price, size, 0.05)))
      return { ...found, close: a, volume: b };
  }
  if (all.length === 0)
    throw new InputError(`${table.name} holds no prices: it has times but no column of numbers; check the export`);
  throw new InputError(
    table.header
      ? `${table.name}: cannot tell which columns hold the prices; name them, as in ${optionText("columns", `"close=${table.header[all[0]] || all[0] + 1}"`)}, or list them, as in ${optionText("columns", "time,open,high,low,close")}`
      : `${table.name} has no header, and its numbers are not plainly open, high, low, close or bid, ask; list them, as in ${optionText("columns", "time,open,close,high,low,-,volume")}`,
  );
}
