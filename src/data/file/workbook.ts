import { readFile } from "node:fs/promises";
import readWorkbook from "read-excel-file/universal";
import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { MILLIS_PER_DAY } from "../../time/units.js";
import { withPercentSignsAs } from "../cells/numbers.js";
import { listed } from "../messages.js";
import type { ReadOptions } from "../options.js";
import { bestGrids, type Grid, gridTable, severalTables } from "./grid.js";
import { checkUnpacked, damaged } from "./refusals.js";
import type { Table } from "./table.js";
import type { Archive } from "./zip.js";

/** The tag of a cell or a row. */
const ADDRESS = /<(?:\w+:)?(?:row|c)\s[^<>]*?\br=["']([A-Z]*)(\d+)["'][^<>]*>/g;
/** The library would read such a time in the zone of the machine. */
const WRITTEN_TIME = /\bt=["']d["'][^<>]*>\s*<(\w+:)?v>[^<:]*:[^<Z]*</;
/** Day 0 of the two systems of dates, on which a time of day alone falls. */
const DAY_ZERO = /^(1899-12-30|1904-01-01)T/;

export async function workbookTable(archive: Archive, options: ReadOptions): Promise<Table> {
  const { bytes, source } = archive;
  const { name } = bytes;
  await checkWorkbook(archive);
  const file = typeof source === "string" ? await readFile(source) : source;
  const sheets = await readWorkbook(new Blob([file as Buffer<ArrayBuffer>])).catch((error) => {
    throw damaged(name, error);
  });
  const grids = sheets.map(({ sheet, data }) => gridOf(sheet, data, options));
  const best = bestGrids(name, grids, options);
  if (best.length === 0)
    throw new InputError(
      `${name} holds no prices: no row of ${listed(options.table ? [options.table] : grids.map((grid) => grid.name))} has a time and a number; check the export`,
    );
  const names = best.map(({ grid }) => grid.name);
  const tables = best.map((each) =>
    gridTable(name, [...bytes.packing, "xlsx", `sheet ${each.grid.name}`].join(", "), each),
  );
  if (tables.length === 1) return tables[0];
  if (!options.allSheets) throw severalTables(name, names);
  const [first, ...laterSheets] = tables.map((table, at) => ({
    ...table,
    name: `${name}, sheet ${names[at]}`,
    sheet: names[at],
  }));
  return { ...first, laterSheets };
}

/** The library checks neither sizes nor checksums, and fills each sheet with empty cells up to its furthest one. */
async function checkWorkbook({ bytes: { name }, entries, read }: Archive): Promise<void> {
  if (!entries.some(({ fileName }) => fileName === "xl/workbook.xml"))
    throw new InputError(`${name} is an office document, but no .xlsx workbook; save its sheet as .xlsx or CSV`);
  const size = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  const packed = entries.reduce((sum, entry) => sum + entry.compressedSize, 0);
  checkUnpacked(name, packed, size);
  if (size > LIMITS.documentBytes)
    throw new InputError(
      `${name} unpacks to more than the limit of ${formatCount(LIMITS.documentBytes)} bytes; save its sheet as CSV`,
    );
  let cells = 0;
  for (const entry of entries) {
    const chunks: Buffer[] = [];
    for await (const chunk of read(entry)) chunks.push(chunk);
    const xml = Buffer.concat(chunks).toString("latin1");
    if (!xml.includes("sheetData")) continue;
    if (WRITTEN_TIME.test(xml))
      throw new InputError(`${name} stores times as Strict Open XML does; save it as an ordinary workbook, or as CSV`);
    cells += areaOf(xml);
    if (cells > LIMITS.sheetCells)
      throw new InputError(
        `${name} spans more than the limit of ${formatCount(LIMITS.sheetCells)} cells; delete the stray ones, or save its sheet as CSV`,
      );
  }
}

function areaOf(sheet: string): number {
  let rows = 0;
  let columns = 1;
  for (const [tag, letters, row] of sheet.matchAll(ADDRESS)) {
    rows = Math.max(rows, Number(row));
    if (tag.endsWith("/>")) continue;
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => 26 * sum + Number.parseInt(letter, 36) - 9, 0),
    );
  }
  return rows * columns;
}

function gridOf(name: string, rows: readonly (readonly unknown[])[], { percentSignAs }: ReadOptions): Grid {
  const isClock = (cell: unknown): boolean => cell instanceof Date && millisOf(cell) % MILLIS_PER_DAY !== 0;
  const hasClocks = rows[0]?.map((_, column) => rows.some((row) => isClock(row[column])));
  const textOf = (cell: unknown, column: number): string => {
    if (!(cell instanceof Date)) return withPercentSignsAs(percentSignAs, String(cell ?? ""));
    const text = new Date(millisOf(cell)).toJSON() ?? "#VALUE!";
    return hasClocks[column] ? text.replace(DAY_ZERO, "").replace(/(\.000)?Z$/, "") : text.slice(0, 10);
  };
  return { name, length: rows.length, row: (index) => rows[index].map(textOf) };
}

/** The library rounds a fraction of a day down to a millisecond, so 09:35 may come as 09:34:59.999. */
function millisOf(date: Date): number {
  const millis = date.getTime();
  return (millis + 1) % 1000 === 0 ? millis + 1 : millis;
}
