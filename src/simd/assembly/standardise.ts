// The first steps of both screens, which turn a signal into 16-bit integers.

import { laneSum } from './lanes';

/** Adding this leaves the nearest integer in the low bits. */
export const ROUNDER: f64 = 6755399441055744.0;

/**
 * Centres in place, and gives the sum of squares. Gaps become zero. `facts` gets their number, and the sum of fourth
 * powers that the signal has at a length of 1.
 */
export function centre(values: i32, length: i32, facts: i32): f64 {
  const end = values + (length << 3);
  let first = load<f64>(values);
  for (let at = values; F64.isNaN(first) && at < end; at += 8) first = load<f64>(at);
  if (length & 1) store<f64>(end, NaN);
  const firsts = f64x2.splat(first);
  let sums = f64x2.splat(0);
  let counts = i64x2.splat(0);
  for (let at = values; at < end; at += 16) {
    const pair = v128.load(at);
    sums = f64x2.add(sums, v128.and(f64x2.sub(pair, firsts), f64x2.eq(pair, pair)));
    counts = i64x2.sub(counts, f64x2.eq(pair, pair));
  }
  const count = i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 2);
  const offsets = f64x2.splat(laneSum(sums) / count);
  let squares = f64x2.splat(0);
  let fourths = f64x2.splat(0);
  for (let at = values; at < end; at += 16) {
    const pair = v128.load(at);
    const centred = v128.and(f64x2.sub(f64x2.sub(pair, firsts), offsets), f64x2.eq(pair, pair));
    const square = f64x2.mul(centred, centred);
    v128.store(at, centred);
    squares = f64x2.add(squares, square);
    fourths = f64x2.add(fourths, f64x2.mul(square, square));
  }
  const total = laneSum(squares);
  store<f64>(facts, length - count);
  store<f64>(facts, laneSum(fourths) / total / total, 8);
  return total;
}
