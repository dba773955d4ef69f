import { InputError } from "../../core/errors.js";
import { formatCount, LIMITS } from "../../core/limits.js";
import { type Bytes, startOf } from "./bytes.js";

/** Whole lines, each ended by \n. */
export interface Block {
  readonly text: string;
  readonly firstLine: number;
  readonly lines: number;
}

/** Small enough that a block's cells die young, and that no line inside one can pass the limit. */
const BLOCK_BYTES = 1 << 15;
const BYTE_ORDER_MARKS: Record<string, string> = { "\xff\xfe": "UTF-16LE", "\xfe\xff": "UTF-16BE" };

export async function encodingOf(bytes: Bytes): Promise<string> {
  return BYTE_ORDER_MARKS[(await startOf(bytes)).slice(0, 2)] ?? "UTF-8";
}

export async function* blocksOf({ chunks, name }: Bytes, encoding: string): AsyncGenerator<Block> {
  const decoder = new TextDecoder(encoding);
  let firstLine = 1;
  let rest = "";
  const block = (raw: string): Block => {
    const text = raw.includes("\r") ? raw.replace(/\r(?:\r?\n)?/g, "\n") : raw;
    const lines = countLines(text);
    firstLine += lines;
    return { text, firstLine: firstLine - lines, lines };
  };
  for await (const chunk of chunks.read()) {
    for (let start = 0; start < chunk.length; start += BLOCK_BYTES) {
      const text = rest + decoder.decode(chunk.subarray(start, start + BLOCK_BYTES), { stream: true });
      if (firstLine === 1 && text.includes("\0"))
        throw new InputError(`${name} holds no prices: it is not text or Parquet; save it as CSV in UTF-8`);
      if (text.length > LIMITS.lineLength && !/[\r\n]/.test(text.slice(0, LIMITS.lineLength + 1)))
        throw lineTooLong(name, firstLine);
      // A \r near the end may be the start of \r\n.
      const end = text.lastIndexOf("\n") + 1 || text.slice(0, -2).lastIndexOf("\r") + 1;
      rest = text.slice(end);
      if (end > 0) yield block(text.slice(0, end));
    }
  }
  rest += decoder.decode();
  if (rest !== "") yield block(`${rest}\n`);
}

export function lineTooLong(name: string, line: number): InputError {
  return new InputError(
    `${name}, line ${line}: longer than the limit of ${formatCount(LIMITS.lineLength)} characters; give a table with a row on each line, and close any quote`,
  );
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}
