import type { Row, Table } from "../file/table.js";
import type { ReadOptions } from "../options.js";
import { isTimeName, wordsOf } from "./names.js";
import { cellsOf, mostly } from "./sample.js";
import { timeFormatOf } from "./time-columns.js";

/** Rewrites some cells of a row. */
type Join = (row: string[]) => void;

const NAMES = {
  year: /^(year|yr|yyyy|jahr|annee|ano|anno|年)$/,
  month: /^(month|mon|mo|mm|monat|mois|mes|mese|月)$/,
  day: /^(day|dd|tag|jour|dia|giorno|日)$/,
  hour: /^(hours?|hr|hh|stunde|heure|hora)$/,
  minute: /^(minutes?|min|minuto)$/,
  second: /^(seconds?|sec|ss)$/,
  millis: /^(ms|msec|millis|milliseconds?)$/,
  clock: /^(time|timeofday|zeit|uhrzeit|heure|hora)$/,
  zone: /^(timezone|tz|zone)$/,
};
const CLOCK = /\d:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?$/i;
const DAY_FRACTION = /^0([.,]\d+)?$/;
/** Spreadsheets and databases put a time of day on their day 0. */
const PLACEHOLDER_DATE = /^\S*(1899|1900|1970)\S*[ T](?=\d\d?:)/;

/** The table, with a time that is spread over several columns gathered into a date and a clock. Columns keep their places. */
export function withTimesJoined(table: Table, options: ReadOptions): Table {
  let joined = table;
  for (const find of [dateParts, clockParts, storedClock, milliseconds, amPmColumn, zoneColumn]) {
    const join = find(joined, options);
    if (join) joined = rewritten(joined, join);
  }
  return joined;
}

function dateParts(table: Table): Join | undefined {
  const year = named(table, "year", /^\d{4}$/);
  if (year < 0 || table.header?.some((name, column) => isTimeName(name) && timeFormatOf(table, column))) return;
  const month = named(table, "month", /^(\d\d?|\p{L}+)$/u);
  const day = named(table, "day", /^\d\d?$/);
  if (month < 0 && day >= 0) return;
  return (row) => {
    if (!/^\s*\d/.test(row[year])) return;
    const date = [year, month, day].map((column) => take(row, column) ?? "1").join("-");
    row[[day, month, year].find((column) => column >= 0) as number] = date;
  };
}

function clockParts(table: Table): Join | undefined {
  const [hour, minute, second] = (["hour", "minute", "second"] as const).map((part) => named(table, part, /^\d\d?$/));
  // Away from the hour, `Min` is the low.
  const isLow = minute !== hour + 1 && table.header?.[minute]?.length === 3;
  if (hour < 0 || minute < 0 || isLow || clockColumn(table) >= 0) return;
  return (row) => {
    if (/^\s*\d/.test(row[hour])) row[hour] = [hour, minute, second].map((part) => take(row, part) ?? "00").join(":");
  };
}

function storedClock(table: Table): Join | undefined {
  const fraction = named(table, "clock", DAY_FRACTION);
  const hasDate = (clock: number): boolean => table.sample[0].some((_, at) => at !== clock && timeFormatOf(table, at));
  if (fraction >= 0 && hasDate(fraction) && cellsOf(table, fraction).some((cell) => cell !== "0"))
    return (row) => {
      if (!DAY_FRACTION.test(row[fraction].trim())) return;
      const seconds = Math.round(86_400 * Number(row[fraction].replace(",", ".")));
      row[fraction] = `${Math.floor(seconds / 3600)}:${Math.floor(seconds / 60) % 60}:${seconds % 60}`;
    };
  const dated = named(table, "clock", PLACEHOLDER_DATE);
  if (dated < 0 || !hasDate(dated)) return;
  return (row) => {
    row[dated] = row[dated].trim().replace(PLACEHOLDER_DATE, "");
  };
}

function milliseconds(table: Table): Join | undefined {
  const millis = named(table, "millis", /^\d{1,3}$/);
  return appended(table, millis, /:\d\d?:\d\d?$/, (cell) => `.${cell.padStart(3, "0")}`);
}

function amPmColumn(table: Table): Join | undefined {
  const half = table.sample[0].findIndex((_, column) => columnMatches(table, column, /^[ap]\.?m\.?$/i));
  return half === clockColumn(table) + 1 ? appended(table, half, /\d$/, (cell) => ` ${cell}`) : undefined;
}

function zoneColumn(table: Table, { timeZone }: ReadOptions): Join | undefined {
  const zone = timeZone === undefined ? named(table, "zone", /^([a-z]|[-+]\d)/i) : -1;
  return appended(table, zone, CLOCK, (cell) => ` ${cell}`);
}

/** Moves a column to the end of the clock, if the clock so far ends as `ending` says. */
function appended(table: Table, part: number, ending: RegExp, write: (cell: string) => string): Join | undefined {
  const clock = part < 0 ? -1 : clockColumn(table);
  if (clock < 0 || !columnMatches(table, clock, ending)) return;
  return (row) => {
    if (row[clock].includes(":")) row[clock] = row[clock].trim() + write(take(row, part) ?? "");
  };
}

function clockColumn(table: Table): number {
  return table.sample[0].findIndex((_, column) => columnMatches(table, column, /\d:\d/));
}

function named(table: Table, part: keyof typeof NAMES, form: RegExp): number {
  const fits = (name: string, column: number): boolean =>
    NAMES[part].test(wordsOf(name).join("")) && columnMatches(table, column, form);
  return table.header?.findIndex(fits) ?? -1;
}

function columnMatches(table: Table, column: number, form: RegExp): boolean {
  return mostly(cellsOf(table, column), (cell) => form.test(cell));
}

/** Empties the cell, so that it is not taken for a price. */
function take(row: string[], column: number): string | undefined {
  return column < 0 ? undefined : row.splice(column, 1, "")[0].trim();
}

function rewritten(table: Table, join: Join): Table {
  const width = table.sample[0].length;
  const rewrite = (row: Row): Row => {
    if (row.length === 0) return row;
    const cells = row.concat(new Array<string>(Math.max(width - row.length, 0)).fill(""));
    join(cells);
    // A short row stays short, for the reader to judge.
    cells.length = row.length;
    return cells;
  };
  const sample = table.sample.map(rewrite);
  const emptied = Array.from(sample[0].keys()).filter((column) => table.sample[0][column] && !sample[0][column]);
  return {
    ...table,
    sample,
    emptied: [...(table.emptied ?? []), ...emptied],
    // All columns are asked for, since a join reads some that have no role.
    async *batches(mode) {
      for await (const batch of table.batches(mode)) yield { ...batch, rows: batch.rows.map(rewrite) };
    },
  };
}
