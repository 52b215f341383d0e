import type { Cell } from '../../frame/column';
import { discard } from '../discard';
import type { Watched } from '../sentinels/sentinels';
import type { Tally } from './hits';

/** What came of all the pairs of one group. Plain data, since it may come from a task. */
export interface GroupOutcome extends Tally {
  readonly group: Cell;
  /** What the indexes in the hits stand for, where that is not the signals of the roles. */
  readonly names?: readonly string[];
  /** The signals that have readings, all of them equal. */
  readonly flat: readonly number[];
  /** The length of one step of lag, as results give it. */
  readonly step?: number;
}

export interface Outcome extends Watched {
  /** In key order. */
  readonly groups: readonly GroupOutcome[];
  readonly notes: readonly string[];
}

/** With `'consume'`, large parts are freed as they are copied, so that the hits are never held twice. */
export function joinTallies(tallies: readonly Tally[], parts: 'keep' | 'consume' = 'keep'): Tally {
  if (tallies.length === 1) return tallies[0];
  const hits = new Float64Array(tallies.reduce((total, tally) => total + tally.hits.length, 0));
  const lastOn = new Map(parts === 'consume' ? tallies.map((tally) => [tally.hits.buffer, tally]) : []);
  let at = 0;
  let tests = 0;
  let unmatched = 0;
  for (const tally of tallies) {
    hits.set(tally.hits, at);
    at += tally.hits.length;
    tests += tally.tests;
    unmatched += tally.unmatched;
    if (lastOn.get(tally.hits.buffer) === tally) discard([tally.hits]);
  }
  return { hits, tests, unmatched };
}
