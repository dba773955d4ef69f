// Scheduled events: what happens to every account at a known cycle, whatever its strategy does.

import { Position } from "./account-records";
import { convertAt, payBorrowing, payFunding, payInterest, paySwap } from "./carry";
import { closeAtRow } from "./equity";
import { rowsThrough } from "./instrument";
import { account, instrumentOf, positionAt, tape } from "./layout";
import { Event } from "./market-records";
import { markBefore } from "./marking";
import { capacityFor, Slice, sizeOf } from "./memory";
import { EventKind, NEVER } from "./protocol";
import { boundLoss } from "./ruin";

export function eventAt(index: i32): Event {
  return changetype<Event>(changetype<usize>(tape().events) + sizeOf<Event>() * index);
}

/** Adds an event to the block on the tape. The host adds them in order. */
export function scheduleEvent(cycle: i32, kind: i32, isLate: bool, from: i32, to: i32, first: f64, second: f64): void {
  const t = tape();
  if (t.eventCount === t.eventCapacity) {
    const old = t.events;
    t.eventCapacity = capacityFor(t.eventCount + 1);
    t.events = Slice.allocate<u8>(t.eventCapacity * <i32>sizeOf<Event>());
    memory.copy(changetype<usize>(t.events), changetype<usize>(old), sizeOf<Event>() * t.eventCount);
  }
  const event = eventAt(t.eventCount++);
  event.cycle = cycle;
  event.kind = kind;
  event.isLate = isLate;
  event.from = from;
  event.to = to;
  event.first = first;
  event.second = second;
}

/** The first cycle that comes after an event. */
export function cycleAfter(event: Event): i32 {
  return event.cycle + i32(event.isLate);
}

/** The first of the block's cycles that lies in the window, or NEVER. */
export function firstCycleInWindow(): i32 {
  if (account().started) return tape().start;
  for (let index = 0; index < tape().eventCount; index++) {
    if (eventAt(index).kind === EventKind.WindowStart) return eventAt(index).cycle;
  }
  return NEVER;
}

export function startWindow(): void {
  account().started = true;
}

export function applyEvent(event: Event): void {
  if (event.kind === EventKind.WindowStart) startWindow();
  if (LEAN || event.kind === EventKind.WindowStart || account().ruined) return;
  const row = rowsThrough(event.cycle) - 1;
  if (event.kind === EventKind.Interest) {
    markBefore(row);
    payInterest(row, event.first, event.second);
  }
  for (let index = event.from; index < event.to; index++) {
    const position = positionAt(index);
    if (position.side !== 0) applyToHeld(position, event, row);
    else if (event.kind === EventKind.Convert) position.rate = event.first;
  }
}

function applyToHeld(position: Position, event: Event, row: i32): void {
  markBefore(row);
  const kind = event.kind;
  if (kind === EventKind.Borrow) payBorrowing(position, row, event.first);
  else if (kind === EventKind.Swap) paySwap(position, event.first, event.second);
  else if (kind === EventKind.Funding) payFunding(position, row, event.first, event.second !== 0);
  else if (kind === EventKind.Convert) convertAt(position, event.first);
  else convertAt(position, instrumentOf(position).scale / closeAtRow(position, row));
  if (!ONE && kind >= EventKind.Convert) boundLoss(position);
}

/** For the Sim, whose tape holds one cycle. */
export function applyEvents(areLate: bool): void {
  for (let index = 0; index < tape().eventCount; index++) {
    if (eventAt(index).isLate === areLate) applyEvent(eventAt(index));
  }
}
