import { orderOfNumbers, rowNumbers } from './sort-numbers';

const UNITS_PER_PASS = 3;
const UNIT_RANGE = 0x10001;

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

function packUnits(text: string, from: number): number {
  let packed = 0;
  for (let at = from; at < from + UNITS_PER_PASS; at++) {
    packed = packed * UNIT_RANGE + (at < text.length ? unitRank(text.charCodeAt(at)) + 1 : 0);
  }
  return packed;
}

function sharedPrefixEnd(strings: readonly string[], rows: Int32Array, from: number): number {
  const first = strings[rows[0]];
  let end = first.length;
  for (let index = 1; index < rows.length && end > from; index++) {
    const other = strings[rows[index]];
    let at = from;
    while (at < end && first.charCodeAt(at) === other.charCodeAt(at)) at++;
    end = at;
  }
  return Math.max(from, end);
}

/** The positions of distinct strings in `compareText` order. A radix sort, a few characters at a time. */
export function orderOfText(strings: readonly string[]): Int32Array {
  const order = rowNumbers(strings.length);
  const unsorted: [rows: Int32Array, agreeUpTo: number][] = strings.length > 1 ? [[order, 0]] : [];
  for (let range = unsorted.pop(); range; range = unsorted.pop()) {
    const rows = range[0];
    const from = sharedPrefixEnd(strings, rows, range[1]);
    const keys = new Float64Array(rows.length);
    for (let at = 0; at < rows.length; at++) keys[at] = packUnits(strings[rows[at]], from);
    const sorted = orderOfNumbers(keys);
    const before = rows.slice();
    let tieStart = 0;
    for (let at = 0; at < rows.length; at++) {
      rows[at] = before[sorted[at]];
      if (at + 1 < rows.length && keys[sorted[at + 1]] === keys[sorted[at]]) continue;
      if (at > tieStart && keys[sorted[at]] > 0)
        unsorted.push([rows.subarray(tieStart, at + 1), from + UNITS_PER_PASS]);
      tieStart = at + 1;
    }
  }
  return order;
}
