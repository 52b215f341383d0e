import { isAscii } from 'node:buffer';
import { TsmrError } from '../common/errors';
import { formatBytes } from '../common/units';

const MOST_BYTES = 2 ** 31 - 1;
/** Below this, a loop beats the cost of calling into the runtime. */
const SHORT_COPY = 128;
/** The strings of a short list are asked for again and again. Keeping those of a long one would only fill the heap. */
const STRINGS_KEPT = 2 ** 16;
// Cutting a string out of a longer one is several times as fast as decoding it.
const WINDOW_BITS = 14;
const LONGEST_CUT = 256;

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function allocate(size: number): Buffer {
  if (size <= MOST_BYTES) return Buffer.allocUnsafe(size);
  throw new TsmrError(
    'LIMIT',
    `A column would hold ${formatBytes(size)} of text, and the most is ${formatBytes(MOST_BYTES)}. ` +
      'Filter or summarise the rows in a map or reduce, which takes them a part at a time.',
  );
}

export function copyBytes(from: DataView, start: number, length: number, into: DataView, at: number): void {
  if (length < 4) {
    for (let done = 0; done < length; done++) into.setUint8(at + done, from.getUint8(start + done));
  } else if (length <= SHORT_COPY) {
    const last = length - 4;
    for (let done = 0; done < last; done += 4) into.setInt32(at + done, from.getInt32(start + done, true), true);
    into.setInt32(at + last, from.getInt32(start + last, true), true);
  } else {
    const text = new Uint8Array(from.buffer, from.byteOffset + start, length);
    new Uint8Array(into.buffer, into.byteOffset + at, length).set(text);
  }
}

/**
 * Texts as valid UTF-8, end to end: number `i` is the bytes from `offsets[i]` up to `offsets[i + 1]`. Rows can be read,
 * moved, grouped, sorted and written without a JavaScript string being made. It may grow, but never changes otherwise.
 */
export class TextList {
  length: number;
  /** Set when it is known that no text occurs twice. */
  isDistinct = false;
  private view: DataView;
  private kept: (string | undefined)[] | undefined;
  /** The bytes from each multiple of the window size on, or `null` where they are not ASCII. */
  private readonly windows: (string | null | undefined)[] = [];

  /** Takes the arrays over. With none, it is empty. */
  constructor(
    public bytes: Buffer = Buffer.alloc(0),
    public offsets: Int32Array = new Int32Array(1),
  ) {
    this.length = offsets.length - 1;
    this.view = viewOf(bytes);
  }

  /** Half a surrogate pair becomes the replacement character. */
  static of(strings: readonly string[]): TextList {
    const offsets = new Int32Array(strings.length + 1);
    for (let index = 0; index < strings.length; index++) offsets[index + 1] = offsets[index] + strings[index].length;
    const bytes = Buffer.from(strings.join(''));
    if (bytes.length === offsets[strings.length]) return new TextList(bytes, offsets);
    for (let index = 0; index < strings.length; index++) {
      offsets[index + 1] = offsets[index] + Buffer.byteLength(strings[index]);
    }
    // The halves of a pair may have met at the end of one string and the start of the next.
    return bytes.length === offsets[strings.length]
      ? new TextList(bytes, offsets)
      : TextList.of(strings.map((text) => text.toWellFormed()));
  }

  /** Always a copy. */
  static join(lists: readonly TextList[]): TextList {
    const bytes = allocate(lists.reduce((total, list) => total + list.byteLength, 0));
    const offsets = new Int32Array(lists.reduce((total, list) => total + list.length, 1));
    let count = 0;
    for (const list of lists) {
      const own = list.offsets;
      const shift = offsets[count] - own[0];
      bytes.set(list.bytes.subarray(own[0], own[list.length]), offsets[count]);
      for (let index = 1; index <= list.length; index++) offsets[++count] = own[index] + shift;
    }
    return new TextList(bytes, offsets);
  }

  get byteLength(): number {
    return this.offsets[this.length] - this.offsets[0];
  }

  at(index: number): string {
    if (this.length > STRINGS_KEPT) return this.decode(index);
    this.kept ??= new Array(this.length);
    this.kept[index] ??= this.decode(index);
    return this.kept[index];
  }

  /** What `convert` makes of each text. */
  map<Result>(convert: (text: string) => Result): Result[] {
    const results: Result[] = new Array(this.length);
    for (let index = 0; index < results.length; index++) results[index] = convert(this.at(index));
    return results;
  }

  /** These texts, in this order. A negative index gives an empty one. */
  pick(indexes: Int32Array): TextList {
    const { offsets: own, view } = this;
    const offsets = new Int32Array(indexes.length + 1);
    let size = 0;
    for (let at = 0; at < indexes.length; at++) {
      if (indexes[at] >= 0) size += own[indexes[at] + 1] - own[indexes[at]];
      offsets[at + 1] = size;
    }
    const picked = new TextList(allocate(size), offsets);
    for (let at = 0; at < indexes.length; at++) {
      if (indexes[at] >= 0) copyBytes(view, own[indexes[at]], offsets[at + 1] - offsets[at], picked.view, offsets[at]);
    }
    return picked;
  }

  /** Appends a text, and returns its number. */
  add(text: string): number {
    const at = this.extend(Buffer.byteLength(text));
    this.bytes.write(text, at);
    return this.length - 1;
  }

  /** Like `add`, for bytes that are known to be UTF-8. */
  addBytes(from: DataView, start: number, end: number): number {
    const at = this.extend(end - start);
    copyBytes(from, start, end - start, this.view, at);
    return this.length - 1;
  }

  private extend(size: number): number {
    const at = this.offsets[this.length];
    if (at + size > this.bytes.length || this.length + 1 === this.offsets.length) this.grow(at + size);
    this.offsets[++this.length] = at + size;
    this.isDistinct = false;
    return at;
  }

  private grow(size: number): void {
    const { bytes, offsets, length } = this;
    this.bytes = allocate(Math.max(size, Math.min(MOST_BYTES, 2 * size + 256)));
    this.bytes.set(bytes.subarray(0, offsets[length]));
    this.view = viewOf(this.bytes);
    this.offsets = new Int32Array(2 * length + 32);
    this.offsets.set(offsets.subarray(0, length + 1));
  }

  private decode(index: number): string {
    const start = this.offsets[index];
    const end = this.offsets[index + 1];
    const number = start >>> WINDOW_BITS;
    const first = number << WINDOW_BITS;
    let window = end - start > LONGEST_CUT ? null : this.windows[number];
    if (window === undefined || (window !== null && window.length < end - first)) {
      const last = Math.min(first + 2 ** WINDOW_BITS + LONGEST_CUT, this.offsets[this.length]);
      const bytes = this.bytes.subarray(first, last);
      window = this.windows[number] = isAscii(bytes) ? bytes.toString('latin1') : null;
    }
    return window === null ? this.bytes.toString('utf8', start, end) : window.slice(start - first, end - first);
  }
}
