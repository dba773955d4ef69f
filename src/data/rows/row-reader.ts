import { InputError } from "../../core/errors.js";
import { plural } from "../../core/limits.js";
import { optionText } from "../../options/spelling.js";
import { Zone } from "../../time/zone.js";
import { isNumber, isPlaceholder, readNumber, readRatio } from "../cells/numbers.js";
import { TimeReader } from "../cells/times.js";
import type { Batch, Row, Table } from "../file/table.js";
import type { Layout } from "../layout/layout.js";
import { priceColumns } from "../layout/names.js";
import { quoted } from "../messages.js";
import type { ReadOptions } from "../options.js";
import { LocalTimes } from "./local-times.js";
import type { Oddities } from "./oddities.js";
import type { RowStore } from "./store.js";
import type { SymbolChoice } from "./symbols.js";
import type { WrittenZones } from "./written-zones.js";

/** What the files of one instrument share. */
export interface ReadState {
  readonly store: RowStore;
  readonly oddities: Oddities;
  readonly zones: WrittenZones;
  readonly options: ReadOptions;
  readonly symbols: SymbolChoice;
}

const SUMMARY = /^\s*(#|(grand )?total|sum|average|mean|highest|lowest)/i;

/** As in a footer's `Count,250`. */
const isLabel = (cell: string): boolean => /^\D+$/.test(cell) && !isPlaceholder(cell);

/** Turns one table's rows into stored ones. A well-formed row takes the fast path; `readIrregular` handles the rest. */
export class RowReader {
  readonly times: TimeReader;
  localTimes = new LocalTimes();
  private readonly store: RowStore;
  private readonly zone: Zone | undefined;
  private readonly width: number;
  /** The table's column for each of the store's, or -1. */
  private readonly sources: number[];
  private readonly prices: number[];
  private lastSymbol: string | undefined;
  private isWanted = true;
  /** Text is a footer, unless prices follow it. */
  private strayText: InputError | undefined;

  constructor(
    private readonly table: Table,
    private readonly layout: Layout,
    private readonly reading: ReadState,
  ) {
    this.store = reading.store;
    this.times = new TimeReader(layout.timeFormat);
    this.zone = layout.zone === undefined ? undefined : new Zone(layout.zone);
    this.width = table.sample[0].length;
    this.sources = [...this.store.fields.map((field) => layout.roles[field] ?? -1), ...layout.extras];
    this.prices = priceColumns(layout.roles);
  }

  read({ rows, firstLine, unended }: Batch): void {
    const before = this.store.rows;
    for (let index = 0; index < rows.length; index++) this.readRow(rows[index], firstLine + index);
    if (unended && this.store.rows > before && this.reading.options.edition !== 1)
      this.checkLastNumber(rows[rows.length - 1], firstLine + rows.length - 1);
  }

  /** The store must have room for it. */
  readRow(row: Row, line: number): void {
    if (row.length === this.width && this.readNumbers(row) && this.readTime(row)) this.commit(row, line);
    else if (row.length > 0) this.readIrregular(row, line);
  }

  /** A file that stops inside a price leaves a number all the same, but seldom one that fits the prices near it. */
  checkLastNumber(cells: Row, line: number): void {
    const column = cells.length - 1;
    if (!this.prices.includes(column)) return;
    const { open, high, low, close, bid, ask } = this.store.named();
    const row = this.store.rows - 1;
    const fits = (least?: Float64Array, most?: Float64Array): boolean => !(least && most && least[row] > most[row]);
    const prices = this.store.columns[this.sources.indexOf(column)];
    const lostDigits = !open && /^\d+$/.test(cells[column]) && prices[row] > 0 && prices[row] < prices[row - 1] / 8;
    if (!lostDigits && fits(bid, ask) && [open, close].every((price) => fits(low, price) && fits(price, high))) return;
    const problem = `the file stops at ${quoted(cells[column])}, which does not fit the prices beside it, so it seems cut short; complete or remove that line, or end it with a line break if it is right`;
    throw this.cellError(line, column, problem);
  }

  /** Whether a row that has no time is text, such as a footer, and not a broken row of prices. */
  isText(row: Row): boolean {
    const time = row[this.layout.roles.time] ?? "";
    const hasPrice = this.prices.some((column) => isNumber(row[column] ?? ""));
    return SUMMARY.test(row[0]) || (hasPrice ? isLabel(time) : !/^\s*\d(?!\d* [a-z]+ [a-z])/i.test(time));
  }

  /** Writes the row's numbers after the stored ones, and tells whether all were numbers. */
  private readNumbers(row: Row): boolean {
    const { sources, store } = this;
    let sum = 0;
    for (let field = 0; field < sources.length; field++) {
      const value = sources[field] < 0 ? Number.NaN : readNumber(row[sources[field]], this.layout.decimal);
      store.columns[field][store.rows] = value;
      sum += value;
    }
    return !Number.isNaN(sum);
  }

  private readTime(row: Row): boolean {
    const { time, clock } = this.layout.roles;
    return this.times.read(row[time], clock === undefined ? undefined : row[clock]);
  }

  private commit(row: Row, line: number): void {
    if (this.strayText) throw this.strayText;
    const { times, store } = this;
    if (this.layout.roles.symbol !== undefined && !this.wants(row, line)) return;
    const zone = times.wall ? (times.zone ?? this.zone) : undefined;
    if (times.isZoneAmbiguous && !zone) throw this.ambiguousZoneError(row, line);
    const seconds = zone ? this.localTimes.instant(zone, store.rows, times.seconds, times.nanos) : times.seconds;
    if (Number.isNaN(seconds))
      throw this.cellError(
        line,
        this.layout.roles.time,
        `the clocks of ${zone?.name} skipped ${quoted(this.timeText(row))}; check ${optionText("timeZone")}`,
      );
    this.reading.zones.add(times.writtenZone, seconds);
    store.commit(line, seconds, times.nanos);
  }

  private wants(row: Row, line: number): boolean {
    const cell = row[this.layout.roles.symbol as number];
    if (cell === this.lastSymbol) return this.isWanted;
    const { symbols } = this.reading;
    const action = symbols.actionFor(cell);
    if (action === "several") throw this.cellError(line, this.layout.roles.symbol as number, symbols.several);
    if (action === "replace") {
      this.store.clear();
      this.localTimes = new LocalTimes();
      this.readNumbers(row);
    }
    this.lastSymbol = cell;
    this.isWanted = action !== "skip";
    return this.isWanted;
  }

  private readIrregular(cells: Row, line: number): void {
    const { table, width, prices } = this;
    const { roles } = this.layout;
    const { oddities } = this.reading;
    if (cells.every((cell) => cell.trim() === "" || cell === "\x1a")) return;
    const row = cells.length < width ? [...cells, ...new Array<string>(width - cells.length).fill("")] : cells;
    const place = (): string => `${table.unit} ${line}`;
    const hasTime = this.readTime(row);
    if (!hasTime && this.isText(row)) {
      const isHeader = [table.header, ...table.captions].some((names) =>
        names?.every((name, at) => name === (row[at] ?? "").trim()),
      );
      const isEmpty = cells.every(isPlaceholder);
      if (!isHeader && !isEmpty && !cells[0].startsWith("#")) this.strayText ??= this.badTime(row, line);
      oddities.add(isEmpty ? "empty" : "text", place);
      return;
    }
    this.checkWidth(cells, line);
    if (!hasTime) throw this.badTime(row, line);
    if (roles.symbol !== undefined && !this.wants(row, line)) return;
    const hasAction = [roles.dividend, roles.split].some((column) => /[1-9]/.test(row[column ?? -1] ?? ""));
    if (!hasAction && prices.every((column) => isPlaceholder(row[column]))) {
      oddities.add("empty", place);
      return;
    }
    this.readNumbers(row);
    for (const [index, field] of [...this.store.fields, ...this.store.extras].entries()) {
      const cell = row[this.sources[index]] ?? "";
      const column = this.store.columns[index];
      if (field === "split" && !isNumber(cell)) column[this.store.rows] = readRatio(cell, this.layout.decimal);
      if (!Number.isNaN(column[this.store.rows]) || isPlaceholder(cell)) continue;
      const problem = isNumber(cell)
        ? `${quoted(cell)} does not have the decimal ${this.layout.decimal} of the rest; correct it, or give ${optionText("decimal")}`
        : `the ${field} is ${quoted(cell)}, which is not a number; correct or remove that ${table.unit}`;
      throw this.cellError(line, this.sources[index], problem);
    }
    this.commit(row, line);
  }

  /** A row may leave out, or add, only cells that are empty elsewhere. Otherwise its columns may be shifted. */
  private checkWidth(cells: Row, line: number): void {
    const { width, table } = this;
    if (cells.length === width) return;
    const has = `the row has ${plural(cells.length, "cell")} where the others have ${width}`;
    if (cells.slice(Math.max(width, table.header?.length ?? 0)).some((cell) => cell.trim() !== ""))
      throw this.cellError(line, width, `${has}; remove the extra ones, or put quotes around numbers with commas`);
    const needed = Math.max(...this.prices, this.layout.roles.time);
    if (cells.length <= needed || table.sample.every((row) => row.slice(cells.length).some(isNumber)))
      throw this.cellError(line, cells.length, `${has}, so it is cut short; complete or remove it`);
  }

  private timeText(row: Row): string {
    const { time, clock } = this.layout.roles;
    return clock === undefined ? row[time] : `${row[time]} ${row[clock]}`.trim();
  }

  private badTime(row: Row, line: number): InputError {
    const problem = `${quoted(this.timeText(row))} is not a time like the others; correct it, or give ${optionText("dateFormat")}`;
    return this.cellError(line, this.layout.roles.time, problem);
  }

  private ambiguousZoneError(row: Row, line: number): InputError {
    const problem = `the letters in ${quoted(this.timeText(row))} do not tell the zone; give ${optionText("timeZone")}, such as America/Chicago`;
    return this.cellError(line, this.layout.roles.time, problem);
  }

  private cellError(line: number, column: number, problem: string): InputError {
    const { name, unit, header } = this.table;
    const title = header?.[column] ? ` (${header[column].slice(0, 40)})` : "";
    return new InputError(`${name}, ${unit} ${line}, column ${column + 1}${title}: ${problem}`);
  }
}
