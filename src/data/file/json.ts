// JSON, which is read whole, and JSON Lines, which is read a line at a time.

import { parse } from "lossless-json";
import { InputError, messageOf } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { withPercentSignsAs } from "../cells/numbers.js";
import { isRoleName, NAMED_ROLES } from "../layout/names.js";
import { quoted } from "../messages.js";
import type { ReadOptions } from "../options.js";
import { type Bytes, readAll } from "./bytes.js";
import { chooseGrid, type Grid, gridTable, namesPrices, type ShapedGrid } from "./grid.js";
import { gridsIn, recordsGrid, zoneIn } from "./json-grids.js";
import { cellText, Fields, isObject, type Json } from "./json-records.js";
import { Peekable } from "./peekable.js";
import { damaged } from "./refusals.js";
import type { Row, Table } from "./table.js";
import { type Block, blocksOf, count, startOfText } from "./text.js";

/** A line that ends a value, and then one that starts another. */
const TWO_LINES = /^\s*[[{][^\r\n]*[\]}][ \t]*[\r\n]\s*[[{]/;
/** Python writes this for a missing number. What replaces it is as long, so that positions hold. */
const PYTHON_NAN = /NaN(?=\s*[,\]}])(?<=[:,[]\s*NaN)/g;
/** The records of so many lines name the columns. */
const NAMING_LINES = 1000;

export async function jsonTable(bytes: Bytes, encoding: string, options: ReadOptions): Promise<Table> {
  const start = await startOfText(bytes, encoding, LIMITS.lineLength);
  const table = await (TWO_LINES.test(start) ? linesTable : documentTable)(bytes, encoding, options);
  if (table) return table;
  throw new InputError(
    `${bytes.name} holds no prices: it is JSON that starts ${quoted(start.replace(/\s+/g, " "))}, and no table in it has a time and a number; check the export`,
  );
}

async function documentTable(bytes: Bytes, encoding: string, options: ReadOptions): Promise<Table | undefined> {
  const { name } = bytes;
  const tooLarge = `${name} is over the limit of ${formatCount(LIMITS.documentBytes)} bytes of JSON; save it as JSON Lines, CSV or Parquet`;
  const text = new TextDecoder(encoding).decode(await readAll(bytes, LIMITS.documentBytes, tooLarge));
  if (count(text, "[") + count(text, "{") > LIMITS.jsonLists)
    throw new InputError(
      `${name} has more than the limit of ${formatCount(LIMITS.jsonLists)} arrays and objects; save it as JSON Lines, CSV or Parquet`,
    );
  const value = parsed(withPercentSignsAs(options.percentSignAs, text), (at) => {
    const before = text.slice(0, at);
    return `${name}, line ${before.split("\n").length}, character ${at - before.lastIndexOf("\n")}`;
  });
  let grids: Grid[];
  try {
    grids = gridsIn(value);
  } catch (error) {
    throw damaged(name, error);
  }
  const chosen = chooseGrid(name, grids, options) ?? loneRecord(name, value, options);
  if (!chosen) return undefined;
  const format = [...bytes.packing, "JSON", chosen.grid.name && `under ${chosen.grid.name}`].filter(Boolean).join(", ");
  return { ...gridTable(name, format, chosen), statedZone: zoneIn(value) };
}

/** JSON Lines of one line. A service's error may have a time and a number too, but no price. */
function loneRecord(name: string, value: Json, options: ReadOptions): ShapedGrid | undefined {
  const chosen = chooseGrid(name, [recordsGrid("", [value])], options);
  return chosen && namesPrices(chosen.shape) ? chosen : undefined;
}

async function linesTable(bytes: Bytes, encoding: string, options: ReadOptions): Promise<Table | undefined> {
  const { name } = bytes;
  const blocks = new Peekable(blocksOf(bytes, encoding, options.percentSignAs));
  const valuesOf = ({ text, end, lines, firstLine }: Block): Json[] =>
    text
      .split(end, lines)
      .map((line, index) => (line.trim() === "" ? null : parsed(line, () => `${name}, line ${firstLine + index}`)));
  const first: Json[] = [];
  let characters = 0;
  for await (const block of blocks.preview()) {
    characters += block.text.length;
    if (first.push(...valuesOf(block)) >= NAMING_LINES) break;
  }
  const fields = first.some(isObject) ? new Fields(first) : undefined;
  const rowOf = (value: Json, line: number): Row => {
    if (value === null) return [];
    if (!fields) return [value].flat().map(cellText);
    if (!isObject(value)) throw new InputError(`${name}, line ${line} is no record like the others; remove it`);
    return fields.row(value, (key) => {
      if (NAMED_ROLES.some((role) => isRoleName(role, key)))
        throw new InputError(
          `${name}, line ${line}: the first ${formatCount(NAMING_LINES)} records have no ${quoted(key)}; give it to the first one too, as null`,
        );
    });
  };
  const grid = { name: "", header: fields?.names, length: first.length, row: (at: number) => rowOf(first[at], at + 1) };
  const chosen = chooseGrid(name, [grid], options);
  if (!chosen) return undefined;
  return {
    ...gridTable(name, [...bytes.packing, "JSON Lines"].join(", "), chosen),
    unit: "line",
    expectedRows: Math.ceil((1.25 * bytes.size * first.length) / characters),
    async *batches(mode) {
      for await (const block of blocks[mode]()) {
        const { firstLine } = block;
        const isRow = (index: number): boolean => firstLine + index > chosen.shape.skip;
        yield { rows: valuesOf(block).map((value, at) => (isRow(at) ? rowOf(value, firstLine + at) : [])), firstLine };
      }
    },
  };
}

/** `place` says where a position in the text is. */
function parsed(text: string, place: (position: number) => string): Json {
  try {
    return parse(text.replace(PYTHON_NAN, '"" '), null, (number) => number) as Json;
  } catch (error) {
    const [, problem, position] = /^(.*) at position (\d+)$/s.exec(messageOf(error)) ?? [];
    const cause = error instanceof RangeError ? "it is nested too deeply" : (problem ?? messageOf(error)).slice(0, 80);
    throw new InputError(
      `${place(Number(position ?? 0))}: the JSON is cut short or damaged (${cause}); correct it, or export it again`,
    );
  }
}
