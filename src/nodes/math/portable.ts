import { createRequire } from "node:module";
import { lazy } from "../../core/lazy.js";

type Functions = Record<"erfc" | "erfcinv" | "exp" | "ln" | "pow", (...operands: number[]) => number>;

/**
 * Math.pow, exp and log differ in their last bits between Node versions, and these are pure JavaScript.
 * They come as hundreds of small files, which the build joins into one from stdlib.ts.
 */
export const portable = lazy((): Functions => createRequire(import.meta.url)("#dist/stdlib.cjs"));
