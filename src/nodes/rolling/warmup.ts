import type { Block } from "../../core/block.js";

/** Counts the firings in which an output stays silent. */
export class Warmup {
  constructor(private left: number) {}

  /** Counts one firing, and says whether it may emit. */
  passed(): boolean {
    if (this.left === 0) return true;
    this.left--;
    return false;
  }

  /** Counts a block's firings, and gives the first that may emit. */
  firstOf({ from, to }: Block): number {
    const silent = Math.min(this.left, to - from);
    this.left -= silent;
    return from + silent;
  }
}
