// A member of a universe lapses when it has gone DELISTING_ROWS of the universe's rows without a bar. That depends on
// the bars alone, so the tape finds it once for all accounts.

import { Position } from "./account-records";
import { closeTrade } from "./fills";
import { barAtRow } from "./instrument";
import { account, instrumentAt, instrumentOf, tape } from "./layout";
import { Instrument } from "./market-records";
import { cancelOrders, hasOrders } from "./orders";
import { DELISTING_ROWS, NEVER, Reason } from "./protocol";
import { deferTarget } from "./signals";

/** Counts one of the tape's rows, and says whether it is a row of the universe. Members are the first instruments. */
export function countUniverseRow(row: i32): bool {
  const t = tape();
  if (ONE || t.arrivalInstrument[t.firstArrival[row]] >= t.members) return false;
  t.universeRows++;
  for (let arrival = t.firstArrival[row]; arrival < t.firstArrival[row + 1]; arrival++) {
    instrumentAt(t.arrivalInstrument[arrival]).lapseRow = t.universeRows + DELISTING_ROWS;
  }
  return true;
}

/** Whether a member lapses in the row that was counted last. */
export function lapsesNow(member: Instrument): bool {
  return member.lapseRow === tape().universeRows;
}

/** Lists the cycles of a block in which each member lapses. */
export function findLapses(): void {
  const t = tape();
  for (let row = 0; row < t.rows; row++) {
    if (!countUniverseRow(row)) continue;
    for (let index = 0; index < t.members; index++) {
      const member = instrumentAt(index);
      if (lapsesNow(member)) member.lapses[member.lapseCount++] = t.cycles[row];
    }
  }
}

/** The cycle of the block's first lapse that a position has not been shown. */
export function nextLapse(position: Position): i32 {
  const member = instrumentOf(position);
  return position.lapsesSeen < member.lapseCount ? member.lapses[position.lapsesSeen] : NEVER;
}

export function setUnlisted(position: Position, unlisted: bool): void {
  account().unlisted += i32(unlisted) - i32(position.unlisted);
  position.unlisted = unlisted;
}

/** Closes a member that lapses in this row, and reopens one that has a bar again. */
export function settleListing(position: Position, row: i32): void {
  if (position.bar >= 0) {
    position.delisted = false;
    setUnlisted(position, false);
  }
  if (!position.lapsing) return;
  position.lapsing = false;
  position.delisted = true;
  setUnlisted(position, true);
  if (position.side !== 0 || hasOrders(position)) deferTarget(position);
  cancelOrders(position);
  if (position.side === 0) return;
  const bar = barAtRow(instrumentOf(position), row);
  position.cause = 0;
  closeTrade(position, position.exit.close[bar], bar, Reason.Delisted);
}
