// What a script's order does to a position: it closes the oldest entries on the other side, and opens with the rest.

import { Entry, Position } from "../account-records";
import { addEntry, isStoppedAtOnce, nextEntry, oldestEntry, removeEntry } from "../entries";
import { closeTrade, openTrade, resizeTrade } from "../fills";
import { barNumber } from "../instrument";
import { account, exposureOf, hasMoney, instrumentOf, money } from "../layout";
import { withinLeverage } from "../margin";
import { entryPrices } from "../matching";
import { removeOrder } from "../orders";
import { Action, Reason } from "../protocol";
import { equityFor, inLots, unitsFor } from "../sizing";
import { ScriptEntry, ScriptOrder } from "./records";

/** An amount within this share of a short decimal is that decimal. */
const ROUNDING = 1e-12;
/** Less than this share of the most that a trade held is what many roundings left. It is never kept or traded. */
const DUST = 1e-10;

/** Sums of sizes such as 0.1 stay the decimals that they are. */
function snapped(amount: f64): f64 {
  const decimal = nearest(amount * 1e9) / 1e9;
  return abs(amount - decimal) <= ROUNDING * amount ? decimal : amount;
}

/** Fills an order to buy or sell. `within` says that the price is not the bar's open. */
export function fillOrder(
  position: Position,
  order: ScriptOrder,
  price: f64,
  bar: i32,
  within: bool,
  atClose: bool,
): void {
  const side = order.target > 0 ? 1 : -1;
  const id = order.id;
  const bySize = order.action === Action.Size;
  let fee = instrumentOf(position).fee;
  removeOrder(position, order);
  position.cause = id;
  const skipped = isStoppedAtOnce(position, order, price);
  // Such a stop gives a risk no size, so it closes nothing either.
  const hasNoSize = skipped && order.action === Action.Risk;
  // On quotes, an order adds at one side while what is held is worth the other.
  const mark =
    position.side === side ? price + position.exit.open[bar] - entryPrices(position, order).open[bar] : price;
  let left = bySize ? order.amount : unitsOrdered(position, order, price, mark);
  if (position.side === -side && !hasNoSize) {
    const paid = exposureOf(position, money()).costs;
    left = takeFromOldest(position, left, bySize);
    if (bookEntries(position, price, bar, Reason.Signal)) cancelGroup(position, order.group);
    if (left === 0) return;
    order.equity -= exposureOf(position, money()).costs - paid;
    // A reversal is one fill, whose fee the closing has paid.
    fee = 0;
  }
  if (side === account().barredSide) return;
  if (skipped) {
    account().skipped++;
    return;
  }
  order.target = side * (bySize ? left : 1);
  const wanted = bySize ? unitsFor(position, order, price, fee, mark) : side * left;
  const units = withinLeverage(position, order, wanted, price, atClose);
  if (units === 0 || (hasMoney() && equityFor(position, order, mark) <= 0)) return;
  open(position, order, id, units, price, fee, bar, within, atClose);
  cancelGroup(position, order.group);
}

function unitsOrdered(position: Position, order: ScriptOrder, price: f64, mark: f64): f64 {
  if (order.action === Action.Units) return inLots(instrumentOf(position), order.amount);
  return abs(unitsFor(position, order, price, 0, mark));
}

function open(
  position: Position,
  order: ScriptOrder,
  id: i32,
  units: f64,
  price: f64,
  fee: f64,
  bar: i32,
  within: bool,
  atClose: bool,
): void {
  const number = barNumber(instrumentOf(position), bar);
  if (position.side === 0) {
    openTrade(position, order, units, price, fee, bar, atClose);
  } else {
    const size = copysign(snapped(abs(position.size + order.target)), units);
    addEntry(position, order, price, number + i32(atClose));
    resizeTrade(position, size, copysign(snapped(abs(position.units + units)), units), price, bar, Reason.Signal);
  }
  const entry = changetype<ScriptEntry>(position.lastEntry);
  entry.id = id;
  entry.size = abs(order.target);
  entry.units = abs(units);
  entry.price = price;
  entry.firstWholeBar = number + i32(within);
}

function cancelGroup(position: Position, group: i32): void {
  for (let order = position.firstOrder; group !== 0 && order; ) {
    const next = order.next;
    if (changetype<ScriptOrder>(order).group === group) removeOrder(position, order);
    order = next;
  }
}

/** Takes a size, or units, from the oldest entries, and returns how much of it they did not have. */
function takeFromOldest(position: Position, amount: f64, bySize: bool): f64 {
  const dust = DUST * max(amount, bySize ? position.largestSize : position.mostUnits);
  let left = amount;
  while (left > 0 && position.firstEntry) {
    const entry = changetype<ScriptEntry>(oldestEntry(position));
    const held = bySize ? entry.size : entry.units;
    shrink(position, entry, left / held);
    left = left - held <= dust ? 0 : snapped(left - held);
  }
  return left;
}

/** Takes a share from an entry, in whole lots. */
function shrink(position: Position, entry: ScriptEntry, share: f64): void {
  if ((1 - share) * entry.units <= DUST * position.mostUnits) {
    removeEntry(position, entry);
    return;
  }
  const exact = snapped(share * entry.units);
  const units = hasMoney() ? inLots(instrumentOf(position), exact) : exact;
  entry.size = snapped(entry.size - entry.size * (units / entry.units));
  entry.units = snapped(entry.units - units);
}

export function closeEntry(position: Position, entry: Entry, share: f64, price: f64, bar: i32, reason: Reason): void {
  position.cause = entry.id;
  shrink(position, changetype<ScriptEntry>(entry), share);
  bookEntries(position, price, bar, reason);
}

/** Books the fill that brings the position down to what its entries now hold, and says whether there was one. */
function bookEntries(position: Position, price: f64, bar: i32, reason: Reason): bool {
  if (!position.firstEntry) {
    closeTrade(position, price, bar, reason);
    return true;
  }
  let size = 0.0;
  let units = 0.0;
  for (let entry = oldestEntry(position); changetype<usize>(entry) !== 0; entry = nextEntry(entry)) {
    size += changetype<ScriptEntry>(entry).size;
    units += changetype<ScriptEntry>(entry).units;
  }
  if (abs(units - abs(position.units)) <= ROUNDING * units) return false;
  resizeTrade(position, position.side * snapped(size), position.side * snapped(units), price, bar, reason);
  return true;
}
