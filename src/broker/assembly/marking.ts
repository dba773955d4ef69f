// Marking equity at each row's close. `markRow` is the definition; the rest are short cuts to the same bits.

import { Book } from "./account-records";
import { equityAt, openValueAt, startRunningSum, sumsAfresh, usesRunningSum } from "./equity";
import { logMark } from "./host";
import {
  account,
  curveOf,
  daily,
  exposureOf,
  hasMoney,
  isPortfolio,
  mainBook,
  money,
  pips,
  positionAt,
  tape,
} from "./layout";
import { sumEquity, sumGrossValues } from "./row-sums";
import { addUsage, markUsage } from "./usage";

export function markRow(row: i32): void {
  const a = account();
  closeDayBefore(row);
  markBook(pips(), row);
  if (hasMoney()) markBook(money(), row);
  if (isPortfolio()) markUsage(row, curveOf(money()).last);
  a.keepsOpenValue = !sumsAfresh();
  countMarks(1);
  if (a.logsMarks) logMark(tape().cycles[row], curveOf(pips()).last / tape().ticksPerPip, curveOf(money()).last);
}

/** If the row starts a day, the last mark ended one. */
export function closeDayBefore(row: i32): void {
  if (tape().nextDay[row] === row && account().marks > 0) daily().close(curveOf(mainBook()).last);
}

export function countMarks(marks: i32): void {
  account().marks += marks;
  account().exposedMarks += select(marks, 0, account().held > 0);
}

function markBook(book: Book, row: i32): void {
  if (usesRunningSum()) {
    book.openValue = openValueAt(book, row, true);
    curveOf(book).add(book.settled + book.openValue);
    return;
  }
  curveOf(book).add(equityAt(book, row));
  if (!sumsAfresh()) startRunningSum(book, row);
}

/** Marks the rows before this one. Marking waits until a fill needs it, so that it covers long stretches. */
export function markBefore(row: i32): void {
  if (row !== account().marked) markStretch(account().marked, row);
}

/** Marks rows between which nothing filled. */
function markStretch(from: i32, to: i32): void {
  const a = account();
  a.marked = to;
  if (!sumsAfresh()) {
    for (let row = from; row < to; row++) markRow(row);
    return;
  }
  if (!ONE) a.keepsOpenValue = false;
  const endsDay = a.nextDay < to;
  if (endsDay) closeDayBefore(from);
  markBookStretch(pips(), from, to);
  if (hasMoney()) markBookStretch(money(), from, to);
  if (endsDay) closeDays(from, to);
  if (isPortfolio()) markUsageStretch(from, to);
  countMarks(to - from);
  if (a.logsMarks) logMarks(from, to);
}

/** Closes the days that end inside a stretch, whose main book was the last to be marked. */
function closeDays(from: i32, to: i32): void {
  const nextDay = tape().nextDay;
  let row = nextDay[from + 1];
  for (; row < to; row = nextDay[row + 1]) {
    if (ONE) daily().close(hasMoney() ? equityAt(money(), row - 1) : equityAt(pips(), row - 1));
    else daily().close(markedAt(row - 1));
  }
  account().nextDay = row;
}

function markUsageStretch(from: i32, to: i32): void {
  const gross = tape().gross;
  sumGrossValues(gross, from, to);
  for (let row = from; row < to; row++) addUsage(markedAt(row), gross[row]);
}

/** For many instruments: the main book's equity at a row of the stretch that has just been marked. */
function markedAt(row: i32): f64 {
  return account().held === 0 ? mainBook().settled : tape().equity[row];
}

function logMarks(from: i32, to: i32): void {
  for (let row = from; row < to; row++) {
    logMark(tape().cycles[row], equityAt(pips(), row) / tape().ticksPerPip, equityAt(money(), row));
  }
}

function markBookStretch(book: Book, from: i32, to: i32): void {
  const curve = curveOf(book);
  const settled = book.settled;
  if (ONE) {
    const position = positionAt(0);
    const exit = position.exit;
    curve.addStretch(settled, exposureOf(position, book).slope, position.basis, exit.close, exit.closeRanges, from, to);
  } else if (account().held === 0) {
    curve.addLevel(settled, to - from);
  } else {
    sumEquity(tape().equity, book, from, to);
    curve.addAll(tape().equity, from, to);
  }
}
