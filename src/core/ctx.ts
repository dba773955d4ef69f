import type { Column, Window } from "./column.js";
import { KindMismatch, RunError } from "./errors.js";
import type { FreshSlots } from "./fresh-slots.js";
import type { ScalarKind, Timestamp } from "./scalar.js";

/** The cycle counter that the nodes of one Sim share. */
export interface Clock {
  cycle: number;
}

/**
 * A node's view of one cycle. Values leave through `emit` and not as a return value, because a
 * returned double is boxed and the loop must not allocate.
 */
export class Ctx {
  readonly #inputs: readonly Column[];
  readonly #windows: readonly Window<ScalarKind>[];
  readonly #outputs: readonly Column[];
  readonly #clock: Clock;
  readonly #fresh: FreshSlots;
  /** The outputs that have emitted since `notifyReaders`. */
  readonly #emitted: number[];
  #emittedCount = 0;

  /** @internal */
  constructor(
    inputs: readonly Column[],
    lookbacks: readonly number[],
    outputs: readonly Column[],
    clock: Clock,
    fresh: FreshSlots,
  ) {
    this.#inputs = inputs;
    this.#windows = inputs.map((column, slot) => column.window(lookbacks[slot]));
    this.#outputs = outputs;
    this.#clock = clock;
    this.#fresh = fresh;
    this.#emitted = new Array(outputs.length).fill(0);
  }

  /** The number of this cycle, from 0. */
  get cycle(): number {
    return this.#clock.cycle;
  }

  /** Whether the input emitted in this cycle. */
  fresh(slot: number): boolean {
    return this.#inputs[slot].stamp === this.#clock.cycle;
  }

  /** @internal How many `listed` inputs have emitted so far in this cycle. */
  get freshCount(): number {
    return this.#fresh.countAt(this.#clock.cycle);
  }

  /** @internal The slot of one of those inputs, for `index < freshCount`. They come in no fixed order. */
  freshSlot(index: number): number {
    return this.#fresh.slots[index];
  }

  /** Whether the input has ever emitted. Only an optional input can be cold while its node runs. */
  warm(slot: number): boolean {
    return this.#inputs[slot].runCount > 0;
  }

  f64(slot: number): number {
    return (this.#inputs[slot] ?? noInput(slot)).newest;
  }

  /** @internal */
  column(slot: number): Column {
    return this.#inputs[slot];
  }

  bool(slot: number): boolean {
    return (this.#inputs[slot] ?? noInput(slot)).newest === 1;
  }

  i64(slot: number): bigint {
    return this.#inputs[slot].read(0) as bigint;
  }

  timestamp(slot: number): Timestamp {
    return this.i64(slot);
  }

  /** @internal A timestamp in whole milliseconds, rounded down. */
  millis(slot: number): number {
    return this.#inputs[slot].newestMillis;
  }

  /** The input's last `lookback` values, newest first. */
  window<K extends ScalarKind = "f64">(slot: number): Window<K> {
    return this.#windows[slot] as Window<K>;
  }

  emit(value: number, output = 0): void {
    this.#claim(output, "f64").pushNumber(+value);
  }

  /** @internal `emit(values[0])`, which boxes nothing even where it is not inlined. */
  emitFirst(values: Float64Array, output: number): void {
    this.#claim(output, "f64").pushNumber(values[0]);
  }

  emitBool(value: boolean, output = 0): void {
    this.#claim(output, "bool").pushNumber(value ? 1 : 0);
  }

  /** @internal Emits a condition as the number that stands for it. */
  emitTruth(value: number): void {
    this.#claim(0, "bool").pushNumber(value);
  }

  emitI64(value: bigint, output = 0): void {
    this.#claim(output, "i64").push(BigInt(value));
  }

  emitTimestamp(value: Timestamp, output = 0): void {
    this.#claim(output, "timestamp").push(BigInt(value));
  }

  /** @internal Whether it has emitted since `notifyReaders`. */
  get hasEmitted(): boolean {
    return this.#emittedCount > 0;
  }

  /**
   * @internal Tells the readers of what `eval` has just emitted. If `emit` did this, it would be too long for V8 to
   * inline, and its value would be boxed.
   */
  notifyReaders(): void {
    for (let i = 0; i < this.#emittedCount; i++) this.#outputs[this.#emitted[i]].notifyReaders();
    this.#emittedCount = 0;
  }

  #claim(output: number, kind: ScalarKind): Column {
    const column = this.#outputs[output];
    const { cycle } = this.#clock;
    if (column === undefined || column.kind !== kind || column.stamp === cycle) throw misuse(column, output, kind);
    column.stamp = cycle;
    this.#emitted[this.#emittedCount++] = output;
    return column;
  }
}

/** @internal Why a value of that kind cannot be emitted to the column. */
export function misuse(column: Column | undefined, output: number, kind: ScalarKind): Error {
  if (column === undefined) return new RunError(`there is no output ${output}; declare it in "output"`);
  if (column.kind !== kind) return new KindMismatch(column.kind, kind);
  return new RunError(`output ${output} was emitted twice in one cycle`);
}

function noInput(slot: unknown): never {
  throw new RunError(`there is no input ${JSON.stringify(slot)}; inputs are numbered from 0, in the order declared`);
}
