// JSON's values, and its records as rows.

import { LIMITS } from "../../core/limits.js";
import type { Row } from "./table.js";

/** Numbers are kept as text, since a double cannot hold a count of nanoseconds. */
export type Json = string | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

/** As in `1. open`. */
const NUMBERING = /^\d+[a-z]?\. /;
const DEEPEST = 4;
/** Of a list in a record, such as the levels of an order book, only the start is read. */
const FIRST_ITEMS = 2;

export function isScalar(value: Json | undefined): boolean {
  return typeof value !== "object" || value === null;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return !isScalar(value) && !Array.isArray(value);
}

export function isList(value: Json | undefined): value is Json[] {
  return Array.isArray(value) && value.every(isScalar);
}

export function cellText(value: Json | undefined): string {
  return isScalar(value) ? String(value ?? "").trim() : "";
}

/** The columns that some records have. A nested one is named by its own key, or by its path if that key is shared. */
export class Fields {
  readonly names: Row;
  private readonly columns = new Map<string, number>();
  private readonly blank: Row;

  constructor(records: readonly Json[]) {
    const keys: string[] = [];
    const add = (path: string, key: string, value: Json): void => {
      // One more than the limit is enough for the file to be refused.
      if (this.columns.has(path) || keys.length > LIMITS.fileColumns || (value === null && path !== key)) return;
      this.columns.set(path, keys.push(key) - 1);
    };
    for (const record of records) eachField(record, add);
    const isOwn = (key: string): boolean => /\D/.test(key) && keys.indexOf(key) === keys.lastIndexOf(key);
    this.names = Array.from(this.columns, ([path, at]) => (isOwn(keys[at]) ? keys[at] : path).replace(NUMBERING, ""));
    this.blank = keys.map(() => "");
  }

  /** `onOther` is told the key of each value that has no column. */
  row(record: Json, onOther?: (key: string) => void): Row {
    const row = this.blank.slice();
    eachField(record, (path, key, value) => {
      const column = this.columns.get(path);
      if (column !== undefined) row[column] = cellText(value);
      else if (value !== null) onOther?.(key);
    });
    return row;
  }
}

function eachField(record: Json, use: (path: string, key: string, value: Json) => void, prefix = "", depth = 0): void {
  if (isScalar(record) || depth > DEEPEST) return;
  const isInnerList = Array.isArray(record);
  const fields = (isInnerList ? record.slice(0, FIRST_ITEMS) : record) as JsonObject;
  for (const key of Object.keys(fields)) {
    const value = fields[key];
    // A list of plain values, such as a trade's conditions, is no column.
    if (!isScalar(value)) eachField(value, use, `${prefix}${key}.`, depth + 1);
    else if (!isInnerList) use(prefix + key, key, value);
  }
}
