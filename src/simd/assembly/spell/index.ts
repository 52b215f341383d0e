// Spells the rows of a table as text. JavaScript lays the columns out in memory, from `FREE` on.
//
// A piece is two words: the address of some bytes, and twice their length, plus one if they go between quotes.
// A column is six: its kind, the address of its values, that of its pieces, its quote, and the piece that goes before
// it. Its first piece is for a missing value, and the others are for its codes, or for infinity and minus infinity.

import { putNumber } from './number';
import { putTime } from './time';

export { GREATEST_POWER, LEAST_POWER, POWERS } from './shortest';

const CODES = 0;
const NUMBERS = 1;
const VALUES = 4;
const PIECES = 8;
const QUOTE = 12;
const GAP = 16;
const COLUMN_BYTES = 24;
const PIECE_BYTES = 8;

const QUOTED = 1;
const SPECIAL = 2;

export const FREE = (__heap_base + 15) & ~15;

function putPiece(piece: usize, quote: u32, start: usize): usize {
  const from = load<u32>(piece);
  const length = load<u32>(piece, 4) >> 1;
  const quotes = load<u32>(piece, 4) & QUOTED;
  const at = start + quotes;
  store<u8>(start, quote);
  v128.store(at, v128.load(from));
  for (let done: u32 = 16; done < length; done += 16) v128.store(at + done, v128.load(from + done));
  store<u8>(at + length, quote);
  return at + length + quotes;
}

/**
 * Makes a piece of each text. `needs` says of each byte whether it is harmless, `QUOTED` or `SPECIAL`: 256 bytes for
 * the inside of a text, 256 for its start, and then a word for each start, with a bit for each length that is special.
 * Returns how many texts are special, and so left to JavaScript in `pending`.
 */
export function judgeTexts(bytes: usize, offsets: usize, count: u32, needs: usize, pieces: usize, pending: usize): u32 {
  let left: u32 = 0;
  for (let index: u32 = 0; index < count; index++) {
    const start = bytes + load<u32>(offsets + 4 * index);
    const end = bytes + load<u32>(offsets + 4 * index, 4);
    const length = (end - start) as u32;
    const first = load<u8>(start) as u32;
    let need = load<u8>(needs + first, 256) as u32;
    let at = start;
    for (; at + 4 <= end; at += 4) {
      need |= load<u8>(needs + load<u8>(at)) | load<u8>(needs + load<u8>(at, 1));
      need |= load<u8>(needs + load<u8>(at, 2)) | load<u8>(needs + load<u8>(at, 3));
    }
    for (; at < end; at++) need |= load<u8>(needs + load<u8>(at));
    store<u32>(pieces + PIECE_BYTES * index, start);
    store<u32>(pieces + PIECE_BYTES * index, 2 * length + (need & QUOTED), 4);
    const isReserved = (load<u32>(needs + 4 * first, 512) >> min(length, 31)) & 1;
    if (need & SPECIAL || isReserved || length == 0) store<u32>(pending + 4 * left++, index);
  }
  return left;
}

/** The bytes that the pieces of these codes take. */
export function sizeOfCodes(codes: usize, rows: u32, pieces: usize): f64 {
  let size: u64 = 0;
  for (let row: u32 = 0; row < rows; row++)
    size += load<u32>(pieces + PIECE_BYTES * (load<i32>(codes + 4 * row) + 1), 4);
  return ((size >> 1) + 2 * rows) as f64;
}

function isBlank(columns: usize, end: usize, row: u32): bool {
  for (let column = columns; column < end; column += COLUMN_BYTES) {
    const values = load<u32>(column, VALUES);
    if (load<u32>(column) == CODES ? load<i32>(values + 4 * row) >= 0 : !F64.isNaN(load<f64>(values + 8 * row)))
      return false;
  }
  return true;
}

/** Two pieces follow the columns: the end of a row, and what goes first in a row with no values. Returns the end. */
export function spellRows(columns: usize, count: u32, rows: u32, mark: u32, out: usize): usize {
  const end = columns + COLUMN_BYTES * count;
  let at = out;
  for (let row: u32 = 0; row < rows; row++) {
    if (inline.always(isBlank(columns, end, row))) at = putPiece(end + PIECE_BYTES, 0, at);
    for (let column = columns; column < end; column += COLUMN_BYTES) {
      at = inline.always(putPiece(column + GAP, 0, at));
      const kind = load<u32>(column);
      const values = load<u32>(column, VALUES);
      const quote = load<u32>(column, QUOTE);
      const pieces = load<u32>(column, PIECES);
      if (kind == CODES) {
        at = inline.always(putPiece(pieces + PIECE_BYTES * (load<i32>(values + 4 * row) + 1), quote, at));
        continue;
      }
      const value = load<f64>(values + 8 * row);
      if (value - value != 0) {
        at = inline.always(putPiece(pieces + PIECE_BYTES * (i32(value > 0) + 2 * i32(value < 0)), 0, at));
        continue;
      }
      store<u8>(at, quote);
      at += u32(quote != 0);
      at = kind == NUMBERS ? inline.always(putNumber(value, mark, at)) : putTime(value, at);
      store<u8>(at, quote);
      at += u32(quote != 0);
    }
    at = inline.always(putPiece(end, 0, at));
  }
  return at;
}
