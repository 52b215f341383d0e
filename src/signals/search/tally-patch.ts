import { ranks } from '../../frame/sort-numbers';
import {
  addHitsOf,
  addSignificance,
  type Counts,
  EVERY_PAIR,
  FIELD,
  HIT_LENGTH,
  type HitList,
  type Hits,
  type Tally,
} from '../correlate/hits';
import { summarise } from '../moments/summarise';
import { MIN_PAIRS } from '../pearson';
import { correlatePairs } from '../series/pairs';
import { profileOf } from '../significance/profile';
import type { ProfileTable } from '../significance/profile-table';
import { type Patch, pairCount } from './patch';
import { addCompleteHits } from './products';
import { isPlainPearson, type Question } from './question';

/** The signals that patches refer to. */
export interface Searched {
  readonly time: Float64Array;
  valuesOf(signal: number): Float64Array;
  /** `NaN` for a signal with gaps. */
  meanOf(signal: number): number;
  /** Filled as signals turn up in hits. */
  readonly profiles: ProfileTable;
  /** Room for the hits of one patch after another. */
  readonly found: HitList;
}

function addHits({ time, valuesOf, meanOf, found }: Searched, patch: Patch, question: Question): Counts {
  const { signals, leads, partnersFrom } = patch;
  const { method, maxLag, threshold } = question;
  const track = { time, values: signals.map(valuesOf) };
  if (!isPlainPearson(question)) {
    const pairs = correlatePairs(track, { method, maxLag, threshold, leads, partnersFrom });
    for (const { a, b, r, n, lag } of pairs.found) found.add(a, b, r, n, lag);
    return { tests: pairs.tests, unmatched: 0 };
  }
  const means = signals.map(meanOf);
  if (time.length < MIN_PAIRS || !means.every(Number.isFinite))
    return summarise(track, { leads, partnersFrom }, 'none', (summary) => addHitsOf(summary, threshold, found));
  addCompleteHits(track.values, means, patch, threshold, found);
  return { tests: pairCount(patch), unmatched: 0 };
}

function addProfiles({ time, valuesOf, profiles }: Searched, signals: readonly number[], { method }: Question): void {
  if (signals.length === 0) return;
  // Outliers would hide from a sketch of the readings the drift that their ranks have.
  const values = signals.map((signal) => (method === 'pearson' ? valuesOf(signal) : ranks(valuesOf(signal))));
  summarise({ time, values }, { leads: 0, partnersFrom: 0 }, 'time', (summary) => {
    for (const [index, signal] of signals.entries()) profiles.set(signal, profileOf(summary.sketch(index)));
  });
}

/** Turns places in `signals` into the signals, and gives those that are in a hit. */
function renumber(hits: Hits, signals: readonly number[]): number[] {
  const isInvolved = new Uint8Array(signals.length);
  for (let at = 0; at < hits.length; at += HIT_LENGTH) {
    const a = hits[at + FIELD.a];
    const b = hits[at + FIELD.b];
    isInvolved[a] = isInvolved[b] = 1;
    // Signals come out of order only where there are no lags to turn round.
    hits[at + FIELD.a] = Math.min(signals[a], signals[b]);
    hits[at + FIELD.b] = Math.max(signals[a], signals[b]);
  }
  return signals.filter((_, place) => isInvolved[place]);
}

/** The hits of one patch, with their significance. */
export function tallyPatch(searched: Searched, patch: Patch, question: Question): Tally {
  const { profiles, found } = searched;
  const counts = addHits(searched, patch, question);
  const hits = found.take();
  const involved = renumber(hits, patch.signals);
  if (question.threshold !== EVERY_PAIR) {
    addProfiles(
      searched,
      involved.filter((signal) => !profiles.has(signal)),
      question,
    );
    addSignificance(hits, (signal) => profiles.get(signal), question.method);
  }
  return { ...counts, hits: [hits] };
}
