// A universe in one file, read in one pass: long, with a column of symbols, or wide, with columns for each.

import { InputError } from "../../core/errors.js";
import { isPlaceholder } from "../cells/numbers.js";
import { TimeReader } from "../cells/times.js";
import { withTable } from "../file/open.js";
import type { Row, Table } from "../file/table.js";
import { stemOf } from "../files.js";
import { type Layout, layoutOf } from "../layout/layout.js";
import { columnsRead } from "../layout/names.js";
import type { LoadOptions, ReadOptions } from "../options.js";
import { beginReading, checkZone, endReading, endTable } from "../read.js";
import { type ReadState, RowReader } from "../rows/row-reader.js";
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

const FIRST_ROWS = 128;

export function readMembersOfFile(path: string, options: Options): Promise<Members> {
  checkZone(options);
  return withTable(path, options, async (table) => {
    const wide = wideColumnsOf(table, options);
    const layout = await layoutOf(table, { ...options, ...wide?.asOne }, async () => undefined);
    const readers = await (wide ? readWide(table, layout, wide, options) : readLong(table, layout, options));
    return new Map(Array.from(readers, ([name, reader]) => [name, reader.end(name)]));
  });
}

async function readWide(
  table: Table,
  layout: Layout,
  { symbols }: WideColumns,
  options: Options,
): Promise<Map<string, MemberReader>> {
  if (layout.extras.length > 0)
    throw new InputError(
      `${table.name} has columns for each symbol, so it has no ${options.extraColumns?.[0]} for each; give a folder, or a file with a column of symbols`,
    );
  checkExcluded(table.name, options, [...symbols.keys()]);
  for (const name of excludedBy(options)) symbols.delete(name);
  const { time, clock } = layout.roles;
  const readers = new Map<string, MemberReader>();
  for (const [name, roles] of symbols)
    readers.set(name, new MemberReader(table, { ...layout, roles: { ...roles(), time, clock } }, options));
  const width = table.sample[0].length;
  const columns = [...readers.values()].flatMap((reader) => columnsRead(reader.layout.roles));
  await eachRow(table, columns, options, (row, line, isUnended) => {
    for (const reader of readers.values()) {
      // Before a listing, an empty cell is no oddity.
      const isUnlisted =
        reader.isEmpty && row.length === width && isPlaceholder(row[reader.layout.roles.close ?? time]);
      if (!isUnlisted) reader.read(row, line, isUnended);
    }
  });
  return readers;
}

/** A file without symbols is a universe of one. */
async function readLong(table: Table, layout: Layout, options: Options): Promise<Map<string, MemberReader>> {
  const { symbol, ...roles } = layout.roles;
  const excluded = excludedBy(options);
  const times = new TimeReader(layout.timeFormat);
  const stem = stemOf(table.name);
  const readers = new Map<string, MemberReader>();
  const skipped = new Set<string>();
  let last: MemberReader | undefined;

  function readerOf(name: string, row: Row, line: number): MemberReader | undefined {
    if (excluded.has(name)) return void skipped.add(name);
    const hasTime = times.read(row[roles.time] ?? "", roles.clock === undefined ? undefined : (row[roles.clock] ?? ""));
    // A footer or a repeated header names no member.
    if (last && !hasTime && (name === "" || last.reader.isText(row))) return last;
    if (name === "")
      throw new InputError(`${table.name}, ${table.unit} ${line} has no symbol; add it, or remove the row`);
    checkMemberCount(table.name, readers.size + 1);
    return readers.set(name, new MemberReader(table, { ...layout, roles }, options)).get(name);
  }

  await eachRow(table, columnsRead(layout.roles, layout.extras), options, (row, line, isUnended) => {
    const name = symbol === undefined ? stem : (row[symbol] ?? "").trim();
    const reader = readers.get(name) ?? readerOf(name, row, line);
    reader?.read(row, line, isUnended);
    last = reader ?? last;
  });
  checkExcluded(table.name, options, [...readers.keys(), ...skipped]);
  return readers;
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

/** Reads one member's rows by the rules for a file of its own, up to its first problem. */
class MemberReader {
  readonly reader: RowReader;
  private readonly reading: ReadState;
  private problem: InputError | undefined;

  constructor(
    private readonly table: Table,
    readonly layout: Layout,
    options: Options,
  ) {
    this.reading = beginReading(layout, options);
    this.reading.store.beginFile(table);
    this.reader = new RowReader(table, layout, this.reading);
  }

  get isEmpty(): boolean {
    return this.reading.store.rows === 0;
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

  end(name: string): Member | InputError {
    const { table, layout, reading, reader, problem } = this;
    try {
      return (
        problem ?? memberOf(endReading(`${name} in ${table.name}`, reading, [endTable(table, layout, reading, reader)]))
      );
    } catch (error) {
      return asProblem(error);
    }
  }
}
