import { firstOther } from "../../nodes/simd/assembly/search";
import { Lane } from "./arrays";
import { account, deskOf, laneOf, legCount, tape, valuesOf } from "./layout";
import { Feed, Key, NEVER } from "./protocol";
import { arrives } from "./tape";

const RULES = (1 << Key.Stop) - (1 << Key.EnterLong);
const LEVELS = (1 << Key.Count) - (1 << Key.Stop);

/**
 * Takes the account through the block on the tape. It visits only the cycles in which something may
 * happen, applies the same rules there as the Sim does in every cycle, and passes over the rest.
 * `windowStart` is the window's first cycle if that lies in the block.
 */
export function skipThroughBlock(start: i32, end: i32, windowStart: i32): void {
  const books = account();
  const rows = tape().rows;
  const cycles = tape().cycles;
  let row = 0;
  let signal = nextSignal();
  while (true) {
    // The signal's own row is quiet too, unless something else happens in it.
    const through = signal === NEVER ? rows : tape().rowsThrough[signal - start];
    if (row < through && !books.eager) row = books.skipQuiet(row, through);
    let cycle = signal;
    if (row < through) {
      cycle = cycles[row];
      books.trade(row++);
      if (cycle < signal && !books.hasMoney && !books.eager) continue;
    }
    if (cycle === NEVER) break;

    if (cycle >= windowStart) books.started = true;
    for (let leg = 0; leg < legCount(); leg++) listen(leg, cycle);
    const hasRow = row > 0 && cycles[row - 1] === cycle;
    if (!hasRow) books.markBefore(row);
    books.conclude(cycle, hasRow ? row - 1 : -1);
    signal = nextSignal();
  }
  books.finishTape();
  if (windowStart < end) books.started = true;
  for (let leg = 0; leg < legCount(); leg++) readLevels(leg, end);
}

function keyLane(leg: i32, key: i32): Lane {
  return laneOf(leg, Feed.Count + key);
}

function nextCycle(lane: Lane): i32 {
  return lane.from < lane.to ? lane.cycles[lane.from] : NEVER;
}

/** The next cycle in which a signal changes or a level first emits. */
function nextSignal(): i32 {
  let next = NEVER;
  for (let leg = 0; leg < legCount(); leg++) {
    const desk = deskOf(leg);
    const target = keyLane(leg, Key.Target);
    const held = valuesOf(leg)[Key.Target];
    if (target.from < target.to && target.values[target.from] === held) {
      target.from = min(firstOther(changetype<usize>(target.values), held, target.from, target.to), target.to);
    }
    next = min(next, nextCycle(target));
    for (let keys = (desk.streams & RULES) | desk.cold; keys !== 0; keys &= keys - 1) {
      next = min(next, nextCycle(keyLane(leg, ctz(keys))));
    }
  }
  return next;
}

/** Brings a leg's streams up to a cycle. */
function listen(leg: i32, cycle: i32): void {
  const desk = deskOf(leg);
  const target = keyLane(leg, Key.Target);
  if (arrives(target, cycle)) desk.hear(Key.Target, target.values[target.from++]);
  for (let keys = desk.streams & RULES; keys !== 0; keys &= keys - 1) {
    const rule = keyLane(leg, ctz(keys));
    if (arrives(rule, cycle)) desk.hear(ctz(keys), rule.values[rule.from++]);
  }
  if (desk.streams & LEVELS) readLevels(leg, cycle);
}

function readLevels(leg: i32, cycle: i32): void {
  const desk = deskOf(leg);
  for (let keys = desk.streams & LEVELS; keys !== 0; keys &= keys - 1) {
    const level = keyLane(leg, ctz(keys));
    if (nextCycle(level) > cycle) continue;
    // A level that emits in every cycle needs no search.
    let last = min(level.from + cycle - nextCycle(level), level.to - 1);
    for (let first = level.from; level.cycles[last] > cycle; ) {
      const middle = (first + last) >> 1;
      if (level.cycles[middle + 1] > cycle) last = middle;
      else first = middle + 1;
    }
    desk.hear(ctz(keys), level.values[last]);
    level.from = last + 1;
  }
}
