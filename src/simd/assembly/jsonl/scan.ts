// Checks and indexes lines. Logs repeat their keys, so the bytes between two values are compared with those of
// earlier lines in one step, and are parsed only where they differ.

import { GAP_ADVANCES, GAP_LENGTH, GAP_TARGET, knownGap, learnGap } from './gaps';
import { ARRAY, addKind, BOOLEAN, keepKinds, NOTHING, NUMBER, STRING, undoKinds } from './kinds';
import { CELL, childOf, DEPTH, IS_EXPLODED, KEY_LENGTH, KINDS, LINE_START, PARENT, ROOT } from './paths';
import { discardRows, firstRow, openRow, repeatOuterCells, rowBytes } from './rows';
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COMMA,
  endOfKey,
  endOfNumber,
  endOfString,
  endOfValue,
  endOfWord,
  isLineEnd,
  isSpace,
  MINUS,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  refuseDepth,
  skipSpace,
  ZERO,
} from './tokens';

const INDEX_BYTES: u32 = 4 << 20;
const BYTE_ORDER_MARK = 0xbfbbef;
const LINE_END = LINE_START;

/** The end of the rows indexed so far. */
export let rowsEnd: usize = 0;
/** Whether the last scan stopped at a line that it could not take. */
export let isStuck = false;
/** Whether that line's exploded arrays differ in length. */
export let isRagged = false;

// Where the slow steps have come to: a value of `node` starts at `cursor`, and goes into `row`.
let cursor: usize = 0;
let node: usize = 0;
let row: usize = 0;
let lineRow: usize = 0;
/** The last row of the line's first exploded array; 0 before its end. */
let lastRow: usize = 0;

function enterKey(parent: usize, start: usize): bool {
  const key = inline.always(skipSpace(start));
  const end = load<u8>(key) == QUOTE ? endOfString(key) : 0;
  cursor = endOfKey(end);
  node = cursor == 0 ? 0 : childOf(parent, key, (end - key) as u32);
  return node != 0;
}

function isEmpty(opener: usize): bool {
  return load<u8>(skipSpace(opener + 1)) == load<u8>(opener) + 2;
}

/** Goes into objects until a value of another kind starts. */
function descend(): bool {
  while (true) {
    cursor = inline.always(skipSpace(cursor));
    if (load<u8>(cursor) != OPEN_OBJECT || isEmpty(cursor)) return true;
    if (!enterKey(node, cursor + 1)) return false;
  }
}

/** Parses from the end of a value of `from` to the start of the next, and remembers the way. */
function crossGap(from: usize, start: usize): bool {
  const startRow = row;
  let canRepeat = true;
  node = from;
  cursor = start;
  while (true) {
    const at = inline.always(skipSpace(cursor));
    const byte = load<u8>(at);
    cursor = at + 1;
    if (node == ROOT) {
      if (!isLineEnd(byte)) return false;
      cursor += u32(load<u16>(at) == 0x0a0d);
      node = LINE_END;
      break;
    }
    const isItem = load<u32>(node, KEY_LENGTH) == 0;
    if (byte == COMMA) {
      if (isItem) row += rowBytes;
      if (!(isItem ? openRow(row) : enterKey(load<u32>(node, PARENT), cursor)) || !descend()) return false;
      break;
    }
    if (byte != (isItem ? CLOSE_ARRAY : CLOSE_OBJECT)) return false;
    if (isItem) {
      isRagged = lastRow != 0 && lastRow != row;
      if (isRagged) return false;
      lastRow = row;
      row = lineRow;
      canRepeat = false;
    }
    node = load<u32>(node, PARENT);
  }
  if (canRepeat) learnGap(from, start, cursor, node, row != startRow);
  return true;
}

/** Takes a value that is no string or number. Returns its end, or `start` after stepping into it, or 0. */
function takeOther(start: usize): usize {
  const byte = load<u8>(start);
  const isExploded = byte == OPEN_ARRAY && load<u32>(node, IS_EXPLODED) != 0;
  const isContainer = byte == OPEN_OBJECT || isExploded;
  if (isSpace(byte) || (isContainer && !isEmpty(start))) {
    cursor = start + u32(isExploded);
    if (isExploded) node = childOf(node, 0, 0);
    return node != 0 && descend() ? start : 0;
  }
  const end = isContainer || byte == OPEN_ARRAY ? endOfValue(start, load<u32>(node, DEPTH)) : endOfWord(start);
  const isNothing = isContainer || byte == 110;
  addKind(node, isNothing ? NOTHING : byte == OPEN_ARRAY ? ARRAY : byte == 116 || byte == 102 ? BOOLEAN : NUMBER);
  store<u64>(row + load<u32>(node, CELL), isNothing ? 0 : (start as u64) | ((end as u64) << 32));
  return end;
}

/** Returns the start of the next line, or 0. The hot state stays in locals, and the slow steps use the globals. */
function scanLine(start: usize): usize {
  let gap = inline.always(knownGap(LINE_START, start));
  let at = start + load<u32>(gap, GAP_LENGTH);
  let field = load<u32>(gap, GAP_TARGET) as usize;
  if (gap == 0) {
    cursor = start;
    node = ROOT;
    if (!descend()) return 0;
    learnGap(LINE_START, start, cursor, node, false);
    at = cursor;
    field = node;
  }
  while (field != LINE_END) {
    const byte = load<u8>(at) as u32;
    const first = at + u32(byte == MINUS);
    let end: usize;
    if (byte == QUOTE) {
      end = inline.always(endOfString(at));
      if (!(load<u32>(field, KINDS) & STRING)) addKind(field, STRING);
      store<u64>(row + load<u32>(field, CELL), (at as u64) | ((end as u64) << 32));
    } else if ((load<u8>(first) as u32) - ZERO <= 9) {
      end = inline.always(endOfNumber(first));
      if (!(load<u32>(field, KINDS) & NUMBER)) addKind(field, NUMBER);
      store<u64>(row + load<u32>(field, CELL), (at as u64) | ((end as u64) << 32));
    } else {
      node = field;
      end = takeOther(at);
      if (end == at) {
        at = cursor;
        field = node;
        continue;
      }
    }
    if (end == 0) return 0;
    gap = inline.always(knownGap(field, end));
    if (gap != 0) {
      at = end + load<u32>(gap, GAP_LENGTH);
      if (load<u32>(gap, GAP_ADVANCES)) {
        row += rowBytes;
        if (!openRow(row)) return 0;
      }
      field = load<u32>(gap, GAP_TARGET);
    } else {
      if (!crossGap(field, end)) return 0;
      at = cursor;
      field = node;
    }
  }
  return at;
}

/** Adds rows after `rows`, until the input ends, the index is large or a line is refused. Returns where it stopped. */
export function scan(start: usize, end: usize, rows: usize): usize {
  let at = start;
  rowsEnd = rows;
  isStuck = false;
  while (at < end && rowsEnd - firstRow < INDEX_BYTES) {
    if (load<u8>(at) != OPEN_OBJECT) {
      // Files that were joined end to end keep their byte-order marks.
      at = skipSpace((load<u32>(at) & 0xffffff) == BYTE_ORDER_MARK ? at + 3 : at);
      if (isLineEnd(load<u8>(at))) {
        at++;
        continue;
      }
    }
    row = lineRow = rowsEnd;
    lastRow = 0;
    const next = inline.always(openRow(row)) ? inline.always(scanLine(at)) : 0;
    if (next == 0) {
      undoKinds();
      discardRows(lineRow);
      isStuck = true;
      break;
    }
    keepKinds();
    if (lastRow > lineRow) repeatOuterCells(lineRow, lastRow);
    rowsEnd = max(lastRow, lineRow) + rowBytes;
    at = next;
  }
  return at;
}

/** Call after reading why a scan was stuck. */
export function forgetFault(): void {
  isRagged = false;
  refuseDepth(0);
}
