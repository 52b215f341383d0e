// Neighbouring times in a log differ only in the digits of their day and clock. So one that was parsed in full lends
// its shape to the next: they are compared with it a vector at a time, and only those digits are read.

import {
  DAY,
  daysInMonth,
  FRACTION,
  FRACTION_DIGITS,
  FRACTION_UNITS_PER_MS,
  hadOffset,
  PLACES,
  wholeTime,
} from './parse';

const ZERO = 48;
const MOST_BYTES: u32 = 32;
const NO_LENGTH = u32.MAX_VALUE;
/** Taking a shape costs as much as parsing, which is wasted where no two times are alike. */
const MISSES_PER_SHAPE = 16;

/** The text, with zeros for the digits that may change. */
const TEXT = memory.data(MOST_BYTES, 16);
/** How far each byte may be from the text: 0, 9 for such a digit, and 255 after its end. */
const LEEWAY = memory.data(MOST_BYTES, 16);
/** Where the digits of `DDhhmmssffffffff` stand in the first vector, and then in the second. */
const PICKS = memory.data(32, 16);
/** For each pair of those digits, its least value, and then how far above that it may be. */
const RANGES = memory.data<u16>([1, 0, 0, 0, 0, 0, 0, 0, 30, 23, 59, 59, 99, 99, 99, 99], 16);
/** What joins digits to pairs, those to hours, seconds and fours, and those to seconds and the fraction. */
const WEIGHTS = memory.data<u16>(
  [2561, 2561, 2561, 2561, 2561, 2561, 2561, 2561, 24, 1, 60, 1, 100, 1, 100, 1, 3600, 1, 10000, 1, 0, 0, 0, 0],
  16,
);

let length = NO_LENGTH;
/** The time if all the digits that may change were zero. */
let origin: f64 = 0;
let misses: u32 = 0;
export let shapeHasOffset = false;

/** Call before each column, since a shape holds for one order of day and month and one kind of quote. */
export function forgetShape(): void {
  length = NO_LENGTH;
  misses = 1;
}

function pairsOf(first: v128, second: v128): v128 {
  const digits = v128.or(i8x16.swizzle(first, v128.load(PICKS)), i8x16.swizzle(second, v128.load(PICKS, 16)));
  return i16x8.shr_u(i16x8.mul(digits, v128.load(WEIGHTS)), 8);
}

/** The seconds in the low half, and the fraction in the high half. */
function clockOf(pairs: v128): u64 {
  const fours = i32x4.dot_i16x8_s(pairs, v128.load(WEIGHTS, 16));
  return i64x2.extract_lane(i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(fours, fours), v128.load(WEIGHTS, 32)), 0);
}

/** What `parseTime` would give for a field of the shape; NaN for any other. It loads 32 bytes. */
export function timeByShape(start: usize, end: usize): f64 {
  const first = v128.xor(v128.load(start), v128.load(TEXT));
  const second = v128.xor(v128.load(start, 16), v128.load(TEXT, 16));
  const pairs = inline.always(pairsOf(first, second));
  const misfits = v128.or(
    v128.or(i8x16.sub_sat_u(first, v128.load(LEEWAY)), i8x16.sub_sat_u(second, v128.load(LEEWAY, 16))),
    i16x8.sub_sat_u(i16x8.sub(pairs, v128.load(RANGES)), v128.load(RANGES, 16)),
  );
  const clock = inline.always(clockOf(pairs));
  if (v128.any_true(misfits)) return NaN;
  if (end - start != length) return NaN;
  misses = 0;
  const time = origin + (((clock as u32 as i64) * 1000) as f64);
  return clock >> 32 == 0 ? time : time + ((clock >> 32) as i32 as f64) / FRACTION_UNITS_PER_MS;
}

function freeDigits(start: usize, part: u32): void {
  const from = load<u32>(8 * part, PLACES);
  const count = load<u32>(8 * part, PLACES + 4) - from;
  const firstPick = part == FRACTION ? 2 * part : 2 * part + 2 - count;
  for (let digit: u32 = 0; digit < count; digit++) {
    const at = from + digit - (start as u32);
    store<u8>(at, ZERO, TEXT);
    store<u8>(at, 9, LEEWAY);
    if (digit < FRACTION_DIGITS) store<u8>(firstPick + digit + (at & 16), at & 15, PICKS);
  }
}

/**
 * Call with a field that missed the shape, right after `parseTime` has read the time in it. One odd field leaves the
 * shape as it is, and the second in a row replaces it.
 */
export function offerShape(start: usize, end: usize): void {
  if (misses++ % MISSES_PER_SHAPE != 1 || end - start > MOST_BYTES) return;
  length = (end - start) as u32;
  memory.copy(TEXT, start, MOST_BYTES);
  memory.fill(LEEWAY, 255, MOST_BYTES);
  memory.fill(LEEWAY, 0, length);
  memory.fill(PICKS, 255, 32);
  for (let part = DAY; part <= FRACTION; part++) freeDigits(start, part);
  store<u16>(RANGES, daysInMonth - 1, 16);
  const pairs = pairsOf(
    v128.xor(v128.load(start), v128.load(TEXT)),
    v128.xor(v128.load(start, 16), v128.load(TEXT, 16)),
  );
  origin = wholeTime - 1000 * (clockOf(pairs) as u32 as f64);
  shapeHasOffset = hadOffset;
}
