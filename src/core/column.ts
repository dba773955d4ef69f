import { InputError, KindMismatch } from "./errors.js";
import type { Reader } from "./fresh-slots.js";
import { formatCount, LIMITS } from "./limits.js";
import { isWide, type ScalarKind, type ScalarTypes, within64Bits } from "./scalar.js";
import { addAll, type Members } from "./worklist.js";

const NO_NUMBERS = new Float64Array(0);
const NO_BIGINTS = new BigInt64Array(0);
const NO_WORDS = new Int32Array(0);

/**
 * A fixed-capacity ring of one scalar kind, indexed newest first. One class serves all four kinds
 * so that the loop's call sites stay monomorphic.
 */
export class Column<K extends ScalarKind = ScalarKind> {
  /** Pushes so far, wrapped or not. An input is fresh when this has moved. */
  runCount = 0;
  /** @internal The newest f64, or 0 or 1 for a bool. Most reads need nothing else. */
  newest = Number.NaN;
  /** @internal The cycle in which `runCount` last moved, kept by the engine. */
  stamp = -1;
  /** @internal */
  readers: Reader | undefined = undefined;
  /** @internal The nodes that it wakes. */
  wakes: Members | undefined = undefined;
  private head = 0;
  private readonly numbers: Float64Array;
  private readonly bigints: BigInt64Array;
  /** The halves of the bigints, low one first. */
  private readonly words: Int32Array;

  private constructor(
    readonly kind: K,
    readonly capacity: number,
  ) {
    const wide = isWide(kind);
    this.numbers = wide || capacity === 1 ? NO_NUMBERS : new Float64Array(capacity);
    this.bigints = wide ? new BigInt64Array(capacity) : NO_BIGINTS;
    this.words = wide ? new Int32Array(this.bigints.buffer) : NO_WORDS;
  }

  static withCapacity<K extends ScalarKind>(kind: K, lookback: number): Column<K> {
    if (!Number.isInteger(lookback) || lookback < 1 || lookback > LIMITS.lookback) {
      throw new InputError(
        `a lookback must be a whole number from 1 to ${formatCount(LIMITS.lookback)}, not ${lookback}`,
      );
    }
    return new Column(kind, lookback);
  }

  get length(): number {
    return Math.min(this.runCount, this.capacity);
  }

  /** Throws, and stores nothing, if the value is of another kind or does not fit. */
  push(value: ScalarTypes[K]): void {
    if (typeof value === "bigint") {
      if (!isWide(this.kind)) throw new KindMismatch(this.kind, "i64");
      within64Bits(value);
      this.bigints[this.claim()] = value;
    } else {
      const kind = typeof value === "boolean" ? "bool" : "f64";
      if (kind !== this.kind) throw new KindMismatch(this.kind, kind);
      this.pushNumber(Number(value));
    }
  }

  /** @internal Small enough to be inlined always. A double that crosses a call is boxed. */
  pushNumber(value: number): void {
    this.newest = value;
    this.keepNewest();
  }

  /** @internal Pushes `values[index]` without boxing it. */
  pushWide(values: BigInt64Array, index: number): void {
    this.bigints[this.claim()] = values[index];
  }

  /** @internal Makes the column fresh in `cycle`, and tells its readers. */
  publish(cycle: number): void {
    if (this.stamp === cycle) return;
    this.stamp = cycle;
    this.notifyReaders();
  }

  /** @internal */
  notifyReaders(): void {
    addAll(this.wakes);
    for (let reader = this.readers; reader !== undefined; reader = reader.next)
      reader.fresh.add(reader.slot, this.stamp);
  }

  /** The value `age` pushes ago, or undefined if the column does not reach that far. */
  get(age: number): ScalarTypes[K] | undefined {
    return reaches(this.length, age) ? this.read(age) : undefined;
  }

  /** A read-only view of the newest `depth` values. */
  window(depth: number = this.capacity): Window<K> {
    return new Window(this, depth);
  }

  /** @internal `get` without the range check. */
  read(age: number): ScalarTypes[K] {
    const back = this.head - 1 - age;
    const index = back < 0 ? back + this.capacity : back;
    if (this.bigints !== NO_BIGINTS) return this.bigints[index] as ScalarTypes[K];
    const value = age === 0 ? this.newest : this.numbers[index];
    return (this.kind === "bool" ? value !== 0 : value) as ScalarTypes[K];
  }

  /** @internal The newest timestamp in whole milliseconds, rounded down. Reading the bigint would allocate. */
  get newestMillis(): number {
    const at = 2 * (this.head || this.capacity);
    const high = this.words[at - 1];
    // 2^32 is 4,294 million and 967,296, so no term here passes 2^53.
    return 4294 * high + Math.floor((967_296 * high + (this.words[at - 2] >>> 0)) / 1e6);
  }

  private keepNewest(): void {
    if (this.capacity === 1) this.runCount++;
    else this.numbers[this.claim()] = this.newest;
  }

  private claim(): number {
    const index = this.head;
    this.head = index + 1 === this.capacity ? 0 : index + 1;
    this.runCount++;
    return index;
  }
}

/** What a node sees of an input: a zero-copy, read-only view, newest first. */
export class Window<K extends ScalarKind = "f64"> {
  readonly #column: Column<K>;
  readonly #depth: number;

  constructor(column: Column<K>, depth: number) {
    this.#column = column;
    this.#depth = depth;
  }

  get length(): number {
    return Math.min(this.#column.length, this.#depth);
  }

  get runCount(): number {
    return this.#column.runCount;
  }

  /** The value `age` pushes ago, or undefined while the input is that cold. */
  get(age: number): ScalarTypes[K] | undefined {
    return reaches(this.length, age) ? this.#column.read(age) : undefined;
  }

  /** Like `get`, for a node that has checked `length`: out of range throws. */
  at(age: number): ScalarTypes[K] {
    if (!reaches(this.length, age)) throw new RangeError(`index ${age} is outside a window of ${this.length} values`);
    return this.#column.read(age);
  }
}

function reaches(length: number, age: number): boolean {
  return age >>> 0 === age && age < length;
}
