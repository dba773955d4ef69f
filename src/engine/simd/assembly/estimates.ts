// A comoment (see nodes/rolling/comoment.ts) of any doubles, along a run of them, with a bound on its error.
//
// Each term and each product is cut into a coarse part and a fine one, on two grids that are so wide that a window's
// parts add up exactly. So sums can slide without gathering error: all of it is in what lies below the fine grid.
// A figure is given only if every number within that bound rounds to it (Ziv, 1991).
//
// A series is an array of coarse parts, and `stride` bytes after it one of fine parts. Every `count` is even.

import { advance } from "./windows";

/** As in nodes/rolling/variable.ts and core/decimal.ts. */
const UNIT = 1e11;
const MAX_TICKS = 1e14;
/** 2^27 + 1, which splits a double into two halves whose products are exact (Dekker, 1971). */
const SPLITTER = 134217729.0;
const TWO_TO_53 = 9007199254740992.0;
/** Between these sizes no product overflows, and what underflow loses is far below the grids. */
const SMALLEST = 1e-60;
const LARGEST = 1e100;

/** Of the last series that was cut: a power of two above its terms, and how far two parts may be from their term. */
let bound: f64 = 0;
let loss: f64 = 0;

function upperHalf(a: v128): v128 {
  const spread = f64x2.mul(a, f64x2.splat(SPLITTER));
  return f64x2.sub(spread, f64x2.sub(spread, a));
}

/** Exactly a × b, less its rounded `product`. */
function productError(a: v128, b: v128, product: v128): v128 {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = f64x2.sub(a, aHigh);
  const bLow = f64x2.sub(b, bHigh);
  const first = f64x2.add(f64x2.sub(f64x2.mul(aHigh, bHigh), product), f64x2.mul(aHigh, bLow));
  return f64x2.add(f64x2.add(first, f64x2.mul(aLow, bHigh)), f64x2.mul(aLow, bLow));
}

/** Exactly a − b, less its rounded `difference`. */
function differenceError(a: v128, b: v128, difference: v128): v128 {
  const taken = f64x2.sub(a, difference);
  return f64x2.add(f64x2.sub(a, f64x2.add(difference, taken)), f64x2.sub(taken, b));
}

/** What a product of two cut numbers has besides that of their coarse parts. */
function crossTerms(aCoarse: v128, aFine: v128, bCoarse: v128, bFine: v128): v128 {
  return f64x2.add(f64x2.mul(aCoarse, bFine), f64x2.mul(aFine, f64x2.add(bCoarse, bFine)));
}

/** The nearest multiple of `grid`, a power of two, for a value of at most 2^51 of them. */
function onGrid(a: v128, grid: f64): v128 {
  const shift = f64x2.splat(0.75 * TWO_TO_53 * grid);
  return f64x2.sub(f64x2.add(a, shift), shift);
}

function powerAbove(a: f64): f64 {
  return 2 * reinterpret<f64>(reinterpret<u64>(a) & 0x7ff0000000000000);
}

/** A grid, as a share of the bound on what is cut. It leaves room for a window of parts that are four times that. */
function gridShare(length: i32): f64 {
  return powerAbove(4.0 * (length + 4)) / TWO_TO_53;
}

/** Replaces values by the parts of their terms, counted from the middle of their range. False if any is out of range. */
function cut(series: usize, stride: usize, count: i32, share: f64): bool {
  const end = series + ((<usize>count) << 3);
  let lows = v128.load(series);
  let highs = lows;
  for (let at = series; at < end; at += 16) {
    lows = f64x2.min(lows, v128.load(at));
    highs = f64x2.max(highs, v128.load(at));
  }
  const low = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  const high = max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1));
  const most = max(high, -low);
  if (!(most > SMALLEST && most < LARGEST)) return false;
  const least = max(0.0, max(low, -high));
  // Taking the origin away must be exact, as it is within a factor of two (Sterbenz, 1974).
  const middle = high - low < least / 2 ? (low + high) / 2 : 0;
  const origin = f64x2.splat(middle * UNIT);
  bound = powerAbove((max(high - middle, middle - low) + (16 * most) / TWO_TO_53) * UNIT);
  const coarse = bound * share;
  const fine = coarse * share;
  let finest = UNIT;
  while (least * finest >= MAX_TICKS && finest > 1) finest /= 10;

  const one = f64x2.splat(1);
  const ten = f64x2.splat(10);
  const limit = f64x2.splat(MAX_TICKS);
  let inexact = f64x2.splat(0);
  for (let at = series; at < end; at += 16) {
    // As `Variable.factorise`.
    const value = v128.load(at);
    let scale = f64x2.splat(finest);
    let worth = f64x2.splat(UNIT / finest);
    while (true) {
      const tooFine = v128.and(f64x2.ge(f64x2.mul(f64x2.abs(value), scale), limit), f64x2.gt(scale, one));
      if (!v128.any_true(tooFine)) break;
      scale = v128.bitselect(f64x2.div(scale, ten), scale, tooFine);
      worth = v128.bitselect(f64x2.mul(worth, ten), worth, tooFine);
    }
    const ticks = f64x2.floor(f64x2.add(f64x2.mul(value, scale), f64x2.splat(0.5)));
    const isDecimal = v128.and(f64x2.eq(f64x2.div(ticks, scale), value), f64x2.lt(f64x2.abs(ticks), limit));
    const digits = v128.bitselect(ticks, value, isDecimal);
    const factor = v128.bitselect(worth, f64x2.splat(UNIT), isDecimal);

    const term = f64x2.mul(digits, factor);
    const head = f64x2.sub(term, origin);
    const tail = productError(digits, factor, term);
    const headCoarse = onGrid(head, coarse);
    const tailCoarse = onGrid(tail, coarse);
    const headRest = f64x2.sub(head, headCoarse);
    const tailRest = f64x2.sub(tail, tailCoarse);
    const headFine = onGrid(headRest, fine);
    const tailFine = onGrid(tailRest, fine);
    inexact = v128.or(inexact, v128.or(f64x2.ne(headFine, headRest), f64x2.ne(tailFine, tailRest)));
    v128.store(at, f64x2.add(headCoarse, tailCoarse));
    v128.store(at + stride, f64x2.add(headFine, tailFine));
  }
  loss = v128.any_true(inexact) ? fine : 0;
  return true;
}

/** Each product's parts are within twice `fine` of it, the loss of its terms included. */
function multiply(x: usize, y: usize, products: usize, stride: usize, count: i32, coarse: f64, fine: f64): void {
  for (let at: usize = 0, end = (<usize>count) << 3; at < end; at += 16) {
    const a = v128.load(x + at);
    const b = v128.load(y + at);
    const head = f64x2.mul(a, b);
    const cross = crossTerms(a, v128.load(x + at + stride), b, v128.load(y + at + stride));
    const part = onGrid(head, coarse);
    const rest = f64x2.add(f64x2.sub(head, part), f64x2.add(productError(a, b, head), cross));
    v128.store(products + at, part);
    v128.store(products + at + stride, onGrid(rest, fine));
  }
}

/** Writes the sum of each window that ends after the first, from index 0 of `sums`. */
function slide(parts: usize, sums: usize, length: i32, count: i32): void {
  const entering = parts + ((<usize>length) << 3);
  let first = 0.0;
  for (let at = parts; at < entering; at += 8) first += load<f64>(at);
  let running = f64x2.splat(first);
  let before = f64x2.splat(0);
  for (let at: usize = 0, end = (<usize>count) << 3; at < end; at += 16) {
    const steps = f64x2.sub(v128.load(entering + at), v128.load(parts + at));
    running = advance(running, before, steps);
    before = steps;
    v128.store(sums + at, running);
  }
}

/** `head` + `tail` rounded, or NaN if an error of `reach` could change that. */
function rounded(head: v128, tail: v128, reach: f64): v128 {
  const under = f64x2.add(head, f64x2.sub(tail, f64x2.splat(reach)));
  const over = f64x2.add(head, f64x2.add(tail, f64x2.splat(reach)));
  return v128.bitselect(over, f64x2.splat(NaN), f64x2.eq(under, over));
}

/** Writes the leads over the coarse parts of a series. With no loss they are exact, and so even a tie is sure. */
function writeLeads(series: usize, sums: usize, stride: usize, length: i32, count: i32, lost: f64): void {
  const n = f64x2.splat(length);
  const newest = series + ((<usize>length) << 3);
  for (let at: usize = 0, end = (<usize>count) << 3; at < end; at += 16) {
    const head = f64x2.sub(f64x2.mul(n, v128.load(newest + at)), v128.load(sums + at));
    const tail = f64x2.sub(f64x2.mul(n, v128.load(newest + at + stride)), v128.load(sums + at + stride));
    v128.store(series + at, rounded(head, tail, 4 * lost * length));
  }
}

/**
 * `x` and `y` each hold a window of `length` values, `count` more, and one spare; they may be one array. Each is
 * followed by room for three more arrays, and `values` for one. For each of the `count`, this writes the comoment to
 * `values` and the leads over `x` and `y`, with NaN for any in doubt. False if the values are out of its range.
 */
export function estimateMoments(x: usize, y: usize, values: usize, stride: usize, length: i32, count: i32): bool {
  const total = (length + count + 1) & ~1;
  const share = gridShare(length);
  if (!cut(x, stride, total, share)) return false;
  const xBound = bound;
  const xLoss = loss;
  if (y !== x && !cut(y, stride, total, share)) return false;
  const coarse = 4 * xBound * bound * share;
  const fine = coarse * share;
  multiply(x, y, values, stride, total, coarse, fine);

  const xSums = x + 2 * stride;
  const ySums = y + 2 * stride;
  for (let part: usize = 0; part <= stride; part += stride) {
    slide(values + part, values + part, length, count);
    slide(x + part, xSums + part, length, count);
    if (y !== x) slide(y + part, ySums + part, length, count);
  }

  const n = f64x2.splat(length);
  // In units of n² × `fine`: two for the products, one for the terms in Σx Σy, one for rounding, and as much to spare.
  const reach = 8 * fine * length * length;
  for (let at: usize = 0, end = (<usize>count) << 3; at < end; at += 16) {
    const products = v128.load(values + at);
    const xSum = v128.load(xSums + at);
    const ySum = v128.load(ySums + at);
    const first = f64x2.mul(n, products);
    const second = f64x2.mul(xSum, ySum);
    const head = f64x2.sub(first, second);
    const errors = f64x2.sub(productError(n, products, first), productError(xSum, ySum, second));
    const cross = crossTerms(xSum, v128.load(xSums + at + stride), ySum, v128.load(ySums + at + stride));
    const fines = f64x2.sub(f64x2.mul(n, v128.load(values + at + stride)), cross);
    const tail = f64x2.add(f64x2.add(differenceError(first, second, head), errors), fines);
    v128.store(values + at, rounded(head, tail, reach));
  }
  writeLeads(x, xSums, stride, length, count, xLoss);
  if (y !== x) writeLeads(y, ySums, stride, length, count, loss);
  return true;
}
