// Parses one field of every row into `VALUES`. Each kernel returns how many rows it left in `PENDING`.

import { internText, makeRoomForTexts, UNKNOWN_CODE } from '../fields/intern';
import { parseNumber, parseShortNumber, SHORT_NUMBER_BYTES } from '../fields/number';
import { hadOffset, parseTime } from '../time/parse';
import { CODES, PENDING, ROWS, SPACE, VALUES } from './layout';
import { rowCount } from './rows';
import { quote, sawQuote } from './scan';

const PROBED_ROWS: u32 = 8;

function entryOf(row: u32, field: u32): usize {
  return load<u32>(ROWS + 4 * row) + 4 * field;
}

function isQuoted(start: usize, end: usize): u32 {
  return u32(((load<u8>(start) ^ quote) | (load<u8>(end - 1) ^ quote)) == 0) & u32(end - start >= 2);
}

/** The field without spaces and quotes around it: its start in the low half, and its end in the high half. */
function bareField(entry: usize): u64 {
  let start = load<u32>(entry) + 1;
  let end = load<u32>(entry, 4);
  while (load<u8>(start) == SPACE && start < end) start++;
  while (load<u8>(end - 1) == SPACE && start < end) end--;
  const quotes = sawQuote ? inline.always(isQuoted(start, end)) : 0;
  return ((start + quotes) as u64) | (((end - quotes) as u64) << 32);
}

function shortNumbers(field: u32, mark: u32, mayBeQuoted: bool): u32 {
  const marks = i8x16.splat(mark as i8);
  const rows = ROWS;
  const values = VALUES;
  const count = rowCount;
  let left: u32 = 0;
  for (let row: u32 = 0; row < count; row++) {
    const entry = load<u32>(rows + 4 * row) + 4 * field;
    const start = load<u32>(entry) + 1;
    const end = load<u32>(entry, 4);
    const quotes = mayBeQuoted ? inline.always(isQuoted(start, end)) : 0;
    const value = inline.always(parseShortNumber(start + quotes, end - quotes, marks));
    store<f64>(values + 8 * row, value);
    if (F64.isNaN(value)) store<u32>(PENDING + 8 * left++, row);
  }
  return left;
}

/** Parses the first `count` pending rows, or else the first `count` rows. */
function anyNumbers(field: u32, mark: u32, count: u32, arePending: bool): u32 {
  let left: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = arePending ? load<u32>(PENDING + 8 * index) : index;
    const bare = inline.always(bareField(inline.always(entryOf(row, field))));
    const start = bare as usize;
    const end = (bare >> 32) as usize;
    const value = inline.always(parseNumber(start, end, mark));
    store<f64>(VALUES + 8 * row, value);
    if (F64.isNaN(value) && start < end) store<u32>(PENDING + 8 * left++, row);
  }
  return left;
}

export function readNumbers(field: u32, mark: u32): u32 {
  let longOnes: u32 = 0;
  for (let row: u32 = 0; row < min(rowCount, PROBED_ROWS); row++) {
    const bare = bareField(entryOf(row, field));
    longOnes += u32(((bare >> 32) as u32) - (bare as u32) > SHORT_NUMBER_BYTES);
  }
  if (longOnes * 4 > PROBED_ROWS) return inline.always(anyNumbers(field, mark, rowCount, false));
  const isPlain = !sawQuote;
  const left = isPlain
    ? inline.always(shortNumbers(field, mark, false))
    : inline.always(shortNumbers(field, mark, true));
  return anyNumbers(field, mark, left, true);
}

/** Also sets each row's entry of `CODES` to whether its time named an offset. */
export function readTimes(field: u32, order: i32): u32 {
  let left: u32 = 0;
  for (let row: u32 = 0; row < rowCount; row++) {
    const bare = inline.always(bareField(inline.always(entryOf(row, field))));
    const start = bare as usize;
    const end = (bare >> 32) as usize;
    const value = inline.always(parseTime(start, end, order));
    store<f64>(VALUES + 8 * row, value);
    store<u32>(CODES + 4 * row, u32(hadOffset));
    if (F64.isNaN(value) && start < end) store<u32>(PENDING + 8 * left++, row);
  }
  return left;
}

/**
 * Writes to `CODES` the code that `owner` has for each field as it is spelled, for the first `count` pending rows or
 * else for every row. A row whose code is not known stays pending, with the address where the code is to be cached.
 */
export function readCodes(field: u32, owner: u32, count: u32, arePending: bool): u32 {
  makeRoomForTexts();
  let left: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = arePending ? load<u32>(PENDING + 8 * index) : index;
    const entry = inline.always(entryOf(row, field));
    const cached = inline.always(internText(owner, load<u32>(entry) + 1, load<u32>(entry, 4)));
    const code = cached == 0 ? UNKNOWN_CODE : load<i32>(cached);
    store<i32>(CODES + 4 * row, code);
    if (code == UNKNOWN_CODE) {
      store<u32>(PENDING + 8 * left, row);
      store<u32>(PENDING + 8 * left++, cached, 4);
    }
  }
  return left;
}
