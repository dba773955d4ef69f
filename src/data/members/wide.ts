// Tells whether a table has columns for each symbol, and which they are.

import { InputError } from "../../core/errors.js";
import { isNumber, markShownBy } from "../cells/numbers.js";
import type { Table } from "../file/table.js";
import { columnText, givenRoles } from "../layout/given.js";
import { isRoleName, type Roles, wordsOf } from "../layout/names.js";
import { rolesOf } from "../layout/roles.js";
import { cellsOf, valuesOf } from "../layout/sample.js";
import { timeColumns } from "../layout/time-columns.js";
import type { ReadOptions } from "../options.js";

/** Names of prices that are no tickers, as LOW, C and BID are. */
const PRICE_NAME = /^(adj(usted)?)?(close|closing|last|settle|price|value|mid)(price)?$/;
/** As in `AAPL.Close` and `AAPL_close`. */
const SYMBOL_AND_CLOSE = /^(?!(?:adj|adjusted|prev|previous|pre|bid|ask|mid)[._ ])(.+?)[._ ]close$/i;

export interface WideColumns {
  /** Each symbol's columns, found only when asked for, since one that is left out may be broken. */
  readonly symbols: Map<string, () => Roles>;
  /** Options under which the table reads as one of its symbols, and so shows how its times and numbers are written. */
  readonly asOne: ReadOptions;
}

export function wideColumnsOf(table: Table, options: ReadOptions): WideColumns | undefined {
  const { header } = table;
  const given = givenRoles(options.columns, table);
  if (!header || Object.keys(given).some((role) => role !== "time" && role !== "clock")) return undefined;
  const { time, clock } = timeColumns(table, given, options.dateFormat !== undefined);
  const free = [...header.keys()].filter((column) => ![time, clock, ...(table.emptied ?? [])].includes(column));
  const isText = (column: number): boolean => {
    const cells = valuesOf(table, column);
    return cells.length > 0 && !cells.some(isNumber);
  };
  if (free.some((column) => isRoleName("symbol", header[column]) && isText(column))) return undefined;

  const grouped = groupedSymbols(table, free);
  if (grouped.length > 0) {
    const symbols = new Map(grouped.map((symbol) => [symbol, () => rolesOf(table, { ...options, symbol })]));
    return { symbols, asOne: { symbol: grouped[0] } };
  }
  if (isOneInstrument(free.map((column) => header[column]))) return undefined;

  // A column without a name is a row number.
  const closes = free.filter((column) => !/^(|index|Unnamed: \d+)$/.test(header[column]));
  const symbols = new Map<string, () => Roles>();
  for (const close of closes) {
    if (symbols.has(header[close]))
      throw new InputError(`${table.name} has two columns named ${header[close]}; rename or remove one`);
    symbols.set(header[close], () => ({ close }));
  }
  const telling = closes.find((column) => cellsOf(table, column).some(markShownBy)) ?? closes[0];
  if (telling === undefined) return undefined;
  const roles = { time, clock, close: telling };
  const columns = Object.entries(roles).flatMap(([role, at]) =>
    at === undefined ? [] : `${role}=${columnText(header, at)}`,
  );
  return { symbols, asOne: { columns: columns.join() } };
}

function isPriceName(name: string): boolean {
  return PRICE_NAME.test(wordsOf(name).join(""));
}

/** Symbols that have a column for each price, under a row of tickers or with names such as `AAPL.Close`. */
function groupedSymbols({ header = [], captions }: Table, free: readonly number[]): string[] {
  const rows = [header, ...captions].map((row) => free.map((column) => row[column] ?? ""));
  const tickers = rows.find((row) => row.every((name) => name !== "" && !isPriceName(name)));
  if (tickers && rows.some((row) => row.some(isPriceName))) return [...new Set(tickers)];
  return rows[0].some(isPriceName) ? [] : rows[0].flatMap((name) => SYMBOL_AND_CLOSE.exec(name)?.[1] ?? []);
}

/** Among many tickers, O, H, L and C are tickers too. */
function isOneInstrument(names: readonly string[]): boolean {
  const has = (role: "open" | "high" | "low" | "close" | "bid" | "ask"): boolean =>
    names.some((name) => isRoleName(role, name));
  const hasPrices = (["open", "high", "low", "close"] as const).every(has) || (has("bid") && has("ask"));
  return names.some(isPriceName) || (hasPrices && names.length <= 16);
}
