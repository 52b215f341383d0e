// Numbers of up to 16 digits with no exponent, one to a vector. As for short ones, a recipe takes the place of branches.

import { groupsOfEight, groupsOfFour } from '../fields/number';
import { scale } from '../fields/scale';
import { bareField, entryAfter, entryOf, leaveFaulty } from './field';
import { VALUES } from './layout';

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

/** The position before the field in the low half, and the one after it in the high half. */
function boundsOf(entry: usize, isPadded: bool): u64 {
  return isPadded ? inline.always(bareField(entry)) - 1 : load<u64>(entry);
}

/** A bit for a sign in the first byte, and one for each mark in the others. */
function signsOf(bounds: u64, wanted: v128): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(bounds as u32, 1), wanted));
}

function recipeOf(bounds: u64, signs: u32): u32 {
  const length = min(((bounds >> 32) as u32) - (bounds as u32) - 1, TOO_LONG);
  return 64 * (64 * length + 2 * ctz((signs & ~1) | 0x10000) + (signs & 1));
}

/** The digits without the mark and with zeros after them. What is no digit comes out above 9. */
function digitsOf(bounds: u64, signs: u32, recipe: u32): v128 {
  const before = (bounds as u32) + (signs & 1);
  const zeros = i8x16.splat(ZERO as i8);
  const whole = v128.and(v128.xor(v128.load(before, 1), zeros), v128.load(recipe, RECIPES));
  return v128.or(whole, v128.and(v128.xor(v128.load(before, 2), zeros), v128.load(recipe, RECIPES + 16)));
}

function readPairs(field: u32, count: u32, mark: u32, isPadded: bool): u32 {
  const wanted = i8x16.replace_lane(i8x16.splat(mark as i8), 0, MINUS as i8);
  let left: u32 = 0;
  let row: u32 = 0;
  do {
    const firstBounds = inline.always(boundsOf(inline.always(entryOf(row, field)), isPadded));
    const secondBounds = inline.always(boundsOf(inline.always(entryAfter(row, field)), isPadded));
    const firstSigns = inline.always(signsOf(firstBounds, wanted));
    const secondSigns = inline.always(signsOf(secondBounds, wanted));
    const firstRecipe = inline.always(recipeOf(firstBounds, firstSigns));
    const secondRecipe = inline.always(recipeOf(secondBounds, secondSigns));
    const first = inline.always(digitsOf(firstBounds, firstSigns, firstRecipe));
    const second = inline.always(digitsOf(secondBounds, secondSigns, secondRecipe));
    const firstSizes = v128.load(firstRecipe, RECIPES + 32);
    const secondSizes = v128.load(secondRecipe, RECIPES + 32);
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

/** Fills `VALUES`, two rows at a time, and returns how many rows it left pending. */
export function readLongNumbers(field: u32, count: u32, mark: u32, isPadded: bool): u32 {
  if (isPadded) return inline.always(readPairs(field, count, mark, true));
  return inline.always(readPairs(field, count, mark, false));
}
