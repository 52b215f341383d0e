// Numbers of up to 16 digits with no exponent, one to a vector. As for short ones, a recipe takes the place of branches.

import { groupsOfEight, groupsOfFour } from '../fields/number';
import { scale } from '../fields/scale';
import { bareField, entryOf, leaveFaulty } from './field';
import { DIGITS, VALUES } from './layout';

const MINUS = 45;
const ZERO = 48;
const MOST_DIGITS: u32 = 16;
const TOO_LONG = MOST_DIGITS + 3;
/**
 * For each length, place of the mark, and sign: which digits stand before the mark and which after it, their divisor,
 * and the least that they may come to, since 007 is an id.
 */
const RECIPES = memory.data(64 * 64 * (TOO_LONG + 1), 64);

function writeRecipe(recipe: usize, length: u32, markAt: u32, sign: u32): void {
  const wholeDigits = min(markAt, length) - sign;
  const count = length - sign - u32(markAt < length);
  // The search for the mark ends with the vector.
  const isNumber = wholeDigits - 1 < MOST_DIGITS && count <= MOST_DIGITS && min(markAt, length - 1) < 16;
  for (let at: u32 = 0; isNumber && at < count; at++) store<u8>(recipe + at + (at < wholeDigits ? 0 : 16), 255);
  store<f64>(recipe, isNumber ? (sign ? -1 : 1) * scale(1, MOST_DIGITS - wholeDigits) : NaN, 32);
  store<f64>(recipe, length == 0 ? 0 : !isNumber ? Infinity : wholeDigits > 1 ? 1e15 : 0, 40);
}

for (let length: u32 = 0; length <= TOO_LONG; length++) {
  for (let key: u32 = 2; key < 2 * 17; key++)
    writeRecipe(RECIPES + 64 * (64 * length + key), length, key >> 1, key & 1);
}

/** Writes the digits without the mark and with zeros after them, and the recipe. What is no digit comes out above 9. */
function gather(row: u32, before: u32, end: u32, wanted: v128): void {
  const signs = i8x16.bitmask(i8x16.eq(v128.load(before, 1), wanted)) as u32;
  const sign = signs & 1;
  const recipe = 64 * (64 * min(end - before - 1, TOO_LONG) + 2 * ctz(signs ^ sign ^ 0x10000) + sign);
  const zeros = i8x16.splat(ZERO as i8);
  const whole = v128.and(v128.xor(v128.load(before + sign, 1), zeros), v128.load(recipe, RECIPES));
  const fraction = v128.and(v128.xor(v128.load(before + sign, 2), zeros), v128.load(recipe, RECIPES + 16));
  v128.store(16 * row, v128.or(whole, fraction), DIGITS);
  store<u32>(8 * row, recipe, VALUES);
}

function gatherAll(field: u32, count: u32, mark: u32, isPadded: bool): void {
  const wanted = i8x16.replace_lane(i8x16.splat(mark as i8), 0, MINUS as i8);
  let row: u32 = 0;
  do {
    const entry = inline.always(entryOf(row, field));
    if (isPadded) {
      const bare = inline.always(bareField(entry));
      inline.always(gather(row, (bare as u32) - 1, (bare >> 32) as u32, wanted));
    } else {
      inline.always(gather(row, load<u32>(entry), load<u32>(entry, 4), wanted));
    }
  } while (++row <= count);
}

/** Fills `VALUES`, two rows at a time, and returns how many rows it left pending. */
export function readLongNumbers(field: u32, count: u32, mark: u32, isPadded: bool): u32 {
  if (isPadded) inline.always(gatherAll(field, count, mark, true));
  else inline.always(gatherAll(field, count, mark, false));
  let left: u32 = 0;
  let row: u32 = 0;
  do {
    const first = v128.load(16 * row, DIGITS);
    const second = v128.load(16 * row, DIGITS + 16);
    const firstSizes = v128.load(load<u32>(8 * row, VALUES), RECIPES + 32);
    const secondSizes = v128.load(load<u32>(8 * row, VALUES + 8), RECIPES + 32);
    const eights = inline.always(
      groupsOfEight(inline.always(groupsOfFour(first)), inline.always(groupsOfFour(second))),
    );
    const upper = f64x2.mul(f64x2.convert_low_i32x4_s(i32x4.shuffle(eights, eights, 0, 2, 0, 2)), f64x2.splat(1e8));
    const lower = f64x2.convert_low_i32x4_s(i32x4.shuffle(eights, eights, 1, 3, 1, 3));
    const whole = f64x2.add(upper, lower);
    // One division of exact operands is correctly rounded.
    v128.store(8 * row, f64x2.div(whole, i64x2.shuffle(firstSizes, secondSizes, 0, 2)), VALUES);
    const greatest = i8x16.max_u(i64x2.shuffle(first, second, 0, 2), i64x2.shuffle(first, second, 1, 3));
    const isInexact = f64x2.ne(f64x2.sub(whole, upper), lower);
    const isTooSmall = f64x2.lt(upper, i64x2.shuffle(firstSizes, secondSizes, 1, 3));
    const faults = v128.or(i8x16.sub_sat_u(greatest, i8x16.splat(9)), v128.or(isInexact, isTooSmall));
    if (v128.any_true(faults)) left = inline.always(leaveFaulty(left, row, count, faults));
    row += 2;
  } while (row < count);
  return left;
}
