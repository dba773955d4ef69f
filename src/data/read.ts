import { divDecimal } from "../core/decimal.js";
import { InputError } from "../core/errors.js";
import { lazy } from "../core/lazy.js";
import type { Prices } from "../core/prices.js";
import { optionText } from "../options/spelling.js";
import { refuseAmbiguousZone } from "../time/zone.js";
import { adjust } from "./adjust/adjust.js";
import { assemblePrices } from "./assemble.js";
import type { DateOrder } from "./cells/dates.js";
import { withTable } from "./file/open.js";
import type { Table } from "./file/table.js";
import { expand } from "./files.js";
import { dateOrderOf, type Layout, layoutOf } from "./layout/layout.js";
import { columnsRead, PRICE_ROLES } from "./layout/names.js";
import { rolesOf } from "./layout/roles.js";
import { refuseUndated } from "./layout/time-counts.js";
import { isSentinel } from "./missing.js";
import { checkReadOptions, type LoadOptions, type ReadOptions } from "./options.js";
import { finishColumns } from "./rows/finish.js";
import { Oddities } from "./rows/oddities.js";
import { putInOrder, stepsOf } from "./rows/order.js";
import { type ReadState, RowReader } from "./rows/row-reader.js";
import { RowStore, STORED_FIELDS, type StoredField } from "./rows/store.js";
import { filesOfSymbol, SymbolChoice } from "./rows/symbols.js";
import { WrittenZones } from "./rows/written-zones.js";

const MONEY_ROLES = [...PRICE_ROLES, "adjclose", "dividend"] as const;

/** How one file was understood. */
export interface FileReport extends Layout, Pick<Table, "name" | "format" | "header"> {
  readonly newestFirst: boolean;
}

export interface ReadResult {
  /** As written, until `adjust` is called. */
  readonly prices: Prices;
  readonly files: readonly FileReport[];
  readonly oddities: Oddities;
  /** Adjusts the prices in place for dividends and splits, and says how. Call it once. */
  adjust(): string;
}

/** Reads one instrument from a file, a folder, a glob or standard input. */
export async function readPrices(path: string, options: ReadOptions & LoadOptions): Promise<ReadResult> {
  checkReadOptions(options);
  const paths = expand(path);
  const partition = filesOfSymbol(path, paths, options);
  return partition ? readFiles(path, partition, { ...options, symbol: undefined }) : readFiles(path, paths, options);
}

/** `related` are the files that may settle the order of day and month. */
export async function readFiles(
  path: string,
  paths: readonly string[],
  options: ReadOptions & LoadOptions,
  related = paths,
): Promise<ReadResult> {
  checkZone(options);
  const orderElsewhere = lazy(async () => (related.length > 1 ? dateOrderAmong(related, options) : undefined));
  const files: FileReport[] = [];
  let begun: ReadState | undefined;
  for (const each of paths) {
    await withTable(each, options, async (table) => {
      const layout = await layoutOf(table, options, orderElsewhere);
      begun ??= beginReading(layout, options);
      files.push(await readTable(table, layout, begun, paths.length - files.length, options.signal));
    });
  }
  return endReading(path, begun as ReadState, files);
}

export function checkZone(options: ReadOptions): void {
  // The first release let Intl guess what letters meant.
  if (options.edition !== 1) refuseAmbiguousZone(options.timeZone);
}

export function beginReading(layout: Layout, options: ReadOptions & LoadOptions): ReadState {
  const store = new RowStore(fieldsOf(layout), options.extraColumns);
  return { store, oddities: new Oddities(), symbols: new SymbolChoice(options), zones: new WrittenZones(), options };
}

/** Makes prices of the rows that were read from `files`. */
export function endReading(path: string, reading: ReadState, files: readonly FileReport[]): ReadResult {
  const { store, oddities, symbols, zones, options } = reading;
  // The first release counted days in UTC whatever the zone.
  const isFirstEdition = options.edition === 1;
  symbols.check(path);
  if (store.rows === 0) throw new InputError(`${path} holds no prices: every row is empty; check the export`);
  putInOrder(store, options.duplicates, oddities);
  if (!isFirstEdition) refuseUndated(path, store.time);
  const columns = finishColumns(store, oddities, options);
  const zone = isFirstEdition ? undefined : (files[0].zone ?? files[0].columnZone ?? zones.name());
  const prices = assemblePrices(store.time, columns, options, { ...files[0].hints, name: path, zone });
  return {
    prices: { ...prices, columns: { ...prices.columns, ...store.namedExtras() } },
    files,
    oddities,
    adjust: () => adjust({ name: path, header: files[0].header, time: store.time, columns }, options),
  };
}

function fieldsOf({ roles }: Layout): StoredField[] {
  return STORED_FIELDS.filter((field) => roles[field] !== undefined);
}

async function readTable(
  table: Table,
  layout: Layout,
  reading: ReadState,
  filesLeft: number,
  signal?: AbortSignal,
): Promise<FileReport> {
  const { store } = reading;
  const reader = beginTable(table, layout, reading);
  for await (const batch of table.batches("read", columnsRead(layout.roles, layout.extras))) {
    signal?.throwIfAborted();
    store.reserve(batch.rows.length, store.firstRow + table.expectedRows * filesLeft);
    reader.read(batch);
  }
  return endTable(table, layout, reading, reader);
}

export function beginTable(table: Table, layout: Layout, reading: ReadState): RowReader {
  const { store } = reading;
  if (fieldsOf(layout).join() !== store.fields.join()) {
    throw new InputError(
      `${table.name} has ${fieldsOf(layout).join(", ")}, but ${store.files[0].name} has ${store.fields.join(", ")}; give files of one kind, or choose with ${optionText("columns")} or ${optionText("raw")}`,
    );
  }
  store.beginFile(table);
  return new RowReader(table, layout, reading);
}

/** Settles what only all of a table's rows can tell. */
export function endTable(table: Table, layout: Layout, { store, options }: ReadState, reader: RowReader): FileReport {
  const { name, format, header } = table;
  const { firstRow } = store;
  if (layout.priceDivisor !== 1) {
    const columns = store.named();
    for (const prices of MONEY_ROLES.flatMap((role) => columns[role] ?? []))
      for (let row = firstRow; row < store.rows; row++)
        if (!isSentinel(prices[row])) prices[row] = divDecimal(prices[row], layout.priceDivisor);
  }
  const newestFirst = store.rows > firstRow && store.gap(store.rows - 1, firstRow) < 0;
  reader.localTimes.resolveRepeats(store, newestFirst);
  if (reader.times.shortYear && options.dateFormat === undefined) {
    const { forward, back } = stepsOf(store, firstRow, store.rows);
    if (forward > 0 && back > 0)
      throw new InputError(
        `${name} has years of two digits, and is out of order if they come last; give ${optionText("dateFormat", "ymd")}, dmy or mdy`,
      );
  }
  return { name, format, header, newestFirst, ...layout };
}

async function dateOrderAmong(
  paths: readonly string[],
  options: ReadOptions & LoadOptions,
): Promise<DateOrder | undefined> {
  for (const path of paths) {
    const { order } = await withTable(path, options, (table) => dateOrderOf(table, rolesOf(table, options).time));
    if (order) return order;
  }
  return undefined;
}
