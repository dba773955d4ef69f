import { InputError } from "../../core/errors.js";
import { optionText } from "../../options/spelling.js";
import { NANOS_PER_DAY } from "../../time/units.js";
import { isCalendarTime, isEpochTime, type TimeFormat } from "../cells/times.js";
import type { Table } from "../file/table.js";
import { quoted } from "../messages.js";
import { isKnownName, isRoleName, type Roles, rankFor, wordsOf } from "./names.js";
import { cellsOf, mostly } from "./sample.js";

const NOT_THE_LABEL = /^(close|end|ex|expiry|expiration|maturity|updated|recv|received|local)$/;
const RECENT_EPOCH = /^1(\d{3}){3,6}$/;
const CLOCK = /^\d\d?:\d\d|^\d\d? ?[ap]m$/i;
const PACKED_CLOCK = /^\d{1,9}$|^\d\d?\.\d\d(\.\d\d)?$/;

/** The format that a column's first cells have, if they are times. */
export function timeFormatOf(table: Table, column: number): TimeFormat | undefined {
  const timestamp = table.timestamps?.get(column);
  if (timestamp) return { kind: "epoch", places: 9, wall: timestamp === "wall" };
  const cells = cellsOf(table, column);
  const calendar = cells.filter(isCalendarTime).length;
  const epoch = cells.filter(isEpochTime).length;
  // 202401021530 is a number of milliseconds too, but such numbers do not all spell dates.
  if (2 * calendar >= cells.length && calendar > 0 && calendar >= epoch) return { kind: "calendar" };
  if (2 * epoch >= cells.length && epoch > 0) return { kind: "epoch" };
  const isDate = /date|datum|timestamp/i.test(table.header?.[column] ?? "");
  return isDate && mostly(cells, (cell) => /^[345]\d{4}([.,]\d+)?$/.test(cell)) ? { kind: "excel" } : undefined;
}

/** The column of the time, and that of the time of day if it is apart. */
export function timeColumns(table: Table, given: Roles, hasFormat: boolean): { time: number; clock?: number } {
  const time = given.time ?? findTime(table, given.clock, hasFormat);
  return { time, clock: "clock" in given ? given.clock : findClock(table, time) };
}

function findTime(table: Table, clock: number | undefined, hasFormat: boolean): number {
  const columns = Array.from(table.sample[0].keys()).filter((column) => column !== clock);
  const words = table.sample[0].map((_, column) => wordsOf(table.header?.[column] ?? ""));
  const isNamed = (column: number): boolean =>
    rankFor("time", words[column]) < Infinity || Boolean(table.timestamps?.has(column));
  const bestOf = (some: number[]): number | undefined => {
    const times = some.filter((column) => timeFormatOf(table, column));
    // A header decides between several; without one, later numbers are volumes and closing times.
    if (!table.header || times.length < 2) return times[0];
    const isOther = (column: number): number => Number(words[column].some((word) => NOT_THE_LABEL.test(word)));
    const distinct = (column: number): number => new Set(cellsOf(table, column)).size;
    return times.sort((a, b) => isOther(a) - isOther(b) || distinct(b) - distinct(a))[0];
  };
  const named = columns.filter(isNamed);
  // Under an unknown name, a number must look like a recent time, and not like a volume or an id.
  const isLikely = (column: number): boolean =>
    column === 0 ||
    !table.header ||
    (!isKnownName(table.header[column] ?? "") &&
      mostly(cellsOf(table, column), (cell) => isCalendarTime(cell) || RECENT_EPOCH.test(cell)));
  const time =
    bestOf(named) ??
    (hasFormat ? named[0] : undefined) ??
    bestOf(columns.filter(isLikely)) ??
    (hasFormat ? 0 : undefined);
  if (time !== undefined) return time;
  const example = table.sample[0][named[0] ?? 0];
  const unless = /^\d+(\.\d+)?$/.test(example) ? ". Times since midnight need their dates added" : "";
  throw new InputError(
    `${table.name} has no column of times that can be read, its first being like ${quoted(example)}; ${remedyFor(example)}, or give ${optionText("columns", "time=NAME")}${unless}`,
  );
}

function remedyFor(time: string): string {
  if (/^\d{5}([.,]\d+)?$/.test(time))
    return `give ${optionText("dateFormat", "excel")} if they are a spreadsheet's days`;
  if (/^(\d{6}|\d{8})\b/.test(time)) return `give ${optionText("dateFormat", "ymd")}, dmy or mdy`;
  if (/^[\d.,]+e\+?\d+$/i.test(time)) return "export them again with all their digits";
  return /^\d+$/.test(time)
    ? `give ${optionText("dateFormat", "s")}, ms, us or ns`
    : "write them like 2024-03-25 14:30:00";
}

function findClock(table: Table, time: number): number | undefined {
  const dates = cellsOf(table, time);
  const hasClock = table.timestamps?.has(time)
    ? (date: string) => BigInt(date) % NANOS_PER_DAY !== 0n
    : (date: string) => isEpochTime(date) || /[1-9]\d?:|:0?[1-9]/.test(date);
  if (dates.some(hasClock)) return undefined;
  const columns = table.header ? Array.from(table.sample[0].keys()) : [time + 1, time - 1];
  const clock = columns.find((column) => {
    const cells = cellsOf(table, column);
    // A split of 1:10 is no time of day.
    if (column === time || isRoleName("split", table.header?.[column] ?? "")) return false;
    if (mostly(cells, (cell) => CLOCK.test(cell))) return true;
    if (
      !mostly(cells, (cell) => PACKED_CLOCK.test(cell)) ||
      mostly(cells, (cell) => cell.length === 8 && isCalendarTime(cell))
    )
      return false;
    if (table.header)
      return /^(time|hour|hora|heure|zeit|uhrzeit|minute|hhmm(ss)?)$/.test(
        wordsOf(table.header[column] ?? "").join(""),
      );
    // Without a name, a whole number is a clock if it is padded, or if it tells the rows of one day apart.
    const isWhole = column > time && cells.every((cell) => /^\d+$/.test(cell)) && table.sample[0].length > column + 1;
    return isWhole && (cells.some((cell) => /^0\d/.test(cell)) || 2 * new Set(dates).size <= dates.length);
  });
  // Dropping a time of day that cannot be read would move every bar to midnight.
  const isUnread = (column: number): boolean =>
    column !== time &&
    /^time$|of day$/.test(wordsOf(table.header?.[column] ?? "").join(" ")) &&
    !timeFormatOf(table, column) &&
    cellsOf(table, column).some((cell) => /[1-9]/.test(cell));
  const unread = clock === undefined ? columns.find(isUnread) : undefined;
  if (unread === undefined) return clock;
  throw new InputError(
    `${table.name} has times of day that cannot be read, like ${quoted(table.sample[0][unread])}; write them like 14:30:00, or leave them out with ${optionText("columns", quoted(`date=${time + 1},time=-`))}`,
  );
}
