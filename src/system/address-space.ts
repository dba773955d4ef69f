// A cap on address space, as `ulimit -v` sets it. V8 reserves far more addresses than it uses memory.

import { readFileSync } from "node:fs";
import { messageOf, RunError } from "../core/errors.js";
import { plural } from "../core/limits.js";
import { optionText } from "../options/spelling.js";

/** About what V8 and the allocator reserve as a thread starts. */
const THREAD_BYTES = 640 << 20;
const REFUSED_MEMORY = /WebAssembly\.\w+.*(memory|allocat)|Array buffer allocation failed/i;

/** How many more threads can start. V8 ends the whole process if one cannot. */
export function roomForThreads(): number {
  const cap = capInBytes();
  return cap === Infinity ? cap : Math.floor((cap - 1024 * figureIn("status", /^VmSize:\s*(\d+)/m, 0)) / THREAD_BYTES);
}

export function checkRoomForThreads(count: number): void {
  if (count > roomForThreads()) throw tooLowFor(plural(count, "thread"));
}

/** Explains a refusal of memory by the cap, if there is one. */
export function underCap(error: unknown): RunError | undefined {
  const detail = messageOf(error);
  if (!REFUSED_MEMORY.test(detail) || capInBytes() === Infinity) return undefined;
  return tooLowFor(`this work (${detail})`, error);
}

function tooLowFor(what: string, cause?: unknown): RunError {
  const cap = `${(capInBytes() / 1e9).toFixed(1)} GB`;
  const remedy = `lift the cap with ulimit -v unlimited, or use fewer ${optionText("workers")}`;
  return new RunError(`the address space is capped at ${cap}, which is too little for ${what}; ${remedy}`, { cause });
}

function capInBytes(): number {
  return figureIn("limits", /^Max address space\s+(\d+)/m, Infinity);
}

/** Only Linux has these files. */
function figureIn(file: string, pattern: RegExp, otherwise: number): number {
  try {
    return Number(pattern.exec(readFileSync(`/proc/self/${file}`, "utf8"))?.[1] ?? otherwise);
  } catch {
    return otherwise;
  }
}
