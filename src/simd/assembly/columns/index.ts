// Single passes over one block of a column. Each works on whole vectors, so up to 15 values past `count` are junk.
import { laneSum } from '../lanes';

export const BLOCK: u32 = 2048;
export const VALUES = memory.data(8 * (BLOCK + 16), 64);
export const OTHERS = memory.data(8 * (BLOCK + 16), 64);
/** A byte for each row: 1, 0, or -1 for missing. */
export const FLAGS = memory.data(BLOCK + 16, 64);
export const RESULTS = memory.data(8 * 4, 64);
export const MOST_BUCKETS: u32 = 4096;
/** A count for each bucket, or whether it is wanted. Bucket 0 takes NaN. */
export const BUCKETS = memory.data(4 * (MOST_BUCKETS + 1), 64);

const TIMES = 42;
const PLUS = 43;
const MINUS = 45;

const LESS = 0;
const EQUAL = 1;
const GREATER = 2;
const GAP = 3;

function testPair(at: usize, test: i32): v128 {
  const a = v128.load(at, VALUES);
  if (test == GAP) return f64x2.ne(a, a);
  const b = v128.load(at, OTHERS);
  return test == LESS ? f64x2.lt(a, b) : test == EQUAL ? f64x2.eq(a, b) : f64x2.gt(a, b);
}

function testFour(at: usize, test: i32): v128 {
  return i16x8.narrow_i32x4_s(inline.always(testPair(at, test)), inline.always(testPair(at + 16, test)));
}

function testEight(at: usize, test: i32): v128 {
  return i16x8.narrow_i32x4_s(inline.always(testFour(at, test)), inline.always(testFour(at + 32, test)));
}

/** A byte of ones or of zeros for each of the 16 doubles from `row` on. */
function testSixteen(row: u32, test: i32): v128 {
  return i8x16.narrow_i16x8_s(inline.always(testEight(8 * row, test)), inline.always(testEight(8 * row + 64, test)));
}

/** Sets each flag by how the value compares with the other. */
export function compare(count: u32, ifLess: i8, ifEqual: i8, ifGreater: i8, ifMissing: i8): void {
  for (let row: u32 = 0; row < count; row += 16) {
    let flags = v128.bitselect(i8x16.splat(ifLess), i8x16.splat(ifMissing), inline.always(testSixteen(row, LESS)));
    flags = v128.bitselect(i8x16.splat(ifEqual), flags, inline.always(testSixteen(row, EQUAL)));
    v128.store(row, v128.bitselect(i8x16.splat(ifGreater), flags, inline.always(testSixteen(row, GREATER))), FLAGS);
  }
}

/** Puts in `OTHERS` each value plus, minus, times or over the other. `operator` is that sign's character. */
export function calculate(count: u32, operator: u8): void {
  for (let at: usize = 0; at < 8 * count; at += 16) {
    const a = v128.load(at, VALUES);
    const b = v128.load(at, OTHERS);
    if (operator == PLUS) v128.store(at, f64x2.add(a, b), OTHERS);
    else if (operator == MINUS) v128.store(at, f64x2.sub(a, b), OTHERS);
    else if (operator == TIMES) v128.store(at, f64x2.mul(a, b), OTHERS);
    else v128.store(at, f64x2.div(a, b), OTHERS);
  }
}

/** Puts the values in `OTHERS`, with `filler` for NaN. */
export function fillGaps(count: u32, filler: f64): void {
  for (let at: usize = 0; at < 8 * count; at += 16) {
    const values = v128.load(at, VALUES);
    v128.store(at, v128.bitselect(values, f64x2.splat(filler), f64x2.eq(values, values)), OTHERS);
  }
}

function codesOfEight(at: usize): v128 {
  return i16x8.narrow_i32x4_s(v128.load(at, VALUES), v128.load(at + 16, VALUES));
}

/** Sets the flag of each missing value, or with `present` of each other one. Codes of 1 or 4 bytes are missing below 0. */
export function flagGaps(count: u32, width: u32, present: bool): void {
  const flip = i8x16.splat(present ? -1 : 0);
  for (let row: u32 = 0; row < count; row += 16) {
    let signs: v128;
    if (width == 8) signs = inline.always(testSixteen(row, GAP));
    else if (width == 4) signs = i8x16.narrow_i16x8_s(codesOfEight(4 * row), codesOfEight(4 * row + 32));
    else signs = v128.load(row, VALUES);
    v128.store(row, v128.or(v128.load(row, FLAGS), i8x16.shr_u(v128.xor(signs, flip), 7)), FLAGS);
  }
}

function flaggedBits(row: u32, flag: i8): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(row, FLAGS), i8x16.splat(flag)));
}

export function countFlagged(count: u32, flag: i8): u32 {
  memory.fill(FLAGS + count, 0xff, 16);
  let found: u32 = 0;
  for (let row: u32 = 0; row < count; row += 16) found += popcnt(flaggedBits(row, flag));
  return found;
}

function keep<Value>(count: u32, flag: i8): u32 {
  let to = OTHERS;
  for (let row: u32 = 0; row < count; row += 16) {
    const bits = flaggedBits(row, flag);
    if (bits == 0) continue;
    const from = VALUES + sizeof<Value>() * row;
    for (let lane: u32 = 0; lane < 16; lane += 2) {
      store<Value>(to, load<Value>(from + sizeof<Value>() * lane));
      to += sizeof<Value>() * ((bits >> lane) & 1);
      store<Value>(to, load<Value>(from + sizeof<Value>() * (lane + 1)));
      to += sizeof<Value>() * ((bits >> (lane + 1)) & 1);
    }
  }
  return ((to - OTHERS) / sizeof<Value>()) as u32;
}

/** Copies the values that have this flag to `OTHERS`, and returns their number. */
export function keepFlagged(count: u32, width: u32, flag: i8): u32 {
  memory.fill(FLAGS + count, 0xff, 16);
  return width == 8 ? keep<u64>(count, flag) : width == 4 ? keep<u32>(count, flag) : keep<u8>(count, flag);
}

function padWithGaps(count: u32): void {
  for (let row = count; row < count + 4; row++) store<f64>(8 * row, NaN, VALUES);
}

/** Puts the count, sum, least and greatest of the values in `RESULTS`. */
export function total(count: u32): void {
  padWithGaps(count);
  let counts = i64x2.splat(0);
  let sums = f64x2.splat(0);
  let lows = f64x2.splat(Infinity);
  let highs = f64x2.splat(-Infinity);
  for (let at: usize = 0; at < 8 * count; at += 32) {
    const a = v128.load(at, VALUES);
    const b = v128.load(at + 16, VALUES);
    counts = i64x2.sub(counts, i64x2.add(f64x2.eq(a, a), f64x2.eq(b, b)));
    sums = f64x2.add(sums, f64x2.add(v128.and(a, f64x2.eq(a, a)), v128.and(b, f64x2.eq(b, b))));
    lows = f64x2.pmin(f64x2.pmin(lows, a), b);
    highs = f64x2.pmax(f64x2.pmax(highs, a), b);
  }
  store<f64>(RESULTS, (i64x2.extract_lane(counts, 0) + i64x2.extract_lane(counts, 1)) as f64);
  store<f64>(RESULTS, laneSum(sums), 8);
  store<f64>(RESULTS, min(f64x2.extract_lane(lows, 0), f64x2.extract_lane(lows, 1)), 16);
  store<f64>(RESULTS, max(f64x2.extract_lane(highs, 0), f64x2.extract_lane(highs, 1)), 24);
}

/** Puts the sums of the deviations from `centre`, and of their squares, in `RESULTS`. */
export function deviate(count: u32, centre: f64): void {
  padWithGaps(count);
  let sums = f64x2.splat(0);
  let squares = f64x2.splat(0);
  for (let at: usize = 0; at < 8 * count; at += 16) {
    const values = v128.load(at, VALUES);
    const deviations = v128.and(f64x2.sub(values, f64x2.splat(centre)), f64x2.eq(values, values));
    sums = f64x2.add(sums, deviations);
    squares = f64x2.add(squares, f64x2.mul(deviations, deviations));
  }
  store<f64>(RESULTS, laneSum(sums));
  store<f64>(RESULTS, laneSum(squares), 8);
}

/** The address of a value's entry among equally wide buckets from `least` on. */
function bucketOf(row: u32, least: f64, scale: f64): usize {
  const place = (load<f64>(8 * row, VALUES) - least) * scale + 1;
  // Adding 2^52 leaves the nearest integer in the low bits.
  return BUCKETS + 4 * select<u32>(reinterpret<u64>(place + 4503599627370496.0) as u32, 0, place >= 1);
}

export function countByBucket(count: u32, least: f64, scale: f64): void {
  for (let row: u32 = 0; row < count; row++) {
    const bucket = inline.always(bucketOf(row, least, scale));
    store<u32>(bucket, load<u32>(bucket) + 1);
  }
}

/** Copies the values whose bucket holds 1 to `OTHERS`, and returns their number. */
export function keepBuckets(count: u32, least: f64, scale: f64): u32 {
  let kept: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    store<f64>(8 * kept, load<f64>(8 * row, VALUES), OTHERS);
    kept += load<u32>(inline.always(bucketOf(row, least, scale)));
  }
  return kept;
}
