// Sorts readings by dealing them into equally wide buckets, which takes linear time for what sensors give.
// Addresses are unsigned, since a long signal takes more than 2 GB.

import { heapStart } from '../heap';

const SMALL_BUCKET: u32 = 24;
/** With more buckets than readings, few share one, and the closing insertion sort has little to do. */
const BUCKETS_A_READING: u32 = 2;

// Set by `sort`: the readings, the sorted ones with their positions, and working space.
let readings: usize = 0;
let values: usize = 0;
let order: usize = 0;
let spare: usize = 0;
let counts: usize = 0;
/** The top of a stack of crowded buckets, each a start and an end. */
let crowded: usize = 0;

export { heapStart };

function pushCrowded(start: u32, end: u32): void {
  store<u32>(crowded, start);
  store<u32>(crowded, end, 4);
  crowded += 8;
}

/** Turns each bucket's count into its first slot. */
function openBuckets(buckets: u32, start: u32): void {
  for (let at = counts; at < counts + 4 * buckets; at += 4) {
    const count = load<u32>(at);
    store<u32>(at, start);
    if (count > SMALL_BUCKET) pushCrowded(start, start + count);
    start += count;
  }
}

function tally(bucket: u32): u32 {
  const before = load<u32>(counts + 4 * bucket);
  store<u32>(counts + 4 * bucket, before + 1);
  return before;
}

function place(position: u32, bucket: u32): void {
  const slot = tally(bucket);
  store<f64>(values + 8 * slot, load<f64>(readings + 8 * position));
  store<u32>(order + 4 * slot, position);
}

/** An unsigned integer that sorts as the double does. Adding zero makes -0 the same as 0. */
function keyOf(value: f64): u64 {
  const bits = reinterpret<i64>(value + 0.0);
  return <u64>(bits ^ ((bits >> 63) | i64.MIN_VALUE));
}

/** Deals by the bits, which each time uses up some of the 64, however the values are spread. */
function dealAgain(start: u32, end: u32): void {
  let low = u64.MAX_VALUE;
  let high: u64 = 0;
  for (let slot = start; slot < end; slot++) {
    const key = keyOf(load<f64>(values + 8 * slot));
    low = min(low, key);
    high = max(high, key);
  }
  if (low == high) return;
  const shift = <u64>max(0, 32 - <i32>clz(high - low) + <i32>clz(end - start));
  const buckets = <u32>((high - low) >> shift) + 1;
  memory.fill(counts, 0, 4 * buckets);
  for (let slot = start; slot < end; slot++) tally(<u32>((keyOf(load<f64>(values + 8 * slot)) - low) >> shift));
  openBuckets(buckets, start);
  memory.copy(spare, order + 4 * start, 4 * (end - start));
  for (let at = spare; at < spare + 4 * (end - start); at += 4) {
    const position = load<u32>(at);
    place(position, <u32>((keyOf(load<f64>(readings + 8 * position)) - low) >> shift));
  }
}

/** Returns the number of readings. One more double than `length` can be read, and is NaN. */
function deal(length: u32): u32 {
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(-Infinity);
  for (let position: u32 = 0; position < length; position += 2) {
    lows = f64x2.pmin(lows, v128.load(readings + 8 * position));
    highs = f64x2.pmax(highs, v128.load(readings + 8 * position));
  }
  const low = min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1));
  const high = max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1));
  const buckets = BUCKETS_A_READING * length + 1;
  const scale = <f64>(buckets - 1) / (high - low);
  const isSpread = scale > 0 && scale < Infinity;
  memory.fill(counts, 0, 4 * buckets);
  let count: u32 = 0;
  for (let position: u32 = 0; position < length; position++) {
    const value = load<f64>(readings + 8 * position);
    if (Number.isNaN(value)) continue;
    // Adding 2^52 leaves the nearest integer in the low bits.
    const bucket = isSpread ? <u32>reinterpret<u64>((value - low) * scale + 4503599627370496.0) : 0;
    store<u32>(spare + 4 * position, bucket);
    tally(bucket);
    count++;
  }
  openBuckets(buckets, 0);
  for (let position: u32 = 0; position < length; position++) {
    if (!Number.isNaN(load<f64>(readings + 8 * position))) place(position, load<u32>(spare + 4 * position));
  }
  return count;
}

function insertionSort(count: u32): void {
  for (let next: u32 = 1; next < count; next++) {
    const value = load<f64>(values + 8 * next);
    if (value >= load<f64>(values + 8 * next - 8)) continue;
    const position = load<u32>(order + 4 * next);
    let slot = next;
    do {
      store<f64>(values + 8 * slot, load<f64>(values + 8 * slot - 8));
      store<u32>(order + 4 * slot, load<u32>(order + 4 * slot - 4));
    } while (--slot > 0 && load<f64>(values + 8 * slot - 8) > value);
    store<f64>(values + 8 * slot, value);
    store<u32>(order + 4 * slot, position);
  }
}

/**
 * Sorts the doubles at `heapStart()` stably, leaving out NaN, and returns how many remain. The sorted values follow
 * after `length + 1` doubles, and their positions after as many again. It takes 33 bytes for each of `length + 1`.
 */
export function sort(length: u32): u32 {
  readings = heapStart();
  values = readings + 8 * (length + 1);
  order = values + 8 * (length + 1);
  spare = order + 4 * length;
  counts = spare + 4 * length;
  const stack = counts + 4 * (BUCKETS_A_READING * length + 1);
  crowded = stack;
  store<f64>(readings + 8 * length, NaN);
  const count = deal(length);
  while (crowded > stack) {
    crowded -= 8;
    dealAgain(load<u32>(crowded), load<u32>(crowded, 4));
  }
  insertionSort(count);
  return count;
}

/** After `sort`, replaces each reading by its rank from 1, and ties by the mean of theirs. No branch depends on ties. */
export function rank(count: u32): void {
  let previous: f64 = NaN;
  for (let slot: u32 = 0, first: u32 = 0; slot < count; slot++) {
    const value = load<f64>(values + 8 * slot);
    first = select<u32>(first, slot, value == previous);
    store<u32>(spare + 4 * slot, first);
    previous = value;
  }
  previous = NaN;
  for (let end = count, last = count; end > 0; end--) {
    const value = load<f64>(values + 8 * end - 8);
    last = select<u32>(last, end, value == previous);
    store<f64>(
      readings + 8 * load<u32>(order + 4 * end - 4),
      0.5 * <f64>(<i32>(load<u32>(spare + 4 * end - 4) + last + 1)),
    );
    previous = value;
  }
}
