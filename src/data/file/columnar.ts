// What Parquet and Arrow share: typed columns become a table of text, so that every rule about names, times and
// numbers holds for them too.

import { InputError } from "../../core/errors.js";
import { MILLIS_PER_DAY } from "../../time/units.js";
import { damaged } from "./refusals.js";
import { BATCH_ROWS, type Batch, type Row, SAMPLE_ROWS, type Table } from "./table.js";

export interface Column {
  readonly name: string;
  /** Set if its cells are nanoseconds since 1970. */
  readonly clock?: "utc" | "wall";
  readonly zone?: string;
  readonly isFloat: boolean;
  /** The name of its type, if that cannot be read. */
  readonly unreadType?: string;
}

/** Rows that are stored together. */
export interface RowGroup {
  readonly rows: number;
  /** For each of these columns, the cells of at least its first `rows` rows. */
  decode(columns: readonly number[], rows: number): Promise<Iterator<string>[]>;
}

export async function columnarTable(
  name: string,
  format: string,
  columns: readonly Column[],
  groups: readonly RowGroup[],
): Promise<Table> {
  const readable = columns.flatMap(({ unreadType }, index) => (unreadType ? [] : index));
  const blank = columns.map(() => "");

  async function* batchesOf(wanted: readonly number[], mostOfGroup = Infinity): AsyncGenerator<Batch> {
    const unread = wanted.map((index) => columns[index]).find(({ unreadType }) => unreadType);
    if (unread)
      throw new InputError(
        `${name}: the column ${unread.name} is of the type ${unread.unreadType}, which is not supported; export it as numbers or text`,
      );
    let firstLine = 1;
    try {
      for (const group of groups.filter(({ rows }) => rows > 0)) {
        const rows = Math.min(group.rows, mostOfGroup);
        const cells = await group.decode(wanted, rows);
        const nextRow = (): Row => {
          const row = blank.slice();
          for (let at = 0; at < wanted.length; at++) row[wanted[at]] = cells[at].next().value ?? endsEarly();
          return row;
        };
        for (let at = 0; at < rows; at += BATCH_ROWS)
          yield { rows: Array.from({ length: Math.min(BATCH_ROWS, rows - at) }, nextRow), firstLine: firstLine + at };
        firstLine += rows;
      }
    } catch (error) {
      throw damaged(name, error);
    }
  }

  const { value: first } = await batchesOf(readable, SAMPLE_ROWS).next();
  if (!first) throw new InputError(`${name} holds no prices: it has no rows; check the export`);
  return {
    name,
    format,
    unit: "row",
    header: columns.map((column) => column.name),
    captions: [],
    sample: first.rows,
    timestamps: new Map(columns.flatMap(({ clock }, index) => (clock ? [[index, clock]] : []))),
    zones: new Map(columns.flatMap((column) => (column.zone ? [[column.name, column.zone]] : []))),
    decimal: columns.some(({ isFloat }) => isFloat) ? "point" : undefined,
    expectedRows: groups.reduce((sum, { rows }) => sum + rows, 0),
    batches: (_, wanted = readable) => batchesOf([...new Set(wanted)]),
  };
}

function endsEarly(): never {
  throw new Error("a column ends early");
}

export function dateText(days: number): string {
  return new Date(days * MILLIS_PER_DAY).toISOString().slice(0, 10);
}

/** `places` is 0 for a count of seconds and 9 for one of nanoseconds. */
export function clockText(sinceMidnight: string, places: number): string {
  const digits = sinceMidnight.padStart(places + 1, "0");
  const point = digits.length - places;
  const clock = new Date(1000 * Number(digits.slice(0, point))).toISOString().slice(11, 19);
  return places === 0 ? clock : `${clock}.${digits.slice(point)}`;
}

/** The shortest decimal that is this 32-bit float: 1.0812, not 1.0812000036239624. */
export function floatText(value: number): string {
  for (let digits = 6; digits < 9; digits++) {
    const text = value.toPrecision(digits);
    if (Math.fround(Number(text)) === value) return text;
  }
  return value.toPrecision(9);
}
