// Parses one cell of every row. `out` has room for a double a row, and `pending` for two words a row.
// Each kernel returns how many rows it left to JavaScript in `pending`.

import { internText, makeRoomForTexts, UNKNOWN_CODE } from '../fields/intern';
import { parseNumber } from '../fields/number';
import { hadOffset, parseTime } from '../time/parse';
import { forgetShape, offerShape, shapeHasOffset, timeByShape } from '../time/shape';
import { firstRow, rowBytes } from './rows';
import { QUOTE } from './tokens';

const POINT = 46;

export function readNumbers(cell: u32, rows: u32, out: usize, pending: usize): u32 {
  const stride = rowBytes;
  let left: u32 = 0;
  for (let row: u32 = 0, at = firstRow + cell; row < rows; row++, at += stride) {
    const start = load<u32>(at);
    const end = load<u32>(at, 4);
    let value: f64 = NaN;
    if (start != 0) {
      value = inline.always(parseNumber(start, end, POINT));
      if (F64.isNaN(value)) store<u32>(pending + 8 * left++, row);
    }
    store<f64>(out + 8 * row, value);
  }
  return left;
}

/** With `hasZone`, a time that names no offset is listed too, with its wall time in `out`. */
export function readTimes(cell: u32, rows: u32, out: usize, pending: usize, order: i32, hasZone: bool): u32 {
  forgetShape();
  let left: u32 = 0;
  for (let row: u32 = 0, at = firstRow + cell; row < rows; row++, at += rowBytes) {
    const start = load<u32>(at);
    const end = load<u32>(at, 4);
    let value = inline.always(timeByShape(start, end));
    let hasOffset = shapeHasOffset;
    if (F64.isNaN(value) && start != 0 && load<u8>(start) == QUOTE) {
      value = parseTime(start + 1, end - 1, order);
      hasOffset = hadOffset;
      if (!F64.isNaN(value)) offerShape(start, end);
    }
    store<f64>(out + 8 * row, value);
    if (F64.isNaN(value) ? start != 0 : hasZone && !hasOffset) store<u32>(pending + 8 * left++, row);
  }
  return left;
}

/** The code that `owner` has for each value as it is spelled. A pending row comes with where to cache its code. */
export function readCodes(cell: u32, rows: u32, out: usize, pending: usize, owner: u32): u32 {
  makeRoomForTexts();
  let left: u32 = 0;
  for (let row: u32 = 0, at = firstRow + cell; row < rows; row++, at += rowBytes) {
    const start = load<u32>(at);
    const cached: usize = start == 0 ? 0 : inline.always(internText(owner, start, load<u32>(at, 4)));
    const code = start == 0 ? -1 : cached == 0 ? UNKNOWN_CODE : load<i32>(cached);
    store<i32>(out + 4 * row, code);
    if (code == UNKNOWN_CODE) {
      store<u32>(pending + 8 * left, row);
      store<u32>(pending + 8 * left++, cached, 4);
    }
  }
  return left;
}
