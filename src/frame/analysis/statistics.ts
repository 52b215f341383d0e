// Summaries of one run of doubles. NaN is missing and is skipped; what is undefined comes back as NaN.
import { eachBlock, kernels, results } from './blocks';

export interface Totals {
  readonly count: number;
  readonly sum: number;
  readonly min: number;
  readonly max: number;
}

/** Sums block by block, which keeps the rounding error small. */
export function totalsOf(values: Float64Array): Totals {
  let [count, sum, min, max] = [0, 0, Infinity, -Infinity];
  eachBlock(values, (length) => {
    kernels.total(length);
    count += results[0];
    sum += results[1];
    min = Math.min(min, results[2]);
    max = Math.max(max, results[3]);
  });
  return count > 0 ? { count, sum, min, max } : { count, sum, min: Number.NaN, max: Number.NaN };
}

export function meanOf({ sum, count }: Totals): number {
  return sum / count;
}

/** From sums of deviations from an approximate mean. The second term takes out that mean's rounding error. */
export function varianceFrom(squares: number, deviations: number, count: number): number {
  return count > 1 ? Math.max(0, squares - (deviations / count) * deviations) / (count - 1) : Number.NaN;
}

export function varianceOf(values: Float64Array, totals = totalsOf(values)): number {
  const mean = meanOf(totals);
  let squares = 0;
  let deviations = 0;
  eachBlock(values, (length) => {
    kernels.deviate(length, mean);
    deviations += results[0];
    squares += results[1];
  });
  return varianceFrom(squares, deviations, totals.count);
}
