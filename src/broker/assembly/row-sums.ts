// Sums over the held positions, for each row of a stretch. They are taken a position at a time, and so two rows at once.

import { Book, Position } from "./account-records";
import { nextHeld } from "./equity";
import { barAtRow } from "./instrument";
import { exposureOf, instrumentOf, money, positionAt, tape } from "./layout";
import { Slice } from "./memory";

/** `equityAt` each of these rows. */
export function sumEquity(sums: Slice<f64>, book: Book, from: i32, to: i32): void {
  fill(sums, book.settled, from, to);
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    const position = positionAt(index);
    const slope = f64x2.splat(exposureOf(position, book).slope);
    const basis = f64x2.splat(position.basis);
    const closes = closesByRow(position, from, to);
    for (let row = from; row < to; row += 2) add(sums, row, f64x2.mul(slope, f64x2.sub(closes.pair(row), basis)));
  }
}

/** The positions' value in money, whatever their sides. */
export function sumGrossValues(sums: Slice<f64>, from: i32, to: i32): void {
  fill(sums, 0, from, to);
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    const position = positionAt(index);
    const slope = f64x2.splat(exposureOf(position, money()).slope);
    const closes = closesByRow(position, from, to);
    for (let row = from; row < to; row += 2) add(sums, row, f64x2.abs(f64x2.mul(slope, closes.pair(row))));
  }
}

function fill(sums: Slice<f64>, value: f64, from: i32, to: i32): void {
  for (let row = from; row < to; row += 2) sums.setPair(row, f64x2.splat(value));
}

function add(sums: Slice<f64>, row: i32, values: v128): void {
  sums.setPair(row, f64x2.add(sums.pair(row), values));
}

/** A position's latest close at each of these rows. It lasts until the next call. */
function closesByRow(position: Position, from: i32, to: i32): Slice<f64> {
  const t = tape();
  const instrument = instrumentOf(position);
  const close = position.exit.close;
  if (instrument.bars === t.rows) return close;
  for (let row = from, bar = barAtRow(instrument, from); row < to; row++) {
    if (bar + 1 < instrument.bars && instrument.cycles[bar + 1] === t.cycles[row]) bar++;
    t.closes[row] = close[bar];
  }
  return t.closes;
}
