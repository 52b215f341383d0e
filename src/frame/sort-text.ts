import { lookUpInPlace } from './select-rows';
import { rowNumbers, sortInPassing } from './sort-numbers';
import type { TextList } from './text-list';

// A byte has 256 values, or lies past the end. A double holds six such digits exactly.
const DIGIT_RANGE = 257;
const BYTES_PER_PASS = 6;

/** Moves surrogates above the other UTF-16 units, which gives the order of code points and of UTF-8 bytes. */
function unitRank(unit: number): number {
  if (unit < 0xd800) return unit;
  return unit < 0xe000 ? unit + 0x2000 : unit - 0x800;
}

/** By code point, as Hadoop and Python sort, whatever the locale. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    if (a.charCodeAt(at) !== b.charCodeAt(at)) return unitRank(a.charCodeAt(at)) - unitRank(b.charCodeAt(at));
  }
  return a.length - b.length;
}

function packBytes({ bytes, offsets }: TextList, index: number, from: number): number {
  const start = offsets[index] + from;
  const end = offsets[index + 1];
  let packed = 0;
  for (let at = start; at < start + BYTES_PER_PASS; at++)
    packed = packed * DIGIT_RANGE + (at < end ? bytes[at] + 1 : 0);
  return packed;
}

function sharedPrefixEnd({ bytes, offsets }: TextList, rows: Int32Array, from: number): number {
  const first = offsets[rows[0]];
  let end = offsets[rows[0] + 1] - first;
  for (let index = 1; index < rows.length && end > from; index++) {
    const other = offsets[rows[index]];
    end = Math.min(end, offsets[rows[index] + 1] - other);
    let at = from;
    while (at < end && bytes[first + at] === bytes[other + at]) at++;
    end = at;
  }
  return Math.max(from, end);
}

function packAll(texts: TextList, rows: Int32Array, from: number): Float64Array {
  const keys = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) keys[at] = packBytes(texts, rows[at], from);
  return keys;
}

/** Texts whose order is still open, and how many bytes they are known to share. */
type Tie = [rows: Int32Array, agreeUpTo: number];

function addTies(keys: Float64Array, rows: Int32Array, agreeUpTo: number, ties: Tie[]): void {
  for (let start = 0, end = 1; start < keys.length; start = end++) {
    while (end < keys.length && keys[end] === keys[start]) end++;
    if (end - start > 1 && keys[start] > 0) ties.push([rows.subarray(start, end), agreeUpTo]);
  }
}

/** The positions of the texts in `compareText` order. A radix sort, a few bytes at a time. */
export function orderOfText(texts: TextList): Int32Array {
  const all = rowNumbers(texts.length);
  const ties: Tie[] = texts.length > 1 ? [[all, 0]] : [];
  for (let tie = ties.pop(); tie; tie = ties.pop()) {
    const [rows, agreeUpTo] = tie;
    const from = sharedPrefixEnd(texts, rows, agreeUpTo);
    const { values, order } = sortInPassing(packAll(texts, rows, from));
    rows.set(lookUpInPlace(order, rows));
    addTies(values, rows, from + BYTES_PER_PASS, ties);
  }
  return all;
}
