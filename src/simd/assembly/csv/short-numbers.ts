// Numbers of up to eight bytes, as most loggers write them. Two fit in a vector, sign, mark and all. A field's length
// and the places of its sign and mark look up a recipe, so that the loop has no branch that depends on the data.

import { groupsOfEight, groupsOfFour } from '../fields/number';
import { entryAfter, entryOf, leaveFaulty } from './field';
import { VALUES } from './layout';

const MINUS = 45;
const ZERO = 48;
const MOST_BYTES: u32 = 8;
/**
 * For each length, up to one too many, and each set of bits for a sign in the first byte and marks in the others:
 * where the eight digits stand, their divisor, and the least that they may come to, since 007 is an id.
 */
const RECIPES = memory.data(16 * 256 * (MOST_BYTES + 2), 64);

function writeRecipe(recipe: usize, length: u32, signs: u32): void {
  const first = signs & 1;
  const markAt = min<u32>(ctz(signs & ~1), length);
  let picks: u64 = 0x8080808080808080;
  let divisor = first ? -1 : 1;
  let least = 1;
  for (let at = first; at < length; at++) {
    if (at == markAt) continue;
    picks = (picks >> 8) | ((at as u64) << 56);
    if (at > markAt) divisor *= 10;
    if (at > first) least *= 10;
  }
  const isNumber = markAt > first && length <= MOST_BYTES;
  store<u64>(recipe, picks);
  // An empty field comes out as 0 / 0.
  store<i32>(recipe, length == 0 ? 0 : divisor, 8);
  store<i32>(recipe, length == 0 ? 0 : !isNumber ? i32.MAX_VALUE : markAt > first + 1 ? least : 0, 12);
}

for (let length: u32 = 0, recipes = RECIPES; length <= MOST_BYTES + 1; length++, recipes += 16 * 256) {
  for (let signs: u32 = 0; signs < 256; signs++) {
    // Only the first mark in the field counts, so most recipes repeat an earlier one.
    const marks = signs & ((1 << length) - 1) & ~1;
    const counted = (signs & 1) | (marks & -marks);
    if (counted == signs) writeRecipe(recipes + 16 * signs, length, signs);
    else v128.store(recipes + 16 * signs, v128.load(recipes + 16 * counted));
  }
}

/** Not 0 unless the field starts with `opening`, and ends with it too if `closing` is 1. */
function enclosureFault(entry: usize, opening: u32, closing: u32): u32 {
  return (load<u8>(load<u32>(entry), 1) ^ opening) | ((load<u8>(load<u32>(entry, 4) - 1) ^ opening) * closing);
}

function recipeOf(entry: usize, signs: u32, opening: u32, closing: u32): v128 {
  let length = load<u32>(entry, 4) - load<u32>(entry) - 1;
  if (opening != 0) length = (length - 1 - closing) | (inline.always(enclosureFault(entry, opening, closing)) << 4);
  return v128.load(16 * (256 * min(length, MOST_BYTES + 1) + signs), RECIPES);
}

function readPairs(field: u32, count: u32, mark: u32, opening: u32, closing: u32): u32 {
  const lead = u32(opening != 0);
  const wanted = v128.bitselect(i8x16.splat(MINUS as i8), i8x16.splat(mark as i8), i64x2.splat(0xff));
  let left: u32 = 0;
  let row: u32 = 0;
  do {
    const first = inline.always(entryOf(row, field));
    const second = inline.always(entryAfter(row, field));
    const bytes = v128.load_lane<u64>(load<u32>(second) + lead, v128.load_zero<u64>(load<u32>(first) + lead, 1), 1, 1);
    const signs = i8x16.bitmask(i8x16.eq(bytes, wanted)) as u32;
    const firstRecipe = inline.always(recipeOf(first, signs & 255, opening, closing));
    const secondRecipe = inline.always(recipeOf(second, signs >> 8, opening, closing));
    const picks = v128.or(i64x2.shuffle(firstRecipe, secondRecipe, 0, 2), i64x2(0, 0x0808080808080808));
    const digits = i8x16.swizzle(v128.xor(bytes, i8x16.splat(ZERO as i8)), picks);
    const fours = inline.always(groupsOfFour(digits));
    const wholes = inline.always(groupsOfEight(fours, fours));
    const sizes = i32x4.shuffle(firstRecipe, secondRecipe, 2, 6, 3, 7);
    v128.store(8 * row, f64x2.div(f64x2.convert_low_i32x4_s(wholes), f64x2.convert_low_i32x4_s(sizes)), VALUES);
    const tooSmall = i32x4.gt_s(sizes, wholes);
    const faults = v128.or(i8x16.sub_sat_u(digits, i8x16.splat(9)), i32x4.shuffle(tooSmall, tooSmall, 2, 2, 3, 3));
    if (v128.any_true(faults)) left = inline.always(leaveFaulty(left, row, count, faults));
    row += 2;
  } while (row < count);
  return left;
}

/**
 * Fills `VALUES`, two rows at a time, and returns how many rows it left pending. Unless it is 0, `opening` is a byte
 * before each number: a space, or with `closing` 1 a quote that also follows it.
 */
export function readShortNumbers(field: u32, count: u32, mark: u32, opening: u32, closing: u32): u32 {
  if (opening == 0) return inline.always(readPairs(field, count, mark, 0, 0));
  return inline.always(readPairs(field, count, mark, opening, closing));
}
