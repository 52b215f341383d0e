// Parses one cell of every row. `out` has room for a double a row, and `pending` for two words a row.
// Each kernel returns how many rows it left to JavaScript in `pending`.

import { internText, makeRoomForTexts, UNKNOWN_CODE } from '../fields/intern';
import { parseNumber } from '../fields/number';
import { hadOffset, parseTime } from '../time/parse';
import { forgetShape, offerShape, shapeHasOffset, timeByShape } from '../time/shape';
import { firstRow, rowBytes } from './rows';
import { MINUS, QUOTE } from './tokens';

const POINT = 46;
const EACH_BYTE: u64 = 0x0101010101010101;
const DIVISORS = memory.data<f64>([1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7]);

/** NaN unless the value has at most eight digits and points. The scan has checked its syntax, so little is left to. */
function shortNumber(start: usize, end: usize): f64 {
  const isNegative = load<u8>(start) == MINUS;
  const first = start + u32(isNegative);
  const spareBits = (64 - 8 * (end - first)) as u64;
  const text = (load<u64>(end - 8) >> spareBits) << spareBits;
  // Only letters and brackets have this bit.
  if (end - first > 8 || load<u8>(first) == QUOTE || (text & (0x40 * EACH_BYTE)) != 0) return NaN;
  // Of digits and the point, only the point lacks the next lower bit.
  const point = ((text >> 1) & ~text & (0x10 * EACH_BYTE)) >> 4;
  const upToPoint = (point << 8) - u64(point != 0);
  let digits = ((text & ~upToPoint) | ((text << 8) & upToPoint)) & (0x0f * EACH_BYTE);
  digits = ((digits * 2561) >> 8) & 0x00ff00ff00ff00ff;
  digits = ((digits * 6553601) >> 16) & 0x0000ffff0000ffff;
  const size = (((digits * 42949672960001) >> 32) as i32 as f64) / load<f64>(DIVISORS + ((clz(point) as u32) & 56));
  return select<f64>(-size, size, isNegative);
}

export function readNumbers(cell: u32, rows: u32, out: usize, pending: usize): u32 {
  const stride = rowBytes;
  let left: u32 = 0;
  for (let row: u32 = 0, at = firstRow + cell; row < rows; row++, at += stride) {
    const start = load<u32>(at);
    const end = load<u32>(at, 4);
    let value: f64 = NaN;
    if (start != 0) {
      value = inline.always(shortNumber(start, end));
      if (F64.isNaN(value)) value = inline.always(parseNumber(start, end, POINT));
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
  let cached: usize = 0;
  let lastStart: u32 = 0;
  let left: u32 = 0;
  for (let row: u32 = 0, at = firstRow + cell; row < rows; row++, at += rowBytes) {
    const start = load<u32>(at);
    // The rows of an exploded line share its other values.
    if (start != lastStart) cached = start == 0 ? 0 : inline.always(internText(owner, start, load<u32>(at, 4)));
    lastStart = start;
    const code = start == 0 ? -1 : cached == 0 ? UNKNOWN_CODE : load<i32>(cached);
    store<i32>(out + 4 * row, code);
    if (code == UNKNOWN_CODE) {
      store<u32>(pending + 8 * left, row);
      store<u32>(pending + 8 * left++, cached, 4);
    }
  }
  return left;
}
