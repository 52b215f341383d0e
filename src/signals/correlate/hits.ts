import { TsmrError } from '../../common/errors';
import { formatCount } from '../../common/units';
import type { Method } from '../correlation';
import type { Summary } from '../moments/summary';
import { MIN_PAIRS } from '../pearson';
import { correlationP } from '../significance/p-values';
import { effectiveSize, type Profile, profileOf } from '../significance/profile';

/** Pairs above the threshold, one after another. There may be millions, so they are not objects. */
export type Hits = Float64Array;

/** Where each number stands in a hit. `a` and `b` are indexes of signals. */
export const FIELD = { a: 0, b: 1, r: 2, n: 3, lag: 4, atEdge: 5, nEff: 6, p: 7 } as const;
export const HIT_LENGTH = 8;
export const NO_HITS: Hits = new Float64Array(0);
const MOST_FINDINGS = 20_000_000;

/** What came of some of the pairs of one group. */
export interface Tally {
  readonly hits: Hits;
  /** The pairs and lags for which r is defined. */
  readonly tests: number;
  /** Pairs of varying signals that have too few readings in common, or are flat on them. */
  readonly unmatched: number;
}

export function checkFindingCount(count: number): void {
  if (count <= MOST_FINDINGS) return;
  throw new TsmrError(
    'LIMIT',
    `More than ${formatCount(MOST_FINDINGS)} pairs pass the threshold. Raise \`threshold\`, choose fewer ` +
      '`columns`, or remove a shared trend with `detrend`.',
  );
}

export function varies(summary: Summary, signal: number): boolean {
  return summary.count(signal) >= MIN_PAIRS && !summary.isFlat(signal);
}

/** Without `nEff` and `p`, which `addSignificance` fills in. */
export function tallyOf(summary: Summary, threshold: number): Tally {
  let hits = NO_HITS;
  let end = 0;
  let tests = 0;
  let unmatched = 0;
  summary.forEachPair((a, b, r, n) => {
    if (!Number.isNaN(r)) tests++;
    else if (varies(summary, a) && varies(summary, b)) unmatched++;
    if (!(Math.abs(r) > threshold)) return;
    if (end === hits.length) {
      const larger = new Float64Array(Math.max(HIT_LENGTH, 4 * end));
      larger.set(hits);
      hits = larger;
    }
    hits[end + FIELD.a] = a;
    hits[end + FIELD.b] = b;
    hits[end + FIELD.r] = r;
    hits[end + FIELD.n] = n;
    end += HIT_LENGTH;
  });
  return { hits: end === hits.length ? hits : hits.slice(0, end), tests, unmatched };
}

export function addSignificance(hits: Hits, summary: Summary, method: Method): void {
  const profiles: Profile[] = [];
  function profile(signal: number): Profile {
    profiles[signal] ??= profileOf(summary.sketch(signal));
    return profiles[signal];
  }
  for (let at = 0; at < hits.length; at += HIT_LENGTH) {
    const size = effectiveSize(profile(hits[at + FIELD.a]), profile(hits[at + FIELD.b]), hits[at + FIELD.n]);
    hits[at + FIELD.nEff] = size;
    hits[at + FIELD.p] = correlationP(hits[at + FIELD.r], size, method);
  }
}
