import { Order, Position } from "./account-records";
import { moneyPerTickAt } from "./carry";
import { openGain } from "./equity";
import { unitCost } from "./fills";
import { mulDecimal } from "./host";
import { toTicks } from "./instrument";
import { account, hasMoney, instrumentCount, instrumentOf, isWeighted, money } from "./layout";
import { Instrument } from "./market-records";
import { slotCount } from "./slots";

/** Keeps a size that is a whole number of lots in decimal from being rounded down a lot. */
const LOT_SLACK = 1 + 1e-12;

/** The signed units that an order comes to at a price, costs included. 0 if the account can afford none. */
export function unitsFor(position: Position, order: Order, price: f64, fee: f64, mark: f64 = price): f64 {
  if (!hasMoney()) return order.target;
  const instrument = instrumentOf(position);
  const equity = equityFor(position, order, mark);
  if (equity <= 0) return 0;
  const byRisk = !LEAN && order.risk > 0;
  let units = byRisk ? order.risk : instrument.size;
  if (!ONE && units === 0) units = order.share;
  if (abs(order.target) !== 1) units = mulDecimal(abs(order.target), units);
  if (isWeighted()) {
    units = weightedValue(order) / (abs(price) * moneyPerTickAt(position, price));
  } else if (byRisk) {
    units = (units * equity) / (distanceToStop(instrument, order, price) * moneyPerTickAt(position, price));
  } else if (instrument.sizeIsShare) {
    units = (units * equity - fee) / ((abs(price) + unitCost(instrument, price)) * moneyPerTickAt(position, price));
  }
  units = inLots(instrument, units);
  return units > 0 && units < Infinity ? copysign(units, order.target) : 0;
}

/** One of the slots, or else one of the instruments that are listed now. */
export function equalShare(position: Position): f64 {
  const slots = slotCount(position);
  return 1 / (slots > 0 ? slots : <f64>(instrumentCount() - account().unlisted));
}

/** In money. */
export function weightedValue(order: Order): f64 {
  return abs(order.target) * order.share * order.equity;
}

/** The equity that an order is sized by, with what is held valued at `mark`. */
export function equityFor(position: Position, order: Order, mark: f64): f64 {
  // A long bar is settled at its end, when other instruments' marks would tell of what came after its open.
  return instrumentCount() > 1 || isWeighted() ? order.equity : money().settled + openGain(position, money(), mark);
}

/** Rounds down. */
export function inLots(instrument: Instrument, units: f64): f64 {
  const lot = instrument.lot;
  if (lot === 0) return units;
  const lots = floor((units / lot) * LOT_SLACK);
  return lot === floor(lot) ? lots * lot : mulDecimal(lots, lot);
}

/** In ticks, to the nearest of an order's stops. */
function distanceToStop(instrument: Instrument, order: Order, price: f64): f64 {
  let distance = order.stopAt !== 0 ? abs(price - toTicks(instrument, order.stopAt)) : Infinity;
  if (order.stop > 0) distance = min(distance, toTicks(instrument, order.stop));
  return order.trail > 0 ? min(distance, toTicks(instrument, order.trail)) : distance;
}
