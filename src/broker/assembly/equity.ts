// What an account is worth at a row.

import { Book, Position } from "./account-records";
import { barAtRow, cycleOfBar } from "./instrument";
import { account, exposureOf, instrumentCount, instrumentOf, isPortfolio, positionAt, tape } from "./layout";

const FEW = 16;

/**
 * Whether the positions are summed afresh at each mark. Many keep a running sum, so that a mark costs only its bars.
 * A portfolio would gain nothing by that, since its leverage takes every position at every mark.
 */
export function sumsAfresh(): bool {
  return ONE || isPortfolio() || account().held <= FEW;
}

/** A position's gain since its last fill, at a price. */
export function openGain(position: Position, book: Book, price: f64): f64 {
  return exposureOf(position, book).slope * (price - position.basis);
}

export function closeAtRow(position: Position, row: i32): f64 {
  return position.exit.close[barAtRow(instrumentOf(position), row)];
}

/** A position's open if it has a bar in the row, and otherwise its last close. */
export function priceAtOpens(position: Position, row: i32): f64 {
  const bar = barAtRow(instrumentOf(position), row);
  return (isInRow(position, bar, row) ? position.exit.open : position.exit.close)[bar];
}

/** The last close that was known when the row began. */
export function closeBefore(position: Position, row: i32): f64 {
  const bar = barAtRow(instrumentOf(position), row);
  return position.exit.close[bar - i32(isInRow(position, bar, row))];
}

function isInRow(position: Position, bar: i32, row: i32): bool {
  return bar >= 0 && cycleOfBar(instrumentOf(position), bar) === tape().cycles[row];
}

/** The first instrument from `from` on in which a position is held, or −1. */
export function nextHeld(from: i32): i32 {
  if (ONE) return from === 0 && account().held > 0 ? 0 : -1;
  let mask = u64.MAX_VALUE << from;
  for (let word = from >> 6; word << 6 < instrumentCount(); word++) {
    const bits = account().heldBits[word] & mask;
    if (bits !== 0) return (word << 6) + <i32>ctz(bits);
    mask = u64.MAX_VALUE;
  }
  return -1;
}

/** Unlike the position's `side`, this is read without a cache miss among many instruments. */
export function isHeld(index: i32): bool {
  return <bool>((account().heldBits[index >> 6] >> index) & 1);
}

export function usesRunningSum(): bool {
  return !sumsAfresh() && account().keepsOpenValue;
}

/** With a running sum, the rows before this one must have been marked. */
export function equityAt(book: Book, row: i32): f64 {
  if (ONE) return book.settled + openGain(positionAt(0), book, positionAt(0).exit.close[row]);
  if (usesRunningSum()) return book.settled + openValueAt(book, row, false);
  let equity = book.settled;
  for (let index = nextHeld(0); index >= 0; index = nextHeld(index + 1)) {
    equity += openGain(positionAt(index), book, closeAtRow(positionAt(index), row));
  }
  return equity;
}

/** The running sum, moved by the row's bars. */
export function openValueAt(book: Book, row: i32, keep: bool): f64 {
  const t = tape();
  let value = book.openValue;
  for (let arrival = t.firstArrival[row]; arrival < t.firstArrival[row + 1]; arrival++) {
    if (!isHeld(t.arrivalInstrument[arrival])) continue;
    const position = positionAt(t.arrivalInstrument[arrival]);
    const gain = openGain(position, book, position.exit.close[t.arrivalBar[arrival]]);
    value += gain - exposureOf(position, book).marked;
    if (keep) exposureOf(position, book).marked = gain;
  }
  return value;
}

export function startRunningSum(book: Book, row: i32): void {
  book.openValue = 0;
  for (let index = 0; index < instrumentCount(); index++) {
    const position = positionAt(index);
    const gain = position.side === 0 ? 0 : openGain(position, book, closeAtRow(position, row));
    exposureOf(position, book).marked = gain;
    book.openValue += gain;
  }
}
