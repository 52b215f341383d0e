// Decimal numbers. The parser loads up to 48 bytes on either side of the text, and gives NaN for what it leaves to
// the caller: anything malformed, hard to round, or perhaps an id (007, or an integer that a double would round).

import { MAX_SAFE_INTEGER, scale } from './scale';

const PLUS = 43;
const MINUS = 45;
const ZERO = 48;
const LOWER_E = 101;
/** Out of range, so that the value comes out as NaN. */
const NO_POWER = 1 << 20;
const PARTS = memory.data(16, 16);

/** 32 clear bytes and 32 set ones: a load at the right place selects the last n bytes of 32. */
const LAST_BYTES = memory.data(64, 64);
memory.fill(LAST_BYTES + 32, 0xff, 32);

/**
 * The values of the last `count` digits before `end`, with zeros in front. All but the last `unmoved` are taken
 * from one byte earlier, which closes the gap of the decimal mark. `back` is 0 for the last 16 and 16 for those before.
 */
function digitsBefore(end: usize, count: u32, unmoved: u32, back: u32): v128 {
  const select = LAST_BYTES + 16 - back;
  const joined = v128.bitselect(v128.load(end - 16 - back), v128.load(end - 17 - back), v128.load(select + unmoved));
  return v128.and(v128.xor(joined, i8x16.splat(ZERO as i8)), v128.load(select + count));
}

/** Sixteen digits as four numbers of four. */
export function groupsOfFour(digits: v128): v128 {
  const pairs = i16x8.shr_u(i16x8.mul(digits, i16x8.splat(10 * 256 + 1)), 8);
  return i32x4.dot_i16x8_s(pairs, i32x4.splat(100 + (1 << 16)));
}

export function groupsOfEight(first: v128, second: v128): v128 {
  return i32x4.dot_i16x8_s(i16x8.narrow_i32x4_s(first, second), i32x4.splat(10000 + (1 << 16)));
}

function joinEights(pair: u64): u64 {
  return (pair & 0xffffffff) * 100000000 + (pair >> 32);
}

export function nonDigits(at: usize): u32 {
  // The shift moves the digits to the ten least signed values.
  return i8x16.bitmask(i8x16.gt_s(i8x16.add(v128.load(at), i8x16.splat((128 - ZERO) as i8)), i8x16.splat(-119)));
}

/** Either sign, up to 19 significant digits, and an exponent. Stores the digits, power and sign in 16 bytes. */
export function takeApart(start: usize, end: usize, mark: u32, parts: usize): void {
  store<u64>(parts, 1);
  store<i32>(parts, NO_POWER, 8);
  const sign = load<u8>(start) as u32;
  const first = start + u32(((sign - PLUS) & ~(MINUS - PLUS)) == 0);
  const length = (end - first) as u32;
  if (length - 1 >= 31) return;
  let stops = inline.always(nonDigits(first)) | (inline.always(nonDigits(first + 16)) << 16) | (1 << length);
  const wholeDigits = ctz(stops);
  const hasMark = u32(load<u8>(first + wholeDigits) == mark) & u32(wholeDigits < length);
  stops &= stops - hasMark;
  const width = ctz(stops);
  const count = width - hasMark;
  let power = (wholeDigits - count) as i32;
  const unmoved = count - (wholeDigits & (0 - hasMark));
  const upper = inline.always(groupsOfFour(inline.always(digitsBefore(first + width, count, unmoved, 16))));
  const lower = inline.always(groupsOfFour(inline.always(digitsBefore(first + width, count, unmoved, 0))));
  const eights = inline.always(groupsOfEight(upper, lower));
  const top = rotl<u64>(i64x2.extract_lane(eights, 0), 32);
  if (top > 1843 || count == 0) return;
  const digits = top * 10000000000000000 + inline.always(joinEights(i64x2.extract_lane(eights, 1)));

  if (width < length) {
    let at = first + width;
    if ((load<u8>(at++) | 32) != LOWER_E) return;
    const exponentSign = load<u8>(at);
    at += u32(exponentSign == MINUS || exponentSign == PLUS);
    if (end - at - 1 >= 4) return;
    let exponent = 0;
    for (; at < end; at++) {
      const digit = (load<u8>(at) as u32) - ZERO;
      if (digit > 9) return;
      exponent = 10 * exponent + digit;
    }
    power += exponentSign == MINUS ? -exponent : exponent;
  } else if (hasMark == 0 && (digits > MAX_SAFE_INTEGER || (length > 1 && load<u8>(first) == ZERO))) {
    return;
  }
  store<u64>(parts, digits);
  store<i32>(parts, power, 8);
  store<u32>(parts, u32(sign == MINUS), 12);
}

export function valueOfParts(parts: usize): f64 {
  const size = inline.always(scale(load<u64>(parts), load<i32>(parts, 8)));
  return reinterpret<f64>(reinterpret<u64>(size) | ((load<u32>(parts, 12) as u64) << 63));
}

export function parseNumber(start: usize, end: usize, mark: u32): f64 {
  inline.always(takeApart(start, end, mark, PARTS));
  return inline.always(valueOfParts(PARTS));
}
