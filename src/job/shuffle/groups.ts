import { itemsBytes } from '../../frame/byte-size';
import { Column } from '../../frame/column';
import { concatItems, concatKeys, totalLength } from '../../frame/concat';
import { Frame } from '../../frame/frame';
import { arrangeByGroup, groupOffsets, groupRows } from '../../frame/group';
import type { Items } from '../../frame/items';
import { KeyVal } from '../../frame/keyval';
import { positionsIn, sortOrder } from '../../frame/order';
import { rowNumbers } from '../../frame/sort-numbers';
import type { Groups } from '../logic';

/** Like `Groups`, but a key may come again, and `offsets` is `null` when each key has one row. */
export interface Runs {
  readonly keys: Items;
  readonly offsets: Int32Array | null;
  readonly values: Items;
}

// From this many rows on, it pays to move a run of equal keys as a whole instead of row by row.
const LONG_RUN = 128;

/** A log is usually written device by device, so a chunk's keys are a few long runs. */
export function toRuns(keys: Items, values: Items): Runs {
  const rowByRow = { keys, offsets: null, values };
  if (!(keys instanceof Column) || keys.type === 'any') return rowByRow;
  const codes = keys.data.values;
  const starts = [0];
  for (let row = 1; row < codes.length; row++) {
    if (codes[row] !== codes[row - 1] && starts.push(row) * LONG_RUN > codes.length) return rowByRow;
  }
  return { keys: keys.take(Int32Array.from(starts)), offsets: Int32Array.of(...starts, codes.length), values };
}

function joinedOffsets(parts: readonly Runs[], runCount: number): Int32Array {
  const joined = new Int32Array(runCount + 1);
  let run = 0;
  for (const { keys, offsets } of parts) {
    const base = joined[run];
    for (let local = 1; local <= keys.length; local++) joined[++run] = base + (offsets ? offsets[local] : local);
  }
  return joined;
}

function gatherLongRuns(parts: readonly Runs[], runOrder: Int32Array): Items {
  const slices = parts.flatMap(({ keys, offsets, values }) =>
    Array.from({ length: keys.length }, (_, run) => values.slice(offsets?.[run] ?? run, offsets?.[run + 1] ?? run + 1)),
  );
  return concatItems(Array.from(runOrder, (run) => slices[run]));
}

function gatherRows(parts: readonly Runs[], runOrder: Int32Array, runOffsets: Int32Array): Items {
  const rows = new Int32Array(runOffsets[runOrder.length]);
  for (let at = 0, index = 0; index < runOrder.length; index++) {
    for (let row = runOffsets[runOrder[index]]; row < runOffsets[runOrder[index] + 1]; row++) rows[at++] = row;
  }
  return concatItems(parts.map((part) => part.values)).take(rows);
}

function isOneNumber(values: Items): boolean {
  if (!(values instanceof Column) || values.type !== 'number') return false;
  const numbers = values.numbers();
  for (let row = 1; row < numbers.length; row++) if (!Object.is(numbers[row], numbers[0])) return false;
  return true;
}

function arrangeRows(keys: Items, ids: Int32Array, values: Items): Groups {
  // The ones of a counting job need not be moved.
  if (isOneNumber(values)) return { keys, offsets: groupOffsets(ids, keys.length), values };
  const { rows, offsets } = arrangeByGroup(ids, keys.length);
  return { keys, offsets, values: values.take(rows) };
}

/** Brings together the values of each key, in the order of `parts`. `arrange` puts the distinct keys in order. */
export function regroup(parts: readonly Runs[], arrange: (keys: Items) => Int32Array): Groups {
  const runKeys = concatKeys(parts.map((part) => part.keys));
  const { ids, firstRows } = groupRows(runKeys);
  const distinct = runKeys.take(firstRows);
  const order = arrange(distinct);
  const positions = positionsIn(order);
  for (let run = 0; run < ids.length; run++) ids[run] = positions[ids[run]];
  const keys = distinct.take(order);

  const rowCount = totalLength(parts.map((part) => part.values));
  if (rowCount === ids.length) return arrangeRows(keys, ids, concatItems(parts.map((part) => part.values)));

  const { rows: runOrder, offsets } = arrangeByGroup(ids, order.length);
  const runOffsets = joinedOffsets(parts, ids.length);
  for (let group = 1, index = 0, rows = 0; group < offsets.length; group++) {
    for (; index < offsets[group]; index++) rows += runOffsets[runOrder[index] + 1] - runOffsets[runOrder[index]];
    offsets[group] = rows;
  }
  const areLong = rowCount >= LONG_RUN * ids.length;
  return { keys, offsets, values: areLong ? gatherLongRuns(parts, runOrder) : gatherRows(parts, runOrder, runOffsets) };
}

export function byFirstAppearance(keys: Items): Int32Array {
  return rowNumbers(keys.length);
}

/** The order of `compareKeys`, which is the same however a task happened to lay out its compound keys. */
export function byKey(keys: Items): Int32Array {
  return sortOrder(keys instanceof Frame ? keys.select([...keys.columns].sort()) : keys);
}

export function sliceGroups({ keys, offsets, values }: Groups, start: number, end: number): Groups {
  const base = offsets[start];
  const rebased = offsets.slice(start, end + 1);
  for (let group = 0; group < rebased.length; group++) rebased[group] -= base;
  return { keys: keys.slice(start, end), offsets: rebased, values: values.slice(base, offsets[end]) };
}

export function groupsBytes({ keys, offsets, values }: Groups): number {
  return itemsBytes(keys) + offsets.byteLength + itemsBytes(values);
}

/** The group of each value. */
export function groupIds({ offsets, values }: Groups): Int32Array {
  const ids = new Int32Array(values.length);
  for (let group = 1, row = offsets[1]; group < offsets.length - 1; group++) {
    while (row < offsets[group + 1]) ids[row++] = group;
  }
  return ids;
}

/** Parallel keys and values, equal keys adjacent. */
export function ungroup(groups: Groups): KeyVal {
  return KeyVal.of(groups.keys.take(groupIds(groups)), groups.values);
}
