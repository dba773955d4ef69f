// Files of dated rates, read as files of prices are.

import { mulDecimal } from "../core/decimal.js";
import { InputError } from "../core/errors.js";
import type { Prices } from "../core/prices.js";
import { withTable } from "./file/open.js";
import type { Table } from "./file/table.js";
import { expand } from "./files.js";
import { columnText } from "./layout/given.js";
import type { LoadOptions } from "./options.js";
import { readPrices } from "./read.js";

/** A path, and what may follow it, as in `curve.csv,column=3month,unit=fraction`. */
export interface RateFile {
  readonly path: string;
  readonly column?: string;
  readonly unit?: string;
}

const SETTING = /,(column|unit)=([^,]*)$/;
/** No exchange charges this share at one funding time, so a file that seems to is in percent, or is another file. */
const LARGEST_FUNDING = 0.05;
/** The usual rate is 0.0001, which a file in percent writes as 0.01. */
const LARGEST_USUAL_FUNDING = 0.001;

export function parseRateFile(text: string): RateFile {
  const setting = SETTING.exec(text);
  return setting ? { ...parseRateFile(text.slice(0, setting.index)), [setting[1]]: setting[2] } : { path: text };
}

/** The rates are the closes, as shares. `isYearly` is false for rates that are each charged once. */
export async function readRates(file: RateFile, isYearly: boolean, { signal }: LoadOptions): Promise<Prices> {
  const { path, unit } = file;
  if (unit !== undefined && unit !== "percent" && unit !== "fraction") {
    throw new InputError(`${path}: the unit is ${unit}; write unit=percent or unit=fraction`);
  }
  const [first] = expand(path);
  const preview = (percentSignAs: string): Promise<Pick<Table, "format" | "header" | "sample">> =>
    withTable(first, { signal, percentSignAs }, async ({ format, header, sample }) => ({ format, header, sample }));
  const [plain, scaled] = [await preview(""), await preview("e-2")];
  const { header } = plain;
  const column = columnOf(file, header);
  const columns = `close=${columnText(header, column)}`;
  const options = { columns, zeros: "keep", barLength: "1ms", labels: "start", signal } as const;
  const { prices } = await readPrices(path, { ...options, percentSignAs: "" });
  const hasSigns = plain.sample.some((row, i) => row[column] !== scaled.sample[i]?.[column]);
  if (hasSigns && unit === "fraction") throw new InputError(`${path} has percent signs; drop unit=fraction`);
  const rates = prices.columns.close as Float64Array;
  // A workbook stores a cell that shows 5% as 0.05, whatever its column is named.
  const saysPercent = hasSigns || (!/\bxlsx\b/.test(plain.format) && /%|percent|pct/i.test(header?.[column] ?? ""));
  const settled = unit ?? (saysPercent ? "percent" : unitShownBy(rates, isYearly));
  if (settled === undefined) {
    throw new InputError(
      `the rates of ${path} may be percent or fractions; write ${textOf({ ...file, unit: "percent" })} if 5% is written 5, or ${textOf({ ...file, unit: "fraction" })} if it is written 0.05`,
    );
  }
  if (settled === "percent") rates.set(rates.map((rate) => mulDecimal(rate, 0.01)));
  return prices;
}

function textOf({ path, column, unit }: RateFile): string {
  return [path, column && `column=${column}`, unit && `unit=${unit}`].filter(Boolean).join();
}

function unitShownBy(rates: Float64Array, isYearly: boolean): "percent" | "fraction" | undefined {
  const sizes = rates.map(Math.abs).sort();
  const largest = sizes[sizes.length - 1];
  if (largest === 0) return "fraction";
  if (isYearly) return largest > 1 ? "percent" : undefined;
  return largest <= LARGEST_FUNDING && sizes[sizes.length >> 1] < LARGEST_USUAL_FUNDING ? "fraction" : undefined;
}

function columnOf({ path, column }: RateFile, header: readonly string[] | undefined): number {
  const names = header?.map((name) => name.trim()) ?? [];
  const matching = (test: (name: string) => boolean): number[] => names.flatMap((name, i) => (test(name) ? i : []));
  const rateLike = matching((name) => /rate/i.test(name));
  let found = names.length <= 2 ? [1] : rateLike;
  if (column !== undefined) {
    const isNumber = /^\d+$/.test(column) && !names.includes(column);
    found = isNumber ? [Number(column) - 1] : matching((name) => name.toLowerCase() === column.toLowerCase());
  }
  if (found.length === 1) return found[0];
  const problem = column === undefined ? "several columns" : `no one column ${column}`;
  throw new InputError(
    `${path} has ${problem}: ${names.join(", ")}; choose one, as in ${path},column=${names[rateLike[0] ?? 1] ?? 2}`,
  );
}
