// The block executor's way through a block. It visits only the cycles in which something may happen, and in each only
// the positions that it may happen to. There it applies the rules that the Sim applies in every cycle.

import { Position } from "./account-records";
import { clearAgenda, earliestVisit, planVisit, takeVisit } from "./agenda";
import { finishSignals, nextSignal, readSignals, startSignals } from "./block-signals";
import { clearDue, concludeCycle, dueAt, dueCount, makeDue, settleRow } from "./cycle";
import { nextLapse } from "./delisting";
import { applyEvent, cycleAfter, eventAt } from "./events";
import { barsThrough, cycleOfBar, rowsThrough } from "./instrument";
import { account, hasMoney, instrumentAt, instrumentCount, instrumentOf, positionAt, signalsOf, tape } from "./layout";
import { maintenance } from "./margin";
import { Instrument } from "./market-records";
import { markBefore } from "./marking";
import { firstBusyBar } from "./matching";
import { hasMovingLevels } from "./moving-levels";
import { NEVER } from "./protocol";
import { catchUp } from "./quiet-bars";
import { boundLoss, firstRiskyBar, isAtRisk, mayBeRuined, testRuinAtClose } from "./ruin";
import { tradesByRules } from "./signals";

/** Takes the selected account through the block on the tape, which ends before the cycle `end`. */
export function skipThroughBlock(end: i32): void {
  startBlock();
  clearAgenda();
  for (let index = 0; index < instrumentCount(); index++) {
    startSignals(positionAt(index));
    if (!ONE && !account().ruined) planVisit(index, nextVisit(positionAt(index)));
  }
  let from = tape().start;
  for (let event = 0; event <= tape().eventCount; event++) {
    const isLast = event === tape().eventCount;
    const to = isLast ? end : cycleAfter(eventAt(event));
    if (ONE) visitOne(to);
    else visitMany(from, to);
    // The quiet bars before an event must not be searched for ruin with the money that it leaves.
    if (ONE && !LEAN && !isLast && positionAt(0).side !== 0) {
      catchUp(positionAt(0), barsThrough(instrumentAt(0), to - 1));
    }
    if (!isLast) applyEvent(eventAt(event));
    from = to;
  }
  finishBlock();
  for (let index = 0; index < instrumentCount(); index++) finishSignals(positionAt(index), end);
}

export function startBlock(): void {
  const a = account();
  a.marked = a.nextDay = 0;
  a.leastValue = 0;
  for (let index = 0; index < instrumentCount(); index++) {
    positionAt(index).nextBar = 0;
    positionAt(index).leastValue = 0;
    positionAt(index).lapsesSeen = 0;
  }
}

export function finishBlock(): void {
  markBefore(tape().rows);
  for (let index = 0; index < instrumentCount(); index++) catchUp(positionAt(index), instrumentAt(index).bars);
}

/** The first of a position's bars, up to `end`, in which something may fill or the account be ruined. */
export function firstBarToSettle(position: Position, end: i32): i32 {
  const next = position.nextBar;
  if (!ONE && hasMoney()) boundLoss(position);
  if (next >= end) return end;
  const busy = firstBusyBar(position, next, end);
  return ONE && hasMoney() && mayBeRuined(position) ? firstRiskyBar(position, next, busy) : busy;
}

/** The first cycle that has not been visited in which something may happen to a position. */
function nextVisit(position: Position): i32 {
  const instrument = instrumentOf(position);
  let signal = min(nextSignal(position), nextLapse(position));
  const awaitsBar = position.unlisted || signalsOf(position).waiting;
  if (awaitsBar && position.nextBar < instrument.bars) signal = min(signal, cycleOfBar(instrument, position.nextBar));
  const end = signal === NEVER ? instrument.bars : barsThrough(instrument, signal);
  const busy = firstBarToSettle(position, end);
  return busy < end ? cycleOfBar(instrument, busy) : signal;
}

/** Whether the last of an instrument's first `bars` bars came in this cycle. */
function hasBarIn(instrument: Instrument, bars: i32, cycle: i32): bool {
  return (ONE && tape().dense) || (bars > 0 && cycleOfBar(instrument, bars - 1) === cycle);
}

/** With one position there is nothing to put in order, and half a visit is often enough. */
function visitOne(to: i32): void {
  const position = positionAt(0);
  const instrument = instrumentOf(position);
  while (!(hasMoney() && account().ruined)) {
    const signal = nextSignal(position);
    const end = signal === NEVER ? instrument.bars : rowsThrough(signal);
    const busy = firstBarToSettle(position, end);
    const cycle = busy < end ? cycleOfBar(instrument, busy) : signal;
    if (cycle >= to) return;
    let row = busy;
    if (busy < end) {
      catchUp(position, busy);
      settleRow(busy);
      if (cycle < signal && !tradesByRules(position) && !hasMovingLevels(position)) {
        if (hasMoney()) testRuinAtClose(row);
        continue;
      }
    } else {
      catchUp(position, end);
      row = hasBarIn(instrument, end, cycle) ? end - 1 : -1;
    }
    readSignals(position, cycle);
    concludeCycle(cycle, row);
  }
}

function visitMany(from: i32, to: i32): void {
  const t = tape();
  let rows = from === t.start ? 0 : rowsThrough(from - 1);
  while (!account().ruined) {
    const isRisky = rows < t.rows && hasMoney() && (maintenance() > 0 || isAtRisk());
    const cycle = min(earliestVisit(), isRisky ? t.cycles[rows] : NEVER);
    if (cycle >= to) return;
    rows = rowsThrough(cycle);
    const row = rows > 0 && t.cycles[rows - 1] === cycle ? rows - 1 : -1;
    // A margin call closes every position, and changes what each waits for.
    for (let index = 0; maintenance() > 0 && index < instrumentCount(); index++) {
      if (index === 0) clearAgenda();
      planVisit(index, cycle);
    }
    while (earliestVisit() === cycle) {
      const position = positionAt(takeVisit());
      position.bar = arrive(position, cycle);
      makeDue(position);
    }
    if (row >= 0) settleRow(row);
    else markBefore(rows);
    for (let place = 0; place < dueCount(); place++) readSignals(dueAt(place), cycle);
    concludeCycle(cycle, row);
    for (let place = 0; place < dueCount(); place++) planVisit(dueAt(place).index, nextVisit(dueAt(place)));
    clearDue();
  }
}

/** Passes over the quiet bars before a cycle, and returns the position's bar in it, or −1. */
function arrive(position: Position, cycle: i32): i32 {
  const instrument = instrumentOf(position);
  const through = barsThrough(instrument, cycle);
  const hasBar = hasBarIn(instrument, through, cycle);
  catchUp(position, through - i32(hasBar));
  position.lapsing = nextLapse(position) === cycle;
  position.lapsesSeen += i32(position.lapsing);
  return hasBar ? through - 1 : -1;
}
