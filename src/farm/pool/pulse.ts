const [CANCELLED, BEAT, SET, GROUP] = [0, 1, 2, 3];

/** A step of a task that is a user's code. */
export interface Suspect {
  readonly set: number;
  readonly group: number;
}

/**
 * A few shared words between a task and the coordinator. A busy worker receives no messages and a dead
 * one sends none, so cancelling and finding what it was running both go through here.
 */
export class Pulse {
  constructor(readonly words: Int32Array = new Int32Array(new SharedArrayBuffer(16))) {}

  get cancelled(): boolean {
    return Atomics.load(this.words, CANCELLED) === 1;
  }

  /** Moves whenever a user's code is entered. */
  get beat(): number {
    return Atomics.load(this.words, BEAT);
  }

  /** The user's code that is running now, if any. */
  get suspect(): Suspect | undefined {
    const set = Atomics.load(this.words, SET) - 1;
    return set < 0 ? undefined : { set, group: Atomics.load(this.words, GROUP) };
  }

  cancel(): void {
    Atomics.store(this.words, CANCELLED, 1);
  }

  enter(set: number, group: number): void {
    this.words[GROUP] = group;
    this.words[SET] = set + 1;
    this.words[BEAT]++;
  }

  leave(): void {
    this.words[SET] = 0;
  }
}
