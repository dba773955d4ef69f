// The limits that a broker puts on borrowing: leverage when an order fills, and maintenance while it is held.

import { Order, Position } from "./account-records";
import { moneyPerTickAt } from "./carry";
import { closeAtRow, nextHeld, openGain, priceAtOpens } from "./equity";
import { account, exposureOf, instrumentOf, isScripted, isWeighted, money, positionAt } from "./layout";
import { awaitsOpen, newestOrder } from "./orders";
import { equityFor, inLots, weightedValue } from "./sizing";

/** An order of exactly the limit is not cut down by rounding. */
export const SLACK = 1 + 1e-12;

export function maintenance(): f64 {
  return LEAN ? 0 : account().maintenance;
}

/** The equity that a position must be backed by, at a price. */
export function requirement(position: Position, price: f64): f64 {
  return maintenance() * abs(exposureOf(position, money()).slope * price);
}

/** A position's gain since its last fill, less its requirement. */
export function freeGain(position: Position, price: f64): f64 {
  return LEAN ? openGain(position, money(), price) : openGain(position, money(), price) - requirement(position, price);
}

/** What `freeGain` changes by when the price rises a tick. */
export function freeSlope(position: Position): f64 {
  const slope = exposureOf(position, money()).slope;
  return slope - maintenance() * abs(slope);
}

export function requirementAt(row: i32): f64 {
  let total = 0.0;
  for (let index = maintenance() > 0 ? nextHeld(0) : -1; index >= 0; index = nextHeld(index + 1)) {
    total += requirement(positionAt(index), closeAtRow(positionAt(index), row));
  }
  return total;
}

/** Cuts down signed units that are to be added to a position, so that all positions stay within the leverage. */
export function withinLeverage(position: Position, order: Order, units: f64, price: f64, atClose: bool): f64 {
  if (LEAN || account().leverage === 0) return units;
  // Weights have been cut together, but prices may have moved while one rested.
  if (isWeighted() && !order.resting) return units;
  const room = account().leverage * equityFor(position, order, price) - othersValue(position, atClose);
  const most = room / abs(price * moneyPerTickAt(position, price)) - abs(position.units);
  if (abs(units) <= most * SLACK) return units;
  account().reduced++;
  return copysign(inLots(instrumentOf(position), max(most, 0)), units);
}

/** In money, at the current row's opens or closes. */
export function heldValue(position: Position, atClose: bool): f64 {
  if (position.side === 0) return 0;
  const price = atClose ? closeAtRow(position, account().row) : priceAtOpens(position, account().row);
  return abs(exposureOf(position, money()).slope * price);
}

/** What the others are ordered to give up counts as gone, so that the order of the instruments matters less. */
function othersValue(own: Position, atClose: bool): f64 {
  let total = 0.0;
  for (let index = ONE ? -1 : nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    const position = positionAt(index);
    if (position === own) continue;
    let value = heldValue(position, atClose);
    if (!isScripted() && position.bar >= 0 && awaitsOpen(position)) {
      const order = newestOrder(position);
      if (order.target * position.side <= 0) value = 0;
      else if (isWeighted()) value = min(value, weightedValue(order));
    }
    total += value;
  }
  return total;
}
