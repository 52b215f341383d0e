// The kernels for single passes. Copying a column through their memory costs a tenth of a JavaScript loop over it.
import { type Exported, instantiate } from '../../simd/loader';

/** Described in `simd/assembly/columns`. */
interface ColumnKernels
  extends Exported<'BLOCK' | 'VALUES' | 'OTHERS' | 'FLAGS' | 'RESULTS' | 'MOST_BUCKETS' | 'BUCKETS'> {
  compare(count: number, ifLess: number, ifEqual: number, ifGreater: number, ifMissing: number): void;
  calculate(count: number, operator: number): void;
  fillGaps(count: number, filler: number): void;
  flagGaps(count: number, width: number, present: boolean): void;
  countFlagged(count: number, flag: number): number;
  keepFlagged(count: number, width: number, flag: number): number;
  total(count: number): void;
  deviate(count: number, centre: number): void;
  countByBucket(count: number, least: number, scale: number): void;
  keepBuckets(count: number, least: number, scale: number): number;
}

export type Storage = Float64Array | Int32Array | Int8Array;

export const kernels = instantiate<ColumnKernels>('columns');
const { buffer } = kernels.memory;
const BLOCK = kernels.BLOCK.value;

function viewsAt(address: number): (like: Storage) => Storage {
  const views = [Int8Array, Int32Array, Float64Array].map((View) => new View(buffer, address, BLOCK));
  return (like) => views[like.BYTES_PER_ELEMENT >> 2];
}

const valuesArea = viewsAt(kernels.VALUES.value);
const othersArea = viewsAt(kernels.OTHERS.value);
export const others = new Float64Array(buffer, kernels.OTHERS.value, BLOCK);
export const flags = new Int8Array(buffer, kernels.FLAGS.value, BLOCK);
export const results = new Float64Array(buffer, kernels.RESULTS.value, 4);
export const buckets = new Int32Array(buffer, kernels.BUCKETS.value, kernels.MOST_BUCKETS.value + 1);

/** Puts each block of the values where the kernels read it, and then calls `pass`. */
export function eachBlock(values: Storage, pass: (count: number, start: number) => void): void {
  const area = valuesArea(values);
  for (let start = 0; start < values.length; start += BLOCK) {
    const block = values.length <= BLOCK ? values : values.subarray(start, start + BLOCK);
    area.set(block);
    pass(block.length, start);
  }
}

/** The `length` values that `keep` picks from the blocks. It returns how many it has left in `OTHERS`. */
export function keptOf<Values extends Storage>(
  values: Values,
  length: number,
  keep: (count: number, start: number) => number,
): Values {
  const kept = new (values.constructor as new (length: number) => Values)(length);
  const area = othersArea(values);
  let filled = 0;
  eachBlock(values, (count, start) => {
    const found = keep(count, start);
    kept.set(area.subarray(0, found), filled);
    filled += found;
  });
  return kept;
}

/** The doubles that `pass` leaves in `OTHERS`, one for each value. */
export function changed(values: Float64Array, pass: (count: number, start: number) => void): Float64Array {
  return keptOf(values, values.length, (count, start) => {
    pass(count, start);
    return count;
  });
}
