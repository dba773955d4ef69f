// A generated loop runs from the byte offset `$at` to `$to` in its arrays. One with a `doubt` stops before that first
// holds, and returns the offset. This file has the parts that loops share.

import type { Body, Slot } from "../../graph/program/body.js";
import type { LoopBody } from "../../graph/program/margins.js";
import { addressAt, scalarAt } from "./frame.js";
import { type FunctionText, fromMemory } from "./function-text.js";

/** Code along time takes a group of firings at once, two in each of these vectors. */
export const VECTORS = [0, 1, 2, 3];
export const GROUP = 2 * VECTORS.length;

export const advance = (bytes: number): string => `local.get $at i32.const ${bytes} i32.add local.tee $at`;

/** Reads the arrays' addresses of one set, by input and then output. */
export function readAddresses(text: FunctionText, { inputs, outputs }: Body, set: number): string[] {
  return [...inputs, ...outputs].map((_, slot) =>
    text.set(`p${set}_${slot}`, "i32", `i32.const ${addressAt(slot, set)} i32.load`),
  );
}

function scalarOf({ args }: Body, slot: Slot): number {
  return slot.role === "rare" ? args.length + slot.index : slot.index;
}

/** Reads the arguments, states and rare inputs, which stay in locals. `load` reads two lanes at a set's place. */
export function readScalars(text: FunctionText, body: LoopBody, set: number, load: string): Map<Slot, string> {
  const slots = [
    ...body.args.slice(body.states.length),
    ...body.states,
    ...body.inputs.filter(({ role }) => role === "rare"),
    ...(body.largest ?? []),
  ];
  return new Map(
    slots.map((slot) => {
      const value = `i32.const ${scalarAt(scalarOf(body, slot), set)} ${load} ${fromMemory(slot)}`;
      return [slot, text.set(`${slot.role}${set}_${slot.index}`, "v128", value)];
    }),
  );
}

/** The high 32 bits of the four doubles in two vectors. */
export function highWords(a: string, b: string): string {
  return `${a} ${b} i8x16.shuffle 4 5 6 7 12 13 14 15 20 21 22 23 28 29 30 31`;
}
