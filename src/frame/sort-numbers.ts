import { TsmrError } from '../common/errors';
import { formatCount } from '../common/units';
import { kernelsWith } from '../simd/loader';

/** Described in `simd/assembly/ranks`. */
interface Kernels {
  heapStart(): number;
  sort(length: number): number;
  rank(count: number): void;
}

/** Values in rising order, and the position that each came from. */
export interface Sorted {
  readonly values: Float64Array;
  readonly order: Int32Array;
}

const BYTES_A_VALUE = 33;
/** What fits in the 4 GB of a WebAssembly memory. */
const MOST_VALUES = 120_000_000;

/** The arrays are views of the kernel's memory, and last until the next sort. */
export function sortInPassing(numbers: Float64Array): Sorted & { rank(): Float64Array } {
  const { length } = numbers;
  if (length > MOST_VALUES) {
    throw new TsmrError(
      'LIMIT',
      `${formatCount(length)} values are too many to sort at once; the most is ${formatCount(MOST_VALUES)}. ` +
        'Take one device at a time, or means over time.',
    );
  }
  const kernels = kernelsWith<Kernels>('ranks', BYTES_A_VALUE * (length + 1));
  const { buffer } = kernels.memory;
  const start = kernels.heapStart();
  const given = new Float64Array(buffer, start, length);
  given.set(numbers);
  const count = kernels.sort(length);
  const stride = 8 * (length + 1);
  return {
    values: new Float64Array(buffer, start + stride, count),
    order: new Int32Array(buffer, start + 2 * stride, count),
    rank(): Float64Array {
      kernels.rank(count);
      return given;
    },
  };
}

/** A stable sort that leaves gaps out. */
export function sortReadings(numbers: Float64Array): Sorted {
  const { values, order } = sortInPassing(numbers);
  return { values: values.slice(), order: order.slice() };
}

/** Ranks from 1. Ties share the mean of their ranks, and a gap stays a gap. */
export function ranks(numbers: Float64Array): Float64Array {
  return sortInPassing(numbers).rank().slice();
}

export function rowNumbers(length: number): Int32Array {
  const rows = new Int32Array(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return rows;
}

export function isAscending(keys: Float64Array): boolean {
  for (let at = 1; at < keys.length; at++) if (!(keys[at - 1] <= keys[at])) return false;
  return true;
}

/** The positions of `keys` in ascending order: stable, NaN last, in linear time. */
export function orderOfNumbers(keys: Float64Array): Int32Array {
  if (isAscending(keys)) return rowNumbers(keys.length);
  const { order: present } = sortInPassing(keys);
  const order = new Int32Array(keys.length);
  order.set(present);
  for (let row = 0, at = present.length; at < keys.length; row++) if (Number.isNaN(keys[row])) order[at++] = row;
  return order;
}
