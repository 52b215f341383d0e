// Parses one field of every row. Each kernel returns how many rows it left in `PENDING`.

import { internText, makeRoomForTexts, UNKNOWN_CODE } from '../fields/intern';
import { hadOffset, parseTime } from '../time/parse';
import { bareField, entryOf } from './field';
import { CODES, PENDING, VALUES } from './layout';
import { rowCount } from './rows';

/** Fills `VALUES`, and sets each row's entry of `CODES` to whether its time named an offset. */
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
  let lastText = i8x16.splat(0);
  let lastLength = u32.MAX_VALUE;
  let cached: usize = 0;
  let code = 0;
  for (let index: u32 = 0; index < count; index++) {
    const row = arePending ? load<u32>(8 * index, PENDING) : index;
    const entry = inline.always(entryOf(row, field));
    const start = load<u32>(entry) + 1;
    const length = load<u32>(entry, 4) - start;
    const text = v128.load(start);
    // Logs often have a long run of one device.
    const sameBytes = ctz(~i8x16.bitmask(i8x16.eq(text, lastText))) as u32;
    if (length != lastLength || sameBytes < length) {
      cached = inline.always(internText(owner, start, start + length));
      code = cached == 0 ? UNKNOWN_CODE : load<i32>(cached);
      lastText = text;
      lastLength = length;
    }
    store<i32>(4 * row, code, CODES);
    if (code == UNKNOWN_CODE) {
      store<u32>(8 * left, row, PENDING);
      store<u32>(8 * left++, cached, PENDING + 4);
    }
  }
  return left;
}
