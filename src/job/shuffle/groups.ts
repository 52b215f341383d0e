import { itemsBytes } from '../../frame/byte-size';
import { Column } from '../../frame/column';
import { concatItems, concatKeys, totalLength } from '../../frame/concat';
import { Frame } from '../../frame/frame';
import { arrangeByGroup, groupRows } from '../../frame/group';
import type { Items } from '../../frame/items';
import { KeyVal } from '../../frame/keyval';
import { positionsIn, sortOrder } from '../../frame/order';
import { lookUpInPlace } from '../../frame/select-rows';
import { rowNumbers } from '../../frame/sort-numbers';
import type { Groups, Runs } from '../logic';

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

/** `ids` has the group of each run. */
function sizesOfGroups(parts: readonly Runs[], ids: Int32Array, groupCount: number): Int32Array {
  const sizes = new Int32Array(groupCount);
  let run = 0;
  for (const { keys, offsets } of parts) {
    addSizes(offsets, ids.subarray(run, run + keys.length), sizes);
    run += keys.length;
  }
  return sizes;
}

function addSizes(offsets: Int32Array | null, ids: Int32Array, sizes: Int32Array): void {
  const runs = ids.length;
  if (offsets === null) for (let run = 0; run < runs; run++) sizes[ids[run]]++;
  else for (let run = 0; run < runs; run++) sizes[ids[run]] += offsets[run + 1] - offsets[run];
}

/** Where the groups start when they stand in this order. Each group's size is replaced by its start. */
function openGroups(sizes: Int32Array, order: Int32Array): Int32Array {
  const offsets = new Int32Array(order.length + 1);
  for (let at = 0; at < order.length; at++) {
    offsets[at + 1] = offsets[at] + sizes[order[at]];
    sizes[order[at]] = offsets[at];
  }
  return offsets;
}

function placeRuns(offsets: Int32Array | null, ids: Int32Array, next: Int32Array, positions: Int32Array): void {
  if (offsets === null) {
    for (let row = 0; row < ids.length; row++) positions[row] = next[ids[row]]++;
    return;
  }
  for (let run = 0, row = 0; run < ids.length; run++) {
    const group = ids[run];
    let position = next[group];
    for (const end = offsets[run + 1]; row < end; row++) positions[row] = position++;
    next[group] = position;
  }
}

/** Uses up `ids` and `next`, the start of each group. */
function positionsOfRows(parts: readonly Runs[], ids: Int32Array, next: Int32Array, rows: number): Int32Array {
  const positions = rows === ids.length ? ids : new Int32Array(rows);
  let [run, row] = [0, 0];
  for (const { keys, offsets, values } of parts) {
    placeRuns(offsets, ids.subarray(run, run + keys.length), next, positions.subarray(row));
    run += keys.length;
    row += values.length;
  }
  return positions;
}

function gatherLongRuns(parts: readonly Runs[], runOrder: Int32Array): Items {
  const slices = parts.flatMap(({ keys, offsets, values }) =>
    Array.from({ length: keys.length }, (_, run) => values.slice(offsets?.[run] ?? run, offsets?.[run + 1] ?? run + 1)),
  );
  return concatItems(Array.from(runOrder, (run) => slices[run]));
}

function areOneNumber(parts: readonly Items[]): boolean {
  if (!parts.every((part): part is Column => part instanceof Column && part.type === 'number')) return false;
  const first = parts[0].numbers()[0];
  // 0 equals -0.
  if (first === 0) return false;
  return parts.every((part) => {
    const numbers = part.numbers();
    for (let row = 0; row < numbers.length; row++) if (numbers[row] !== first) return false;
    return true;
  });
}

function arrangeValues(parts: readonly Runs[], ids: Int32Array, order: Int32Array, starts: Int32Array): Items {
  const values = parts.map((part) => part.values);
  const rows = totalLength(values);
  if (rows >= LONG_RUN * ids.length) {
    return gatherLongRuns(parts, arrangeByGroup(lookUpInPlace(ids, positionsIn(order)), order.length).rows);
  }
  // The ones of a counting job need not be moved.
  return concatItems(values, areOneNumber(values) ? undefined : positionsOfRows(parts, ids, starts, rows));
}

/** Brings together the values of each key, in the order of `parts`. `arrange` puts the distinct keys in order. */
export function regroup(parts: readonly Runs[], arrange: (keys: Items) => Int32Array): Groups {
  const runKeys = concatKeys(parts.map((part) => part.keys));
  const { ids, firstRows } = groupRows(runKeys);
  const distinct = runKeys.take(firstRows);
  const order = arrange(distinct);
  const sizes = sizesOfGroups(parts, ids, order.length);
  const offsets = openGroups(sizes, order);
  return { keys: distinct.take(order), offsets, values: arrangeValues(parts, ids, order, sizes) };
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

export function runsBytes({ keys, offsets, values }: Runs): number {
  return itemsBytes(keys) + (offsets?.byteLength ?? 0) + itemsBytes(values);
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
