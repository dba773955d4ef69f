// `maxPositions`: an entry needs one of a limited number of slots, and those of one close compete for them.

import { Position } from "./account-records";
import { instrumentCount, instrumentOf, positionAt, valuesOf } from "./layout";
import { dueOrder, intendedSide } from "./orders";
import { Key } from "./protocol";

/** 0 for no limit. */
export function slotCount(position: Position): f64 {
  return ONE ? 0 : valuesOf(position)[Key.MaxPositions];
}

/** An exit frees its slot as it is decided, unless the instrument has no bar and so may not trade for a while. */
function hasSlot(position: Position): bool {
  return intendedSide(position) !== 0 || (position.side !== 0 && position.bar < 0);
}

export function needsSlot(position: Position, target: f64): bool {
  return slotCount(position) > 0 && target !== 0 && !hasSlot(position);
}

export function freeSlots(): f64 {
  let free = slotCount(positionAt(0));
  for (let index = 0; index < instrumentCount(); index++) free -= f64(hasSlot(positionAt(index)));
  return free;
}

export function entersAtOpen(position: Position): bool {
  return position.side === 0 && dueOrder(position, position.bar) !== null && claimsSlot(position);
}

/** Whether it is held or ordered once the current row's opens have passed. */
function claimsSlot(position: Position): bool {
  const due = dueOrder(position, position.bar);
  return due ? due.target !== 0 : position.side !== 0 || intendedSide(position) !== 0;
}

/** The slots that are left at the current row's opens by what stays held, and by the entries up to an admission. */
export function slotsLeft(admission: i32): f64 {
  let left = slotCount(positionAt(0));
  for (let index = 0; index < instrumentCount(); index++) {
    const position = positionAt(index);
    left -= f64(claimsSlot(position) && (position.side !== 0 || position.admission <= admission));
  }
  return left;
}

/** The highest priority goes first, and NaN last. Ties go by name. */
export function goesBefore(a: Position, b: Position): bool {
  const first = valuesOf(a)[Key.Priority];
  const second = valuesOf(b)[Key.Priority];
  if (isNaN(first) !== isNaN(second)) return isNaN(second);
  return first > second || (!(first < second) && instrumentOf(a).nameRank < instrumentOf(b).nameRank);
}
