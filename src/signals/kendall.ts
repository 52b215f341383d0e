import { sortReadings } from '../frame/sort-numbers';
import { MIN_PAIRS } from './pearson';

/** A signal reduced to its order, which is all that Kendall's tau sees. Made once, it serves every pair. */
export interface Levels {
  /** The positions, by rising value. */
  readonly order: Int32Array;
  /** For each position, the number of its distinct value, from 1. */
  readonly level: Int32Array;
  readonly distinct: number;
  readonly tiedPairs: number;
}

/** `x` has no gaps. */
export function levelsOf(x: Float64Array): Levels {
  const { values, order } = sortReadings(x);
  const level = new Int32Array(x.length);
  let distinct = 0;
  let tiedPairs = 0;
  for (let i = 0, runStart = 0; i < values.length; i++) {
    if (i === 0 || values[i] !== values[i - 1]) {
      distinct++;
      runStart = i;
    }
    tiedPairs += i - runStart;
    level[order[i]] = distinct;
  }
  return { order, level, distinct, tiedPairs };
}

/** Tau-b in n log n: walks up x, and counts in a Fenwick tree how many earlier points lie below and above in y. */
export function kendall(x: Levels, y: Levels): number {
  const n = x.order.length;
  if (n < MIN_PAIRS || x.distinct === 1 || y.distinct === 1) return NaN;
  const tree = new Int32Array(y.distinct + 1);
  const atLevel = new Int32Array(y.distinct + 1);
  let balance = 0;
  // Points tied in x are neither concordant nor discordant, so a run is counted before any of it is added.
  for (let start = 0, end = 0; start < n; start = end) {
    for (const run = x.level[x.order[start]]; end < n && x.level[x.order[end]] === run; end++) {
      const level = y.level[x.order[end]];
      let below = 0;
      for (let node = level - 1; node > 0; node &= node - 1) below += tree[node];
      balance += below - (start - below - atLevel[level]);
    }
    for (let i = start; i < end; i++) {
      const level = y.level[x.order[i]];
      atLevel[level]++;
      for (let node = level; node < tree.length; node += node & -node) tree[node]++;
    }
  }
  const pairs = (n * (n - 1)) / 2;
  return Math.max(-1, Math.min(1, balance / Math.sqrt((pairs - x.tiedPairs) * (pairs - y.tiedPairs))));
}
