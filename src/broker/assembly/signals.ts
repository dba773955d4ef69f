// Targets and rules: the way of placing orders that a strategy's streams have.

import { Order, Position } from "./account-records";
import { checkDistance, refuse } from "./host";
import { account, frozenIn, indexOf, isWeighted, signalsOf, valuesOf } from "./layout";
import { addOrder, intendedSide } from "./orders";
import { FROZEN, Key, NO_LEVEL } from "./protocol";
import { needsSlot } from "./slots";

/** Not a side: the rules ask for nothing. */
const NOTHING = 2;

export function tradesByRules(position: Position): bool {
  return !LEAN && (signalsOf(position).streams & (1 << Key.Target)) === 0;
}

/** Takes what a stream emitted. A signal counts only when its value changes, and a rule only inside the window. */
export function receive(position: Position, key: i32, value: f64): void {
  const signals = signalsOf(position);
  const values = valuesOf(position);
  if (key === Key.Target) {
    if (value !== values[key] || (isWeighted() && value !== 0)) signals.changed = true;
  } else if (key >= Key.Stop) {
    signals.cold &= ~(1 << key);
  } else if (account().started || signals.constants & (1 << key)) {
    const rules = (signals.rules & ~(1 << key)) | (i32(value !== 0) << key);
    if (rules !== signals.rules) signals.changed = true;
    signals.rules = rules;
    if (signals.stale === 1 << key) renew(position);
  }
  values[key] = value;
}

/** The stale rule has emitted. */
export function renew(position: Position): void {
  signalsOf(position).stale = 0;
  signalsOf(position).changed = true;
}

/** A trade has ended without a signal, or was skipped. Its entry rule is stale until it emits in `cycle` or later. */
export function makeStale(position: Position, long: bool, cycle: i32): void {
  if (LEAN) return;
  const signals = signalsOf(position);
  signals.stale = signals.streams & ~signals.constants & (1 << (long ? Key.EnterLong : Key.EnterShort));
  signals.staleFrom = cycle;
}

/** A side that may not be held is flat instead. */
function allowed(side: i32): i32 {
  return side === account().barredSide ? 0 : side;
}

/**
 * Whether the rules place an order, with the orders and the position as they are now. Each argument has a
 * bit for each of up to 64 bars, and so has the answer.
 */
export function rulesAct(position: Position, enterLong: u64, exitLong: u64, enterShort: u64, exitShort: u64): u64 {
  const intended = intendedSide(position);
  const stale = signalsOf(position).stale;
  // An entry rule asks for its side until that is held, with no order against it.
  const held = intended === position.side ? intended : NOTHING;
  const mayBuy = held !== allowed(1) && stale !== 1 << Key.EnterLong;
  const maySell = held !== allowed(-1) && stale !== 1 << Key.EnterShort;
  const long = select<u64>(enterLong & ~enterShort & ~exitLong, 0, mayBuy);
  const short = select<u64>(enterShort & ~enterLong & ~exitShort, 0, maySell);
  const exit = select<u64>(exitLong, 0, intended > 0) | select<u64>(exitShort, 0, intended < 0);
  return long | short | (exit & ~enterLong & ~enterShort);
}

function sideByRules(position: Position): i32 {
  const rules = <u64>signalsOf(position).rules;
  const enterLong = rules >> Key.EnterLong;
  const enterShort = rules >> Key.EnterShort;
  const acts = rulesAct(position, enterLong, rules >> Key.ExitLong, enterShort, rules >> Key.ExitShort) & 1;
  return acts ? allowed(<i32>(enterLong & 1) - <i32>(enterShort & 1)) : NOTHING;
}

/** Whether the next bar may place an order even if no signal changes in it. */
export function mayPlaceOrder(position: Position): bool {
  return tradesByRules(position) && (signalsOf(position).stale !== 0 || sideByRules(position) !== NOTHING);
}

/** Places the order that the signals now ask for, and says whether there was one. One that needs a slot is left as a candidate. */
export function placeOrder(position: Position, cycle: i32, hasBar: bool): bool {
  const signals = signalsOf(position);
  if (!(signals.changed || (!LEAN && signals.waiting) || (hasBar && tradesByRules(position)))) return false;
  if (tradesByRules(position) && !account().started) return false;
  signals.changed = false;
  if (!LEAN) signals.waiting = false;
  // A target may wait for a member's first open, but rules have no share of equity for it until then.
  if (!ONE && (tradesByRules(position) ? position.unlisted : position.delisted)) {
    deferTarget(position);
    return false;
  }
  let target = valuesOf(position)[Key.Target];
  if (tradesByRules(position)) {
    const side = sideByRules(position);
    if (side === NOTHING) return false;
    target = side;
  } else if (!isFinite(target)) {
    refuse(cycle, indexOf(position), Key.Target, target);
  }
  if (target * account().barredSide > 0) target = 0;
  if (!LEAN && signals.cold !== 0 && target !== 0) {
    signals.waiting = true;
    return false;
  }
  if (!ONE && needsSlot(position, target)) {
    deferTarget(position);
    if (hasBar) position.candidate = target;
    return false;
  }
  orderTarget(position, cycle, target);
  return true;
}

export function orderTarget(position: Position, cycle: i32, target: f64): void {
  const order = addOrder(position, cycle);
  order.target = target;
  if (signalsOf(position).hasLevels && target !== 0) sampleLevels(position, order);
}

function sampleLevels(position: Position, order: Order): void {
  order.skipped = false;
  order.stop = sampleLevel(position, order, Key.Stop);
  order.take = sampleLevel(position, order, Key.Take);
  order.trail = sampleLevel(position, order, Key.Trail);
  order.exitAfter = sampleLevel(position, order, Key.ExitAfter);
  order.expireAfter = sampleLevel(position, order, Key.ExpireAfter);
  if (LEAN) return;
  order.stopAt = priceOrNone(valuesOf(position)[Key.StopAt]);
  order.takeAt = priceOrNone(valuesOf(position)[Key.TakeAt]);
  order.risk = sampleLevel(position, order, Key.Risk);
  if (order.risk > 1) refuse(order.cycle, indexOf(position), Key.Risk, order.risk);
  for (let slot = 0; slot < FROZEN; slot++) frozenIn(order)[slot] = valuesOf(position)[Key.Frozen + slot];
  if (SIMPLE) return;
  order.limitEntry = sampleLevel(position, order, Key.LimitEntry);
  order.stopEntry = sampleLevel(position, order, Key.StopEntry);
  if (order.limitEntry !== 0 && order.stopEntry !== 0) refuse(order.cycle, indexOf(position), Key.Count, 0);
}

/** 0 for none. */
export function priceOrNone(value: f64): f64 {
  return isFinite(value) ? value : 0;
}

function sampleLevel(position: Position, order: Order, key: i32): f64 {
  const value = valuesOf(position)[key];
  const isPrice = key === Key.LimitEntry || key === Key.StopEntry;
  if (!(isPrice ? isFinite(value) : value >= 0)) refuse(order.cycle, indexOf(position), key, value);
  if (LEAN) return value;
  if (value === 0 && signalsOf(position).streams & (1 << key)) order.skipped = true;
  return value === NO_LEVEL ? 0 : value;
}

/** Has the host look at the levels that may have been meant as something else. */
export function checkDistances(position: Position, order: Order, price: f64): void {
  checkLevel(position, order.cycle, Key.Stop, order.stop, price);
  checkLevel(position, order.cycle, Key.Take, order.take, price);
  checkLevel(position, order.cycle, Key.Trail, order.trail, price);
  if (LEAN) return;
  checkLevel(position, order.cycle, Key.StopAt, order.stopAt, price);
  checkLevel(position, order.cycle, Key.TakeAt, order.takeAt, price);
}

export function checkLevel(position: Position, cycle: i32, key: i32, level: f64, price: f64): void {
  const signals = signalsOf(position);
  if (!(signals.doubted & (1 << key)) || level === 0) return;
  if (!checkDistance(cycle, indexOf(position), key, level, price)) signals.doubted &= ~(1 << key);
}

/** Has a target asked for again at the next bar. Rules are read at each bar anyway, and weights at each rebalance. */
export function deferTarget(position: Position): void {
  if (!isWeighted() && !tradesByRules(position)) signalsOf(position).waiting = true;
}
