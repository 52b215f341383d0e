import { correlation, type Method } from '../correlation';
import { countPresent } from '../gaps';
import { kendall, type Levels, levelsOf } from '../kendall';
import { lagSearch, type PairMeasure, type PairMeasurer } from '../lag/best-lag';
import { isFlat, pearson } from '../pearson';
import { ranks } from '../ranks';

export interface PairSearch {
  readonly method: Method;
  readonly maxLag?: number;
  readonly threshold: number;
  /** Only pairs whose first index is below `leads`, and whose second is `partnersFrom` or more. */
  readonly leads?: number;
  readonly partnersFrom?: number;
}

/** `a` and `b` are indexes of signals. */
export interface FoundPair extends PairMeasure {
  readonly a: number;
  readonly b: number;
}

/** Signals without gaps are ranked once for all their pairs. */
function sameTime(signals: readonly Float64Array[], method: Method): PairMeasurer {
  const complete = signals.map((x) => countPresent(x) === x.length);
  const levels: Levels[] = [];
  const ranked: Float64Array[] = [];
  function measure(a: number, b: number): number {
    for (const index of [a, b]) {
      if (method === 'kendall') levels[index] ??= levelsOf(signals[index]);
      else ranked[index] ??= method === 'spearman' ? ranks(signals[index]) : signals[index];
    }
    return method === 'kendall' ? kendall(levels[a], levels[b]) : pearson(ranked[a], ranked[b]);
  }
  return (a, b) => {
    const { r, n } =
      complete[a] && complete[b]
        ? { r: measure(a, b), n: signals[a].length }
        : correlation(signals[a], signals[b], method);
    return { tried: Number.isNaN(r) ? 0 : 1, best: { r, n, lag: 0, atEdge: false } };
  };
}

/** Each pair of aligned signals with |r| above the threshold, and how many pairs and lags were tried to find them. */
export function correlatePairs(
  { values }: { readonly values: readonly Float64Array[] },
  { method, maxLag = 0, threshold, leads = values.length, partnersFrom = 0 }: PairSearch,
): { tests: number; found: FoundPair[] } {
  const varying = values.flatMap((x, index) => (isFlat(x) ? [] : [index]));
  const found: FoundPair[] = [];
  let tests = 0;
  if (varying.length < 2) return { tests, found };
  const measure = maxLag > 0 ? lagSearch(values, { method, maxLag, threshold }) : sameTime(values, method);
  for (const a of varying.filter((index) => index < leads)) {
    for (const b of varying) {
      if (b <= a || b < partnersFrom) continue;
      const { tried, best } = measure(a, b);
      tests += tried;
      if (best && Math.abs(best.r) > threshold) found.push({ a, b, ...best });
    }
  }
  return { tests, found };
}
