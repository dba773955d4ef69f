// Turns the passing of time into the broker's events. It sees each bar once, in order, so live feeds use it too.

import type { Span } from "../../core/prices.js";
import { addSpan, fromMillis, toMillis } from "../../time/units.js";
import { EventKind } from "../assembly/protocol.js";
import type { BrokerCore, Instrument } from "../core.js";
import type { Terms } from "../terms.js";
import type { Charge, Emit } from "./charge.js";
import { conversion } from "./conversion.js";
import { funding } from "./funding.js";
import { type Rates, shareOver } from "./rates.js";
import { swap } from "./swap.js";

export interface BrokerEvent {
  readonly cycle: number;
  readonly kind: EventKind;
  /** It comes after the cycle's fills, and not before them. */
  readonly isLate?: boolean;
  /** It is for the instruments from `from` up to `to`. */
  readonly from?: number;
  readonly to?: number;
  readonly first?: number;
  readonly second?: number;
}

/** Gives the selected tape some events, in the order in which they happen. */
export function scheduleAll({ exports }: BrokerCore, events: BrokerEvent[]): void {
  const timeOf = ({ cycle, isLate }: BrokerEvent): number => 2 * cycle + (isLate ? 1 : 0);
  events.sort((a, b) => timeOf(a) - timeOf(b) || a.kind - b.kind || (a.from ?? 0) - (b.from ?? 0));
  for (const { cycle, kind, isLate = false, from = 0, to = 0, first = 0, second = 0 } of events) {
    exports.scheduleEvent(cycle, kind, isLate, from, to, first, second);
  }
}

interface Clock {
  readonly charges: readonly Charge[];
  readonly barLength: Span;
  /** The time up to which the charges have been asked. */
  covered: number | undefined;
}

/** A row of the tape: the latest day and start among its bars. */
interface Row {
  readonly day: number;
  readonly time: number;
}

export class CarrySchedule {
  private readonly clocks: readonly Clock[];
  private events: BrokerEvent[] = [];
  private readonly rows = new Map<number, Row>();
  private last: Row | undefined = undefined;
  /** Neighbours that borrow at one rate, as a universe's members do, have one event. */
  private readonly lenders: { rates: Rates; from: number; to: number }[] = [];

  constructor(
    private readonly terms: Terms,
    private readonly instruments: readonly Instrument[],
  ) {
    this.clocks = instruments.map(({ terms: own, barLength }) => ({
      charges: [
        own.swap && swap(own.swap),
        own.funding && funding(own.funding),
        typeof own.convert === "object" && conversion(own.convert),
      ].filter((charge) => typeof charge === "function"),
      barLength: barLength as Span,
      covered: undefined,
    }));
    for (const [index, { terms: own }] of instruments.entries()) {
      const previous = this.lenders.at(-1);
      if (previous && previous.rates === own.borrowRate && previous.to === index) previous.to++;
      else if (own.borrowRate) this.lenders.push({ rates: own.borrowRate, from: index, to: index + 1 });
    }
  }

  /**
   * Takes one of an instrument's bars. What falls inside it is charged to the position that it is held with: the one
   * after its fills if they come at its open, and the one before them if they come at its close.
   */
  addBar(index: number, cycle: number, start: number, day: number): void {
    const known = this.rows.get(cycle);
    if (!known || day > known.day || start > known.time) {
      this.rows.set(cycle, { day: Math.max(day, known?.day ?? day), time: Math.max(start, known?.time ?? start) });
    }
    const { charges, barLength } = this.clocks[index];
    if (this.instruments[index].terms.convert === "inverse") {
      this.events.push({ cycle, kind: EventKind.ConvertAtClose, isLate: true, from: index, to: index + 1 });
    }
    if (charges.length === 0) return;
    this.chargeUntil(start, index, cycle, false);
    const end = toMillis(addSpan(fromMillis(Math.round(start)), barLength));
    this.chargeUntil(end, index, cycle, true);
  }

  /** The events of the bars that were added since the last call. */
  take(): BrokerEvent[] {
    for (const [cycle, row] of [...this.rows].sort(([a], [b]) => a - b)) {
      if (this.last && row.day > this.last.day) this.accrue(cycle, this.last.time, row.day - this.last.day);
      this.last = { day: Math.max(row.day, this.last?.day ?? row.day), time: row.time };
    }
    this.rows.clear();
    const { events } = this;
    this.events = [];
    return events;
  }

  private chargeUntil(time: number, index: number, cycle: number, isEnd: boolean): void {
    const clock = this.clocks[index];
    const isLate = isEnd && !this.terms.fillAtClose;
    const from = clock.covered ?? time;
    clock.covered = Math.max(from, time);
    const emit: Emit = (kind, first, second) => {
      this.events.push({ cycle, kind, isLate, from: index, to: index + 1, first, second });
    };
    for (const charge of clock.charges) charge(from, clock.covered, emit, isEnd);
  }

  /** At a day's first bar, for the days since the last, at the rates of the bar before. */
  private accrue(cycle: number, time: number, days: number): void {
    const { interest, marginRate } = this.terms;
    const share = (rates: Rates | undefined): number => (rates ? shareOver(rates, time, days) : 0);
    if (interest ?? marginRate) {
      this.events.push({ cycle, kind: EventKind.Interest, first: share(interest), second: share(marginRate) });
    }
    for (const { rates, from, to } of this.lenders) {
      this.events.push({ cycle, kind: EventKind.Borrow, from, to, first: share(rates) });
    }
  }
}
