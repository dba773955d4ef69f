const PAGE_BYTES = 65536;

/** This thread's block buffers, where JavaScript and SIMD kernels both reach them without a copy. */
export const arena = new WebAssembly.Memory({ initial: 1 });

/** Grows the arena to at least `bytes`. Growth detaches older views, so one executor uses it at a time. */
export function reserveArena(bytes: number): ArrayBuffer {
  const missing = bytes - arena.buffer.byteLength;
  if (missing > 0) arena.grow(Math.ceil(missing / PAGE_BYTES));
  return arena.buffer;
}
