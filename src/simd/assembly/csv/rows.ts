// Picks the rows from the lines that were scanned, and leaves the doubtful ones to JavaScript.

import { CR, INPUT, isBlank, LF, LINES, PADDED, PENDING, ROWS } from './layout';
import { quote, separator } from './masks';
import { sawQuotedLineEnd } from './scan';

const HASH = 35;
const BYTE_ORDER_MARK = 0xbfbbef;
const MOST_HEADINGS = 8;
const HEADINGS = memory.data(8 * MOST_HEADINGS, 8);

/** Set for the bytes that a comment, a byte-order mark or a heading starts with. */
const STARTS_HEADING = memory.data(256);

let headingCount = 0;
let paddedEnd: usize = 0;
export let rowCount: u32 = 0;

function fingerprint(start: usize, length: u32): u64 {
  return (load<u64>(start) << ((64 - 8 * min<u32>(length, 8)) as u64)) ^ length;
}

export function forgetHeadings(): void {
  headingCount = 0;
  memory.fill(STARTS_HEADING, 0, 256);
  store<u8>(STARTS_HEADING + HASH, 1);
  store<u8>(STARTS_HEADING + (BYTE_ORDER_MARK & 255), 1);
}

/** Rows that look like the first `length` bytes of the input will be doubted: they may be a repeated header. */
export function addHeading(length: u32): void {
  store<u8>(load<u8>(INPUT), 1, STARTS_HEADING);
  if (headingCount < MOST_HEADINGS) store<u64>(HEADINGS + 8 * headingCount++, fingerprint(INPUT, length));
}

function mayBeHeading(start: usize, length: u32): bool {
  if (load<u8>(start) == HASH || (load<u32>(start) & 0xffffff) == BYTE_ORDER_MARK) return true;
  const print = inline.always(fingerprint(start, length));
  for (let index = 0; index < headingCount; index++) if (load<u64>(HEADINGS + 8 * index) == print) return true;
  return false;
}

function holdsNothing(start: usize, end: usize): bool {
  for (let at = start; at < end; at++) if (load<u8>(at) != separator && !isBlank(load<u8>(at))) return false;
  return true;
}

/** Whether a field runs over a line end without being properly quoted, as happens when a quote is never closed. */
function swallowsLines(start: usize, end: usize): bool {
  let at = start;
  while (at < end && isBlank(load<u8>(at))) at++;
  if (at == end || load<u8>(at) != quote) return false;
  let inside = false;
  let hasLineEnd = false;
  let hasStrayText = false;
  for (; at < end; at++) {
    const byte = load<u8>(at) as i32;
    if (byte == quote) inside = !inside;
    else if (byte == LF || byte == CR) hasLineEnd = true;
    else if (!inside && !isBlank(byte)) hasStrayText = true;
  }
  return hasLineEnd && hasStrayText;
}

/** The number of lines, of the first `lineCount`, that come before one with a runaway quote. */
export function countSoundLines(lineCount: u32): u32 {
  if (!sawQuotedLineEnd) return lineCount;
  for (let line: u32 = 0; line < lineCount; line++) {
    for (let entry = load<u32>(LINES + 4 * line); entry < load<u32>(LINES + 4 * line, 4); entry += 4) {
      if (swallowsLines(load<u32>(entry) + 1, load<u32>(entry, 4))) return line;
    }
  }
  return lineCount;
}

/** Lists the rows of the first `lineCount` lines. Returns how many are pending, each with its line. */
export function collectRows(lineCount: u32, width: u32): u32 {
  let count: u32 = 0;
  let pending = PENDING;
  let before = load<u32>(LINES);
  for (let line: u32 = 0; line < lineCount; line++) {
    const last = load<u32>(LINES + 4 * line, 4);
    const start = load<u32>(before) + 1;
    const length = load<u32>(last) - start;
    const due = before + 4 * width;
    store<u32>(4 * count, before, ROWS);
    before = last;
    if (((last ^ due) | load<u8>(load<u8>(start), STARTS_HEADING) | ((length - width) >> 31)) == 0) {
      count++;
      continue;
    }
    if (length == 0) {
      // In a file of one column, an empty line is how a missing value looks.
      count += u32(width == 1 && (start == (INPUT as u32) || load<u16>(start - 1) != (CR | (LF << 8))));
      continue;
    }
    const fits = last == due || (last > due && holdsNothing(load<u32>(due), start + length));
    if (!fits || load<u32>(due) - start < width || inline.always(mayBeHeading(start, length))) {
      store<u32>(pending, count);
      store<u32>(pending, line, 4);
      pending += 8;
    }
    count++;
  }
  rowCount = count;
  paddedEnd = PADDED;
  return ((pending - PENDING) >> 3) as u32;
}

/** Fills a row of `fieldCount` fields up with empty ones. */
export function padRow(row: u32, fieldCount: u32, width: u32): void {
  memory.copy(paddedEnd, load<u32>(ROWS + 4 * row), 4 * (fieldCount + 1));
  store<u32>(ROWS + 4 * row, paddedEnd);
  for (let field = fieldCount; field < width; field++) {
    store<u32>(paddedEnd + 4 * field, load<u32>(paddedEnd + 4 * field) + 1, 4);
  }
  paddedEnd += 4 * (width + 1);
}

export function dropRow(row: u32): void {
  store<u32>(ROWS + 4 * row, 0);
}

/** Renumbers the rows that were not dropped. */
export function closeGaps(): void {
  let count: u32 = 0;
  for (let row: u32 = 0; row < rowCount; row++) {
    const entry = load<u32>(ROWS + 4 * row);
    store<u32>(ROWS + 4 * count, entry);
    count += u32(entry != 0);
  }
  rowCount = count;
}
