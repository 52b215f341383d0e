// The memory of one reader. Positions are addresses. The input comes last, since it alone grows.

import '../fields/intern';

export const MOST_LINES: u32 = 1 << 16;
export const MOST_FIELDS: u32 = 1 << 21;
/** The indexer writes a whole strip's positions before it looks at its limits. */
const SPARE: u32 = 8192;

/** The position of each separator and line end outside quotes, after one entry for the byte before the input. */
export const ENDS = heap.alloc(4 * (MOST_FIELDS + SPARE));
/** The entry of `ENDS` that closes each line, after one for the line before the input. */
export const LINES = memory.data(4 * (MOST_LINES + 8), 64);
/** For each row, the entry of `ENDS` or `PADDED` before its first field. */
export const ROWS = memory.data(4 * (MOST_LINES + 8), 64);
/** Entries like those of `ENDS`, for rows that were filled up with empty fields. */
export const PADDED = heap.alloc(4 * MOST_FIELDS);
/** Pairs of a row and what more there is to know of it, which a kernel leaves to JavaScript. */
export const PENDING = memory.data(8 * (MOST_LINES + 8), 64);
/** One column's values. */
export const VALUES = memory.data(8 * (MOST_LINES + 8), 64);
/** Sixteen bytes for each row, on their way to becoming a number. */
export const DIGITS = memory.data(16 * (MOST_LINES + 8), 64);
/** One column's codes. */
export const CODES = memory.data(4 * (MOST_LINES + 8), 64);
/** Kernels load whole vectors, and so up to this far before and after the input. */
export const MARGIN: u32 = 128;
export const INPUT = (heap.alloc(2 * MARGIN) + 2 * MARGIN) & ~63;

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
/** Stands for the quote of a dialect that has none. */
export const NO_QUOTE = -1;

export function isBlank(byte: i32): bool {
  return byte == SPACE || byte == TAB;
}
