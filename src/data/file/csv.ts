import { InputError } from "../../core/errors.js";
import { LIMITS, plural } from "../../core/limits.js";
import { optionText } from "../../options/spelling.js";
import { isNumber } from "../cells/numbers.js";
import { quoted } from "../messages.js";
import type { ReadOptions } from "../options.js";
import type { Bytes } from "./bytes.js";
import { findShape, SEPARATORS, type TextShape } from "./header.js";
import { Peekable } from "./peekable.js";
import { checkWidth } from "./refusals.js";
import { BlockSplitter } from "./split.js";
import type { Batch, Row, Table } from "./table.js";
import { type Block, blocksOf } from "./text.js";

/** Most files show their shape at once, and every line looked at delays the start. */
const FIRST_SAMPLE_LINES = 48;
const ENOUGH_ROWS = 20;
const MOST_CHARACTERS = 1 << 21;

/** Text with separators, as a table. */
export async function csvTable(bytes: Bytes, encoding: string, options: ReadOptions): Promise<Table> {
  const { name } = bytes;
  const blocks = new Peekable(blocksOf(bytes, encoding, options.percentSignAs));
  const { separator, header, captions, skip, sample } = await shapeOf(name, blocks, options);
  const width = sample[0].length;
  checkWidth(name, width);
  if (header && !options.columns) checkNames(name, header, sample, skip + 1);
  const word = Object.entries(SEPARATORS).find(([, mark]) => mark === separator)?.[0];
  const shortest = sample.reduce((least, row) => Math.min(least, row.join().length + 1), Number.POSITIVE_INFINITY);
  return {
    name,
    format: [...bytes.packing, `${encoding} text`, `separated by ${word ? `${word}s` : separator}`].join(", "),
    unit: "line",
    header,
    captions,
    sample,
    expectedRows: Math.ceil((1.25 * bytes.size) / shortest),
    async *batches(mode): AsyncGenerator<Batch> {
      const splitter = new BlockSplitter(name, separator, width);
      for await (const whole of blocks[mode]()) {
        const block = skipLines(skip, whole);
        if (block.lines > 0) yield { rows: splitter.split(block), firstLine: block.firstLine, unended: block.unended };
      }
      splitter.end();
    },
  };
}

/** Numbers beyond the last name mean that some cell was split in two, and the later columns are shifted. */
function checkNames(name: string, header: Row, sample: readonly Row[], line: number): void {
  if (sample.some((row) => row.slice(header.length).some(isNumber)))
    throw new InputError(
      `${name}, from line ${line}: the rows have ${sample[0].length} cells under ${plural(header.length, "name")}; put quotes around numbers with commas, or list the columns with ${optionText("columns")}`,
    );
}

async function shapeOf(name: string, blocks: Peekable<Block>, options: ReadOptions): Promise<TextShape> {
  const separators = options.separator === undefined ? Object.values(SEPARATORS) : [separatorOf(options.separator)];
  let lines = await firstLines(blocks, FIRST_SAMPLE_LINES);
  let shape = findShape(lines, separators, false);
  if (lines.length === FIRST_SAMPLE_LINES && (shape?.sample.length ?? 0) < ENOUGH_ROWS) {
    lines = await firstLines(blocks, LIMITS.leadingLines);
    shape = findShape(lines, separators, false);
  }
  // Times of an unknown form deserve a better message than "no prices", and an option may explain them.
  const lenient = shape ? undefined : findShape(lines.slice(0, FIRST_SAMPLE_LINES), separators, true);
  shape ??= lenient?.header || options.columns || options.dateFormat ? lenient : undefined;
  if (shape) return shape;
  const first = lines.find((line) => line.trim() !== "");
  if (first === undefined && lines.length < LIMITS.leadingLines)
    throw new InputError(`${name} is empty; check the export`);
  if (lenient?.sample.every(([cell]) => /^\d{1,8}(\.\d+)?$/.test(cell)))
    throw new InputError(
      `${name} holds no prices with dates: it starts ${quoted(first ?? "")}; add the dates if its times count from midnight, or else give ${optionText("dateFormat")}`,
    );
  throw new InputError(
    `${name} holds no prices: it starts ${quoted(first ?? "")}, and no line has a time and a number; check the export, or give ${optionText("separator")} or ${optionText("dateFormat")}`,
  );
}

function separatorOf(option: string): string {
  const mark = option === "\\t" ? "\t" : (Object.entries(SEPARATORS).find(([word]) => word === option)?.[1] ?? option);
  if (/^[^\w"\r\n]$/.test(mark)) return mark;
  throw new InputError(`${optionText("separator")} must be one mark, tab or space, not ${quoted(option)}`);
}

async function firstLines(blocks: Peekable<Block>, count: number): Promise<string[]> {
  let lines: string[] = [];
  let characters = 0;
  for await (const block of blocks.preview()) {
    lines = lines.concat(block.text.split(block.end, Math.min(block.lines, count - lines.length)));
    characters += block.text.length;
    if (lines.length === count || characters > MOST_CHARACTERS) break;
  }
  return lines;
}

/** What a block holds after the file's first `skip` lines. */
function skipLines(skip: number, block: Block): Block {
  const dropped = Math.min(Math.max(skip + 1 - block.firstLine, 0), block.lines);
  let start = 0;
  for (let line = 0; line < dropped; line++) start = block.text.indexOf("\n", start) + 1;
  return {
    ...block,
    text: block.text.slice(start),
    firstLine: block.firstLine + dropped,
    lines: block.lines - dropped,
  };
}
