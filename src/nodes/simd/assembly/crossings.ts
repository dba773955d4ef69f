/**
 * Finds where the sign of a − b flips. Most of the time a and b are far apart, so each has a sketch: the
 * range of every chunk of eight values. Only chunks whose ranges meet are looked into, and that without
 * branches, since no processor can predict a crossing.
 */
import { at, byteMask } from "./search";

/** Where the lows of four chunks lie in a sketch, as f32. Their highs follow. */
function groupAt(sketch: usize, chunk: i32): usize {
  return sketch + ((<usize>(chunk >> 2)) << 5);
}

/**
 * A chunk's range takes in the value before it too, so that chunks apart are on the side that they were on.
 * Rounding to f32 keeps order, and NaN or a stray value beyond either end only makes a chunk be looked into.
 */
export function sketch(a: usize, out: usize, from: i32, to: i32): void {
  for (let chunk = from >> 3; chunk << 3 < to; chunk++) {
    const p = at(a, chunk << 3);
    const before = v128.load64_splat(p - 8);
    const v0 = v128.load(p);
    const v1 = v128.load(p, 16);
    const v2 = v128.load(p, 32);
    const v3 = v128.load(p, 48);
    const lows = f64x2.min(f64x2.min(f64x2.min(v0, v1), f64x2.min(v2, v3)), before);
    const highs = f64x2.max(f64x2.max(f64x2.max(v0, v1), f64x2.max(v2, v3)), before);
    const place = groupAt(out, chunk) + ((<usize>(chunk & 3)) << 2);
    store<f32>(place, <f32>min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)));
    store<f32>(place, <f32>max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)), 16);
  }
}

function apart(a: usize, b: usize, chunk: i32): v128 {
  const p = groupAt(a, chunk);
  const q = groupAt(b, chunk);
  return v128.or(f32x4.gt(v128.load(p), v128.load(q, 16)), f32x4.lt(v128.load(p, 16), v128.load(q)));
}

/** A bit for each of the 64 chunks from `first` whose ranges meet. Chunks from `end` on have none. */
function meetings(a: usize, b: usize, first: i32, end: i32): u64 {
  const count = min(end - first, 64);
  let clear: u64 = 0;
  for (let k = 0; k < count; k += 16) {
    const chunk = first + k;
    const bits = byteMask(apart(a, b, chunk), apart(a, b, chunk + 4), apart(a, b, chunk + 8), apart(a, b, chunk + 12));
    clear |= (<u64>bits) << k;
  }
  return ~clear & (u64.MAX_VALUE >> (64 - count));
}

/** For eight values: the low byte has a bit for each a > b, and the high byte for each a < b. */
function compare(p: usize, q: usize): i32 {
  const a0 = v128.load(p);
  const b0 = v128.load(q);
  const a1 = v128.load(p, 16);
  const b1 = v128.load(q, 16);
  const a2 = v128.load(p, 32);
  const b2 = v128.load(q, 32);
  const a3 = v128.load(p, 48);
  const b3 = v128.load(q, 48);
  return byteMask(
    i32x4.shuffle(f64x2.gt(a0, b0), f64x2.gt(a1, b1), 0, 2, 4, 6),
    i32x4.shuffle(f64x2.gt(a2, b2), f64x2.gt(a3, b3), 0, 2, 4, 6),
    i32x4.shuffle(f64x2.lt(a0, b0), f64x2.lt(a1, b1), 0, 2, 4, 6),
    i32x4.shuffle(f64x2.lt(a2, b2), f64x2.lt(a3, b3), 0, 2, 4, 6),
  );
}

/** Lists each flip's place in `picks` and its new sign in `out`, given the last sign, +1 or −1. Returns how many there are. */
export function crossings(
  a: usize,
  b: usize,
  aSketch: usize,
  bSketch: usize,
  lastSide: f64,
  out: usize,
  picks: usize,
  from: i32,
  to: i32,
): i32 {
  if (from >= to) return 0;
  const end = (to + 7) >> 3;
  const firstWord = (from >> 3) & ~63;
  let isAbove = i32(lastSide > 0);
  let count = 0;
  for (let word = firstWord; word < end; word += 64) {
    let chunks = meetings(aSketch, bSketch, word, end);
    // Nothing is known of the value before the first, so its chunk is always looked into.
    if (word === firstWord) chunks = ((chunks >> (from >> 3)) | 1) << (from >> 3);
    for (; chunks !== 0; chunks &= chunks - 1) {
      const base = (word + <i32>ctz(chunks)) << 3;
      let signs = compare(at(a, base), at(b, base));
      if (base < from || base + 8 > to)
        signs &= 0x101 * ((0xff << max(from - base, 0)) & (0xff >> max(base + 8 - to, 0)));
      // An adder's carry is set by "above", cleared by "below" and passed on by a tie: just what the side does.
      const sets = signs & 0xff;
      const keeps = ~(signs >> 8) & 0xff;
      const sides = (sets + keeps + isAbove) ^ sets ^ keeps;
      isAbove = sides >> 8;
      let flips = (sides ^ (sides >> 1)) & 0xff;
      do {
        store<i32>(picks + ((<usize>count) << 2), base + ctz(flips));
        count += i32(flips !== 0);
        flips &= flips - 1;
      } while (flips !== 0);
    }
  }
  let side = lastSide;
  for (let k = 0; k < count; k++) {
    side = -side;
    store<f64>(at(out, k), side);
  }
  return count;
}
