import { readFile } from "node:fs/promises";
import { inferSchema, initParser } from "udsv";
import { InputError } from "../core/errors.js";
import { type PriceColumns, type Prices, sharedArray } from "../core/prices.js";
import { parseTime } from "../time/iso.js";
import { assemblePrices, type BarOptions } from "./columns.js";

export type ReadOptions = BarOptions;

const COLUMNS = ["open", "high", "low", "close", "volume", "bid", "ask"] as const;

/** Reads a CSV file whose first column is an ISO time and whose header names the prices. */
export async function readPrices(path: string, options: ReadOptions = {}): Promise<Prices> {
  const text = await readFile(path, "utf8").catch(() => {
    throw new InputError(`cannot read ${path}; check the path`);
  });
  const schema = inferSchema(text, { col: "," }, 1);
  const header = schema.cols.map((column) => column.name.trim().toLowerCase());
  const rows = initParser(schema).stringArrs<string[]>(text);
  if (rows.length === 0) throw new InputError(`${path} holds no prices`);
  const time = sharedArray(BigInt64Array, rows.length);
  const columns: PriceColumns = {};
  for (const [row, cells] of rows.entries()) {
    time[row] = parseTime(cells[0], `${path}, line ${row + 2}: the time`);
    if (row > 0 && time[row] < time[row - 1])
      throw new InputError(`${path}, line ${row + 2}: the time goes backwards; sort the file`);
  }
  for (const field of COLUMNS.filter((name) => header.includes(name))) {
    const index = header.indexOf(field);
    columns[field] = sharedArray(Float64Array, rows.length);
    for (const [row, cells] of rows.entries()) {
      columns[field][row] = cells[index]?.trim() ? Number(cells[index]) : Number.NaN;
      if (!Number.isFinite(columns[field][row])) {
        throw new InputError(`${path}, line ${row + 2}: ${field} is "${cells[index] ?? ""}", which is not a number`);
      }
    }
  }
  return assemblePrices(time, columns, options);
}
