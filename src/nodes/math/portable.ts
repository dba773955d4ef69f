import { createRequire } from "node:module";
import { lazy } from "../../core/lazy.js";

// Math.pow, exp and log differ in their last bits between Node versions. These are pure JavaScript,
// and each is loaded on first use because it is made of dozens of small files.
const require = createRequire(import.meta.url);

export const portablePow = lazy((): ((base: number, exponent: number) => number) =>
  require("@stdlib/math-base-special-pow"),
);
export const portableLog = lazy((): ((x: number) => number) => require("@stdlib/math-base-special-ln"));
export const portableExp = lazy((): ((x: number) => number) => require("@stdlib/math-base-special-exp"));
