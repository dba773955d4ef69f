import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type Arena, blockArena } from "../../core/arena.js";
import type { Block } from "../../core/block.js";
import type { ConditionKernels } from "./condition-kernels.js";
import type { WindowKernels } from "./window-kernels.js";

/** The exports of assembly/kernels.ts. Arrays are passed as their `byteOffset` in the arena. */
type Kernels = ConditionKernels & WindowKernels;

/** Compiles one of the modules that the build makes from AssemblyScript. */
export function loadWasm(name: string): WebAssembly.Module {
  return new WebAssembly.Module(readFileSync(createRequire(import.meta.url).resolve(`#dist/${name}.wasm`)));
}

const compiled = loadWasm("kernels");

export function kernelsIn({ memory }: Arena): Kernels {
  return new WebAssembly.Instance(compiled, { env: { memory } }).exports as unknown as Kernels;
}

export const simd = kernelsIn(blockArena);

/** Whether the vector loops can reach a block's arrays. A user's kernel is given copies, which they cannot. */
export function inArena(block: Block): boolean {
  return block.picks.buffer instanceof SharedArrayBuffer;
}
