// Each `end...` function checks one JSON value and returns the address after it, or 0 if it is malformed.
// The input ends in a line end, which stops them all.

import { nonDigits } from '../fields/number';

export const QUOTE = 34;
export const COMMA = 44;
export const MINUS = 45;
export const COLON = 58;
export const OPEN_ARRAY = 91;
export const CLOSE_ARRAY = 93;
export const OPEN_OBJECT = 123;
export const CLOSE_OBJECT = 125;
export const ZERO = 48;
const POINT = 46;
const PLUS = 43;
const BACKSLASH = 92;

export const MOST_DEPTH: u32 = 100;
/** Set when a value was refused only for its depth. */
export let isTooDeep = false;

export function isSpace(byte: u32): bool {
  return byte == 32 || byte == 9;
}

export function isLineEnd(byte: u32): bool {
  return byte == 10 || byte == 13;
}

export function skipSpace(start: usize): usize {
  let at = start;
  while (inline.always(isSpace(load<u8>(at)))) at++;
  return at;
}

function endOfEscape(backslash: usize): usize {
  const letter = load<u8>(backslash, 1);
  if (letter != 117)
    return i8x16.bitmask(i8x16.eq(i8x16.splat(letter), i64x2(0x74726e66622f5c22, 0))) & 0xff ? backslash + 2 : 0;
  for (let at = backslash + 2; at < backslash + 6; at++) {
    const digit = load<u8>(at) as u32;
    if (digit - ZERO > 9 && (digit | 32) - 97 > 5) return 0;
  }
  return backslash + 6;
}

export function endOfString(quote: usize): usize {
  let at = quote + 1;
  while (at != 0) {
    const bytes = v128.load(at);
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(QUOTE as i8)), i8x16.eq(bytes, i8x16.splat(BACKSLASH as i8)));
    const stops = i8x16.bitmask(v128.or(marks, i8x16.lt_u(bytes, i8x16.splat(32))));
    if (stops == 0) {
      at += 16;
      continue;
    }
    at += ctz(stops);
    if (load<u8>(at) == QUOTE) return at + 1;
    at = load<u8>(at) == BACKSLASH ? endOfEscape(at) : 0;
  }
  return 0;
}

/** 0 unless there is at least one digit. */
function endOfDigits(start: usize): usize {
  let at = start;
  while ((load<u8>(at) as u32) - ZERO <= 9) at++;
  return at > start ? at : 0;
}

/** From the first digit on. */
export function endOfNumber(first: usize): usize {
  const stops = inline.always(nonDigits(first)) | (inline.always(nonDigits(first + 16)) << 16);
  let at = first + ctz(stops);
  if (popcnt(stops) < 2) at = endOfDigits(first);
  if (at <= first || (load<u8>(first) == ZERO && at > first + 1)) return 0;
  if (load<u8>(at) == POINT) {
    const fraction = at + 1;
    at = popcnt(stops) < 2 ? endOfDigits(fraction) : first + ctz(stops & (stops - 1));
    if (at <= fraction) return 0;
  }
  if ((load<u8>(at) | 32) != 101) return at;
  const sign = load<u8>(at, 1);
  return endOfDigits(at + 1 + u32(sign == MINUS || sign == PLUS));
}

/** `true`, `false`, `null`, and the `NaN`, `Infinity` and `-Infinity` that Python writes. */
export function endOfWord(at: usize): usize {
  const word = load<u64>(at);
  if ((word as u32) == 0x65757274 || (word as u32) == 0x6c6c756e) return at + 4;
  if ((word & 0xffffffffff) == 0x65736c6166) return at + 5;
  if ((word & 0xffffff) == 0x4e614e) return at + 3;
  const letters = at + u32(load<u8>(at) == MINUS);
  return load<u64>(letters) == 0x7974696e69666e49 ? letters + 8 : 0;
}

/** After the colon that follows the key. */
export function endOfKey(keyEnd: usize): usize {
  if (keyEnd == 0) return 0;
  const colon = inline.always(skipSpace(keyEnd));
  return load<u8>(colon) == COLON ? colon + 1 : 0;
}

export function refuseDepth(depth: u32): bool {
  isTooDeep = depth > MOST_DEPTH;
  return isTooDeep;
}

export function endOfValue(start: usize, depth: u32): usize {
  const byte = load<u8>(start) as u32;
  if (byte == QUOTE) return endOfString(start);
  if (byte != OPEN_ARRAY && byte != OPEN_OBJECT) {
    const first = start + u32(byte == MINUS);
    return (load<u8>(first) as u32) - ZERO <= 9 ? inline.always(endOfNumber(first)) : endOfWord(start);
  }
  if (refuseDepth(depth + 1)) return 0;
  const closer = byte + 2;
  let at = skipSpace(start + 1);
  if (load<u8>(at) == closer) return at + 1;
  while (true) {
    if (byte == OPEN_OBJECT) at = load<u8>(at) == QUOTE ? endOfKey(endOfString(at)) : 0;
    if (at != 0) at = endOfValue(inline.always(skipSpace(at)), depth + 1);
    if (at == 0) return 0;
    at = inline.always(skipSpace(at));
    if (load<u8>(at) != COMMA) return load<u8>(at) == closer ? at + 1 : 0;
    at = inline.always(skipSpace(at + 1));
  }
}
