import { firstOther } from "../../nodes/simd/assembly/search";
import { Lane } from "./arrays";
import { account, deskOf, hasLeg, laneOf, legCount, tape, valuesOf } from "./layout";
import { Feed, Key, NEVER } from "./protocol";
import { arrives } from "./tape";

const RULES = (1 << Key.Stop) - (1 << Key.EnterLong);
const LEVELS = (1 << Key.Count) - (1 << Key.Stop);

/**
 * Takes the account through the block on the tape. It visits only the cycles in which something may
 * happen, applies the same rules there as the Sim does in every cycle, and passes over the rest.
 * `windowStart` is the window's first cycle if that lies in the block.
 */
export function skipThroughBlock(end: i32, windowStart: i32): void {
  const books = account();
  const rows = tape().rows;
  let row = 0;
  let signal = -1;
  while (true) {
    if (signal < 0) signal = nextSignal();
    // The signal's own row is quiet too, unless something else happens in it.
    const through = signal === NEVER ? rows : tape().countThrough(signal);
    if (row < through && !books.eager) row = books.skipQuiet(row, through);
    let cycle = signal;
    if (row < through) {
      cycle = tape().cycleOf(row);
      books.trade(row++);
      if (cycle < signal && !books.hasMoney && !books.eager) continue;
    }
    if (cycle === NEVER) break;

    if (cycle >= windowStart) books.started = true;
    let leg = 0;
    do listen(leg, cycle);
    while (hasLeg(++leg));
    const hasRow = row > 0 && tape().cycleOf(row - 1) === cycle;
    if (!hasRow) books.markBefore(row);
    books.conclude(cycle, hasRow ? row - 1 : -1);
    signal = -1;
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
  let leg = 0;
  do {
    const desk = deskOf(leg);
    const target = keyLane(leg, Key.Target);
    const held = valuesOf(leg)[Key.Target];
    if (target.from < target.to && target.values[target.from] === held) {
      target.from = min(firstOther(changetype<usize>(target.values), held, target.from, target.to), target.to);
    }
    next = min(next, nextCycle(target));
    const others = LEAN ? 0 : (desk.streams & RULES) | desk.cold;
    if (others !== 0)
      for (let keys = others; keys !== 0; keys &= keys - 1) {
        next = min(next, nextCycle(keyLane(leg, ctz(keys))));
      }
  } while (hasLeg(++leg));
  return next;
}

/** Brings a leg's streams up to a cycle. */
function listen(leg: i32, cycle: i32): void {
  const desk = deskOf(leg);
  const target = keyLane(leg, Key.Target);
  if (arrives(target, cycle)) desk.hear(Key.Target, target.values[target.from++]);
  if (desk.byRules)
    for (let keys = desk.streams & RULES; keys !== 0; keys &= keys - 1) {
      const rule = keyLane(leg, ctz(keys));
      if (arrives(rule, cycle)) desk.hear(ctz(keys), rule.values[rule.from++]);
    }
  if (!LEAN && desk.streams & LEVELS) readLevels(leg, cycle);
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
