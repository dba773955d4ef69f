// Ruin and margin calls: the money falls to zero, or to what the positions require, inside a bar or at a close.

import { Position } from "./account-records";
import { oldestEntry } from "./entries";
import { closeAtRow, equityAt, isHeld, nextHeld } from "./equity";
import { closeTrade } from "./fills";
import { barAtRow, rangeOf } from "./instrument";
import {
  account,
  curveOf,
  exposureOf,
  instrumentCount,
  instrumentOf,
  money,
  outcomeOf,
  positionAt,
  tape,
} from "./layout";
import { freeGain, freeSlope, maintenance, requirementAt } from "./margin";
import { markBefore } from "./marking";
import { Entered, endAt, finishBar, testExits } from "./matching";
import { cancelOrders } from "./orders";
import { Reason } from "./protocol";
import { catchUp } from "./quiet-bars";
import { highOf, lowOf } from "./range-table";
import { makeStale } from "./signals";

/** More than rounding can put between a bound on the money and the money itself, as a share of the peak. */
const MARGIN = 1e-9;
/** Less than this share of the peak is what rounding left of nothing. */
const DUST = 1e-11;

function mayBeZero(least: f64): bool {
  return least <= MARGIN * curveOf(money()).peak;
}

function leastGain(position: Position): f64 {
  return min(freeGain(position, position.exit.lowest), freeGain(position, position.exit.highest));
}

/** For ONE instrument: false if no price of the block can ruin the account as it stands. */
export function mayBeRuined(position: Position): bool {
  return mayBeZero(money().settled + leastGain(position));
}

/** Renews a position's part in the account's `leastValue`. */
export function boundLoss(position: Position): void {
  const least = leastGain(position);
  account().leastValue += least - position.leastValue;
  position.leastValue = least;
}

/** `mayBeRuined`, for many instruments. */
export function isAtRisk(): bool {
  return mayBeZero(money().settled + account().leastValue);
}

/** For ONE instrument: a bar, up to `to`, before which there is no ruin. */
export function firstRiskyBar(position: Position, from: i32, to: i32): i32 {
  let end = to;
  for (; end > from; end = from + ((end - from) >> 1)) {
    const range = rangeOf(position.exit, from, end);
    const worst = position.side > 0 ? lowOf(range) : highOf(range);
    if (!mayBeZero(money().settled + freeGain(position, worst))) break;
  }
  return end;
}

function worstPrice(position: Position, bar: i32): f64 {
  return (position.side > 0 ? position.exit.low : position.exit.high)[bar];
}

/** The money if every position with a bar in the row were at that bar's worst. */
function leastEquity(row: i32): f64 {
  const t = tape();
  if (ONE) return money().settled + freeGain(positionAt(0), worstPrice(positionAt(0), row));
  markBefore(row);
  let least = equityAt(money(), row) - requirementAt(row);
  for (let arrival = t.firstArrival[row]; arrival < t.firstArrival[row + 1]; arrival++) {
    if (!isHeld(t.arrivalInstrument[arrival])) continue;
    const position = positionAt(t.arrivalInstrument[arrival]);
    const bar = t.arrivalBar[arrival];
    least += freeSlope(position) * (worstPrice(position, bar) - position.exit.close[bar]);
  }
  return least;
}

/** Closes the account if one of the row's bars takes its money to zero. Their outcomes must still be pending. */
export function testRuinInBars(row: i32): void {
  if (ONE && !mayBeRuined(positionAt(0))) return;
  if (account().held > 0 && mayBeZero(leastEquity(row))) settleRiskyRow(row);
}

function settleRiskyRow(row: i32): void {
  const t = tape();
  for (let arrival = t.firstArrival[row]; arrival < t.firstArrival[row + 1]; arrival++) {
    const position = positionAt(t.arrivalInstrument[arrival]);
    if (position.side === 0 || outcomeOf(position).pending) continue;
    catchUp(position, t.arrivalBar[arrival]);
    testExits(position, oldestEntry(position), t.arrivalBar[arrival], Entered.ByTheOpen);
  }
  const ruined = findRuin(row);
  for (let arrival = t.firstArrival[row]; arrival < t.firstArrival[row + 1]; arrival++) {
    finishBar(positionAt(t.arrivalInstrument[arrival]), t.arrivalBar[arrival]);
  }
  if (ruined) liquidate(row);
}

function markOf(position: Position, row: i32): f64 {
  return outcomeOf(position).pending ? outcomeOf(position).last : closeAtRow(position, row);
}

/**
 * Tries each position at its worst, with the others at their marks. Of those that ruin the account, the one that
 * lost most in its bar has its outcome changed to end where the money does.
 */
function findRuin(row: i32): bool {
  let atMarks = money().settled;
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    atMarks += freeGain(positionAt(index), markOf(positionAt(index), row));
  }
  let culprit = -1;
  let mostLost = -1.0;
  let left = 0.0;
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    const position = positionAt(index);
    const outcome = outcomeOf(position);
    if (!outcome.pending) continue;
    const others = account().held === 1 ? money().settled : atMarks - freeGain(position, outcome.last);
    const atWorst = others + freeGain(position, outcome.worst);
    const lost = exposureOf(position, money()).slope * (outcome.first - outcome.worst);
    if (atWorst > 0 || lost < mostLost) continue;
    // The order of the instruments must not decide a tie.
    if (lost === mostLost && outcome.first < outcomeOf(positionAt(culprit)).first) continue;
    culprit = index;
    mostLost = lost;
    left = atWorst;
  }
  if (culprit >= 0) endWithTheMoney(positionAt(culprit), left);
  return culprit >= 0;
}

/** The price at which no money is left, given what is left at another. */
export function ruinLevel(price: f64, left: f64, slope: f64): f64 {
  const exact = price - left / slope;
  return abs(exact - nearest(exact)) < 1e-3 ? nearest(exact) : exact;
}

function endWithTheMoney(position: Position, leftAtWorst: f64): void {
  const outcome = outcomeOf(position);
  const level = ruinLevel(outcome.worst, leftAtWorst, freeSlope(position));
  if (outcome.reason === Reason.Take && outcome.worst !== outcome.last) account().ambiguous++;
  endAt(outcome, position.side > 0 ? min(level, outcome.first) : max(level, outcome.first), liquidationReason());
}

/** The costs of a fill can take what the bar left. */
export function testRuinAtClose(row: i32): void {
  if (account().ruined || (ONE && !mayBeRuined(positionAt(0)))) return;
  if (!ONE) markBefore(row);
  if (equityAt(money(), row) <= requirementAt(row)) liquidate(row, true);
}

/**
 * Closes every position at its last close, and cancels every order. With money left, the account goes on.
 * `afterSignals` says that the row's signals have been read, so that only a later one renews an entry rule.
 */
export function liquidate(row: i32, afterSignals: bool = false): void {
  for (let index = 0; index < instrumentCount(); index++) {
    const position = positionAt(index);
    cancelOrders(position);
    if (position.side === 0) continue;
    const bar = barAtRow(instrumentOf(position), row);
    catchUp(position, bar + 1);
    makeStale(position, position.side > 0, tape().cycles[row] + i32(afterSignals));
    closeTrade(position, position.exit.close[bar], bar, liquidationReason());
  }
  if (abs(money().settled) < DUST * curveOf(money()).peak) money().settled = 0;
  account().ruined = maintenance() === 0 || money().settled <= 0;
}

export function liquidationReason(): Reason {
  return maintenance() > 0 ? Reason.Margin : Reason.Ruin;
}
