import type { PriceField } from "./definition.js";

/** A fixed length, or a count of calendar months. */
export type Span = { readonly nanos: bigint } | { readonly months: number };

export type PriceColumns = Partial<Record<PriceField, Float64Array>>;

/** One instrument's checked prices, oldest first, in shared memory. */
export interface Prices {
  readonly kind: "bars" | "quotes";
  /** The labels, in epoch nanoseconds. */
  readonly time: BigInt64Array;
  readonly columns: PriceColumns;
  /** Zero for quotes. */
  readonly barLength: Span;
  /** What a label marks: its bar's start, its end, or the start of the last of its several days. */
  readonly labels: "start" | "end" | "lastDay";
  /** What these prices are, if their labels were taken for starts but could as well be ends. */
  readonly doubt?: string;
  /** The zone that a file's times were read or written in, if not UTC. */
  readonly zone?: string;
}

interface TypedArrayClass<T> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: SharedArrayBuffer): T;
}

/** A zeroed typed array that threads share instead of copying. */
export function sharedArray<T>(type: TypedArrayClass<T>, length: number): T {
  return new type(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
}

/** The first `rows` of each column, without a copy. */
export function sliceColumns(columns: PriceColumns, rows: number): PriceColumns {
  return Object.fromEntries(Object.entries(columns).map(([field, values]) => [field, values.subarray(0, rows)]));
}

/** The first index whose value is at least `value`, in an ascending range. */
export function lowerBound<T extends number | bigint>(
  values: ArrayLike<T>,
  value: T,
  from = 0,
  to: number = values.length,
): number {
  let low = from;
  let high = to;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The closes of bars, or the mids of quotes. */
export function closesOf({ columns }: Prices): Float64Array {
  return (columns.close ?? columns.mid) as Float64Array;
}
