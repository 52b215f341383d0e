export const ZERO = 48;
export const MINUS = 45;
export const PLUS = 43;
export const ZEROS: u64 = 0x3030303030303030;

/** The eight digits of a value below 10^8, a byte each with the first in the lowest. Adding `ZEROS` makes them text. */
export function eightDigits(value: u32): u64 {
  const upper = ((value as u64) * 109951163) >> 40;
  const fours = upper | (((value as u64) - 10000 * upper) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x0000007f0000007f;
  const pairs = hundreds | ((fours - 100 * hundreds) << 16);
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((pairs - 10 * tens) << 8);
}

// Each `put` function of this kernel returns where its text ends, and may overwrite some bytes after that.

/** With zeros in front, in up to eight places. */
export function putPadded(value: u32, places: u32, at: usize): usize {
  store<u64>(at, (inline.always(eightDigits(value)) | ZEROS) >> (64 - 8 * places));
  return at + places;
}

/** For a value below 10^8. */
export function putWhole(value: u32, at: usize): usize {
  const digits = inline.always(eightDigits(value));
  const blankBits = ctz(digits | ((1 as u64) << 56)) & 56;
  store<u64>(at, (digits | ZEROS) >> blankBits);
  return at + 8 - ((blankBits as u32) >> 3);
}

export function putByte(byte: u32, at: usize): usize {
  store<u8>(at, byte);
  return at + 1;
}
