import { isAscii } from 'node:buffer';
import { MISSING_CODE, type TextData, textData } from '../frame/column-data';
import { mixBits } from '../frame/hash';

/** Strings end to end: number `i` is the bytes from `offsets[i]` up to `offsets[i + 1]`. */
export interface Utf8List {
  readonly bytes: Buffer;
  readonly offsets: Int32Array;
}

// Below this, a loop beats the cost of calling into the runtime.
const SHORT_COPY = 48;

export function toUtf8(strings: readonly string[]): Utf8List {
  const joined = strings.join('');
  const offsets = new Int32Array(strings.length + 1);
  const isPlain = Buffer.byteLength(joined) === joined.length;
  for (let at = 0; at < strings.length; at++) {
    offsets[at + 1] = offsets[at] + (isPlain ? strings[at].length : Buffer.byteLength(strings[at]));
  }
  return { bytes: Buffer.from(joined, isPlain ? 'latin1' : 'utf8'), offsets };
}

/** Copies one string of the list to `at`, and returns where it ends. */
export function copyString({ bytes, offsets }: Utf8List, index: number, into: Buffer, at: number): number {
  const start = offsets[index];
  const end = offsets[index + 1];
  if (end - start > SHORT_COPY) return at + bytes.copy(into, at, start, end);
  let to = at;
  for (let from = start; from < end; from++) into[to++] = bytes[from];
  return to;
}

/** The strings that the codes name, in their order. A missing one is empty. */
export function expandCodes(dictionary: Utf8List, codes: Int32Array): Utf8List {
  const offsets = new Int32Array(codes.length + 1);
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    offsets[row + 1] = offsets[row] + (code < 0 ? 0 : dictionary.offsets[code + 1] - dictionary.offsets[code]);
  }
  const bytes = Buffer.allocUnsafe(offsets[codes.length]);
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] >= 0) copyString(dictionary, codes[row], bytes, offsets[row]);
  }
  return { bytes, offsets };
}

function sameBytes({ bytes, offsets }: Utf8List, a: number, b: number): boolean {
  const length = offsets[a + 1] - offsets[a];
  if (length !== offsets[b + 1] - offsets[b]) return false;
  const first = offsets[a];
  const second = offsets[b];
  for (let at = length - 1; at >= 0; at--) if (bytes[first + at] !== bytes[second + at]) return false;
  return true;
}

/** Dictionary-codes `length` strings by their bytes, so that only the distinct ones become JavaScript strings. */
export function codeUtf8(list: Utf8List, length: number, isPresent?: (row: number) => boolean): TextData {
  const { bytes, offsets } = list;
  const values = new Int32Array(length);
  const firstRows: number[] = [];
  const rowAfter = new Int32Array(2 << (32 - Math.clz32(length)));
  const mask = rowAfter.length - 1;
  for (let row = 0; row < length; row++) {
    if (isPresent && !isPresent(row)) {
      values[row] = MISSING_CODE;
      continue;
    }
    let hash = 0;
    for (let at = offsets[row], end = offsets[row + 1]; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    let slot = mixBits(hash) & mask;
    while (rowAfter[slot] !== 0 && !sameBytes(list, rowAfter[slot] - 1, row)) slot = (slot + 1) & mask;
    if (rowAfter[slot] === 0) {
      rowAfter[slot] = row + 1;
      values[row] = firstRows.push(row) - 1;
    } else values[row] = values[rowAfter[slot] - 1];
  }
  const whole = 8 * firstRows.length > length && isAscii(bytes) ? bytes.toString('latin1') : null;
  const dictionary = firstRows.map((row) =>
    whole === null
      ? bytes.toString('utf8', offsets[row], offsets[row + 1])
      : whole.slice(offsets[row], offsets[row + 1]),
  );
  // Different invalid bytes decode to the same replacement character, and a dictionary holds no string twice.
  if (whole === null && dictionary.some((text) => text.includes('\ufffd'))) {
    return textData(Array.from(values, (code) => dictionary[code]));
  }
  return { type: 'text', values, dictionary };
}
