import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { lowerBound, sharedArray } from "../../core/prices.js";
import type { Table } from "../file/table.js";
import { ADJUSTING_ROLES, PRICE_ROLES } from "../layout/names.js";

export const STORED_FIELDS = [...PRICE_ROLES, "volume", "downvolume", ...ADJUSTING_ROLES] as const;

export type StoredField = (typeof STORED_FIELDS)[number];
export type StoredColumns = Partial<Record<StoredField, Float64Array>>;

const WORD = 0x1_0000_0000;
/** Memory that is reserved but never written costs nothing, so few large steps waste less than many small ones. */
const GROWTH = 8;
const MOST_RESERVED = 1 << 26;

/** The rows read so far, in shared columns, and where each came from. */
export class RowStore {
  rows = 0;
  /** Whether each row came later than the one before, which spares most files a pass. */
  ascending = true;
  /** Each time as two halves, low first, since a BigInt for each row is slow. */
  words = sharedArray(Int32Array, 0);
  columns: Float64Array[];
  readonly files: { readonly name: string; readonly unit: string; readonly firstRow: number }[] = [];
  /** Runs of rows on consecutive lines: the first row of each, and what to add to a row to get its line. */
  private readonly runStarts: number[] = [];
  private readonly runShifts: number[] = [];
  private shift = 0;

  /** The user's `extras` follow the `fields` in `columns`. */
  constructor(
    readonly fields: readonly StoredField[],
    readonly extras: readonly string[] = [],
  ) {
    this.columns = [...fields, ...extras].map(() => sharedArray(Float64Array, 0));
  }

  get time(): BigInt64Array {
    return new BigInt64Array(this.words.buffer, 0, this.rows);
  }

  /** Where the file being read starts. */
  get firstRow(): number {
    return this.files[this.files.length - 1].firstRow;
  }

  named(): StoredColumns {
    return Object.fromEntries(this.fields.map((field, index) => [field, this.columns[index].subarray(0, this.rows)]));
  }

  namedExtras(): Record<string, Float64Array> {
    const columns = this.columns.slice(this.fields.length);
    return Object.fromEntries(this.extras.map((name, index) => [name, columns[index].subarray(0, this.rows)]));
  }

  /** Drops every row, and every file but the one being read. */
  clear(): void {
    this.rows = this.runStarts.length = this.runShifts.length = 0;
    this.ascending = true;
    this.files.splice(0, this.files.length, { ...this.files[this.files.length - 1], firstRow: 0 });
  }

  beginFile({ name, unit }: Table): void {
    this.files.push({ name, unit, firstRow: this.rows });
  }

  /** Makes room for `more` rows, and if it must grow, for as many as are `expected`. */
  reserve(more: number, expected: number): void {
    const capacity = this.words.length / 2;
    if (this.rows + more <= capacity) return;
    if (this.rows + more > LIMITS.fileRows)
      throw new InputError(
        `the data has more than the limit of ${formatCount(LIMITS.fileRows)} rows; use a shorter period`,
      );
    const wanted = Math.min(
      Math.max(expected, GROWTH * capacity),
      capacity + Math.max(capacity, MOST_RESERVED),
      LIMITS.fileRows,
    );
    const size = Math.max(this.rows + more, wanted);
    const words = sharedArray(Int32Array, 2 * size);
    words.set(this.words.subarray(0, 2 * this.rows));
    this.words = words;
    this.columns = this.columns.map((old) => {
      const column = sharedArray(Float64Array, size);
      column.set(old.subarray(0, this.rows));
      return column;
    });
  }

  /** Ends the row whose values were written at index `rows`. */
  commit(line: number, seconds: number, nanos: number): void {
    const row = this.rows++;
    this.setTime(row, seconds, nanos);
    if (row > 0 && this.gap(row, row - 1) <= 0) this.ascending = false;
    if (line - row === this.shift && row > 0) return;
    this.shift = line - row;
    this.runStarts.push(row);
    this.runShifts.push(this.shift);
  }

  setTime(row: number, seconds: number, nanos: number): void {
    // The low half is exact in 32-bit arithmetic, and the rounding of the double is far too small to move the high one.
    const low = (Math.imul(seconds, 1e9) + nanos) >>> 0;
    this.words[2 * row] = low;
    this.words[2 * row + 1] = Math.floor((seconds * 1e9 + nanos - low) / WORD + 0.5);
  }

  /** Nanoseconds from row `b` to row `a`: exact up to 104 days, and always of the right sign. */
  gap(a: number, b: number): number {
    const { words } = this;
    return (words[2 * a + 1] - words[2 * b + 1]) * WORD + ((words[2 * a] >>> 0) - (words[2 * b] >>> 0));
  }

  /** Where a row was read. It holds until rows are moved. */
  origin(row: number): { name: string; place: string } {
    const { name, unit } = this.files.findLast((file) => file.firstRow <= row) ?? this.files[0];
    return { name, place: `${unit} ${row + this.runShifts[lowerBound(this.runStarts, row + 1) - 1]}` };
  }

  /** Keeps these rows, in this order. One spare column is all the memory it takes. */
  keep(order: Uint32Array): void {
    const spare = new Int32Array(2 * order.length);
    for (const { buffer } of [this.words, ...this.columns]) {
      const halves = new Int32Array(buffer);
      for (let row = 0; row < order.length; row++) {
        spare[2 * row] = halves[2 * order[row]];
        spare[2 * row + 1] = halves[2 * order[row] + 1];
      }
      halves.set(spare);
    }
    this.rows = order.length;
  }
}
