// Numbers of up to 16 digits with no exponent, one to a vector. Gathering and converting are loops of their own.

import { groupsOfEight, groupsOfFour } from '../fields/number';
import { scale } from '../fields/scale';
import { bareField, entryOf, leavePair } from './field';
import { DIGITS, VALUES } from './layout';

const MINUS = 45;
const ZERO = 48;

/** 32 set bytes and 32 clear ones: a load at the right place selects the first n bytes. */
const FIRST_BYTES = memory.data(64, 64);
/** By the number of digits before the mark, what turns 16 digits into the value; from entry 32 on, its negative. */
const DIVISORS = memory.data(8 * 64, 64);
/** By a number's first byte, how many more digits may come before the mark: none after a zero, for 007 is an id. */
const MORE_DIGITS = memory.data(256);

memory.fill(FIRST_BYTES, 0xff, 32);
memory.fill(MORE_DIGITS, 15, 256);
store<u8>(MORE_DIGITS + ZERO, 0);
for (let wholeDigits = 0; wholeDigits <= 16; wholeDigits++) {
  store<f64>(DIVISORS + 8 * wholeDigits, scale(1, 16 - wholeDigits));
  store<f64>(DIVISORS + 8 * (32 + wholeDigits), -scale(1, 16 - wholeDigits));
}

/** Writes the digits without the mark and with zeros after them, and the divisor. What is no digit comes out above 9. */
function gather(row: u32, start: usize, end: usize, mark: u32): void {
  const zeros = i8x16.splat(ZERO as i8);
  const negative = u32(load<u8>(start) == MINUS);
  const first = start + negative;
  const length = (end - first) as u32;
  const text = v128.load(first);
  const wholeDigits = ctz(i8x16.bitmask(i8x16.eq(text, i8x16.splat(mark as i8))) | (1 << length)) as u32;
  let digits = zeros;
  if (length <= 17) {
    if (wholeDigits - 1 <= (load<u8>(load<u8>(first), MORE_DIGITS) as u32)) {
      const joined = v128.bitselect(text, v128.load(first, 1), v128.load(32 - wholeDigits, FIRST_BYTES));
      digits = v128.and(v128.xor(joined, zeros), v128.load(32 - length + u32(wholeDigits < length), FIRST_BYTES));
      store<u64>(8 * row, load<u64>(8 * (wholeDigits + 32 * negative), DIVISORS), VALUES);
    }
  }
  v128.store(16 * row, digits, DIGITS);
}

export function gatherLong(field: u32, count: u32, mark: u32): void {
  let row: u32 = 0;
  do {
    const entry = inline.always(entryOf(row, field));
    inline.always(gather(row, load<u32>(entry) + 1, load<u32>(entry, 4), mark));
  } while (++row < count);
}

export function gatherLongEnclosed(field: u32, count: u32, mark: u32): void {
  let row: u32 = 0;
  do {
    const bare = inline.always(bareField(inline.always(entryOf(row, field))));
    inline.always(gather(row, bare as usize, (bare >> 32) as usize, mark));
  } while (++row < count);
}

/** Turns two rows at a time into values. If either does not come out exact, both are left pending. */
export function convertLong(count: u32): u32 {
  v128.store(16 * count, i8x16.splat(0), DIGITS);
  let left: u32 = 0;
  let row: u32 = 0;
  do {
    const first = v128.load(16 * row, DIGITS);
    const second = v128.load(16 * row, DIGITS + 16);
    const eights = inline.always(
      groupsOfEight(inline.always(groupsOfFour(first)), inline.always(groupsOfFour(second))),
    );
    const upper = f64x2.mul(f64x2.convert_low_i32x4_s(i32x4.shuffle(eights, eights, 0, 2, 0, 2)), f64x2.splat(1e8));
    const lower = f64x2.convert_low_i32x4_s(i32x4.shuffle(eights, eights, 1, 3, 1, 3));
    const whole = f64x2.add(upper, lower);
    // One division of exact operands is correctly rounded.
    v128.store(8 * row, f64x2.div(whole, v128.load(8 * row, VALUES)), VALUES);
    const notDigits = i8x16.sub_sat_u(i8x16.max_u(first, second), i8x16.splat(9));
    if (v128.any_true(v128.or(notDigits, f64x2.ne(f64x2.sub(whole, upper), lower)))) {
      left = inline.always(leavePair(left, row, count));
    }
    row += 2;
  } while (row < count);
  return left;
}
