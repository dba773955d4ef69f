import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { arena } from "../../core/arena.js";

export type SimdTest = "gt" | "ge" | "eq" | "ne" | "and" | "or";

/** The exports of assembly/kernels.ts. Arrays are passed as their `byteOffset` in the arena. */
interface Kernels extends Record<SimdTest, (a: number, b: number, out: number, from: number, to: number) => void> {
  crossings(a: number, b: number, side: number, out: number, picks: number, from: number, to: number): number;
  changes(a: number, last: number, out: number, picks: number, from: number, to: number): number;
}

const code = new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve("#dist/kernels.wasm")));

export const simd = new WebAssembly.Instance(code, { env: { memory: arena } }).exports as unknown as Kernels;
