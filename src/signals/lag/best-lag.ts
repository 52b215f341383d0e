import { ranks } from '../../frame/sort-numbers';
import { type Correlation, correlation, type Method } from '../correlation';
import { type Correlogram, Correlograms } from './correlogram';
import { lagScreen } from './screen';
import { overlap } from './shift';

export interface PairMeasure extends Correlation {
  /** In steps. Positive when the first signal leads. */
  readonly lag: number;
  /** Whether the best lag is the last one searched, so that a better one may lie beyond. */
  readonly atEdge: boolean;
}

/** `tried` is the number of lags at which r is defined; `best` may be left out when it is below the threshold. */
export type PairMeasurer = (a: number, b: number) => { tried: number; best?: PairMeasure };

/** A few samples at the far end of a shift would correlate perfectly by accident. */
const ENOUGH_OVERLAP = 30;
/** Differences in r below this are rounding, and the shorter lag wins. */
const TIE = 1e-10;
/** Rank methods rank each overlap anew, so long signals get that only at the most promising lags. */
const RANKED_SAMPLES = 200_000;
const FEWEST_RANKED_LAGS = 8;
const RANKING_SLACK = 0.1;

/** The lags that have an r on enough samples, shortest first. */
function usableLags({ r, n }: Correlogram, reach: number): number[] {
  let most = 0;
  for (let at = 0; at < n.length; at++) most = Math.max(most, n[at]);
  const least = Math.min(ENOUGH_OVERLAP, most / 2);
  const lags: number[] = [];
  for (let turn = 0; turn <= 2 * reach; turn++) {
    const lag = turn % 2 === 1 ? (turn + 1) >> 1 : 0 - (turn >> 1);
    if (n[lag + reach] >= least && !Number.isNaN(r[lag + reach])) lags.push(lag);
  }
  return lags;
}

/** Searches both directions for the largest |r|. The transform only picks the lag: the r given is computed directly. */
export function lagSearch(
  signals: readonly Float64Array[],
  { method, maxLag, threshold }: { method: Method; maxLag: number; threshold: number },
): PairMeasurer {
  const length = signals[0].length;
  const reach = Math.min(maxLag, length - 1);
  const searched = method === 'pearson' ? signals : signals.map(ranks);
  const correlograms = new Correlograms(searched, reach);
  const rankedLags = Math.max(FEWEST_RANKED_LAGS, Math.floor(RANKED_SAMPLES / length));
  // Daniels' inequality: Spearman's rho is at least (3 tau - 1) / 2.
  const leastRho = (method === 'kendall' ? (3 * threshold - 1) / 2 : threshold) - RANKING_SLACK;
  const ranksEveryLag = method !== 'pearson' && 2 * reach < rankedLags && length <= ENOUGH_OVERLAP * maxLag;
  const isTooWeak = lagScreen(
    searched,
    reach,
    method !== 'kendall' ? threshold : ranksEveryLag ? 0 : leastRho,
    method !== 'pearson',
  );

  function candidates(lags: number[], strength: (lag: number) => number): number[] {
    if (method !== 'pearson') {
      if (ranksEveryLag) return lags;
      const promising = lags.filter((lag) => strength(lag) > leastRho);
      const kept = new Set(promising.toSorted((p, q) => strength(q) - strength(p)).slice(0, rankedLags));
      return promising.filter((lag) => kept.has(lag));
    }
    let best = lags[0];
    for (const lag of lags) if (strength(lag) > strength(best) + TIE) best = lag;
    return strength(best) > threshold - 1e-6 ? [best] : [];
  }

  return (a, b) => {
    if (isTooWeak(a, b)) return { tried: 2 * reach + 1 };
    const correlogram = correlograms.between(a, b);
    const lags = usableLags(correlogram, reach);
    let best: PairMeasure | undefined;
    for (const lag of candidates(lags, (lag) => Math.abs(correlogram.r[lag + reach]))) {
      const { r, n } = correlation(...overlap(signals[a], signals[b], lag), method);
      if (Math.abs(r) > (best ? Math.abs(best.r) + TIE : -1)) best = { r, n, lag, atEdge: Math.abs(lag) === maxLag };
    }
    return { tried: lags.length, best };
  };
}
