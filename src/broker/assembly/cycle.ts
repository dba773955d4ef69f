// One cycle of an account, over the positions that are due in it: those with a bar, a signal or a trigger.

import { Book, Position } from "./account-records";
import { settleListing } from "./delisting";
import { equityAt } from "./equity";
import {
  account,
  curveOf,
  fillsAtClose,
  hasMoney,
  instrumentCount,
  isScripted,
  isWeighted,
  money,
  positionAt,
  signalsOf,
} from "./layout";
import { markBefore } from "./marking";
import { execute, expireAtClose, finishBar, matchBar } from "./matching";
import { Slice } from "./memory";
import { followStreams, hasMovingLevels } from "./moving-levels";
import { cancelOrders, cancelOrdersBefore, newestOrder } from "./orders";
import { testRuinAtClose, testRuinInBars } from "./ruin";
import { closeExpired, executeOrders, matchScriptBar } from "./script/matching";
import { deferTarget, orderTarget, placeOrder } from "./signals";
import { equalShare } from "./sizing";
import { entersAtOpen, freeSlots, goesBefore, slotCount, slotsLeft } from "./slots";
import { awaitsValuation, cutWeights, fillingOrder, valueOrders } from "./weights";

/** The instruments that are due, in order. ONE instrument always is. */
let dueList = changetype<Slice<i32>>(0);
let dueLength = 0;

export function resetDue(): void {
  if (!ONE) dueList = Slice.allocate<i32>(instrumentCount());
  dueLength = 0;
}

export function dueCount(): i32 {
  return ONE ? 1 : dueLength;
}

export function dueAt(place: i32): Position {
  return positionAt(ONE ? 0 : dueList[place]);
}

/** Instruments nearly always come in order, so this seldom moves any. */
export function makeDue(position: Position): void {
  if (ONE || position.due) return;
  position.due = true;
  let place = dueLength++;
  for (; place > 0 && dueList[place - 1] > position.index; place--) dueList[place] = dueList[place - 1];
  dueList[place] = position.index;
}

export function clearDue(): void {
  for (let place = 0; !ONE && place < dueLength; place++) {
    dueAt(place).due = false;
    dueAt(place).bar = -1;
  }
  dueLength = 0;
}

/** The first half of a cycle that has a row, before the strategy runs: settles the bars. */
export function settleRow(row: i32): void {
  if (ONE) match(positionAt(0), row);
  else account().row = row;
  for (let place = 0; !ONE && place < dueLength; place++) settleListing(dueAt(place), row);
  for (let place = 0; isWeighted() && place < dueLength; place++) if (awaitsValuation(dueAt(place))) valueOrders(row);
  if (isWeighted()) limitWeights(false);
  if (!ONE && slotCount(positionAt(0)) > 0) dropEntriesWithoutSlots();
  for (let place = 0; !ONE && place < dueLength; place++) {
    if (dueAt(place).bar >= 0) match(dueAt(place), dueAt(place).bar);
  }
  if (hasMoney()) testRuinInBars(row);
  if (ONE) finish(positionAt(0), row);
  for (let place = 0; !ONE && place < dueLength; place++) {
    if (dueAt(place).bar >= 0) finish(dueAt(place), dueAt(place).bar);
  }
}

function limitWeights(atClose: bool): void {
  if (account().leverage === 0) return;
  let fills = false;
  for (let place = 0; place < dueLength && !fills; place++) fills = fillingOrder(dueAt(place), atClose) !== null;
  if (fills) cutWeights(atClose);
}

/** An exit that has no bar to fill in keeps its slot after all, so the entries that were admitted last are not made. */
function dropEntriesWithoutSlots(): void {
  for (let place = 0; place < dueLength; place++) {
    const position = dueAt(place);
    if (!entersAtOpen(position)) continue;
    // Nearly always there is room for all.
    if (slotsLeft(account().admissions) >= 0) return;
    if (slotsLeft(position.admission) >= 0) continue;
    cancelOrders(position);
    deferTarget(position);
  }
}

function match(position: Position, bar: i32): void {
  if (isScripted()) matchScriptBar(position, bar);
  else matchBar(position, bar);
}

function finish(position: Position, bar: i32): void {
  finishBar(position, bar);
  if (fillsAtClose() && isScripted()) closeExpired(position, bar, true);
  else if (fillsAtClose()) expireAtClose(position, bar);
}

/** The second half: places the orders that the strategy asked for. `row` is −1 if the cycle has none. */
export function concludeCycle(cycle: i32, row: i32): void {
  const testsRuin = hasMoney() && row >= 0;
  if (testsRuin && !fillsAtClose()) testRuinAtClose(row);
  if (hasMoney() && account().ruined) return;
  // Read before any fill at this close, so that the order of the instruments does not matter.
  const equity = !ONE && hasMoney() ? worthAt(money(), row) : 0;
  if (ONE) decide(positionAt(0), cycle, row, equity);
  for (let place = 0; !ONE && place < dueLength; place++) decide(dueAt(place), cycle, dueAt(place).bar, equity);
  if (!ONE && slotCount(positionAt(0)) > 0) admitCandidates(cycle, equity);
  if (isWeighted() && fillsAtClose() && row >= 0) rebalanceAtClose();
  if (testsRuin && fillsAtClose()) testRuinAtClose(row);
}

/** In a cycle without a row, every earlier row must have been marked. */
export function worthAt(book: Book, row: i32): f64 {
  if (row < 0) return curveOf(book).last;
  if (!ONE) markBefore(row);
  return equityAt(book, row);
}

function decide(position: Position, cycle: i32, bar: i32, equity: f64): void {
  if (isScripted()) {
    if (fillsAtClose() && bar >= 0) executeOrders(position, bar, cycle, true);
    return;
  }
  if (hasMovingLevels(position)) followStreams(position, cycle, bar >= 0);
  if (placeOrder(position, cycle, bar >= 0)) sendOrder(position, bar, equity);
}

/** Gives the free slots to the best of the entries that this cycle asks for, once its exits are decided. */
function admitCandidates(cycle: i32, equity: f64): void {
  let best = bestCandidate();
  for (let free = best ? freeSlots() : 0; best && free > 0; free--) {
    orderTarget(best, cycle, best.candidate);
    best.candidate = 0;
    best.admission = ++account().admissions;
    signalsOf(best).waiting = false;
    sendOrder(best, best.bar, equity);
    best = bestCandidate();
  }
  for (let place = 0; place < dueLength; place++) dueAt(place).candidate = 0;
}

function bestCandidate(): Position | null {
  let best: Position | null = null;
  for (let place = 0; place < dueLength; place++) {
    const position = dueAt(place);
    if (position.candidate !== 0 && (!best || goesBefore(position, best))) best = position;
  }
  return best;
}

/** Sends the newest order to the market. */
function sendOrder(position: Position, bar: i32, equity: f64): void {
  const order = newestOrder(position);
  const fillsNow = fillsAtClose() && bar >= 0;
  if (!ONE) order.equity = isWeighted() && !fillsNow ? NaN : equity;
  if (!ONE) order.share = isWeighted() ? 1 : equalShare(position);
  if (fillsNow || !account().started) cancelOrdersBefore(position, order);
  if (fillsNow && !isWeighted()) execute(position, bar, true);
}

/** Weights fill once all are ordered, since the leverage cuts them together. */
function rebalanceAtClose(): void {
  limitWeights(true);
  for (let place = 0; place < dueLength; place++) {
    if (fillingOrder(dueAt(place), true)) execute(dueAt(place), dueAt(place).bar, true);
  }
}
