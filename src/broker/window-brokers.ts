// Trading several windows in one pass over the bars, each as if it were the run's only one.

import type { Block } from "../core/block.js";
import type { Behaviour } from "../core/node.js";
import { Lane } from "../engine/block/lane.js";
import { BarField } from "./assembly/protocol.js";
import { BlockBroker, type SharedTape } from "./block-broker.js";
import type { Broker, BrokerWiring } from "./broker.js";

/** A window's cycles; `end` is exclusive. The executor must start a block at each of the two. */
export interface CycleSpan {
  readonly start: number;
  readonly end: number;
}

/** The windows that start in one cycle, which are stages of one account. */
interface Opening {
  readonly tape: SharedTape;
  /** Its windows' numbers. */
  readonly windows: readonly number[];
  readonly end: number;
  /** Whether its tape has been taken over from an earlier one. */
  begun: boolean;
}

/** An input that emits nothing. */
const SILENCE = new Lane(-1);

/** The cycles in which windows start, in order. */
export function startsOf(windows: readonly CycleSpan[]): number[] {
  return [...new Set(windows.map(({ start }) => start))].sort((a, b) => a - b);
}

/** What a batch's sets have in common. Windows that do not overlap take turns with a tape. */
export class WindowPlan {
  /** By the cycle in which they start. */
  readonly openings = new Map<number, Opening>();
  /** It never gets a bar. */
  readonly emptyTape: SharedTape;
  /** The inputs that say nothing to an account before its window. */
  readonly windowedSlots: readonly number[];

  constructor(
    readonly wiring: BrokerWiring,
    readonly windows: readonly CycleSpan[],
  ) {
    const createTape = (): SharedTape => ({ address: wiring.core.createTape(), loaded: -1 });
    const busyUntil = new Map<SharedTape, number>();
    for (const start of startsOf(windows)) {
      const numbers = [...windows.keys()].filter((window) => windows[window].start === start);
      const end = Math.max(...numbers.map((window) => windows[window].end));
      const tape = [...busyUntil].find(([, until]) => until <= start)?.[0] ?? createTape();
      busyUntil.set(tape, end);
      this.openings.set(start, { tape, windows: numbers, end, begun: false });
    }
    this.emptyTape = createTape();
    const days = wiring.instruments.map(({ fields }) => fields[BarField.Day]);
    this.windowedSlots = [wiring.start, ...days];
  }
}

interface OpenAccount {
  readonly opening: Opening;
  readonly broker: BlockBroker;
}

/**
 * One set's accounts, as a node. A window's account exists only in its blocks. It starts as a copy of one that follows
 * every stream but never has a bar, which is all that an account does before its window.
 */
export class WindowBrokers implements Behaviour {
  /** Called as each window ends, with its number. */
  onEnd: (window: number, broker: Broker) => void = () => {};
  private readonly waiting: BlockBroker;
  private open: OpenAccount[] = [];

  constructor(
    private readonly plan: WindowPlan,
    private readonly prepare: (broker: BlockBroker) => BlockBroker,
  ) {
    this.waiting = prepare(new BlockBroker(plan.wiring, plan.emptyTape));
  }

  eval(): void {
    throw new Error("several windows can be traded only a block at a time");
  }

  kernel(block: Block): void {
    const { openings, windows, windowedSlots } = this.plan;
    const { start, end } = block;
    const starting = openings.get(start);
    if (starting) this.open.push(this.openAccount(starting));
    for (const account of this.open) {
      account.broker.kernel(block);
      for (const window of account.opening.windows) if (windows[window].end === end) this.onEnd(window, account.broker);
    }
    this.open = this.open.filter(({ opening }) => opening.end > end);

    const emissions = block.emissions.slice();
    for (const slot of windowedSlots) emissions[slot] = SILENCE;
    this.waiting.kernel({ emissions, start, end, cycle: start });
  }

  private openAccount(opening: Opening): OpenAccount {
    const broker = this.prepare(new BlockBroker(this.plan.wiring, opening.tape));
    if (!opening.begun) broker.rewindTape();
    opening.begun = true;
    broker.inherit(this.waiting);
    return { opening, broker };
  }
}
