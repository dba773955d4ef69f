import { type Block, type Emissions, NEVER } from "../core/block.js";
import { lowerBound } from "../core/prices.js";
import { Broker } from "./broker.js";

/** How far each signal has been read in the block in hand. One kernel runs at a time, so all share it. */
const cursors: number[] = [];

/**
 * A broker whose position nobody reads, so that it can take a block at once. It visits only the cycles
 * in which something may happen, applies the same rules there, and coasts over the rest.
 */
export class SkippingBroker extends Broker {
  kernel(block: Block): void {
    const { account, tape } = this;
    const { emissions } = block;
    const { signals, levels } = this.wiring;
    tape.load(block);
    for (let i = 0; i < signals.length; i++) cursors[i] = emissions[signals[i].slot].from;
    const start = firstCycle(emissions[this.wiring.start]);

    let row = 0;
    let signal = this.nextSignal(emissions);
    while (true) {
      const quiet = this.anyEager()
        ? row
        : account.firstBusyRow(row, signal === NEVER ? tape.rows : tape.rowAt[signal - block.start]);
      if (quiet > row) account.coast(row, quiet);
      row = quiet;
      const cycle = Math.min(signal, tape.cycles[row]);
      if (cycle === NEVER) break;
      block.cycle = cycle;
      this.started ||= cycle >= start;
      const hasRow = tape.cycles[row] === cycle;
      if (hasRow) account.trade(row);
      if (cycle === signal) this.readSignals(emissions, cycle);
      if (levels.length > 0) this.readLevels(emissions, cycle);
      this.conclude(cycle, hasRow ? row++ : -1);
      signal = this.nextSignal(emissions);
    }
    this.started ||= start !== NEVER;
    this.readLevels(emissions, block.end);
  }

  private anyEager(): boolean {
    const { desks } = this;
    for (let i = 0; i < desks.length; i++) if (desks[i].eager) return !this.account.ruined;
    return false;
  }

  /** The next cycle in which a signal changes or a level first emits. */
  private nextSignal(emissions: readonly Emissions[]): number {
    const { signals, levels } = this.wiring;
    let next = NEVER;
    for (let i = 0; i < signals.length; i++) {
      const { cycles, to } = emissions[signals[i].slot];
      if (cursors[i] < to) next = Math.min(next, cycles[cursors[i]]);
    }
    for (let i = 0; i < levels.length; i++) {
      if (!this.warm[i]) next = Math.min(next, firstCycle(emissions[levels[i].slot]));
    }
    return next;
  }

  private readSignals(emissions: readonly Emissions[], cycle: number): void {
    const { signals } = this.wiring;
    for (let i = 0; i < signals.length; i++) {
      const { slot, leg, key } = signals[i];
      const { cycles, values, to } = emissions[slot];
      if (cursors[i] === to || cycles[cursors[i]] !== cycle) continue;
      this.desks[leg].values[key] = values[cursors[i]++];
      this.desks[leg].changed = true;
    }
  }

  private readLevels(emissions: readonly Emissions[], cycle: number): void {
    const { levels } = this.wiring;
    for (let i = 0; i < levels.length; i++) {
      const { slot, leg, key } = levels[i];
      const { cycles, values, from, to } = emissions[slot];
      if (from === to || cycles[from] > cycle) continue;
      // A level that emits in every cycle needs no search.
      const dense = Math.min(from + cycle - cycles[from], to - 1);
      this.desks[leg].values[key] =
        values[cycles[dense] <= cycle ? dense : lowerBound(cycles, cycle + 1, from, dense) - 1];
      this.warmUp(i);
    }
  }
}

function firstCycle({ cycles, from, to }: Emissions): number {
  return from < to ? cycles[from] : NEVER;
}
