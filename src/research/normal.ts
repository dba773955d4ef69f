import { portable } from "../nodes/math/portable.js";

/** The chance that a standard normal value is below `z`. */
export function normalBelow(z: number): number {
  return portable().erfc(-z / Math.SQRT2) / 2;
}

/** The standard normal value that is exceeded with this chance. */
export function normalExceeded(chance: number): number {
  return Math.SQRT2 * portable().erfcinv(2 * chance);
}
