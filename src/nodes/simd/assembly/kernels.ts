// AssemblyScript, compiled to dist/kernels.wasm. An array is the address of its element 0 in the
// block arena. Every operation is a comparison or a selection, so the bits are those of JavaScript.

@inline function at(array: usize, i: i32): usize {
  return array + ((<usize>i) << 3);
}

/** The index of the first true lane among eight, given as four masks of two. */
@inline function firstTrue(m0: v128, m1: v128, m2: v128, m3: v128): i32 {
  const low = i32x4.shuffle(m0, m1, 0, 2, 4, 6);
  const high = i32x4.shuffle(m2, m3, 0, 2, 4, 6);
  return ctz(i16x8.bitmask(i16x8.narrow_i32x4_s(low, high)));
}

@inline function anyTrue(m0: v128, m1: v128, m2: v128, m3: v128): bool {
  return v128.any_true(v128.or(v128.or(m0, m1), v128.or(m2, m3)));
}

// The searches read up to seven values past `to`. The arena has room there, and callers drop such a hit.

/** The first i with a[i] < b[i]; `to` or more if there is none. */
@inline function firstLess(a: usize, b: usize, i: i32, to: i32): i32 {
  for (; i < to; i += 8) {
    const p = at(a, i);
    const q = at(b, i);
    const m0 = f64x2.lt(v128.load(p), v128.load(q));
    const m1 = f64x2.lt(v128.load(p, 16), v128.load(q, 16));
    const m2 = f64x2.lt(v128.load(p, 32), v128.load(q, 32));
    const m3 = f64x2.lt(v128.load(p, 48), v128.load(q, 48));
    if (anyTrue(m0, m1, m2, m3)) return i + firstTrue(m0, m1, m2, m3);
  }
  return to;
}

/** The first i with a[i] != value; `to` or more if there is none. */
@inline function firstOther(a: usize, value: f64, i: i32, to: i32): i32 {
  const same = f64x2.splat(value);
  for (; i < to; i += 8) {
    const p = at(a, i);
    const m0 = f64x2.ne(v128.load(p), same);
    const m1 = f64x2.ne(v128.load(p, 16), same);
    const m2 = f64x2.ne(v128.load(p, 32), same);
    const m3 = f64x2.ne(v128.load(p, 48), same);
    if (anyTrue(m0, m1, m2, m3)) return i + firstTrue(m0, m1, m2, m3);
  }
  return to;
}

@inline function pick(out: usize, picks: usize, count: i32, i: i32, value: f64): void {
  store<f64>(at(out, count), value);
  store<i32>(picks + ((<usize>count) << 2), i);
}

/** Lists each flip of the sign of a − b, given the last sign, +1 or −1. Returns how many there are. */
export function crossings(a: usize, b: usize, side: f64, out: usize, picks: usize, from: i32, to: i32): i32 {
  let above = side > 0 ? a : b;
  let below = side > 0 ? b : a;
  let count = 0;
  for (let i = firstLess(above, below, from, to); i < to; i = firstLess(above, below, i + 1, to)) {
    side = -side;
    pick(out, picks, count++, i, side);
    const risen = below;
    below = above;
    above = risen;
  }
  return count;
}

/** Lists each value that differs from the one before it. Returns how many there are. */
export function changes(a: usize, last: f64, out: usize, picks: usize, from: i32, to: i32): i32 {
  let count = 0;
  for (let i = firstOther(a, last, from, to); i < to; i = firstOther(a, last, i + 1, to)) {
    last = load<f64>(at(a, i));
    pick(out, picks, count++, i, last);
  }
  return count;
}

const GT = 0;
const GE = 1;
const EQ = 2;
const NE = 3;
const AND = 4;
const OR = 5;

@inline function test(operation: i32, a: v128, b: v128): v128 {
  if (operation === AND) return v128.and(a, b);
  if (operation === OR) return v128.or(a, b);
  if (operation === GT) return v128.and(f64x2.gt(a, b), f64x2.splat(1));
  if (operation === GE) return v128.and(f64x2.ge(a, b), f64x2.splat(1));
  if (operation === EQ) return v128.and(f64x2.eq(a, b), f64x2.splat(1));
  return v128.and(f64x2.ne(a, b), f64x2.splat(1));
}

/** out[i] = 1 where the test holds, else 0. Inlining makes `operation` a constant. */
@inline function testAll(operation: i32, a: usize, b: usize, out: usize, i: i32, to: i32): void {
  for (; i + 4 <= to; i += 4) {
    v128.store(at(out, i), test(operation, v128.load(at(a, i)), v128.load(at(b, i))));
    v128.store(at(out, i), test(operation, v128.load(at(a, i), 16), v128.load(at(b, i), 16)), 16);
  }
  for (; i < to; i++) {
    v128.store64_lane(at(out, i), test(operation, v128.load64_splat(at(a, i)), v128.load64_splat(at(b, i))), 0);
  }
}

export function gt(a: usize, b: usize, out: usize, from: i32, to: i32): void {
  testAll(GT, a, b, out, from, to);
}

export function ge(a: usize, b: usize, out: usize, from: i32, to: i32): void {
  testAll(GE, a, b, out, from, to);
}

export function eq(a: usize, b: usize, out: usize, from: i32, to: i32): void {
  testAll(EQ, a, b, out, from, to);
}

export function ne(a: usize, b: usize, out: usize, from: i32, to: i32): void {
  testAll(NE, a, b, out, from, to);
}

export function and(a: usize, b: usize, out: usize, from: i32, to: i32): void {
  testAll(AND, a, b, out, from, to);
}

export function or(a: usize, b: usize, out: usize, from: i32, to: i32): void {
  testAll(OR, a, b, out, from, to);
}
