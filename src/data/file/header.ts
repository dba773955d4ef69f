import { isNumber } from "../cells/numbers.js";
import { isTime } from "../cells/times.js";
import { isKnownName, isTimeName } from "../layout/names.js";
import { LineSplitter, SPACES } from "./split.js";
import type { Row } from "./table.js";

/** Where the table lies in the first lines of a text, or the first rows of a sheet. */
export interface Shape {
  readonly header?: Row;
  readonly captions: readonly Row[];
  /** How many lines come before the rows. */
  readonly skip: number;
  readonly sample: readonly Row[];
}

export interface TextShape extends Shape {
  readonly separator: string;
}

export const SEPARATORS = { tab: "\t", semicolon: ";", bar: "|", comma: ",", space: SPACES };

/**
 * Tries each separator, and takes the first under which at least half as many lines hold a time and a number as under
 * any other. `lenient` takes any cell with a digit for a time, for when options say how to read them.
 */
export function findShape(
  lines: readonly string[],
  separators: readonly string[],
  lenient: boolean,
): TextShape | undefined {
  let best: TextShape | undefined;
  for (const separator of separators) {
    if (!lines.some((line) => line.includes(separator))) continue;
    const shape = shapeOfRows(splitAll(lines, separator), lenient);
    if (shape && shape.sample.length > 2 * (best?.sample.length ?? 0)) best = { ...shape, separator };
    if (best && 2 * best.sample.length >= lines.length) break;
  }
  return best;
}

export function shapeOfRows(written: readonly Row[], lenient: boolean): Shape | undefined {
  const rows = written.map((row, line) => (line === 0 && isNumbering(row) ? [""] : row));
  const isData = rows.map((row) => holdsData(row, lenient));
  const width = commonest(rows.filter((_, line) => isData[line]).map((row) => row.length));
  const full = Array.from(rows.keys()).filter((line) => isData[line] && rows[line].length === width);
  if (full.length === 0) return undefined;

  // A title may hold a date and a number too, but then a header follows it.
  const above = Array.from({ length: full[1] ?? full[0] }, (_, line) => line).filter((line) => !isData[line]);
  const known = (line: number): number => rows[line].filter(isKnownName).length;
  const fits = (line: number): boolean =>
    rows[line].length >= width - 1 && rows[line].some((cell) => cell !== "") && !rows[line].some(isValue);
  const wide = (line: number): boolean => rows[line].filter(Boolean).length >= Math.max(width - 1, 2);
  const [at] = above
    .filter((line) => (fits(line) ? known(line) > 0 || (wide(line) && line < full[0]) : known(line) > 2))
    .sort((a, b) => known(b) - known(a) || Number(a > full[0]) - Number(b > full[0]) || b - a);

  // A line with values counts as a row even if it is malformed, so that the row reader reports it.
  const isRow = (row: Row): boolean =>
    at === undefined ? row.filter(isValue).length > Math.max(1, width / 2) : row.some(isValue);
  const first = rows.findIndex((row, line) => line > (at ?? -1) && (isRow(row) || full.includes(line)));
  if (first < 0) return undefined;
  // The blank rows before it may be the start of a quoted cell.
  const skip = rows.findLastIndex((row, line) => line < first && row.length > 0) + 1;
  const sample = full.filter((line) => line >= skip).map((line) => rows[line]);
  if (at === undefined) return { captions: [], skip, sample };
  const captions = above.filter((line) => line !== at && line < skip && fits(line)).map((line) => rows[line]);
  return { header: align(rows[at], sample), captions, skip, sample };
}

function splitAll(lines: readonly string[], separator: string): Row[] {
  const splitter = new LineSplitter(separator);
  // NumPy writes its header as a comment.
  const uncommented = (line: string): string =>
    line.startsWith("#") && line.split(separator).filter(isKnownName).length > 1 ? line.replace(/^#\s*/, "") : line;
  return lines.map((line) => splitter.split(uncommented(line)).map((cell) => cell.trim()));
}

/** Pandas heads columns that have no names with 0, 1, 2 and so on. */
function isNumbering(row: Row): boolean {
  const cells = row[0] === "" ? row.slice(1) : row;
  return cells.length > 1 && cells.every((cell, column) => cell === String(column));
}

/** A header that is one name short leaves out the index, or has one name over a date and a clock. */
function align(header: Row, [row]: readonly Row[]): Row {
  return header.length === row.length - 1 && row.at(-1) !== "" && !isKnownTime(header, row) ? ["", ...header] : header;
}

function isKnownTime(header: Row, row: Row): boolean {
  return (/date|time/i.test(header[0]) || isTimeName(header[0])) && isTime(row[0]) && !row[1].includes(":");
}

export function holdsData(row: Row, lenient: boolean): boolean {
  const time = row.findIndex(lenient ? (cell) => /\d/.test(cell) : isTime);
  return time >= 0 && row.some((cell, column) => column !== time && isNumber(cell));
}

function isValue(cell: string): boolean {
  return isNumber(cell) || isTime(cell);
}

function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? 0;
}
