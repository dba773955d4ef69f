// Where generated code finds its operands. A loop serves up to SETS parameter sets at once.

import { blockArena, FRAME } from "../../core/arena.js";

export const SETS = 4;
/** The most inputs, outputs or arguments that one loop can have. */
const MOST_SLOTS = 512;

const ADDRESSES = 0;
const SCALARS = 2 * MOST_SLOTS * SETS * 4;

/** For each input and then each output, the address of every set's array. */
export const addresses = new Int32Array(blockArena.memory.buffer, FRAME + ADDRESSES, 2 * MOST_SLOTS * SETS);
/** For each argument and then each input, every set's value. Only a rare input has one. */
export const scalars = new Float64Array(blockArena.memory.buffer, FRAME + SCALARS, 2 * MOST_SLOTS * SETS);

export function addressAt(slot: number, set: number): number {
  return FRAME + ADDRESSES + 4 * (slot * SETS + set);
}

export function scalarAt(slot: number, set: number): number {
  return FRAME + SCALARS + 8 * (slot * SETS + set);
}
