// The fill rules: what a bar does to one position's orders and entries. Both executors apply these and no others.

import { Entry, Order, Outcome, Position } from "./account-records";
import {
  barsAfter,
  hasNextEntry,
  holdThrough,
  isStoppedAtOnce,
  nextEntry,
  oldestEntry,
  stopOf,
  stopReason,
  takeOf,
} from "./entries";
import { closeTrade, openTrade, resizeTrade } from "./fills";
import { refuse } from "./host";
import { barNumber, cycleOfBar, firstTouch, toTicks } from "./instrument";
import {
  account,
  exposureOf,
  fillsAtClose,
  indexOf,
  instrumentOf,
  isWeighted,
  money,
  outcomeOf,
  signalsOf,
  tradeOf,
} from "./layout";
import { withinLeverage } from "./margin";
import { Prices } from "./market-records";
import { applyMoves, followLanes, hasMovingLevels } from "./moving-levels";
import {
  awaitsOpen,
  cancelOrdersBefore,
  dueOrder,
  hasOrders,
  isResting,
  oldestOrder,
  removeOldestOrder,
} from "./orders";
import { Key, NEVER, Reason } from "./protocol";
import { firstExitBar } from "./quiet-bars";
import { checkDistances, makeStale } from "./signals";
import { inLots, unitsFor } from "./sizing";

/** How much of a bar an entry was held for. */
export enum Entered {
  ByTheOpen,
  OnALimit,
  OnAStop,
}

export function priceAt(prices: Prices, bar: i32, atClose: bool): f64 {
  return (atClose ? prices.close : prices.open)[bar];
}

export function entryPrices(position: Position, order: Order): Prices {
  return select(instrumentOf(position).ask, instrumentOf(position).bid, order.target > 0);
}

/** Starts to settle a bar: fills the order that is due at its open, then a resting one, and tests the exits. */
export function matchBar(position: Position, bar: i32): void {
  if (!SIMPLE && hasMovingLevels(position)) applyMoves(position, instrumentOf(position).opened[bar]);
  const isDue = takeDueOrder(position, bar);
  if (position.side !== 0 && isExpired(position, bar)) {
    if (!isDue || oldestOrder(position).target * position.side > 0) {
      exitTrade(position, position.exit.open[bar], bar, Reason.Time);
    }
  }
  if (isDue) execute(position, bar, false);
  const rests = hasOrders(position) && isResting(oldestOrder(position));
  const entered = rests ? matchResting(position, oldestOrder(position), bar) : Entered.ByTheOpen;
  if (position.side === 0) return;
  const entry = oldestEntry(position);
  // Ruin tests a whole bar itself, in the rare case that it needs the outcome.
  const needsOutcome = entry.armed || account().logged || fillsAtClose() || entered !== Entered.ByTheOpen;
  if (needsOutcome) testExits(position, entry, bar, entered);
}

/** Books the bar's outcome, once the account has been tested for ruin. */
export function finishBar(position: Position, bar: i32): void {
  const outcome = outcomeOf(position);
  position.nextBar = bar + 1;
  if (!outcome.pending) return;
  outcome.pending = false;
  holdThrough(position, max(outcome.best, outcome.worst), min(outcome.best, outcome.worst));
  if (outcome.reason !== Reason.Open) exitTrade(position, outcome.last, bar, outcome.reason);
  // A bar that only the test for ruin settled is not concluded.
  else if (!ONE && hasMovingLevels(position) && tradeOf(position).readsLanes) followLanes(position, bar, bar + 1);
}

/** With fills at the close, a trade's time runs out there. */
export function expireAtClose(position: Position, bar: i32): void {
  if (position.side !== 0 && isExpired(position, bar + 1))
    exitTrade(position, position.exit.close[bar], bar, Reason.Time);
}

function isExpired(position: Position, bar: i32): bool {
  return barNumber(instrumentOf(position), bar) >= oldestEntry(position).deadline;
}

/** Whether an order was placed by the bar's open. The latest such replaces all before it, and so becomes the oldest. */
function takeDueOrder(position: Position, bar: i32): bool {
  if (!hasOrders(position)) return false;
  if (SIMPLE) return true;
  const due = dueOrder(position, bar);
  if (due) cancelOrdersBefore(position, due);
  return due !== null;
}

/** Carries out the oldest order at a bar's open or close. A limit or stop price holds back only the entry. */
export function execute(position: Position, bar: i32, atClose: bool): void {
  const instrument = instrumentOf(position);
  const order = oldestOrder(position);
  const target = order.target;
  if (target * position.side > 0) {
    removeOldestOrder(position);
    if (target !== position.size || isWeighted()) resize(position, order, bar, atClose);
    return;
  }
  const reverses = position.side !== 0;
  const paid = exposureOf(position, money()).costs;
  if (reverses) closeTrade(position, priceAt(position.exit, bar, atClose), bar, Reason.Signal);
  if (!ONE && !isWeighted()) order.equity -= exposureOf(position, money()).costs - paid;
  if (target === 0 || (!LEAN && order.skipped)) {
    removeOldestOrder(position);
    if (target !== 0) skip(position, order, bar, atClose);
    return;
  }
  const price = priceAt(entryPrices(position, order), bar, atClose);
  if (signalsOf(position).doubted) checkDistances(position, order, price / instrument.scale);
  if (SIMPLE || (order.limitEntry === 0 && order.stopEntry === 0)) {
    // A reversal is one fill, whose fee the closing has paid.
    enter(position, order, price, reverses ? 0 : instrument.fee, bar, atClose);
    return;
  }
  order.resting = true;
  order.expiresAt = barsAfter(barNumber(instrument, bar) + i32(atClose), order.expireAfter);
}

function enter(position: Position, order: Order, price: f64, fee: f64, bar: i32, atClose: bool): void {
  removeOldestOrder(position);
  if (isStoppedAtOnce(position, order, price)) {
    skip(position, order, bar, atClose);
    return;
  }
  if (!LEAN && order.risk > 0 && order.stop + order.trail === 0 && order.stopAt === 0) {
    refuse(order.cycle, indexOf(position), Key.StopAt, 0);
  }
  const units = withinLeverage(position, order, unitsFor(position, order, price, fee), price, atClose);
  if (units !== 0) openTrade(position, order, units, price, fee, bar, atClose);
}

function skip(position: Position, order: Order, bar: i32, atClose: bool): void {
  account().skipped++;
  makeStale(position, order.target > 0, cycleOfBar(instrumentOf(position), bar) + i32(atClose));
}

function resize(position: Position, order: Order, bar: i32, atClose: bool): void {
  const instrument = instrumentOf(position);
  const mark = priceAt(position.exit, bar, atClose);
  // The trade keeps its stop, so one that was sized by risk keeps its units for each 1 of target.
  let units =
    !LEAN && signalsOf(position).streams & (1 << Key.Risk)
      ? position.side * inLots(instrument, abs((position.units * order.target) / position.size))
      : unitsFor(position, order, mark, instrument.fee);
  if (!LEAN && abs(units) > abs(position.units)) {
    const added = withinLeverage(position, order, units - position.units, mark, atClose);
    if (added !== units - position.units) units = position.units + added;
  }
  const price = priceAt(units > position.units ? instrument.ask : instrument.bid, bar, atClose);
  if (units === 0) closeTrade(position, mark, bar, Reason.Signal);
  else resizeTrade(position, order.target, units, price, bar, Reason.Signal);
}

/** Closes the trade without a signal. */
function exitTrade(position: Position, price: f64, bar: i32, reason: Reason): void {
  if (!LEAN) makeStale(position, position.side > 0, cycleOfBar(instrumentOf(position), bar));
  closeTrade(position, price, bar, reason);
}

/** A buy limit and a sell stop lie below the market; the other two above it. */
export function waitsForFall(order: Order): bool {
  return order.target > 0 === (order.limitEntry !== 0);
}

export function restingLevel(position: Position, order: Order): f64 {
  return toTicks(instrumentOf(position), order.limitEntry + order.stopEntry);
}

export function reaches(position: Position, order: Order, bar: i32): bool {
  const prices = entryPrices(position, order);
  const level = restingLevel(position, order);
  return waitsForFall(order) ? prices.low[bar] <= level : prices.high[bar] >= level;
}

/** Where a resting order fills in a bar that reaches it: at the open after a gap, otherwise at its price. */
export function restingPrice(position: Position, order: Order, bar: i32): f64 {
  const open = entryPrices(position, order).open[bar];
  return waitsForFall(order) ? min(open, restingLevel(position, order)) : max(open, restingLevel(position, order));
}

export function enteredAt(position: Position, order: Order, price: f64, bar: i32): Entered {
  if (price === entryPrices(position, order).open[bar]) return Entered.ByTheOpen;
  return order.limitEntry !== 0 ? Entered.OnALimit : Entered.OnAStop;
}

function matchResting(position: Position, order: Order, bar: i32): Entered {
  if (!reaches(position, order, bar)) {
    if (barNumber(instrumentOf(position), bar) + 1 >= order.expiresAt) removeOldestOrder(position);
    return Entered.ByTheOpen;
  }
  const price = restingPrice(position, order, bar);
  enter(position, order, price, instrumentOf(position).fee, bar, false);
  return enteredAt(position, order, price, bar);
}

/** Ends the trade within the bar. Its best price may have come later. */
export function endAt(outcome: Outcome, price: f64, reason: Reason): void {
  outcome.worst = outcome.best = outcome.last = price;
  outcome.reason = reason;
}

/** Tests the bar against the stop and the take. What the bar leaves open is settled against the trader. */
export function testExits(position: Position, entry: Entry, bar: i32, entered: Entered): void {
  const outcome = outcomeOf(position);
  const exit = position.exit;
  const side = <f64>position.side;
  const worst = select(exit.low, exit.high, side > 0)[bar];
  const extreme = select(exit.high, exit.low, side > 0)[bar];
  const close = exit.close[bar];
  // A limit fills on the way down from the bar's best price, so only the close is sure to have come after it.
  const best = entered === Entered.OnALimit ? close : extreme;
  const open = entered === Entered.ByTheOpen ? exit.open[bar] : position.firstPrice;
  outcome.pending = true;
  outcome.first = open;
  outcome.worst = worst;
  outcome.best = best;
  outcome.last = close;
  outcome.reason = Reason.Open;
  if (!entry.armed) return;

  const stop = side * stopOf(position, entry) + entry.slack;
  const take = side * takeOf(position, entry) - entry.slack;
  const reachesTake = side * extreme >= take;
  if (side * open <= stop) {
    endAt(outcome, open, stopReason(position, entry));
  } else if (side * open >= take) {
    endAt(outcome, open, Reason.Take);
  } else if (side * worst <= stop) {
    // The worst price may have come before a stop entry.
    if (reachesTake || (entered === Entered.OnAStop && side * close > stop)) account().ambiguous++;
    endAt(outcome, stopOf(position, entry), stopReason(position, entry));
  } else if (side * best >= take) {
    endAt(outcome, takeOf(position, entry), Reason.Take);
    outcome.worst = worst;
  } else if (reachesTake) {
    account().ambiguous++;
  }
}

/** The first of these bars in which `matchBar` may do anything, or `to`. */
export function firstBusyBar(position: Position, from: i32, to: i32): i32 {
  if (awaitsOpen(position)) return from;
  let end = to;
  for (let order = position.firstOrder; !SIMPLE && order; order = order!.next) {
    end = firstFillBar(position, order, from, end);
  }
  if (position.side === 0) return end;
  for (let entry = oldestEntry(position); ; entry = nextEntry(entry)) {
    end = firstExitBar(position, entry, from, end);
    if (!hasNextEntry(entry)) break;
  }
  return end;
}

function firstFillBar(position: Position, order: Order, from: i32, to: i32): i32 {
  const expiry = order.expiresAt;
  const end = expiry === NEVER ? to : min(to, max(from, expiry - 1 - instrumentOf(position).earlierBars));
  if (end === from) return from;
  const level = restingLevel(position, order);
  const falls = waitsForFall(order);
  return firstTouch(entryPrices(position, order), falls ? level : -Infinity, falls ? Infinity : level, from, end);
}
