import { kernelsWith } from '../../simd/loader';
import type { HitList } from '../correlate/hits';
import { coefficient } from '../pearson';
import type { Patch } from './patch';
import { TILE, tilesOf } from './tiles';

interface Kernels {
  heapStart(): number;
  centre(from: number, slices: number, mean: number, to: number, step: number, totals: number): void;
  multiply(slice: number, bytes: number, tiles: number, tileCount: number, totals: number): void;
}

/** Of the centred signals. Views of the kernel's memory, which last until its next use. */
interface Totals {
  /** Eight for each tile. */
  readonly products: Float64Array;
  /** For each signal its sum, which is what rounding left of its mean, and its sum of squares. */
  readonly moments: Float64Array;
}

// As in `assembly/products`, in doubles.
const SLICE = 256;
const ROW = SLICE + 8;
const SLICES_A_SEGMENT = 8;

function totalsOf(values: readonly Float64Array[], means: readonly number[], tiles: readonly number[]): Totals {
  const [count, length] = [values.length, values[0].length];
  const tileCount = tiles.length / TILE.indexes;
  const step = (count + 1) * ROW;
  const segment = SLICE * Math.min(SLICES_A_SEGMENT, Math.ceil(length / SLICE));
  const sizes = [segment, (segment / SLICE) * step, TILE.products * tileCount, 2 * count, tiles.length / 2];
  const kernels = kernelsWith<Kernels>('products', 8 * sizes.reduce((total, size) => total + size));
  let top = kernels.heapStart() / 8;
  const [staging, slices, products, moments, tilesAt] = sizes.map((size) => {
    top += size;
    return top - size;
  });
  const doubles = new Float64Array(kernels.memory.buffer).fill(0, products, tilesAt);
  new Int32Array(doubles.buffer, 8 * tilesAt).set(tiles);

  for (let from = 0; from < length; from += segment) {
    const rows = Math.min(segment, length - from);
    const sliceCount = Math.ceil(rows / SLICE);
    for (let signal = 0; signal < count; signal++) {
      doubles.set(rows === length ? values[signal] : values[signal].subarray(from, from + rows), staging);
      doubles.fill(means[signal], staging + rows, staging + sliceCount * SLICE);
      const to = 8 * (slices + signal * ROW);
      kernels.centre(8 * staging, sliceCount, means[signal], to, 8 * step, 8 * (moments + 2 * signal));
    }
    for (let slice = 0; slice < sliceCount; slice++) {
      const bytes = 8 * Math.min(SLICE, rows - slice * SLICE);
      // The row that fills up tiles: stale bytes there could be denormals, which are slow.
      doubles.fill(0, slices + slice * step + count * ROW, slices + (slice + 1) * step);
      kernels.multiply(8 * (slices + slice * step), bytes, 8 * tilesAt, tileCount, 8 * products);
    }
  }
  return { products: doubles.subarray(products, moments), moments: doubles.subarray(moments, tilesAt) };
}

/** Adds the pairs of a patch that pass the threshold, lead by lead. Its signals vary, and have no gaps. */
export function addCompleteHits(
  values: readonly Float64Array[],
  means: readonly number[],
  patch: Patch,
  threshold: number,
  hits: HitList,
): void {
  const { length } = values[0];
  const { indexes, ofLead } = tilesOf(patch);
  const { products, moments } = totalsOf(values, means, indexes);
  const corrected = (product: number, a: number, b: number): number =>
    product - (moments[2 * a] * moments[2 * b]) / length;
  const squares = values.map((_, signal) => corrected(moments[2 * signal + 1], signal, signal));
  for (const [a, [from, to, side]] of ofLead.entries()) {
    for (let tile = from; tile < to; tile++) {
      for (let partner = 0; partner < TILE.partners; partner++) {
        const b = indexes[tile * TILE.indexes + TILE.leads + partner];
        if (a >= b || b === values.length) continue;
        const product = products[tile * TILE.products + side * TILE.partners + partner];
        const r = coefficient(corrected(product, a, b), squares[a], squares[b]);
        if (Math.abs(r) > threshold) hits.add(a, b, r, length);
      }
    }
  }
}
