// Finds the tables in a JSON value by their form, and knows no vendor's keys.

import { lowerBound } from "../../core/prices.js";
import { isTime } from "../cells/times.js";
import { isKnownName, isRoleName } from "../layout/names.js";
import type { Grid } from "./grid.js";
import { cellText, Fields, isList, isObject, isScalar, type Json, type JsonObject } from "./json-records.js";
import type { Row } from "./table.js";

const DEEPEST = 8;

/** Every table in a value, named by the keys that lead to it. */
export function gridsIn(value: Json, path: readonly string[] = [], parent: JsonObject = {}): Grid[] {
  if (isScalar(value) || path.length > DEEPEST) return [];
  const name = path.join(".");
  if (Array.isArray(value)) {
    if (value.length > 0 && value.every(isList)) return [arraysGrid(name, value, parent)];
    // An answer often comes as the only item of a list.
    const inner = value.length === 1 ? gridsIn(value[0], path).filter(({ length }) => length > 1) : [];
    return inner.length > 0 || !value.some(isObject) ? inner : [recordsGrid(name, value)];
  }
  const object = value as JsonObject;
  const own = keyedGrid(name, object) ?? keyedColumnsGrid(name, object) ?? columnsGrid(name, object);
  if (own) return [own];
  const keys = Object.keys(object);
  const grids = keys.map((key) => gridsIn(object[key], [...path, key], object));
  const found = keys.flatMap((key, at) => grids[at].map((grid) => ({ key, grid })));
  return areSymbols(found) ? [stacked(name, found)] : grids.flat();
}

/** The zone that a value's metadata states, as in `"meta": { "timezone": "Asia/Tokyo" }`. */
export function zoneIn(value: Json, depth = 2): string | undefined {
  if (!isObject(value) || depth === 0) return undefined;
  for (const [key, each] of Object.entries(value)) {
    const zone = /time[ _]?zone$/i.test(key) ? cellText(each) : zoneIn(each, depth - 1);
    if (zone) return zone;
  }
  return undefined;
}

/** `[[time, open, …], …]`, perhaps beside a list of the columns' names and an `index`, as pandas writes them. */
function arraysGrid(name: string, rows: readonly Json[][], parent: JsonObject): Grid {
  const names = Object.values(parent)
    .filter((each): each is Json[] => Array.isArray(each) && each.length === rows[0].length && each !== parent.index)
    .map((list) => list.map((each) => cellText(isObject(each) ? each.name : each)))
    .find((list) => list.every((each) => /\p{L}/u.test(each) && !isTime(each)));
  const index = isList(parent.index) && parent.index.length === rows.length ? parent.index : undefined;
  return {
    name,
    header: names && index ? ["", ...names] : names,
    length: rows.length,
    row: (at) => (index ? [index[at], ...rows[at]] : rows[at]).map(cellText),
  };
}

/** `[{ "time": …, "open": … }, …]`. The records may have `keys`, which become the first column. */
export function recordsGrid(name: string, records: readonly Json[], keys?: readonly string[]): Grid {
  const fields = new Fields(records);
  return {
    name,
    header: keys ? ["", ...fields.names] : fields.names,
    length: records.length,
    row: (at) => (keys ? [keys[at], ...fields.row(records[at])] : fields.row(records[at])),
  };
}

/** `{ "2024-03-25": { "open": … }, … }`, or a number or a list for each key. Keys may be row numbers too. */
function keyedGrid(name: string, object: JsonObject): Grid | undefined {
  const keys = Object.keys(object);
  if (!isIndex(keys)) return undefined;
  const values = Object.values(object);
  if (values.some(isObject)) return recordsGrid(name, values, keys);
  if (!values.every((value) => isScalar(value) || isList(value))) return undefined;
  return { name, length: keys.length, row: (at) => [keys[at], ...[values[at]].flat().map(cellText)] };
}

/** `{ "open": { "2024-03-25": … }, … }`, which pandas writes by default. */
function keyedColumnsGrid(name: string, object: JsonObject): Grid | undefined {
  const columns = Object.values(object);
  const isColumn = (each: Json): each is JsonObject =>
    isObject(each) && isIndex(Object.keys(each)) && Object.values(each).every(isScalar);
  if (columns.length === 0 || !columns.every(isColumn)) return undefined;
  const keys = [...new Set(columns.flatMap(Object.keys))];
  return {
    name,
    header: ["", ...Object.keys(object)],
    length: keys.length,
    row: (at) => [keys[at], ...columns.map((column) => cellText(column[keys[at]]))],
  };
}

/** `{ "time": […], "open": […] }`. The times are at this level, and the other columns may lie deeper. */
function columnsGrid(name: string, object: JsonObject): Grid | undefined {
  const time = Object.values(object).find((each): each is Json[] => isList(each) && isTime(cellText(each[0])));
  if (!time) return undefined;
  const lists = listsIn(object, DEEPEST);
  const columns = lists.filter(([key, list]) => list.length === time.length || (list.length > 0 && isKnownName(key)));
  // Beside rows, such a list is their index.
  const hasRows = Array.isArray(object.data) && Array.isArray(object.data[0]);
  if (columns.length < 2 || hasRows) return undefined;
  const [uneven] = columns.find(([, list]) => list.length !== time.length) ?? [];
  if (uneven) throw new Error(`the list ${uneven} is not as long as that of the times`);
  return {
    name,
    header: columns.map(([key]) => key),
    length: time.length,
    row: (at) => columns.map(([, list]) => cellText(list[at])),
  };
}

function listsIn(object: JsonObject, depth: number): [key: string, list: Json[]][] {
  return Object.entries(object).flatMap(([key, value]): [string, Json[]][] => {
    if (isList(value)) return [[key, value]];
    const inner = Array.isArray(value) && value.length === 1 ? value[0] : value;
    return isObject(inner) && depth > 0 ? listsIn(inner, depth - 1) : [];
  });
}

function isIndex(keys: readonly string[]): boolean {
  return keys.length > 0 && (isTime(keys[0]) || keys.every((key, at) => key === String(at)) || isNumbered(keys));
}

/** Row numbers, of which some were dropped, or counts that are too near 1970 to look like times. */
function isNumbered(keys: readonly string[]): boolean {
  return keys.length > 2 && keys.every((key) => /^-?\d+$/.test(key));
}

interface Keyed {
  readonly key: string;
  readonly grid: Grid;
}

/** Tables with the same names under keys such as `AAPL` and `MSFT`. */
function areSymbols(found: readonly Keyed[]): boolean {
  const names = found[0]?.grid.header;
  const isLike = ({ key, grid }: Keyed): boolean => !/^[a-z_]+$/.test(key) && grid.header?.join() === names?.join();
  const hasOwnSymbols = names?.some((name) => isRoleName("symbol", name));
  return names !== undefined && !hasOwnSymbols && found.length > 1 && found.every(isLike);
}

/** One long table, with a column of symbols. */
function stacked(name: string, parts: readonly Keyed[]): Grid {
  const starts = [0];
  for (const { grid } of parts) starts.push(starts[starts.length - 1] + grid.length);
  const row = (at: number): Row => {
    const part = lowerBound(starts, at + 1) - 1;
    return [...parts[part].grid.row(at - starts[part]), parts[part].key];
  };
  return { name, header: [...(parts[0].grid.header ?? []), "symbol"], length: starts[parts.length], row };
}
