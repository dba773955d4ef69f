/** One entry in a column's linked list of readers. */
export interface Reader {
  readonly fresh: FreshSlots;
  readonly slot: number;
  readonly next: Reader | undefined;
}

/** Lists which of some columns have emitted in a cycle. The columns report to it, so the silent ones cost nothing. */
export class FreshSlots {
  /** The first `countAt(cycle)` of them are that cycle's. */
  readonly slots: number[];
  private count = 0;
  private cycle = -1;

  /** A slot that has no column is never listed. */
  constructor(columns: readonly ({ readers: Reader | undefined } | undefined)[]) {
    this.slots = new Array(columns.length).fill(0);
    for (const [slot, column] of columns.entries()) {
      if (column) column.readers = { fresh: this, slot, next: column.readers };
    }
  }

  countAt(cycle: number): number {
    return this.cycle === cycle ? this.count : 0;
  }

  add(slot: number, cycle: number): void {
    if (this.cycle !== cycle) {
      this.cycle = cycle;
      this.count = 0;
    }
    this.slots[this.count++] = slot;
  }
}
