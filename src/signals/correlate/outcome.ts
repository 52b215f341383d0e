import type { Cell } from '../../frame/column';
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
