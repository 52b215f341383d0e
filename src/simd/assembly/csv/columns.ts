// Parses one field of every row. Each kernel returns how many rows it left in `PENDING`.

import { internText, makeRoomForTexts, UNKNOWN_CODE } from '../fields/intern';
import { hadOffset, parseTime } from '../time/parse';
import { forgetShape, offerShape, shapeHasOffset, timeByShape } from '../time/shape';
import { bareField, entryOf } from './field';
import { CODES, PENDING, VALUES } from './layout';
import { rowCount } from './rows';

const LEAST_RUN: u32 = 4;

/** Returns the first row from `from` on whose field is not of the shape. */
function readByShape(field: u32, from: u32): u32 {
  const count = rowCount;
  const hasOffset = u32(shapeHasOffset);
  let row = from;
  for (; row < count; row++) {
    const entry = inline.always(entryOf(row, field));
    const value = inline.always(timeByShape(load<u32>(entry) + 1, load<u32>(entry, 4)));
    store<f64>(8 * row, value, VALUES);
    store<u32>(4 * row, hasOffset, CODES);
    if (F64.isNaN(value)) break;
  }
  return row;
}

/** Fills `VALUES`, and sets each row's entry of `CODES` to whether its time named an offset. */
export function readTimes(field: u32, order: i32): u32 {
  forgetShape();
  let left: u32 = 0;
  for (let row: u32 = 0; row < rowCount; row = readByShape(field, row + 1)) {
    const entry = entryOf(row, field);
    const bare = bareField(entry);
    const start = bare as usize;
    const end = (bare >> 32) as usize;
    const value = start < end ? parseTime(start, end, order) : NaN;
    store<f64>(8 * row, value, VALUES);
    store<u32>(4 * row, u32(hadOffset), CODES);
    if (!F64.isNaN(value)) offerShape(load<u32>(entry) + 1, load<u32>(entry, 4));
    else if (start < end) store<u32>(8 * left++, row, PENDING);
  }
  return left;
}

/** Gives `code` to the rows after `first` for as long as they have its field, and returns the last of those. */
function extendRun(field: u32, first: u32, count: u32, code: i32): u32 {
  let entry = inline.always(entryOf(first, field));
  const span = load<u32>(entry, 4) - load<u32>(entry);
  const text = v128.load(load<u32>(entry), 1);
  const bytes = (1 << (span - 1)) - 1;
  let row = first;
  do {
    entry = inline.always(entryOf(row, field));
    const same = i8x16.bitmask(i8x16.eq(v128.load(load<u32>(entry), 1), text));
    if (((load<u32>(entry, 4) - load<u32>(entry) - span) | (bytes & ~same)) != 0) break;
    store<i32>(4 * row, code, CODES);
  } while (++row < count);
  return row - 1;
}

/**
 * Writes to `CODES` the code that `owner` has for each field as it is spelled, for the first `count` pending rows or
 * else for every row. A row whose code is not known stays pending, with the address where the code is to be cached.
 */
export function readCodes(field: u32, owner: u32, count: u32, arePending: bool): u32 {
  makeRoomForTexts();
  let left: u32 = 0;
  let lastCode = UNKNOWN_CODE;
  let repeats: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = arePending ? load<u32>(8 * index, PENDING) : index;
    const entry = inline.always(entryOf(row, field));
    const start = load<u32>(entry) + 1;
    const cached = inline.always(internText(owner, start, load<u32>(entry, 4)));
    const code = cached == 0 ? UNKNOWN_CODE : load<i32>(cached);
    store<i32>(4 * row, code, CODES);
    if (code == UNKNOWN_CODE) {
      store<u32>(8 * left, row, PENDING);
      store<u32>(8 * left++, cached, PENDING + 4);
      continue;
    }
    repeats = select<u32>(repeats + 1, 0, code == lastCode);
    lastCode = code;
    // Logs often have a long run of one device.
    if (repeats < LEAST_RUN) continue;
    if (!arePending && load<u32>(entry, 4) - start <= 16) index = extendRun(field, row, count, code);
  }
  return left;
}
