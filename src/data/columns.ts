import type { PriceField } from "../core/definition.js";
import { InputError } from "../core/errors.js";
import { refuseUnknownKeys } from "../core/keys.js";
import { type PriceColumns, type Prices, sharedArray, sliceColumns } from "../core/prices.js";
import { checkNanos, formatTime } from "../time/iso.js";
import { assemblePrices, type BarOptions } from "./assemble.js";
import { isSentinel, type MissingOptions, MissingPrices } from "./missing.js";
import type { Oddities } from "./rows/oddities.js";

/** Prices in memory, oldest first: four prices, `close` alone, or `bid` and `ask`. */
export interface PriceArrays
  extends BarOptions,
    MissingOptions,
    Partial<Record<Exclude<PriceField, "mid">, ArrayLike<number>>> {
  /** Epoch nanoseconds, UTC. */
  readonly time: BigInt64Array | readonly bigint[];
  /** Allows several bars at one time, each in a cycle of its own. Quotes and single prices may always share a time. */
  readonly duplicates?: "all";
}

const GIVEN = ["open", "high", "low", "close", "volume", "bid", "ask"] as const;

/** Checks arrays and copies them into shared memory, so that changing them later changes no run. */
export function pricesFromArrays(arrays: PriceArrays, oddities: Oddities, extras: readonly string[] = []): Prices {
  refuseUnknownKeys(
    arrays,
    ["time", ...GIVEN, ...extras, "barLength", "labels", "duplicates", "zeros", "edition"],
    "column or setting of data",
  );
  if (arrays.duplicates !== undefined && arrays.duplicates !== "all")
    throw new InputError(
      `for arrays, duplicates can only be "all", not ${arrays.duplicates}; drop the other rows yourself`,
    );
  const rows = arrays.time?.length ?? 0;
  if (rows === 0 || typeof arrays.time[0] !== "bigint") {
    throw new InputError(
      "data.time must be a non-empty BigInt64Array of epoch nanoseconds, such as BigInt(ms) * 1_000_000n",
    );
  }
  const time = sharedArray(BigInt64Array, rows);
  time.set(arrays.time);
  checkNanos(time[0], time[rows - 1], "data.time");
  // A bar that came twice would fill at its own open what was decided at its close.
  const mayRepeat = arrays.open === undefined || arrays.duplicates === "all";
  for (let row = 1; row < rows; row++) {
    if (time[row] === time[row - 1] && !mayRepeat) {
      throw new InputError(
        `data has a second bar at ${formatTime(time[row])}, at index ${row}; drop one, or give duplicates: "all" if it really follows the first`,
      );
    }
    if (time[row] < time[row - 1]) {
      throw new InputError(
        `data.time goes back to ${formatTime(time[row])} at index ${row}; sort the rows oldest first`,
      );
    }
  }
  const columns: PriceColumns = {};
  for (const field of GIVEN) {
    const values = arrays[field];
    if (values === undefined) continue;
    checkLength(field, values, rows);
    columns[field] = sharedArray(Float64Array, rows);
    for (let row = 0; row < rows; row++) {
      if (!Number.isFinite(values[row]))
        throw new InputError(`data.${field} is ${values[row]} at index ${row}; drop or fill that row`);
      columns[field][row] = values[row];
    }
  }
  const own = Object.fromEntries(extras.map((name) => [name, extraOf(arrays, name)]));
  const rowsLeft = arrays.edition === 1 ? rows : fillMissing(time, { ...columns, ...own }, arrays, oddities);
  const prices = assemblePrices(time.subarray(0, rowsLeft), sliceColumns(columns, rowsLeft), arrays);
  return { ...prices, columns: { ...prices.columns, ...sliceColumns(own, rowsLeft) } };
}

function checkLength(name: string, { length }: ArrayLike<unknown>, rows: number): void {
  if (length !== rows) throw new InputError(`data.${name} has ${length} values, but data.time has ${rows}`);
}

function extraOf(arrays: PriceArrays, name: string): Float64Array {
  const values: ArrayLike<unknown> | undefined = Reflect.get(arrays, name);
  const rows = arrays.time.length;
  if (!values) throw new InputError(`data has no column ${name}, which the strategy reads; add an array of that name`);
  checkLength(name, values, rows);
  const column = sharedArray(Float64Array, rows);
  for (let row = 0; row < rows; row++) column[row] = extraValue(values[row], () => `data.${name} at index ${row}`);
  return column;
}

/** A value that a program gives for a column of its own. None is NaN, always with the same bits, since they are hashed. */
export function extraValue(value: unknown, place: () => string): number {
  if (value === undefined || value === null || Number.isNaN(value)) return Number.NaN;
  if (typeof value === "number") return value;
  throw new InputError(`${place()} is of type ${typeof value}; give a number, or NaN for none`);
}

/** Fills in missing values, and moves the rows that have prices to the front. Gives their number. */
function fillMissing(time: BigInt64Array, columns: PriceColumns, options: MissingOptions, oddities: Oddities): number {
  const { open, high, low, close, volume, bid, ask } = columns;
  for (let row = 0; volume && row < volume.length; row++) if (isSentinel(volume[row])) volume[row] = 0;
  const prices = close ? (open && high && low ? [open, high, low, close] : [close]) : bid && ask ? [bid, ask] : [];
  const missing = new MissingPrices(options, "program");
  const kept = missing.repairColumns(prices, (repair, row) => oddities.add(repair, () => `index ${row}`));
  missing.checkZeros("data", close);
  oddities.add("blanked", undefined, missing.zeros);
  if (!kept) return time.length;
  if (kept.length === 0) throw new InputError("data holds no prices: every row's are missing; check its source");
  for (const column of [time, ...Object.values(columns)])
    for (let row = 0; row < kept.length; row++) column[row] = column[kept[row]];
  return kept.length;
}
