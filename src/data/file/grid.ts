// What workbooks and JSON share: a file holds grids of cells, and one of them is the table of prices.

import { InputError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { optionText } from "../../options/spelling.js";
import { isRoleName, isTimeName } from "../layout/names.js";
import { listed, quoted } from "../messages.js";
import type { ReadOptions } from "../options.js";
import { holdsData, type Shape, shapeOfRows } from "./header.js";
import { checkWidth } from "./refusals.js";
import { BATCH_ROWS, type Row, SAMPLE_ROWS, type Table } from "./table.js";

export interface Grid {
  /** A sheet's name, or the keys that lead to it. */
  readonly name: string;
  /** Set if the names are apart from the rows. Otherwise a header is looked for among them, as in text. */
  readonly header?: Row;
  readonly length: number;
  row(index: number): Row;
}

export interface ShapedGrid {
  readonly grid: Grid;
  readonly shape: Shape;
}

/** Where the table lies in a grid, if its rows have a time and a number. `lenient` takes any digits for a time. */
function shapeOfGrid({ header, length, row }: Grid, lenient: boolean): Shape | undefined {
  for (const count of [SAMPLE_ROWS, LIMITS.leadingLines]) {
    const rows = Array.from({ length: Math.min(length, count) }, (_, index) => row(index));
    const sample = rows.filter((each) => holdsData(each, lenient)).slice(0, SAMPLE_ROWS);
    if (sample.length > 0) return header ? { header, captions: [], skip: 0, sample } : shapeOfRows(rows, lenient);
  }
  return undefined;
}

/** The grid that `--table` names, or else the one that looks most like prices. */
export function chooseGrid(file: string, grids: readonly Grid[], options: ReadOptions): ShapedGrid | undefined {
  const best = bestGrids(file, grids, options);
  if (best.length > 1)
    throw severalTables(
      file,
      best.map(({ grid }) => grid.name),
    );
  return best[0];
}

export function severalTables(file: string, names: readonly string[]): InputError {
  return new InputError(
    `${file} has several tables that could hold the prices (${listed(names)}); choose one with ${optionText("table")}`,
  );
}

/** The same, with all that are equally good. */
export function bestGrids(file: string, grids: readonly Grid[], options: ReadOptions): ShapedGrid[] {
  const { table } = options;
  const exact = grids.filter(({ name }) => name === table);
  const isNamed = ({ name }: Grid): boolean => `.${name}`.toLowerCase().endsWith(`.${table}`.toLowerCase());
  const named = table === undefined ? grids : exact.length > 0 ? exact : grids.filter(isNamed);
  if (named.length === 0 && grids.length > 0)
    throw new InputError(
      `${file} has no table ${quoted(table ?? "")}; give ${optionText("table")} one of ${listed(grids.map(({ name }) => name))}`,
    );
  const shaped = named.flatMap((grid) => {
    const strict = shapeOfGrid(grid, false);
    const shape = strict ?? shapeOfGrid(grid, true);
    // Times of an unknown form deserve a better message than "no prices", and an option may explain them.
    const counts = strict || shape?.header?.some(isTimeName) || options.columns || options.dateFormat;
    if (!shape || !counts) return [];
    // A sheet of statistics names prices too, but few of its rows seem to have a time.
    const isSeries =
      strict !== undefined && 2 * strict.sample.length > Math.min(grid.length - strict.skip, SAMPLE_ROWS);
    return { grid, shape, score: 2 * Number(namesPrices(shape)) + Number(isSeries) };
  });
  const highest = shaped.reduce((most, { score }) => Math.max(most, score), 0);
  return shaped.filter(({ score }) => score === highest);
}

export function namesPrices({ header = [], captions }: Shape): boolean {
  const isPrice = (name: string): boolean =>
    (["close", "adjclose", "bid"] as const).some((role) => isRoleName(role, name));
  return [header, ...captions].some((names) => names.some(isPrice));
}

export function gridTable(name: string, format: string, { grid, shape }: ShapedGrid): Table {
  const { header, captions, skip, sample } = shape;
  checkWidth(name, sample[0].length);
  return {
    name,
    format,
    unit: "row",
    header,
    captions,
    sample,
    // Numbers that were stored as text may have any mark.
    decimal: sample.some((row) => row.some((cell) => /\d,\d/.test(cell))) ? undefined : "point",
    expectedRows: grid.length,
    async *batches() {
      for (let at = skip; at < grid.length; at += BATCH_ROWS) {
        const length = Math.min(BATCH_ROWS, grid.length - at);
        yield { rows: Array.from({ length }, (_, index) => grid.row(at + index)), firstLine: at + 1 };
      }
    },
  };
}
