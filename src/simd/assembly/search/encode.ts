// A signal is centred, scaled to length UNIT and turned into Haar coefficients, coarsest first, as 16-bit integers.
// The transform keeps dot products, and moves the energy of a drifting signal into its first few coefficients.

import { laneSum } from '../lanes';

const UNIT: f64 = 32767;
const COARSEST: i32 = 16;
/** Adding this leaves the nearest integer in the low bits. */
const ROUNDER: f64 = 6755399441055744.0;

/** The sum of squares. Gaps become zero, and their number and the sum of fourth powers go to `facts`. */
function centre(values: i32, length: i32, facts: i32): f64 {
  const end = values + (length << 3);
  let first = load<f64>(values);
  for (let at = values; F64.isNaN(first) && at < end; at += 8) first = load<f64>(at);
  store<f64>(end, NaN);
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

function storeRounded(to: i32, value: f64): void {
  store<u16>(to, <u16>reinterpret<u64>(value + ROUNDER));
}

/** Uses up `values`. Gives the centred sum of squares; unless that is positive and finite, `to` is of no use. */
export function encode(values: i32, length: i32, to: i32, facts: i32): f64 {
  const squares = centre(values, length, facts);
  let scale = UNIT / sqrt(squares);
  while (length > COARSEST) {
    const half = length >> 1;
    const details = to + ((length - half) << 1);
    scale *= Math.SQRT1_2;
    let pair = 0;
    for (const scales = f64x2.splat(scale); pair + 2 <= half; pair += 2) {
      const left = v128.load(values + (pair << 4));
      const right = v128.load(values + (pair << 4), 16);
      const evens = v128.shuffle<f64>(left, right, 0, 2);
      const odds = v128.shuffle<f64>(left, right, 1, 3);
      const rounded = f64x2.add(f64x2.mul(f64x2.sub(evens, odds), scales), f64x2.splat(ROUNDER));
      v128.store(values + (pair << 3), f64x2.add(evens, odds));
      v128.store16_lane(details + (pair << 1), rounded, 0);
      v128.store16_lane(details + (pair << 1) + 2, rounded, 4);
    }
    if (pair < half) {
      const even = load<f64>(values + (pair << 4));
      const odd = load<f64>(values + (pair << 4), 8);
      store<f64>(values + (pair << 3), even + odd);
      storeRounded(details + (pair << 1), (even - odd) * scale);
    }
    // A value without a partner goes up a level as it is, which at that level's scale is this.
    if (length & 1) store<f64>(values + (half << 3), load<f64>(values + (half << 4)) * Math.SQRT2);
    length -= half;
  }
  for (let index = 0; index < length; index++)
    storeRounded(to + (index << 1), load<f64>(values + (index << 3)) * scale);
  return squares;
}
