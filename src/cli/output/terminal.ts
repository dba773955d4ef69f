/** What would move the cursor, change colours, or reorder or break a line. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** One line that is safe on a terminal. All that the command shows goes through it, or through `printJson`. */
export function printable(text: string): string {
  return text.replace(CONTROLS, " ");
}

let results: "stdout" | "stderr" = "stdout";

/** Leaves standard output to a file that is written there, so that another program can read that as it is. */
export function printToStandardError(): void {
  results = "stderr";
}

/** A result, on standard output. */
export function print(...lines: string[]): void {
  process[results].write(`${lines.map(printable).join("\n")}\n`);
}

export function printJson(value: unknown): void {
  // JSON escapes only the first 32 by itself, so a line break here is one of the layout.
  const escaped = (control: string): string =>
    control === "\n" ? control : `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  process[results].write(`${JSON.stringify(value, undefined, 2).replace(CONTROLS, escaped)}\n`);
}

/** A note or an error, on standard error. An error may quote a misplaced URL, so its password is taken out. */
export function note(text: string): void {
  const safe = printable(text).replace(/\b(rediss?:\/*).*@/i, "$1***@");
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ""}aura: ${safe}\n`);
}

export const CLEAR_LINE = "\r\x1b[K";

/** Lines up cells in columns: to the right, but for those listed in `left`. */
export function table(rows: readonly (readonly string[])[], left: readonly number[] = []): string[] {
  const widths = rows[0].map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const pad = (cell: string, column: number): string =>
    left.includes(column) ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd());
}
