// How the codes of a text column relate to its dictionary.
import { MISSING_CODE, type TextData } from './column-data';
import { TextList } from './text-list';
import { numberTexts } from './text-numbering';

const CHARACTERS_AT_ONCE = 2 ** 16;
/** A dictionary with no more bytes a row than this is cheaper to copy whole than to sift. */
const CHEAP_BYTES_A_ROW = 64;

/** Encoded a few at a time, so that many copies of a long text never lie in memory together. */
function* encoded(strings: readonly string[]): Generator<TextList> {
  for (let start = 0, end = 0; start < strings.length; start = end) {
    for (let size = 0; size < CHARACTERS_AT_ONCE && end < strings.length;) size += strings[end++].length + 1;
    yield TextList.of(strings.slice(start, end));
  }
}

/** What is not a string is missing. */
export function textData(cells: ArrayLike<unknown>): TextData {
  // The key of a reduce that emits a frame comes this way, perhaps millions of times.
  if (cells.length === 1 && typeof cells[0] === 'string') {
    return { type: 'text', values: new Int32Array(1), dictionary: TextList.of([cells[0]]) };
  }
  const strings: string[] = [];
  for (let row = 0; row < cells.length; row++) if (typeof cells[row] === 'string') strings.push(cells[row] as string);
  const { numbers, firsts } = numberTexts(encoded(strings), strings.length);
  const distinct: string[] = new Array(firsts.length);
  for (let code = 0; code < firsts.length; code++) distinct[code] = strings[firsts[code]];
  const dictionary = TextList.join([...encoded(distinct)]);
  dictionary.isDistinct = true;
  if (strings.length === cells.length) return { type: 'text', values: numbers, dictionary };
  const values = new Int32Array(cells.length).fill(MISSING_CODE);
  for (let row = 0, at = 0; row < cells.length; row++) if (typeof cells[row] === 'string') values[row] = numbers[at++];
  return { type: 'text', values, dictionary };
}

/** Numbers the codes that occur from `base` on, in place, and returns the old code of each new one. */
function renumber(parts: readonly Int32Array[], range: number, rows: number, base: number): Int32Array {
  // A few rows of a large dictionary must not cost as much as the dictionary.
  const sparse = range > 64 * rows ? new Map<number, number>() : null;
  const countAt = new Int32Array(sparse ? 0 : range);
  const used = new Int32Array(Math.min(range, rows));
  let count = 0;
  for (const codes of parts) {
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      if (code < 0) continue;
      let known = sparse ? sparse.get(code) : countAt[code];
      if (!known) {
        used[count] = code;
        known = ++count;
        if (sparse) sparse.set(code, known);
        else countAt[code] = known;
      }
      codes[row] = base + known - 1;
    }
  }
  return used.subarray(0, count);
}

/** The same text with only the entries that occur in its dictionary, in order of first appearance. */
export function compactText(data: TextData): TextData {
  const values = data.values.slice();
  const dictionary = data.dictionary.pick(renumber([values], data.dictionary.length, values.length, 0));
  dictionary.isDistinct = data.dictionary.isDistinct;
  return { type: 'text', values, dictionary };
}

function isCheapToCopy(dictionary: TextList, rows: number): boolean {
  return dictionary.length <= rows && dictionary.byteLength <= CHEAP_BYTES_A_ROW * rows;
}

/** The same text with a dictionary that is in proportion to its rows. A slice of a column shares all of the column's. */
export function trimText(data: TextData): TextData {
  return isCheapToCopy(data.dictionary, data.values.length) ? data : compactText(data);
}

/** The same text with equal codes for equal strings. */
export function distinctText(given: TextData): TextData {
  if (given.dictionary.isDistinct) return given;
  const { values: codes, dictionary: entries } = trimText(given);
  const { numbers, firsts } = numberTexts([entries], entries.length);
  const dictionary = entries.pick(firsts);
  dictionary.isDistinct = true;
  if (firsts.length === entries.length) return { type: 'text', values: codes, dictionary };
  const values = new Int32Array(codes.length);
  for (let row = 0; row < codes.length; row++) values[row] = codes[row] < 0 ? MISSING_CODE : numbers[codes[row]];
  return { type: 'text', values, dictionary };
}

function shiftCodes(codes: Int32Array, by: number): void {
  for (let row = 0, rows = codes.length; row < rows; row++) if (codes[row] >= 0) codes[row] += by;
}

/** Puts the dictionaries end to end. Equal texts are not looked for, since most columns are never grouped. */
export function concatText(parts: readonly TextData[], length: number): TextData {
  const values = new Int32Array(length);
  const users = new Map<TextList, Int32Array[]>();
  let at = 0;
  for (const part of parts) {
    values.set(part.values, at);
    if (!users.has(part.dictionary)) users.set(part.dictionary, []);
    users.get(part.dictionary)?.push(values.subarray(at, at + part.values.length));
    at += part.values.length;
  }
  const lists: TextList[] = [];
  let base = 0;
  for (const [dictionary, ranges] of users) {
    const rows = ranges.reduce((total, codes) => total + codes.length, 0);
    const isWhole = isCheapToCopy(dictionary, rows);
    if (isWhole) for (const codes of ranges) shiftCodes(codes, base);
    const list = isWhole ? dictionary : dictionary.pick(renumber(ranges, dictionary.length, rows, base));
    lists.push(list);
    base += list.length;
  }
  return { type: 'text', values, dictionary: TextList.join(lists) };
}
