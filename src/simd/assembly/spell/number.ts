// Finite numbers, as JavaScript's `String` spells them, but that -0 keeps its sign.

import { eightDigits, MINUS, PLUS, putByte, putWhole, ZERO, ZEROS } from './digits';
import { exponent, shortestDigits } from './shortest';

const LOWER_E = 101;
const PLACES = 17;
const LEAST_FULL: u64 = 10000000000000000;

/** The first `count` of the 17 digits, with the mark after `before` of them if any follow. `rest` is all but the first. */
function putDigits(first: u32, rest: v128, count: i32, before: i32, mark: u32, at: usize): usize {
  store<u8>(at, first);
  v128.store(at + 1, rest);
  if (count <= before) return at + count;
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  store<u8>(at + before, mark);
  v128.store(at + before + 1, i8x16.swizzle(rest, i8x16.add(lanes, i8x16.splat((before - 1) as i8))));
  return at + count + 1;
}

function putAnySize(size: f64, mark: u32, at: usize): usize {
  let digits = inline.always(shortestDigits(size));
  // How many digits stand before the mark.
  let point = exponent + PLACES;
  for (; digits < LEAST_FULL / 10; point--) digits *= 10;
  point -= i32(digits < LEAST_FULL);
  digits *= select<u64>(10, 1, digits < LEAST_FULL);
  const upper = (digits / 100000000) as u32;
  const first = (upper / 100000000) | ZERO;
  const places = i64x2(
    inline.always(eightDigits(upper % 100000000)),
    inline.always(eightDigits((digits - 100000000 * (upper as u64)) as u32)),
  );
  const count = 33 - clz(i8x16.bitmask(i8x16.gt_s(places, i8x16.splat(0))));
  const rest = v128.or(places, i64x2.splat(ZEROS));
  if (point > 0 && point <= 21) {
    store<u64>(at + PLACES, ZEROS);
    return inline.always(putDigits(first, rest, max(count, point), point, mark, at));
  }
  if (point <= 0 && point > -6) {
    store<u64>(at, ZEROS);
    store<u8>(at, mark, 1);
    return inline.always(putDigits(first, rest, count, count, mark, at + 2 - point));
  }
  const end = putByte(LOWER_E, putDigits(first, rest, count, 1, mark, at));
  return putWhole(abs(point - 1), putByte(point > 0 ? PLUS : MINUS, end));
}

/** A decimal of at most 15 digits that reads back as the value is its shortest, so readings skip the search for it. */
export function putNumber(value: f64, mark: u32, start: usize): usize {
  store<u8>(start, MINUS);
  const at = start + ((reinterpret<u64>(value) >> 63) as u32);
  const size = abs(value);
  const millionths = nearest(size * 1e6);
  if (size >= 1e8 || millionths / 1e6 != size) return putAnySize(size, mark, at);
  const whole = size as i32;
  const end = inline.always(putWhole(whole, at));
  const fraction = inline.always(eightDigits((millionths - 1e6 * whole) as i32)) >> 8;
  store<u64>(end, ((fraction | ZEROS) & ~0xff) | mark);
  return end + 8 - ((clz(fraction) as u32) >> 3);
}
