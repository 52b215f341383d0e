// The index of a block: for each row and column, a cell with the start and end of the value. A start of 0 is missing.

import '../fields/intern';
import './kinds';
import { MOST_NODES } from './paths';

export const CELL_BYTES = 8;
export const MOST_INDEX_BYTES: u32 = 512 << 20;
const CLEARED_AT_ONCE: u32 = 16 << 10;

/** The offsets of the cells that lie outside exploded arrays, and so repeat in every row of their line. */
export const REPEATED = heap.alloc(4 * MOST_NODES);
/** Kernels load whole vectors, and so up to this far before and after the input. The index follows the input. */
export const MARGIN: u32 = 128;
export const INPUT = (heap.alloc(2 * MARGIN) + 2 * MARGIN) & ~63;

export let firstRow: usize = 0;
export let rowBytes: u32 = 0;
export let isIndexFull = false;
let repeatedCount: u32 = 0;
let clearedEnd: usize = 0;

export function startIndex(address: usize, cells: u32, repeated: u32): void {
  firstRow = address;
  clearedEnd = address;
  rowBytes = CELL_BYTES * cells;
  repeatedCount = repeated;
  isIndexFull = false;
}

function clearAhead(row: usize): bool {
  const end = row + rowBytes + CLEARED_AT_ONCE;
  const lackingPages = ((end >> 16) as i32) + 1 - memory.size();
  isIndexFull = end - firstRow > MOST_INDEX_BYTES || (lackingPages > 0 && memory.grow(lackingPages + 16) < 0);
  if (isIndexFull) return false;
  memory.fill(clearedEnd, 0, end - clearedEnd);
  clearedEnd = end;
  return true;
}

/** Makes sure that the row exists and is blank where it was not written. False past the limit. */
export function openRow(row: usize): bool {
  return row + rowBytes <= clearedEnd || clearAhead(row);
}

export function discardRows(row: usize): void {
  clearedEnd = row;
}

export function repeatOuterCells(lineRow: usize, lastRow: usize): void {
  for (let index: u32 = 0; index < repeatedCount; index++) {
    const cell = load<u32>(REPEATED + 4 * index);
    const value = load<u64>(lineRow + cell);
    for (let row = lineRow + rowBytes; row <= lastRow; row += rowBytes) store<u64>(row + cell, value);
  }
}
