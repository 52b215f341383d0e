// Parses one field of every row into `VALUES`. Most numbers are converted in pairs by a loop for their length, and
// the rest by the general parser. Those loops test at their end, since only then does V8 build their constants once.

import { takeApart, valueOfParts } from '../fields/number';
import { bareField, entryOf } from './field';
import { DIGITS, PENDING, ROWS, SPACE, VALUES } from './layout';
import { readLongNumbers } from './long-numbers';
import { quote } from './masks';
import { rowCount } from './rows';
import { readShortNumbers } from './short-numbers';

const MINUS = 45;
const PROBED_ROWS: u32 = 16;

/**
 * Parses the first `count` pending rows, or else the first `count` rows. Scaling has a branch that is hard to predict,
 * which costs far less in a loop of its own than at the end of the long chain that finds the digits.
 */
function parseEach(field: u32, mark: u32, count: u32, arePending: bool): u32 {
  if (count == 0) return 0;
  let index: u32 = 0;
  do {
    const row = arePending ? load<u32>(8 * index, PENDING) : index;
    const bare = inline.always(bareField(inline.always(entryOf(row, field))));
    inline.always(takeApart(bare as usize, (bare >> 32) as usize, mark, DIGITS + 16 * index));
  } while (++index < count);
  let left: u32 = 0;
  for (index = 0; index < count; index++) {
    const row = arePending ? load<u32>(8 * index, PENDING) : index;
    const value = inline.always(valueOfParts(DIGITS + 16 * index));
    store<f64>(8 * row, value, VALUES);
    if (!F64.isNaN(value)) continue;
    const entry = inline.always(entryOf(row, field));
    if (load<u32>(entry) + 1 < load<u32>(entry, 4)) store<u32>(8 * left++, row, PENDING);
  }
  return left;
}

/** Returns how many rows it left in `PENDING`. A few rows choose the loops, which changes nothing but the speed. */
export function readNumbers(field: u32, mark: u32): u32 {
  const probed = min(rowCount, PROBED_ROWS);
  let filled: u32 = 0;
  let quoted: u32 = 0;
  let spaced: u32 = 0;
  let padded: u32 = 0;
  let overShort: u32 = 0;
  let overLong: u32 = 0;
  for (let probe: u32 = 0; probe < probed; probe++) {
    const entry = inline.always(entryOf((probe * rowCount) / probed, field));
    const bare = inline.always(bareField(entry));
    const length = ((bare >> 32) as u32) - (bare as u32);
    if (length == 0) continue;
    const around = load<u32>(entry, 4) - load<u32>(entry) - 1 - length;
    const opening = load<u8>(load<u32>(entry), 1) as i32;
    filled++;
    padded += u32(around > 0);
    quoted += u32(around == 2 && opening == quote);
    spaced += u32(around == 1 && opening == SPACE);
    overShort += u32(length > 8);
    overLong += u32(length - u32(load<u8>(bare as usize) == MINUS) > 17);
  }
  if (filled == 0 || overLong * 3 > filled) return parseEach(field, mark, rowCount, false);
  // The loops take two rows at a time.
  store<u32>(4 * rowCount, load<u32>(0, ROWS), ROWS);
  let left: u32;
  if (overShort == 0 && (padded == 0 || max(quoted, spaced) == filled)) {
    left = readShortNumbers(field, rowCount, mark, padded == 0 ? 0 : quoted > 0 ? quote : SPACE, u32(quoted > 0));
  } else {
    left = readLongNumbers(field, rowCount, mark, padded > 0);
  }
  return parseEach(field, mark, left, true);
}
