// Numbers of up to eight bytes, as most loggers write them. Two fit in a vector, sign, mark and all.

import { groupsOfEight, groupsOfFour } from '../fields/number';
import { entryOf, leavePair } from './field';
import { ROWS, VALUES } from './layout';

const MINUS = 45;
const ZERO = 48;

/** 0 if the field starts with `opening`, and ends with it too if `closing` is 1. */
function enclosureFault(entry: usize, opening: u32, closing: u32): u32 {
  return (load<u8>(load<u32>(entry), 1) ^ opening) | ((load<u8>(load<u32>(entry, 4) - 1) ^ opening) * closing);
}

/**
 * Fills `VALUES`, two rows at a time, and returns how many rows it left pending. Unless it is 0, `opening` is a byte
 * before each number: a space, or with `closing` 1 a quote that also follows it.
 */
export function readShortNumbers(field: u32, count: u32, mark: u32, opening: u32, closing: u32): u32 {
  const lead = 1 + u32(opening != 0);
  store<u32>(4 * count, load<u32>(0, ROWS), ROWS);
  let left: u32 = 0;
  let row: u32 = 0;
  do {
    const first = inline.always(entryOf(row, field));
    const second = load<u32>(4 * row, ROWS + 4) + 4 * field;
    const bytes = v128.load_lane<u64>(load<u32>(second) + lead, v128.load_zero<u64>(load<u32>(first) + lead), 1);
    const bounds = v128.load_lane<u64>(second, v128.load_zero<u64>(first), 1);
    const lengths = i32x4.sub(
      i32x4.sub(i32x4.shuffle(bounds, bounds, 1, 1, 3, 3), i32x4.shuffle(bounds, bounds, 0, 0, 2, 2)),
      i32x4.splat(lead + closing),
    );
    const spread = i32x4.mul(lengths, i32x4.splat(0x01010101));
    const inField = i8x16.gt_s(spread, i64x2.splat(0x0706050403020100));

    // The sign becomes a leading zero, and the bytes after the mark move up to close its gap.
    const isMinus = v128.and(i8x16.eq(bytes, i8x16.splat(MINUS as i8)), i64x2.splat(0xff));
    const text = v128.andnot(v128.and(v128.xor(bytes, i8x16.splat(ZERO as i8)), inField), isMinus);
    const unmarked = v128.andnot(inField, i8x16.eq(bytes, i8x16.splat(mark as i8)));
    const isWhole = v128.andnot(unmarked, i64x2.add(unmarked, i64x2.splat(1)));
    const digits = v128.bitselect(text, i64x2.shr_u(text, 8), isWhole);
    // A nine in each place after the whole part is one less than the divisor.
    const nines = v128.andnot(i8x16.splat(9), isWhole);
    const eights = inline.always(
      groupsOfEight(inline.always(groupsOfFour(digits)), inline.always(groupsOfFour(nines))),
    );
    const divisors = f64x2.convert_low_i32x4_s(i32x4.add(i32x4.shuffle(eights, eights, 2, 3, 2, 3), i32x4.splat(1)));
    v128.store(
      8 * row,
      v128.or(f64x2.div(f64x2.convert_low_i32x4_s(eights), divisors), i64x2.shl(isMinus, 63)),
      VALUES,
    );

    // There has to be a first digit, and it must not be a zero before another: 007 is an id.
    const atFirstDigit = v128.or(v128.xor(i64x2.splat(0xff), isMinus), i64x2.shl(isMinus, 8));
    const isPadding = v128.and(i8x16.eq(bytes, i8x16.splat(ZERO as i8)), i64x2.shr_u(isWhole, 8));
    const badStart = v128.andnot(atFirstDigit, v128.andnot(isWhole, isPadding));
    const tooLong = i8x16.sub_sat_u(lengths, i32x4.splat(8));
    let fault = u32(v128.any_true(v128.or(v128.or(badStart, tooLong), i8x16.sub_sat_u(digits, i8x16.splat(9)))));
    if (opening != 0) {
      fault |=
        inline.always(enclosureFault(first, opening, closing)) |
        inline.always(enclosureFault(second, opening, closing));
    }
    if (fault != 0) left = inline.always(leavePair(left, row, count));
    row += 2;
  } while (row < count);
  return left;
}
