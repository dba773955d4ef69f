import { initParser, type Parser, type SchemaColumn } from "udsv";
import { InputError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import type { Row } from "./table.js";
import { type Block, lineTooLong } from "./text.js";

/** Stands for any run of spaces and tabs, except the space in 2:30 PM. */
export const SPACES = " ";

const BLANK: Row = [];

/** udsv looks for exactly `width` cells, across line ends if need be. With no width, it takes every cell that a separator ends. */
function parserOf(col: string, row: string, width: number): Parser {
  const cols = new Array<SchemaColumn>(width);
  const encl = width === 0 ? '"' : "";
  return initParser({ col, row, encl, esc: encl, trim: width === 0, cols, ...{ skip: 0 } });
}

/** Splits lines of any shape. A quoted cell may go on over several. */
export class LineSplitter {
  /** How much of an unfinished row is held. */
  pending = 0;
  private readonly parser: Parser;
  private readonly end: string;
  private readonly innerQuote: RegExp;
  private readonly quotedCell: RegExp;
  private row = BLANK;

  constructor(private readonly separator: string) {
    const col = separator === SPACES ? "\t" : separator;
    this.parser = parserOf(col, "\n", 0);
    this.end = `${col}\n`;
    this.innerQuote = new RegExp(`[^\\${col}" ] *" *[^\\${col}" ]`);
    this.quotedCell = new RegExp(`"[^"]*(?:""[^"]*)*"([^\\${col}]*)`, "g");
  }

  /** The row that this line completes, or a blank one. */
  split(line: string): Row {
    if (this.pending === 0 && (line === "" || line.startsWith("# "))) return BLANK;
    const text =
      this.separator === SPACES ? line.trim().replace(/("[^"]*"| [ap]m\b)|\s+/gi, (_, cell) => cell ?? "\t") : line;
    this.row = BLANK;
    this.parser.chunk<string[]>(this.requote(text) + this.end, this.parser.stringArrs, this.keep);
    this.pending = this.row === BLANK ? this.pending + line.length + 1 : 0;
    return this.row;
  }

  /** udsv reads `"1.5"3` as 3. Quoting all of such a cell keeps it as it was written. */
  private requote(line: string): string {
    if (this.pending > 0 || !this.innerQuote.test(line)) return line;
    return line.replace(this.quotedCell, (cell, rest) => (rest.trim() ? `"${cell.replaceAll('"', '""')}"` : cell));
  }

  private readonly keep = (cells: string[]): void => {
    this.row = cells.slice(0, -1);
  };
}

/** Splits blocks into a row for each line: at once where every line has `width` cells, all plain or all quoted, otherwise line by line. */
export class BlockSplitter {
  private readonly lines: LineSplitter;
  private rowLine = 0;

  constructor(
    private readonly name: string,
    private readonly separator: string,
    private readonly width: number,
  ) {
    this.lines = new LineSplitter(separator);
  }

  split({ text, end, lines, firstLine }: Block): Row[] {
    if (this.lines.pending === 0 && this.separator !== SPACES && !text.includes("# ")) {
      const rows = text.includes('"') ? this.splitQuoted(text, end) : this.splitPlain(text, this.separator, end);
      if (rows.length === lines) return rows;
    }
    return text.split(end, lines).map((line, index) => {
      if (this.lines.pending === 0) this.rowLine = firstLine + index;
      if (this.lines.pending > LIMITS.lineLength) throw lineTooLong(this.name, this.rowLine);
      return this.lines.split(line);
    });
  }

  end(): void {
    if (this.lines.pending > 0)
      throw new InputError(`${this.name}, line ${this.rowLine}: a quote is never closed; the file may be cut short`);
  }

  /** Where every cell is quoted, the quotes can count as part of the separators. */
  private splitQuoted(text: string, end: string): Row[] {
    if (!text.startsWith('"') || !text.endsWith(`"${end}`) || text.includes('""')) return [];
    return this.splitPlain(`${text.slice(1)}"`, `"${this.separator}"`, `"${end}"`);
  }

  /** Yields fewer rows than lines if any line is blank, short or long. */
  private splitPlain(text: string, separator: string, end: string): Row[] {
    const { width } = this;
    const rows: Row[] = [];
    const parser = parserOf(separator, end, width);
    parser.chunk<string[]>(text, parser.stringArrs, (cells) => {
      if (!cells[width - 1].includes(separator)) rows.push(cells);
    });
    return rows;
  }
}
