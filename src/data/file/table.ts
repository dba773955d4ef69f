export type Row = readonly string[];

/** For formats that have no lines of their own. */
export const BATCH_ROWS = 1024;
export const SAMPLE_ROWS = 100;

/** Consecutive lines of a file. A blank one is a row without cells. */
export interface Batch {
  readonly rows: readonly Row[];
  readonly firstLine: number;
  /** Whether the file stops in the last of these lines, before any line end. */
  readonly unended?: boolean;
}

/** A file as cells, whatever its format. */
export interface Table {
  /** The file, as messages name it. */
  readonly name: string;
  /** In words, such as `gzip, UTF-8 text, separated by commas`. */
  readonly format: string;
  /** What messages count in. */
  readonly unit: "line" | "row";
  readonly header?: Row;
  /** Further header rows, such as one of tickers. */
  readonly captions: readonly Row[];
  /** The first rows that hold prices. */
  readonly sample: readonly Row[];
  /** Columns that the format declares to be nanoseconds since 1970, by the UTC clock or a local one. */
  readonly timestamps?: ReadonlyMap<number, "utc" | "wall">;
  /** The zones that the format declares such columns to be shown in, by name. */
  readonly zones?: ReadonlyMap<string, string>;
  /** What the file says, outside its rows, of the zone of its clocks. */
  readonly statedZone?: string;
  /** Columns whose cells were moved into the date or the clock. Their names, such as `Min`, no longer count. */
  readonly emptied?: readonly number[];
  /** Set where the format leaves no doubt. */
  readonly decimal?: "point";
  /** Set if it is one of several sheets that are all read. */
  readonly sheet?: string;
  readonly laterSheets?: readonly Table[];
  /** A generous guess. */
  readonly expectedRows: number;
  /**
   * The rows after the header. They can be read once, but previewed any number of times before. If `columns` are given,
   * the others may be left empty.
   */
  batches(mode: "preview" | "read", columns?: readonly number[]): AsyncIterable<Batch>;
}
