// What holding costs. Each kind of charge is an event of a row, and the rows before it have been marked.

import { Book, Position } from "./account-records";
import { closeAtRow, closeBefore, nextHeld } from "./equity";
import {
  account,
  curveOf,
  daily,
  exposureOf,
  hasMoney,
  instrumentOf,
  mainBook,
  money,
  pips,
  positionAt,
} from "./layout";

/** In money, and negative for a short. */
function valueBefore(position: Position, row: i32): f64 {
  return exposureOf(position, money()).slope * closeBefore(position, row);
}

/** Adds to the open trade's result. */
function credit(position: Position, book: Book, amount: f64): void {
  const exposure = exposureOf(position, book);
  book.settled += amount;
  exposure.trade += amount;
  exposure.total += amount;
  if (book !== mainBook()) return;
  position.carry += amount;
  account().carry += amount;
}

/** The shares that are earned on cash above 0, and paid on cash below. Interest belongs to no trade. */
export function payInterest(row: i32, earned: f64, paid: f64): void {
  let cash = curveOf(money()).last;
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) cash -= valueBefore(positionAt(index), row);
  const amount = cash * (cash > 0 ? earned : paid);
  money().settled += amount;
  account().carry += amount;
  daily().nextRiskFree = earned;
}

export function payBorrowing(position: Position, row: i32, share: f64): void {
  if (position.side < 0) credit(position, money(), -share * abs(valueBefore(position, row)));
}

/** The row's own close is known only at the very end of its bar. */
export function payFunding(position: Position, row: i32, share: f64, knowsClose: bool): void {
  const close = knowsClose ? closeAtRow(position, row) : closeBefore(position, row);
  credit(position, money(), -share * (exposureOf(position, money()).slope * close));
}

/** In pips for each unit. */
export function paySwap(position: Position, ifLong: f64, ifShort: f64): void {
  const ticks = (position.side > 0 ? ifLong : ifShort) * instrumentOf(position).ticksPerPip;
  credit(position, pips(), abs(exposureOf(position, pips()).slope) * ticks);
  if (hasMoney()) credit(position, money(), abs(exposureOf(position, money()).slope) * ticks);
}

/** The basis stays, so the whole open result is valued at the new rate. */
export function convertAt(position: Position, rate: f64): void {
  position.rate = rate;
  exposureOf(position, money()).slope = position.units * (instrumentOf(position).moneyPerTick * rate);
}

/** What a tick on one unit is worth in the account's money, at a price. */
export function moneyPerTickAt(position: Position, price: f64): f64 {
  const instrument = instrumentOf(position);
  if (LEAN) return instrument.moneyPerTick;
  return instrument.moneyPerTick * (instrument.isInverse ? instrument.scale / price : position.rate);
}
