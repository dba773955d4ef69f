import { createRequire } from "node:module";
import { lazy } from "../core/lazy.js";

const require = createRequire(import.meta.url);

export interface Normal {
  /** The chance of a value below `z`. */
  below(z: number): number;
  /** The value that is exceeded with this chance. */
  exceeded(chance: number): number;
}

/** The standard normal distribution, in pure JavaScript for the same bits everywhere. It is slow to load. */
export const normal = lazy((): Normal => {
  const erfc: (x: number) => number = require("@stdlib/math-base-special-erfc");
  const erfcinv: (x: number) => number = require("@stdlib/math-base-special-erfcinv");
  return {
    below: (z) => erfc(-z / Math.SQRT2) / 2,
    exceeded: (chance) => Math.SQRT2 * erfcinv(2 * chance),
  };
});
