import { isAscii, isUtf8 } from 'node:buffer';
import { MISSING_CODE, type TextData } from '../frame/column-data';
import { rowNumbers } from '../frame/sort-numbers';
import { distinctText, textData } from '../frame/text-data';
import type { TextList } from '../frame/text-list';

// Below this, a loop beats the cost of calling into the runtime.
const SHORT_COPY = 48;

/** Copies one string of the list to `at`, and returns where it ends. */
export function copyString({ bytes, offsets }: TextList, index: number, into: Buffer, at: number): number {
  const start = offsets[index];
  const end = offsets[index + 1];
  if (end - start > SHORT_COPY) return at + bytes.copy(into, at, start, end);
  let to = at;
  for (let from = start; from < end; from++) into[to++] = bytes[from];
  return to;
}

function isValid({ bytes, offsets, length }: TextList): boolean {
  const all = bytes.subarray(0, offsets[length]);
  const startsInsideCharacter = (offset: number): boolean => (all[offset] & 0xc0) === 0x80;
  return isAscii(all) || (isUtf8(all) && !offsets.some(startsInsideCharacter));
}

/** A column of stored texts, one for each row. Bytes that are not UTF-8 become the replacement character. */
export function codeUtf8(rows: TextList, isPresent?: (row: number) => boolean): TextData {
  const values = rowNumbers(rows.length);
  if (isPresent) for (let row = 0; row < values.length; row++) if (!isPresent(row)) values[row] = MISSING_CODE;
  const data = distinctText({ type: 'text', values, dictionary: rows });
  if (isValid(data.dictionary)) return data;
  return textData(Array.from(data.values, (code) => (code < 0 ? null : data.dictionary.at(code))));
}
