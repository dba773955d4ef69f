import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { optionText } from "../../options/spelling.js";
import { withPercentSignsAs } from "../cells/numbers.js";
import { quoted } from "../messages.js";
import { type Bytes, magicBytesOf } from "./bytes.js";

/** Whole lines, all ended alike. */
export interface Block {
  readonly text: string;
  readonly end: "\n" | "\r\n";
  readonly firstLine: number;
  readonly lines: number;
  /** Whether the file stops in this block's last line, before any line end. */
  readonly unended?: boolean;
}

/** Small enough that a block's cells stay in V8's young generation, and no line in it can pass the limit. */
const BLOCK_BYTES = 1 << 15;
const BYTE_ORDER_MARKS: Record<string, string> = { "\xff\xfe": "UTF-16LE", "\xfe\xff": "UTF-16BE" };

export async function encodingOf(bytes: Bytes, label: string | undefined): Promise<string> {
  if (label === undefined) return BYTE_ORDER_MARKS[(await magicBytesOf(bytes)).slice(0, 2)] ?? "UTF-8";
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InputError(
      `${optionText("encoding")} does not know ${quoted(label)}; give a label such as gbk or windows-1252`,
    );
  }
}

/** At least the first `characters`, without using them up. */
export async function startOfText({ chunks }: Bytes, encoding: string, characters = 256): Promise<string> {
  const decoder = new TextDecoder(encoding);
  let text = "";
  for await (const chunk of chunks.preview()) {
    text += decoder.decode(chunk.subarray(0, 4 * characters), { stream: true });
    if (text.length >= characters || chunk.length > 4 * characters) break;
  }
  return text;
}

export async function* blocksOf(
  { chunks, name }: Bytes,
  encoding: string,
  percentSignAs?: string,
): AsyncGenerator<Block> {
  const decoder = new TextDecoder(encoding);
  let firstLine = 1;
  let rest = "";
  const block = (raw: string): Block => {
    const alike = withUniformLineEnds(withPercentSignsAs(percentSignAs, raw));
    firstLine += alike.lines;
    return { ...alike, firstLine: firstLine - alike.lines };
  };
  for await (const chunk of chunks.read()) {
    for (let start = 0; start < chunk.length; start += BLOCK_BYTES) {
      const text = rest + decoder.decode(chunk.subarray(start, start + BLOCK_BYTES), { stream: true });
      if (firstLine === 1 && text.includes("\0"))
        throw new InputError(
          `${name} holds no prices: it is not text, Parquet, Arrow or xlsx; save it as CSV in UTF-8`,
        );
      if (text.length > LIMITS.lineLength && !/[\r\n]/.test(text.slice(0, LIMITS.lineLength + 1)))
        throw lineTooLong(name, firstLine);
      // A \r near the end may be the start of \r\n.
      const end = text.lastIndexOf("\n") + 1 || text.slice(0, -2).lastIndexOf("\r") + 1;
      rest = text.slice(end);
      if (end > 0) yield block(text.slice(0, end));
    }
  }
  rest += decoder.decode();
  if (rest !== "") yield { ...block(`${rest}\n`), unended: !rest.endsWith("\r") };
}

export function lineTooLong(name: string, line: number): InputError {
  return new InputError(
    `${name}, line ${line}: longer than the limit of ${formatCount(LIMITS.lineLength)} characters; give a table with a row on each line, and close any quote`,
  );
}

/** Rewriting line ends costs a tenth of the whole read, so Windows' own are left as they are. */
function withUniformLineEnds(raw: string): Omit<Block, "firstLine"> {
  const returns = count(raw, "\r");
  if (returns > 0 && windowsLines(raw) === returns) return { text: raw, end: "\r\n", lines: returns };
  const text = returns > 0 ? raw.replace(/\r(?:\r?\n)?/g, "\n") : raw;
  return { text, end: "\n", lines: count(text, "\n") };
}

/** How many times \r\n occurs, or -1 if some \n stands alone. */
function windowsLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1), lines++)
    if (text[at - 1] !== "\r") return -1;
  return lines;
}

export function count(text: string, mark: string): number {
  let found = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) found++;
  return found;
}
