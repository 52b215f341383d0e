import { kernelsWith } from '../../simd/loader';
import type { HitList } from '../correlate/hits';
import { coefficient } from '../pearson';
import type { Patch } from './patch';

interface Kernels {
  heapStart(): number;
  centre(from: number, slices: number, mean: number, to: number, step: number, totals: number): void;
  multiply(slice: number, bytes: number, tiles: number, tileCount: number, totals: number): void;
}

// As in `assembly/products`, in doubles.
const SLICE = 256;
const ROW = SLICE + 8;
const TILE = { leads: 2, partners: 4, indexes: 6, pairs: 8 };
const SLICES_A_SEGMENT = 8;

/** The leads, with those side by side that are open to about as many partners, which are then often the same. */
function leadsInOrder({ signals, leads, open }: Patch): number[] {
  const partners = new Int32Array(leads);
  for (const pair of open ?? []) partners[Math.floor(pair / signals.length)]++;
  return [...partners.keys()].sort((a, b) => partners[a] - partners[b]);
}

/** Tiles that cover the pairs to be computed. The index after the last signal fills up a tile. */
function tilesOf(patch: Patch): number[] {
  const { partnersFrom, open } = patch;
  const count = patch.signals.length;
  const isOpen = new Uint8Array(open ? (count + 1) * count : 0);
  for (const pair of open ?? []) isOpen[pair] = 1;
  const leads = leadsInOrder(patch);
  const tiles: number[] = [];
  for (let at = 0; at < leads.length; at += TILE.leads) {
    const [upper, lower = count] = leads.slice(at, at + TILE.leads);
    for (let b = Math.max(partnersFrom, Math.min(upper, lower) + 1); b < count; b++) {
      if (open && (isOpen[upper * count + b] | isOpen[lower * count + b]) === 0) continue;
      if (tiles.length % TILE.indexes === 0) tiles.push(upper, lower);
      tiles.push(b);
    }
    while (tiles.length % TILE.indexes > 0) tiles.push(count);
  }
  return tiles;
}

/** Adds the pairs of a patch that pass the threshold. Its signals vary, have no gaps, and have about these means. */
export function addCompleteHits(
  values: readonly Float64Array[],
  means: readonly number[],
  patch: Patch,
  threshold: number,
  hits: HitList,
): void {
  const [count, length] = [values.length, values[0].length];
  const tiles = tilesOf(patch);
  const tileCount = tiles.length / TILE.indexes;
  const step = (count + 1) * ROW;
  const segment = SLICE * Math.min(SLICES_A_SEGMENT, Math.ceil(length / SLICE));
  const sizes = [segment, (segment / SLICE) * step, TILE.pairs * tileCount, 2 * count, tiles.length / 2];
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
    for (const [signal, x] of values.entries()) {
      doubles.set(x.subarray(from, from + rows), staging);
      doubles.fill(means[signal], staging + rows, staging + sliceCount * SLICE);
      const to = 8 * (slices + signal * ROW);
      kernels.centre(8 * staging, sliceCount, means[signal], to, 8 * step, 8 * (moments + 2 * signal));
    }
    for (let slice = 0; slice < sliceCount; slice++) {
      const bytes = 8 * Math.min(SLICE, rows - slice * SLICE);
      doubles.fill(0, slices + slice * step + count * ROW, slices + (slice + 1) * step);
      kernels.multiply(8 * (slices + slice * step), bytes, 8 * tilesAt, tileCount, 8 * products);
    }
  }

  // The sums are what rounding left of the means.
  const centred = (product: number, a: number, b: number): number =>
    product - (doubles[moments + 2 * a] * doubles[moments + 2 * b]) / length;
  const squares = Float64Array.from(values, (_, signal) => centred(doubles[moments + 2 * signal + 1], signal, signal));
  // Lead by lead, so that equally strong findings are listed in the order of their columns.
  for (let first = 0, end = 0; first < tileCount; first = end) {
    while (tiles[end * TILE.indexes] === tiles[first * TILE.indexes]) end++;
    for (let lead = 0; lead < TILE.leads; lead++) {
      const a = tiles[first * TILE.indexes + lead];
      for (let tile = first; tile < end; tile++) {
        for (let partner = 0; partner < TILE.partners; partner++) {
          const b = tiles[tile * TILE.indexes + TILE.leads + partner];
          if (a >= b || b === count) continue;
          const product = doubles[products + tile * TILE.pairs + lead * TILE.partners + partner];
          const r = coefficient(centred(product, a, b), squares[a], squares[b]);
          if (Math.abs(r) > threshold) hits.add(a, b, r, length);
        }
      }
    }
  }
}
