import type { Column } from './column';
import { columnsIn, type Items } from './items';
import { keyIdentity } from './key-identity';
import { rowNumbers } from './sort-numbers';
import { textData } from './text-data';
import { numberTexts, type Texts } from './text-numbering';

/** Rows with equal keys share a group. Groups are numbered in order of first appearance; missing is a key too. */
export interface Grouping {
  /** The group of each row. */
  readonly ids: Int32Array;
  /** The first row of each group. */
  readonly firstRows: Int32Array;
}

/** Rows arranged group by group, each in its original order: group `g` is `rows[offsets[g]]` up to `offsets[g + 1]`. */
export interface Arrangement {
  readonly rows: Int32Array;
  readonly offsets: Int32Array;
}

const NUMBERS_AT_ONCE = 1024;

// A table indexed by value beats hashing while it is not much larger than the data.
function suitsTable(range: number, rows: number): boolean {
  return range <= 4 * rows + 1024;
}

/** Codes from a reader usually count up in order of first appearance, and then they are the groups. */
function groupOrderedCodes(codes: Int32Array | Int8Array, firstRows: Int32Array): Grouping | null {
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >>> 0 > count) return null;
    firstRows[count] = row;
    count += Number(codes[row] === count);
  }
  return { ids: new Int32Array(codes), firstRows: firstRows.subarray(0, count) };
}

/** Without a branch, so that the loads from a large table overlap. */
function groupByTable(codes: Int32Array | Int8Array, range: number, firstRows: Int32Array): Grouping {
  const groupAfter = new Int32Array(range + 1);
  const ids = new Int32Array(codes.length);
  let count = 0;
  for (let row = 0; row < codes.length; row++) {
    const slot = codes[row] + 1;
    const isNew = Number(groupAfter[slot] === 0);
    firstRows[count] = row;
    count += isNew;
    groupAfter[slot] |= count & -isNew;
    ids[row] = groupAfter[slot] - 1;
  }
  return { ids, firstRows: firstRows.subarray(0, count) };
}

/** For codes from -1 up to `range`. */
function groupCodes(codes: Int32Array | Int8Array, range: number): Grouping {
  const firstRows = new Int32Array(Math.min(range + 1, codes.length) + 1);
  return groupOrderedCodes(codes, firstRows) ?? groupByTable(codes, range, firstRows);
}

/** The numbers as texts of eight bytes, in which 0 and -0 are alike, and so is every NaN. */
function* asTexts(values: Float64Array): Generator<Texts> {
  const block = new Float64Array(Math.min(values.length, NUMBERS_AT_ONCE));
  const offsets = rowNumbers(block.length + 1).map((index) => index * block.BYTES_PER_ELEMENT);
  for (let start = 0; start < values.length; start += block.length) {
    const length = Math.min(block.length, values.length - start);
    for (let at = 0; at < length; at++) {
      if (Number.isNaN(values[start + at])) block[at] = Number.NaN;
      else block[at] = values[start + at] + 0;
    }
    yield { bytes: new Uint8Array(block.buffer), offsets, length };
  }
}

function groupByHash(values: Float64Array): Grouping {
  const { numbers, firsts } = numberTexts(asTexts(values), values.length);
  return { ids: numbers, firstRows: firsts };
}

function groupNumbers(values: Float64Array): Grouping {
  let least = Infinity;
  let most = -Infinity;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if ((value | 0) !== value && !Number.isNaN(value)) return groupByHash(values);
    if (value < least) least = value;
    if (value > most) most = value;
  }
  const range = Math.max(0, most - least + 1);
  if (!suitsTable(range, values.length)) return groupByHash(values);
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++) codes[row] = Number.isNaN(values[row]) ? -1 : values[row] - least;
  return groupCodes(codes, range);
}

function groupColumn(column: Column): Grouping {
  const data = column.data.type === 'any' ? textData(column.data.values.map(keyIdentity)) : column.distinctData;
  if (data.type === 'boolean') return groupCodes(data.values, 2);
  if (data.type !== 'text') return groupNumbers(column.numbers());
  const range = data.dictionary.length;
  return suitsTable(range, column.length)
    ? groupCodes(data.values, range)
    : groupNumbers(new Float64Array(data.values));
}

function refine(outer: Grouping, inner: Grouping): Grouping {
  if (outer.firstRows.length === outer.ids.length) return outer;
  const width = inner.firstRows.length;
  const combined = new Float64Array(outer.ids.length);
  for (let row = 0; row < combined.length; row++) combined[row] = outer.ids[row] * width + inner.ids[row];
  return groupNumbers(combined);
}

export function groupRows(keys: Items): Grouping {
  const groupings = columnsIn(keys).map(groupColumn);
  return groupings.length > 0
    ? groupings.reduce(refine)
    : { ids: new Int32Array(keys.length), firstRows: new Int32Array(Math.min(1, keys.length)) };
}

/** Where each group starts when rows are arranged by group, and last their total. */
function groupOffsets(ids: Int32Array, groupCount: number): Int32Array {
  const offsets = new Int32Array(groupCount + 1);
  for (let row = 0; row < ids.length; row++) offsets[ids[row] + 1]++;
  for (let group = 0; group < groupCount; group++) offsets[group + 1] += offsets[group];
  return offsets;
}

/** A counting sort by group. */
export function arrangeByGroup(ids: Int32Array, groupCount: number): Arrangement {
  const offsets = groupOffsets(ids, groupCount);
  const next = offsets.slice();
  const rows = new Int32Array(ids.length);
  for (let row = 0; row < ids.length; row++) rows[next[ids[row]]++] = row;
  return { rows, offsets };
}
