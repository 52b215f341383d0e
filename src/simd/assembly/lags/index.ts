// Sums of products of two signals at many lags, on 16-bit copies, to rule pairs out before the exact search.

import { centre, ROUNDER } from '../standardise';

/** A copy has this length as a vector, so no value and no sum of products can overflow. */
export const NORM: f64 = 32000;

export { heapStart } from '../heap';

function wordSum(lanes: v128): i32 {
  const halves = i32x4.add(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

/**
 * Standardises `count` doubles, a multiple of 4, into 16-bit values at `into`, with 0 for NaN. The doubles are
 * overwritten. `facts` gets those of `centre`, and then their length as a centred vector.
 */
export function quantise(from: i32, count: i32, into: i32, facts: i32): void {
  const end = from + 8 * count;
  const energy = centre(from, count, facts);
  // At the ends of the range of doubles, nothing is claimed.
  if (!(energy > 1e-100 && energy < 1e100)) store<f64>(facts, NaN, 8);
  store<f64>(facts, Math.sqrt(energy), 16);
  const scale = f64x2.splat(NORM / Math.sqrt(energy));
  const rounder = f64x2.splat(ROUNDER);
  for (let at = from; at < end; at += 32, into += 8) {
    const low = f64x2.add(f64x2.mul(v128.load(at), scale), rounder);
    const high = f64x2.add(f64x2.mul(v128.load(at, 16), scale), rounder);
    const words = i32x4.shuffle(low, high, 0, 2, 4, 6);
    v128.store64_lane(into, i16x8.narrow_i32x4_s(words, words), 0);
  }
}

/** For each segment of a copy, and then for none, the length of the vector from there to the end. */
export function tailNorms(copy: i32, segments: i32, segmentBytes: i32, into: i32): void {
  let squares = i32x4.splat(0);
  store<f64>(into + 8 * segments, 0);
  for (let segment = segments - 1; segment >= 0; segment--) {
    const start = copy + segment * segmentBytes;
    for (let at = start; at < start + segmentBytes; at += 16) {
      squares = i32x4.add(squares, i32x4.dot_i16x8_s(v128.load(at), v128.load(at)));
    }
    store<f64>(into + 8 * segment, Math.sqrt(<f64>wordSum(squares)));
  }
}

function addTo(total: i32, lanes: v128): i32 {
  const sum = load<i32>(total) + wordSum(lanes);
  store<i32>(total, sum);
  return abs(sum);
}

/** Adds to the totals of seven neighbouring lags, and gives the largest in size. */
function addSevenLags(x: i32, y: i32, bytes: i32, totals: i32): i32 {
  let sum0 = i32x4.splat(0);
  let sum1 = sum0;
  let sum2 = sum0;
  let sum3 = sum0;
  let sum4 = sum0;
  let sum5 = sum0;
  let sum6 = sum0;
  for (const end = x + bytes; x < end; x += 16, y += 16) {
    const fixed = v128.load(x);
    sum0 = i32x4.add(sum0, i32x4.dot_i16x8_s(v128.load(y, 0), fixed));
    sum1 = i32x4.add(sum1, i32x4.dot_i16x8_s(v128.load(y, 2), fixed));
    sum2 = i32x4.add(sum2, i32x4.dot_i16x8_s(v128.load(y, 4), fixed));
    sum3 = i32x4.add(sum3, i32x4.dot_i16x8_s(v128.load(y, 6), fixed));
    sum4 = i32x4.add(sum4, i32x4.dot_i16x8_s(v128.load(y, 8), fixed));
    sum5 = i32x4.add(sum5, i32x4.dot_i16x8_s(v128.load(y, 10), fixed));
    sum6 = i32x4.add(sum6, i32x4.dot_i16x8_s(v128.load(y, 12), fixed));
  }
  const first = max(max(addTo(totals, sum0), addTo(totals + 4, sum1)), addTo(totals + 8, sum2));
  const second = max(max(addTo(totals + 12, sum3), addTo(totals + 16, sum4)), addTo(totals + 20, sum5));
  return max(max(first, second), addTo(totals + 24, sum6));
}

/**
 * Whether the sum of products stays below `limit` in size at each of `lags` lags, of which `y` is placed for the
 * first. It stops once Cauchy and Schwarz show that the rest cannot make up the difference. No lag exceeds a segment.
 */
export function staysBelow(
  x: i32,
  y: i32,
  tailsX: i32,
  tailsY: i32,
  segments: i32,
  segmentBytes: i32,
  lags: i32,
  totals: i32,
  limit: f64,
): bool {
  memory.fill(totals, 0, 4 * (lags + 7));
  for (let segment = 0; segment < segments; segment++, x += segmentBytes, y += segmentBytes) {
    let largest = 0;
    for (let lag = 0; lag < lags; lag += 7) {
      largest = max(largest, addSevenLags(x, y + 2 * lag, segmentBytes, totals + 4 * lag));
    }
    if (largest + load<f64>(tailsX + 8 * segment, 8) * load<f64>(tailsY + 8 * segment) < limit) return true;
  }
  return false;
}
