import { type Block, type Memo, NEVER } from "../../core/block.js";
import { lowerBound } from "../../core/prices.js";
import type { Lane, Storage } from "./lane.js";

/** Turns a node's input lanes into the aligned arrays that its kernel reads. One serves a whole batch. */
export class AlignedBlock implements Block {
  from = 0;
  to = 0;
  start = 0;
  end = 0;
  cycle = 0;
  emissions: readonly Lane[] = [];
  readonly picks: Int32Array;
  private outputs: readonly Lane[] = [];
  /** The cycle of each firing. */
  private cycles: Int32Array;
  /** Whether `cycles` is a source's, which outputs may borrow. */
  private onSourceCycles = false;
  private readonly merged: Int32Array;
  private readonly aligned: Float64Array[];
  private readonly cursors: Int32Array;

  /** `spare` has a storage for each input of the widest node, and at least two. */
  constructor(private readonly spare: readonly Storage[]) {
    this.picks = spare[0].cycles;
    this.merged = spare[1].cycles;
    this.cycles = this.merged;
    this.aligned = spare.map((storage) => storage.values);
    this.cursors = new Int32Array(spare.length);
  }

  input(slot: number): Float64Array {
    return this.aligned[slot];
  }

  output(index = 0): Float64Array {
    return this.outputs[index].values;
  }

  emitFrom(first: number, index = 0): void {
    const lane = this.outputs[index];
    const from = Math.min(Math.max(first, this.from), this.to);
    const own = lane.storage.cycles;
    if (!this.onSourceCycles) for (let i = from; i < this.to; i++) own[i] = this.cycles[i];
    lane.close(from, this.to, this.onSourceCycles ? this.cycles : own);
  }

  emitPicked(count: number, index = 0): void {
    const lane = this.outputs[index];
    const { cycles, picks } = this;
    const picked = lane.storage.cycles;
    for (let k = 0; k < count; k++) picked[k] = cycles[picks[k]];
    lane.close(0, count, picked);
  }

  memo(slot: number): Memo {
    const lane = this.emissions[slot];
    if (this.aligned[slot] === lane.values) return lane;
    return { from: this.from, to: this.to, sketch: this.spare[slot].sketch, sketched: false, scale: 0, mostTicks: 0 };
  }

  attach(inputs: readonly Lane[], outputs: readonly Lane[]): void {
    this.emissions = inputs;
    this.outputs = outputs;
    this.cycle = this.start;
  }

  /** Finds the firings of the attached node and aligns its inputs to them. False if it has none. */
  align(wakers: readonly number[], all: boolean): boolean {
    const inputs = this.emissions;
    if (!this.borrowFirings(wakers, all)) this.mergeFirings(wakers, all);
    for (let slot = 0; slot < inputs.length; slot++) {
      const lane = inputs[slot];
      if (lane.warm) continue;
      if (lane.from === lane.to) return false;
      this.from = lowerBound(this.cycles, lane.cycles[lane.from], this.from, this.to);
    }
    if (this.from >= this.to) return false;
    this.cycle = this.cycles[this.from];
    for (let slot = 0; slot < inputs.length; slot++) {
      const lane = inputs[slot];
      const inStep = lane.cycles === this.cycles && lane.from <= this.from && lane.to === this.to;
      this.aligned[slot] = inStep ? lane.values : this.sample(lane, this.spare[slot].values);
    }
    return true;
  }

  /** The common case: the wakers that emitted are one lane or follow one source, whose cycles are the firings. */
  private borrowFirings(wakers: readonly number[], all: boolean): boolean {
    let found = false;
    for (let i = 0; i < wakers.length; i++) {
      const lane = this.emissions[wakers[i]];
      if (lane.from === lane.to && !all) continue;
      if (found && lane.cycles !== this.cycles) return false;
      this.from = !found ? lane.from : all ? Math.max(this.from, lane.from) : Math.min(this.from, lane.from);
      this.to = lane.to;
      this.cycles = lane.cycles;
      this.onSourceCycles = lane.borrowsCycles;
      found = true;
    }
    return found;
  }

  private mergeFirings(wakers: readonly number[], all: boolean): void {
    const { emissions, cursors, merged } = this;
    for (let i = 0; i < wakers.length; i++) cursors[i] = emissions[wakers[i]].from;
    let count = 0;
    for (let cycle = -1; cycle !== NEVER; ) {
      let fresh = 0;
      let next = NEVER;
      for (let i = 0; i < wakers.length; i++) {
        const { cycles, to } = emissions[wakers[i]];
        let at = cursors[i];
        if (at < to && cycles[at] === cycle) {
          cursors[i] = ++at;
          fresh++;
        }
        if (at < to && cycles[at] < next) next = cycles[at];
      }
      if (all ? fresh === wakers.length : fresh > 0) merged[count++] = cycle;
      cycle = next;
    }
    this.cycles = merged;
    this.onSourceCycles = false;
    this.from = 0;
    this.to = count;
  }

  /** Sample and hold: the lane's latest value at each firing. */
  private sample(lane: Lane, into: Float64Array): Float64Array {
    const { cycles, to } = this;
    let value = lane.held;
    let i = this.from;
    for (let at = lane.from; at < lane.to; at++) {
      const changes = lane.cycles[at];
      while (i < to && cycles[i] < changes) into[i++] = value;
      value = lane.values[at];
    }
    return into.fill(value, i, to);
  }
}
