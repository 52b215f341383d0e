import { ranks } from '../frame/sort-numbers';
import { completePairs } from './gaps';
import { kendall, levelsOf } from './kendall';
import { pearson } from './pearson';

/** `'pearson'` measures a straight-line relationship; `'spearman'` and `'kendall'` (tau-b) any rising or falling one. */
export type Method = 'pearson' | 'spearman' | 'kendall';

export const METHODS: readonly Method[] = ['pearson', 'spearman', 'kendall'];

export interface Correlation {
  /** `NaN` for fewer than three pairs, or when either side is flat on them. */
  readonly r: number;
  /** The number of complete pairs. */
  readonly n: number;
}

/** Over the positions at which both arrays have a value. */
export function correlation(x: Float64Array, y: Float64Array, method: Method = 'pearson'): Correlation {
  if (method === 'pearson') {
    // A gap makes this NaN, so complete data is never searched for one.
    const r = pearson(x, y);
    if (!Number.isNaN(r)) return { r, n: x.length };
  }
  const [a, b] = completePairs(x, y);
  if (method === 'kendall') return { r: kendall(levelsOf(a), levelsOf(b)), n: a.length };
  return { r: method === 'spearman' ? pearson(ranks(a), ranks(b)) : pearson(a, b), n: a.length };
}
