import { decimalPlaces } from "../core/decimal.js";
import type { Prices } from "../core/prices.js";
import { checkOptions } from "../options/check.js";
import { formatTime } from "../time/iso.js";
import { formatSpan, spanNanos } from "../time/units.js";
import { unexplainedJumps } from "./adjust/jumps.js";
import { endsOffInterval } from "./bar-length.js";
import { EPOCH_UNITS } from "./cells/times.js";
import { leftOutOf } from "./files.js";
import { ROLES, type Role } from "./layout/names.js";
import type { PriceFile } from "./load.js";
import type { LoadOptions } from "./options.js";
import { type FileReport, readPrices } from "./read.js";

export interface FileLayout {
  readonly file: string;
  readonly format: string;
  /** For each role, the column's name, or its number from 1. */
  readonly columns: Readonly<Record<string, string | number>>;
  readonly times: string;
  readonly decimal: "point" | "comma";
  /** What the prices were divided by, if not 1. */
  readonly priceDivisor?: number;
  readonly newestFirst: boolean;
}

export interface Gap {
  readonly from: string;
  readonly to: string;
  readonly seconds: number;
}

/** How a file was understood. */
export interface Description {
  readonly kind: Prices["kind"];
  readonly rows: number;
  /** The time, and the values that the file has, before any adjustment. */
  readonly first: Readonly<Record<string, string | number>>;
  readonly last: Readonly<Record<string, string | number>>;
  /** Null for quotes. */
  readonly barLength: string | null;
  readonly labels: Prices["labels"];
  /** The most decimal places of a price, or null if no price is a short decimal. */
  readonly decimals: number | null;
  /** How the prices are adjusted for dividends and splits, in words. */
  readonly adjusted: string;
  /** The longest waits from one row to the next, where longer than a bar. */
  readonly gaps: readonly Gap[];
  readonly oddities: readonly string[];
  readonly layouts: readonly FileLayout[];
}

const GAPS = 3;
const ORDERS = { dmy: "day first", mdy: "month first", ymd: "year first" };

/** Reads prices as a run would, and says what it made of them. */
export async function describePrices(input: string | PriceFile, options: LoadOptions = {}): Promise<Description> {
  checkOptions(options);
  const { signal } = options;
  const file = typeof input === "string" ? { path: input } : input;
  const { prices, files, oddities, adjust } = await readPrices(file.path, { ...file, signal });
  const { kind, time, labels } = prices;
  const columns = Object.entries(prices.columns).filter(([field]) => files[0].roles[field as Role] !== undefined);
  const rowAt = (row: number): Description["first"] => ({
    time: formatTime(time[row]),
    ...Object.fromEntries(columns.map(([field, values]) => [field, values[row]])),
  });
  const written = {
    kind,
    rows: time.length,
    first: rowAt(0),
    last: rowAt(time.length - 1),
    barLength: kind === "bars" ? formatSpan(prices.barLength) : null,
    labels,
    decimals: decimalsOf(columns.flatMap(([field, values]) => (field === "volume" ? [] : [values]))),
    gaps: largestGaps(prices),
  };
  const adjusted = adjust();
  const found = [...leftOutOf(file.path), ...oddities.list(), ...unexplainedJumps(prices)];
  if (endsOffInterval(time, prices.barLength))
    found.push(`the last row, at ${written.last.time}, is off the rhythm of the bars and may be unfinished`);
  return { ...written, adjusted, oddities: found, layouts: files.map(layoutOf) };
}

function decimalsOf(columns: readonly Float64Array[]): number | null {
  let most = -1;
  for (const values of columns)
    for (let row = 0; row < values.length; row++) most = Math.max(most, decimalPlaces(values[row]));
  return most < 0 ? null : most;
}

function largestGaps({ time, barLength }: Prices): Gap[] {
  let largest: { row: number; nanos: bigint }[] = [];
  let least = spanNanos(barLength);
  for (let row = 1; row < time.length; row++) {
    const nanos = time[row] - time[row - 1];
    if (nanos <= least) continue;
    largest = [...largest, { row, nanos }].sort((a, b) => Number(b.nanos - a.nanos)).slice(0, GAPS);
    if (largest.length === GAPS) least = largest[GAPS - 1].nanos;
  }
  return largest.map(({ row, nanos }) => ({
    from: formatTime(time[row - 1]),
    to: formatTime(time[row]),
    seconds: Number(nanos) / 1e9,
  }));
}

function layoutOf(report: FileReport): FileLayout {
  const { name, format, header, roles, decimal, priceDivisor, newestFirst } = report;
  const columns = ROLES.flatMap((role) => {
    const column = roles[role];
    return column === undefined ? [] : [[role, header?.[column] || column + 1]];
  });
  return {
    file: name,
    format,
    columns: Object.fromEntries(columns),
    times: timesOf(report),
    decimal,
    ...(priceDivisor !== 1 && { priceDivisor }),
    newestFirst,
  };
}

function timesOf({ timeFormat: format, zone = "UTC" }: FileReport): string {
  if (format.kind === "excel") return `spreadsheet days, in ${zone}`;
  if (format.kind === "ticks") return `ticks of 100 ns, in ${format.wall ? zone : "UTC"}`;
  if (format.kind === "calendar")
    return `dates${format.order ? `, ${ORDERS[format.order]}` : ""}, in ${zone} unless they state a zone`;
  return `${format.places === undefined ? "counted" : EPOCH_UNITS[format.places / 3]} since 1970, in ${format.wall ? zone : "UTC"}`;
}
