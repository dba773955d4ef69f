import { RunError } from "./errors.js";

const PAGE_BYTES = 65_536;
/** WebAssembly keeps what it needs at fixed addresses below this. */
export const FIXED_PAGES = 2;
/** Among them, after the broker's: a table of decimal scales, and the operands of generated code. */
export const SCALE_TABLE = 0x8000;
export const FRAME = 0x10000;
export const MAX_PAGES = 32_768;
const ALIGNMENT = 16;

/**
 * Memory that JavaScript and WebAssembly both reach without a copy. It is freed all at once. It is marked
 * shared only because such memory grows without detaching its views: no other thread ever sees it.
 */
export class Arena {
  readonly memory: WebAssembly.Memory;
  private top = FIXED_PAGES * PAGE_BYTES;
  private size = this.top;

  constructor(maximumPages: number = MAX_PAGES) {
    try {
      this.memory = new WebAssembly.Memory({ initial: FIXED_PAGES, maximum: maximumPages, shared: true });
    } catch (cause) {
      // It takes next to no memory yet, so only its addresses can be lacking.
      throw new RunError(
        "the system refused the address space that WebAssembly reserves, up to 10 GB at a time; lift the cap with ulimit -v unlimited, or set NODE_OPTIONS=--disable-wasm-trap-handler, which needs less",
        { cause },
      );
    }
  }

  /** The address of `bytes` bytes, which hold whatever they held before the last `reset`. */
  allocate(bytes: number): number {
    const address = this.top;
    this.top += Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    // The slack lets a vector operation run off the last allocation.
    if (this.top + PAGE_BYTES > this.size) {
      const pages = Math.ceil((this.top - this.size) / PAGE_BYTES) + 1 + (this.size >> 19);
      this.size = (this.memory.grow(pages) + pages) * PAGE_BYTES;
    }
    return address;
  }

  reset(): void {
    this.top = FIXED_PAGES * PAGE_BYTES;
  }
}

/** This thread's block executor keeps its lanes and accounts here. */
export const blockArena = new Arena();
