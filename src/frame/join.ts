import { TsmrError } from '../common/errors';
import { concatKeys } from './concat';
import { arrangeByGroup, groupRows } from './group';
import type { Items } from './items';
import { NO_ROW } from './select-rows';

/** Which side's unmatched rows a join keeps. */
export type Outer = 'left' | 'right' | 'full';

/** The rows of a join's result, as the row of each side that goes into them, or `NO_ROW`. */
export interface RowPairs {
  readonly left: Int32Array;
  readonly right: Int32Array;
}

const MAX_JOINED_ROWS = 2 ** 29;

export function keepsUnmatched(outer: Outer | undefined, side: 'left' | 'right'): boolean {
  return outer === 'full' || outer === side;
}

/** Pairs rows by group number: left rows in order, each with its matches in order, then unmatched right rows. */
export function pairGroups(leftIds: Int32Array, rightIds: Int32Array, groupCount: number, outer?: Outer): RowPairs {
  const { rows, offsets } = arrangeByGroup(rightIds, groupCount);
  const leastMatches = keepsUnmatched(outer, 'left') ? 1 : 0;
  const isOnLeft = new Uint8Array(groupCount);
  let total = 0;
  for (let row = 0; row < leftIds.length; row++) {
    const id = leftIds[row];
    isOnLeft[id] = 1;
    total += Math.max(leastMatches, offsets[id + 1] - offsets[id]);
  }
  const unmatched = keepsUnmatched(outer, 'right') ? rows.filter((row) => !isOnLeft[rightIds[row]]).sort() : [];
  if (total > MAX_JOINED_ROWS) {
    throw new TsmrError(
      'LIMIT',
      `The join would make ${total} rows at once, because keys repeat on both sides; the limit is ` +
        `${MAX_JOINED_ROWS}. Join on more columns, or aggregate one side first.`,
    );
  }
  const left = new Int32Array(total + unmatched.length).fill(NO_ROW, total);
  const right = new Int32Array(left.length).fill(NO_ROW);
  for (let row = 0, at = 0; row < leftIds.length; row++) {
    const start = offsets[leftIds[row]];
    const end = offsets[leftIds[row] + 1];
    if (start === end && leastMatches > 0) left[at++] = row;
    for (let match = start; match < end; match++, at++) {
      left[at] = row;
      right[at] = rows[match];
    }
  }
  right.set(unmatched, total);
  return { left, right };
}

/** Pairs the rows that have equal keys. A missing key matches a missing key, as in pandas. */
export function pairRows(leftKeys: Items, rightKeys: Items, outer?: Outer): RowPairs {
  const { ids, firstRows } = groupRows(concatKeys([leftKeys, rightKeys]));
  return pairGroups(ids.subarray(0, leftKeys.length), ids.subarray(leftKeys.length), firstRows.length, outer);
}
