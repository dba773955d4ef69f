import { dirname, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError, messageOf } from "../core/errors.js";

const OWN_FOLDER = dirname(fileURLToPath(import.meta.url));
const FRAME = /^\s+at (?:.*\()?((?:file:\/\/|\/|[A-Z]:\\).*?)(?:\?[^:]*)?:(\d+):\d+\)?$/gm;

/** An error from a user's code as one line: what was being done, the cause, and the user's file if the stack has it. */
export function blame(doing: string, thrown: unknown): InputError {
  const stack = thrown instanceof Error ? (thrown.stack ?? "") : "";
  const frames = Array.from(stack.matchAll(FRAME), ([, file]) =>
    file.startsWith("file:") ? fileURLToPath(file) : file,
  );
  const file = frames.find((each) => !each.startsWith(OWN_FOLDER) && !each.includes("node_modules"));
  const place = file ? ` (in ${relative(".", file)})` : "";
  return new InputError(`${doing}: ${messageOf(thrown)}${place}`, { cause: thrown });
}
