// Parquet's runs of small integers, for reading. A result lasts until the next call.
import { KernelHeap } from '../kernel-heap';
import { bitWidthOf } from './packing';

/** The functions are described in `simd/assembly/runs`. */
interface RunKernels {
  unpackBits(start: number, width: number, out: number, end: number): void;
  unpackRuns(start: number, size: number, width: number, out: number, count: number): number;
  lookUp(dictionary: number, codes: number, count: number, out: number): void;
  rowsAtLevel(levels: number, count: number, full: number): number;
}

const heap = new KernelHeap<RunKernels>('runs');
/** The dictionary that lies at the start of the heap, so that it is copied once for all the pages of its column. */
let placed: { dictionary: Float64Array; address: number; end: number } | undefined;

function clear(): void {
  if (placed) heap.free = placed.end;
  else heap.clear();
}

/** Call when a column is done. */
export function forgetDictionary(): void {
  placed = undefined;
}

const wordsAt = (address: number, count: number): Int32Array => heap.words.subarray(address / 4, address / 4 + count);

/** The address of `count` values, which are checked to be below `limit`. */
function unpack(bytes: Uint8Array, width: number, count: number, limit: number): number {
  clear();
  const [start, out] = [heap.place(bytes), heap.allot(4 * count)];
  const greatest = width <= 32 ? heap.kernels.unpackRuns(start, bytes.length, width, out, count) : limit;
  if (greatest < 0) throw new Error('a page is cut short');
  if (greatest >= limit) throw new Error('a page holds a code that stands for nothing');
  return out;
}

/** Codes into a dictionary of this size, after a byte that gives their width. */
export function unpackCodes(bytes: Uint8Array, count: number, size: number): Int32Array {
  return wordsAt(unpack(bytes.subarray(1), bytes[0], count, size), count);
}

export function unpackNumbers(bytes: Uint8Array, count: number, dictionary: Float64Array): Float64Array {
  if (placed?.dictionary !== dictionary) {
    heap.clear();
    placed = { dictionary, address: heap.place(dictionary), end: heap.free };
  }
  const codes = unpack(bytes.subarray(1), bytes[0], count, dictionary.length);
  const out = heap.allot(8 * count);
  heap.kernels.lookUp(placed.address, codes, count, out);
  return new Float64Array(heap.bytes.buffer, out, count);
}

/** Booleans: in runs after their length, or else a bit each. */
export function unpackFlags(bytes: Uint8Array, count: number, areRuns: boolean): Int32Array {
  if (areRuns) return wordsAt(unpack(bytes.subarray(4), 1, count, 2), count);
  if (8 * bytes.length < count) throw new Error('a page is cut short');
  clear();
  const [start, out] = [heap.place(bytes), heap.allot(4 * count)];
  heap.kernels.unpackBits(start, 1, out, out + 4 * count);
  return wordsAt(out, count);
}

/** Levels from 0 to `greatest`. */
export function unpackLevels(levels: Uint8Array, count: number, greatest: number): Int32Array {
  return wordsAt(unpack(levels, bitWidthOf(greatest), count, greatest + 1), count);
}

/** The rows whose level is the full one, and which so have a value. */
export function presentRows(levels: Uint8Array, rows: number, fullLevel: number): Int32Array {
  const words = unpackLevels(levels, rows, fullLevel);
  return words.subarray(0, heap.kernels.rowsAtLevel(words.byteOffset, rows, fullLevel));
}
