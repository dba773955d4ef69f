// A universe in one table, read in one pass: long, with a column of symbols, or wide, with columns for each.

import { InputError } from "../../core/errors.js";
import { isPlaceholder } from "../cells/numbers.js";
import { TimeReader } from "../cells/times.js";
import { severalTables } from "../file/grid.js";
import { withTable } from "../file/open.js";
import type { Row, Table } from "../file/table.js";
import { partitionsOf, STANDARD_INPUT, stemOf } from "../files.js";
import { type Layout, layoutOf } from "../layout/layout.js";
import { columnsRead } from "../layout/names.js";
import { rolesOf } from "../layout/roles.js";
import type { LoadOptions, ReadOptions } from "../options.js";
import { beginReading, beginTable, checkZone, endReading, endTable, type FileReport } from "../read.js";
import type { ReadState, RowReader } from "../rows/row-reader.js";
import { symbolOfPartition } from "../rows/symbols.js";
import {
  asProblem,
  checkExcluded,
  checkMemberCount,
  excludedBy,
  type Member,
  type Members,
  memberOf,
} from "./member.js";
import { type WideColumns, wideColumnsOf } from "./wide.js";

type Options = ReadOptions & LoadOptions;

/** The members of the tables so far. */
interface Found {
  readonly readers: Map<string, MemberReader>;
  /** Those that were excluded. */
  readonly skipped: Set<string>;
}

const FIRST_ROWS = 128;

/** `origin` is one file, or names several that are the parts of a long table. */
export async function readMembersOfTable(origin: string, paths: readonly string[], options: Options): Promise<Members> {
  checkZone(options);
  const found: Found = { readers: new Map(), skipped: new Set() };
  let name = origin;
  for (const path of paths) {
    await withTable(path, { ...options, allSheets: true }, async (first) => {
      const tables = [first, ...(first.laterSheets ?? [])];
      if (origin === STANDARD_INPUT) name = first.name;
      for (const table of tables) {
        const wide = wideColumnsOf(table, options);
        // Wide sheets are more likely one for each price than parts of one table.
        if (wide && tables.length > 1)
          throw severalTables(
            path,
            tables.flatMap(({ sheet }) => sheet ?? []),
          );
        const layout = await layoutOf(table, { ...options, ...wide?.asOne }, async () => undefined);
        await (wide ? readWide(table, layout, wide, found, options) : readLong(table, layout, found, options));
      }
    });
  }
  checkExcluded(name, options, [...found.readers.keys(), ...found.skipped]);
  return new Map(Array.from(found.readers, ([member, reader]) => [member, reader.end(`${member} in ${name}`)]));
}

/** Whether some files are the parts of one long table, as pandas and Spark save it, and not a member each. */
export async function arePartsOfTable(paths: readonly string[], options: Options): Promise<boolean> {
  if (paths.length === 0 || options.symbol !== undefined || paths.some(symbolOfPartition)) return false;
  const isLong = async (path: string): Promise<boolean> =>
    (await withTable(path, options, (table) => hasRowsOfSeveral(table, options)).catch(asProblem)) === true;
  // The first year may have one member. Outside partitions, one such file may be a member that changed its symbol.
  const isPartitioned = partitionsOf(paths[0]).length > 0;
  const last = paths[paths.length - 1];
  return isPartitioned ? (await isLong(paths[0])) || isLong(last) : (await isLong(paths[0])) && isLong(last);
}

/** Whether a table has a column with more than one symbol. */
export async function hasRowsOfSeveral(table: Table, options: ReadOptions): Promise<boolean> {
  const { symbol, time } = rolesOf(table, options);
  if (symbol === undefined) return false;
  const first = table.sample[0];
  const isOther = (row: Row): boolean =>
    /\d/.test(row[time] ?? "") && ![first[symbol], ""].includes((row[symbol] ?? "").trim());
  for await (const { rows } of table.batches("read", [time, symbol])) if (rows.some(isOther)) return true;
  return false;
}

async function readWide(
  table: Table,
  layout: Layout,
  { symbols }: WideColumns,
  found: Found,
  options: Options,
): Promise<void> {
  if (layout.extras.length > 0)
    throw new InputError(
      `${table.name} has columns for each symbol, so it has no ${options.extraColumns?.[0]} for each; give a folder, or a file with a column of symbols`,
    );
  checkExcluded(table.name, options, [...symbols.keys()]);
  for (const name of excludedBy(options)) if (symbols.delete(name)) found.skipped.add(name);
  const { time, clock } = layout.roles;
  const readers = Array.from(symbols, ([name, roles]) =>
    beginMember(found, name, table, { ...layout, roles: { ...roles(), time, clock } }, options),
  );
  const width = table.sample[0].length;
  const columns = readers.flatMap((reader) => columnsRead(reader.layout.roles));
  await eachRow(table, columns, options, (row, line, isUnended) => {
    for (const reader of readers) {
      // Before a listing, an empty cell is no oddity.
      const isUnlisted =
        reader.isEmpty && row.length === width && isPlaceholder(row[reader.layout.roles.close ?? time]);
      if (!isUnlisted) reader.read(row, line, isUnended);
    }
  });
}

/** A file or a sheet without symbols is one member. */
async function readLong(table: Table, layout: Layout, found: Found, options: Options): Promise<void> {
  const { symbol, ...roles } = layout.roles;
  const excluded = excludedBy(options);
  const times = new TimeReader(layout.timeFormat);
  const stem = table.sheet ?? stemOf(table.name);
  const readers = new Map<string, MemberReader>();
  let last: MemberReader | undefined;

  function readerOf(name: string, row: Row, line: number): MemberReader | undefined {
    if (excluded.has(name)) return void found.skipped.add(name);
    const hasTime = times.read(row[roles.time] ?? "", roles.clock === undefined ? undefined : (row[roles.clock] ?? ""));
    // A footer or a repeated header names no member.
    if (last && !hasTime && (name === "" || last.reader.isText(row))) return last;
    if (name === "")
      throw new InputError(`${table.name}, ${table.unit} ${line} has no symbol; add it, or remove the row`);
    if (!found.readers.has(name)) checkMemberCount(table.name, found.readers.size + 1);
    return readers.set(name, beginMember(found, name, table, { ...layout, roles }, options)).get(name);
  }

  await eachRow(table, columnsRead(layout.roles, layout.extras), options, (row, line, isUnended) => {
    const name = symbol === undefined ? stem : (row[symbol] ?? "").trim();
    const reader = readers.get(name) ?? readerOf(name, row, line);
    reader?.read(row, line, isUnended);
    last = reader ?? last;
  });
}

function beginMember({ readers }: Found, name: string, table: Table, layout: Layout, options: Options): MemberReader {
  const reader = readers.get(name)?.moveTo(table, layout) ?? new MemberReader(table, layout, options);
  readers.set(name, reader);
  return reader;
}

async function eachRow(
  table: Table,
  columns: readonly number[],
  { signal }: Options,
  use: (row: Row, line: number, isUnended: boolean) => void,
): Promise<void> {
  for await (const { rows, firstLine, unended = false } of table.batches("read", columns)) {
    signal?.throwIfAborted();
    for (let at = 0; at < rows.length; at++)
      if (rows[at].length > 0) use(rows[at], firstLine + at, unended && at === rows.length - 1);
  }
}

/** Reads one member's rows by the rules for files of its own, up to its first problem. */
class MemberReader {
  reader: RowReader;
  private readonly reading: ReadState;
  private readonly files: FileReport[] = [];
  private problem: InputError | undefined;

  constructor(
    private table: Table,
    public layout: Layout,
    options: Options,
  ) {
    this.reading = beginReading(layout, options);
    this.reader = beginTable(table, layout, this.reading);
  }

  get isEmpty(): boolean {
    return this.reading.store.rows === 0;
  }

  /** Goes on in another table. */
  moveTo(table: Table, layout: Layout): this {
    try {
      this.files.push(endTable(this.table, this.layout, this.reading, this.reader));
      this.reader = beginTable(table, layout, this.reading);
    } catch (error) {
      this.problem ??= asProblem(error);
    }
    this.table = table;
    this.layout = layout;
    return this;
  }

  read(row: Row, line: number, isUnended: boolean): void {
    if (this.problem) return;
    const { store } = this.reading;
    const before = store.rows;
    try {
      store.reserve(1, FIRST_ROWS);
      this.reader.readRow(row, line);
      if (isUnended && store.rows > before) this.reader.checkLastNumber(row, line);
    } catch (error) {
      this.problem = asProblem(error);
    }
  }

  end(origin: string): Member | InputError {
    const { table, layout, reading, reader, files, problem } = this;
    try {
      return problem ?? memberOf(endReading(origin, reading, [...files, endTable(table, layout, reading, reader)]));
    } catch (error) {
      return asProblem(error);
    }
  }
}
