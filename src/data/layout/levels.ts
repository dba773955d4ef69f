// A pandas frame with two levels of columns, such as a price and a ticker, is given the two header rows of its CSV.

import type { Row, Table } from "../file/table.js";
import { isKnownName } from "./names.js";

/** Parquet, Arrow and JSON name such a column `('Close', 'AAPL')`. */
const PAIR = /^\('([^']*)', '([^']*)'\)$/;

export function withLevels(table: Table): Table {
  const { header, captions } = table;
  if (!header) return table;
  if (header.some((name) => PAIR.test(name))) return withPairsSplit(table, header);
  const levels = [header, ...captions];
  if (!levels.some(isInnerLevel)) return table;
  // Until they are unmerged, the prices' names may be fewer than tickers such as C and LOW.
  const known = (row: Row): number => row.filter(isKnownName).length;
  const [filled, ...others] = levels.map(unmerged).sort((a, b) => known(b) - known(a));
  return { ...table, header: filled, captions: others };
}

function withPairsSplit(table: Table, names: Row): Table {
  const pairs = names.map((name) => PAIR.exec(name)?.slice(1) ?? [name, ""]);
  const known = (level: number): number => pairs.filter((pair) => pair[1] !== "" && isKnownName(pair[level])).length;
  const prices = known(1) > known(0) ? 1 : 0;
  // The index has a name in one level only.
  const header = pairs.map((pair) => pair[prices] || pair[0]);
  const tickers = pairs.map((pair) => pair[1] && pair[1 - prices]);
  const zones = Array.from(table.zones ?? [], ([name, zone]) => [header[names.indexOf(name)], zone] as const);
  return { ...table, header, captions: [tickers], zones: new Map(zones) };
}

/** It names every column after the index, and repeats itself under each name of the outer level. */
function isInnerLevel([, ...names]: Row): boolean {
  return !names.includes("") && new Set(names).size < names.length;
}

/** A sheet merges the cells of the outer level, and only the first of them holds the name. */
function unmerged(row: Row): Row {
  const names = [...row];
  for (let column = 2; column < names.length; column++) names[column] ||= names[column - 1];
  return names;
}
