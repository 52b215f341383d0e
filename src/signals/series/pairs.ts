import { ranks } from '../../frame/sort-numbers';
import { correlation, type Method } from '../correlation';
import { countPresent } from '../gaps';
import { kendall, type Levels, levelsOf } from '../kendall';
import { lagSearch, type PairMeasure, type PairMeasurer } from '../lag/best-lag';
import { lagScreen } from '../lag/screen';
import { pearson, varyingSignals } from '../pearson';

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
function sameTime(signals: readonly Float64Array[], method: Method, threshold: number): PairMeasurer {
  const complete = signals.map((x) => countPresent(x) === x.length);
  const levels: Levels[] = [];
  const ranked = method === 'spearman' ? signals.map(ranks) : signals;
  const isTooWeak = lagScreen(ranked, 0, method === 'kendall' ? 0 : threshold, method === 'spearman');
  function measure(a: number, b: number): number {
    if (method !== 'kendall') return pearson(ranked[a], ranked[b]);
    levels[a] ??= levelsOf(signals[a]);
    levels[b] ??= levelsOf(signals[b]);
    return kendall(levels[a], levels[b]);
  }
  return (a, b) => {
    if (isTooWeak(a, b)) return { tried: 1 };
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
  const varying = varyingSignals(values);
  const found: FoundPair[] = [];
  let tests = 0;
  if (varying.length < 2) return { tests, found };
  const measure = maxLag > 0 ? lagSearch(values, { method, maxLag, threshold }) : sameTime(values, method, threshold);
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
