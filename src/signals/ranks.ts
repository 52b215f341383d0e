import { TsmrError } from '../common/errors';
import { formatCount } from '../common/units';
import { kernelsWith } from './kernel-memory';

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

const BYTES_A_READING = 33;
/** What fits in the 4 GB of a WebAssembly memory. */
const MOST_READINGS = 120_000_000;

function sortInKernel(x: Float64Array): { kernels: Kernels; buffer: ArrayBuffer; start: number; count: number } {
  if (x.length > MOST_READINGS) {
    throw new TsmrError(
      'LIMIT',
      `A signal of ${formatCount(x.length)} readings is too long to sort; the most is ${formatCount(MOST_READINGS)}. ` +
        'Split it by device, or take means with `every`.',
    );
  }
  const kernels = kernelsWith<Kernels>('ranks', BYTES_A_READING * (x.length + 1));
  const { buffer } = kernels.memory;
  const start = kernels.heapStart();
  new Float64Array(buffer, start, x.length).set(x);
  return { kernels, buffer, start, count: kernels.sort(x.length) };
}

/** A stable sort that leaves gaps out. */
export function sortReadings(x: Float64Array): Sorted {
  const { buffer, start, count } = sortInKernel(x);
  const stride = 8 * (x.length + 1);
  return {
    values: new Float64Array(buffer, start + stride, count).slice(),
    order: new Int32Array(buffer, start + 2 * stride, count).slice(),
  };
}

/** Ranks from 1. Ties share the mean of their ranks, and a gap stays a gap. */
export function ranks(x: Float64Array): Float64Array {
  const { kernels, buffer, start, count } = sortInKernel(x);
  kernels.rank(count);
  return new Float64Array(buffer, start, x.length).slice();
}
