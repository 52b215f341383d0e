import { TsmrError } from '../../common/errors';
import { formatCount } from '../../common/units';
import type { Method } from '../correlation';
import type { Summary } from '../moments/summary';
import { MIN_PAIRS } from '../pearson';
import { correlationP } from '../significance/p-values';
import { effectiveSize, type Profile } from '../significance/profile';

/** Pairs above the threshold, one after another. There may be millions, so they are not objects. */
export type Hits = Float64Array;

/** Where each number stands in a hit. `a` and `b` are indexes of signals. */
export const FIELD = { a: 0, b: 1, r: 2, n: 3, lag: 4, nEff: 5, p: 6 } as const;
export const HIT_LENGTH = 7;
/** As a threshold, this asks for every r that is defined, and for no significance. */
export const EVERY_PAIR = -1;
const MOST_FINDINGS = 20_000_000;

export interface Counts {
  /** The pairs and lags for which r is defined. */
  readonly tests: number;
  /** Pairs of varying signals that have too few readings in common, or are flat on them. */
  readonly unmatched: number;
}

/** What came of some of the pairs of one group. */
export interface Tally extends Counts {
  /** In the parts that they were found in, since joining them would hold them twice. */
  readonly hits: readonly Hits[];
}

/** Collects hits without their `nEff` and `p`, which `addSignificance` fills in. */
export class HitList {
  private room = new Float64Array(HIT_LENGTH);
  private end = 0;

  add(a: number, b: number, r: number, n: number, lag = 0): void {
    const { end } = this;
    if (end === this.room.length) {
      const larger = new Float64Array(4 * end);
      larger.set(this.room);
      this.room = larger;
    }
    const { room } = this;
    room[end + FIELD.a] = a;
    room[end + FIELD.b] = b;
    room[end + FIELD.r] = r;
    room[end + FIELD.n] = n;
    room[end + FIELD.lag] = lag;
    this.end += HIT_LENGTH;
  }

  /** Empties the list, which keeps its room. */
  take(): Hits {
    const hits = this.room.slice(0, this.end);
    this.end = 0;
    return hits;
  }
}

export function hitCount(parts: readonly Hits[]): number {
  return parts.reduce((total, { length }) => total + length / HIT_LENGTH, 0);
}

/** One number of every hit. */
export function fieldOf(parts: readonly Hits[], field: number): Float64Array {
  const values = new Float64Array(hitCount(parts));
  let row = 0;
  for (const hits of parts) for (let at = field; at < hits.length; at += HIT_LENGTH) values[row++] = hits[at];
  return values;
}

export function joinTallies(tallies: readonly Tally[]): Tally {
  const total = (count: keyof Counts): number => tallies.reduce((sum, tally) => sum + tally[count], 0);
  return { hits: tallies.flatMap(({ hits }) => hits), tests: total('tests'), unmatched: total('unmatched') };
}

export function checkFindingCount(count: number): void {
  if (count <= MOST_FINDINGS) return;
  throw new TsmrError(
    'LIMIT',
    `More than ${formatCount(MOST_FINDINGS)} pairs pass the threshold. Raise \`threshold\`, choose fewer ` +
      '`columns`, or remove a shared trend with `detrend`.',
  );
}

function varies(summary: Summary, signal: number): boolean {
  return summary.count(signal) >= MIN_PAIRS && !summary.isFlat(signal);
}

export function addHitsOf(summary: Summary, threshold: number, hits: HitList): Counts {
  let tests = 0;
  let unmatched = 0;
  summary.forEachPair((a, b, r, n) => {
    if (!Number.isNaN(r)) tests++;
    else if (varies(summary, a) && varies(summary, b)) unmatched++;
    if (Math.abs(r) > threshold) hits.add(a, b, r, n);
  });
  return { tests, unmatched };
}

export function addSignificance(hits: Hits, profileOf: (signal: number) => Profile, method: Method): void {
  for (let at = 0; at < hits.length; at += HIT_LENGTH) {
    const size = effectiveSize(profileOf(hits[at + FIELD.a]), profileOf(hits[at + FIELD.b]), hits[at + FIELD.n]);
    hits[at + FIELD.nEff] = size;
    hits[at + FIELD.p] = correlationP(hits[at + FIELD.r], size, method);
  }
}
