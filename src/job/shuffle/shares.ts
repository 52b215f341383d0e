// Cuts map output into a share for each reducer.
import { concatItems, concatKeys } from '../../frame/concat';
import { arrangeByGroup, groupRows } from '../../frame/group';
import type { Items } from '../../frame/items';
import { rowNumbers } from '../../frame/sort-numbers';
import type { Runs } from '../logic';
import { regroup, sliceGroups } from './groups';

type Partitioner = (keys: Items, reducers: number) => Int32Array;
type Share = [partition: number, runs: Runs];

const SAMPLED_KEYS = 1024;
const MOST_REPEATS = 12;

/** Whether there are so many keys that grouping here would hardly shrink them, and leave a reducer the same work. */
function keysHardlyRepeat(parts: readonly Runs[]): boolean {
  const rows = parts.reduce((total, { values }) => total + values.length, 0);
  if (rows < 16 * SAMPLED_KEYS || parts.some(({ offsets }) => offsets !== null)) return false;
  const step = rows / SAMPLED_KEYS;
  // At uneven steps, since devices often take turns.
  const sample = concatKeys(
    parts.map(({ keys }) =>
      keys.take(rowNumbers(Math.floor(keys.length / step)).map((at) => (at + Math.abs(Math.sin(at))) * step)),
    ),
  );
  return sample.length > SAMPLED_KEYS / 2 && sample.length - groupRows(sample).firstRows.length <= MOST_REPEATS;
}

function* sharesOfRows(parts: readonly Runs[], reducers: number, partitionsOf: Partitioner): Generator<Share> {
  const keys = concatKeys(parts.map((part) => part.keys));
  const values = concatItems(parts.map((part) => part.values));
  const { rows, offsets } = arrangeByGroup(partitionsOf(keys, reducers), reducers);
  for (let partition = 0; partition < reducers; partition++) {
    const own = rows.subarray(offsets[partition], offsets[partition + 1]);
    if (own.length > 0) yield [partition, { keys: keys.take(own), offsets: null, values: values.take(own) }];
  }
}

function* sharesOfGroups(parts: readonly Runs[], reducers: number, partitionsOf: Partitioner): Generator<Share> {
  let bounds: Int32Array = new Int32Array(0);
  const groups = regroup(parts, (keys) => {
    const { rows, offsets } = arrangeByGroup(partitionsOf(keys, reducers), reducers);
    bounds = offsets;
    return rows;
  });
  for (let partition = 0; partition < reducers; partition++) {
    const [start, end] = bounds.subarray(partition);
    if (start < end) yield [partition, sliceGroups(groups, start, end)];
  }
}

/** The values of a key keep their order. A reducer that gets no rows has no share. */
export function sharesOf(parts: readonly Runs[], reducers: number, partitionsOf: Partitioner): Iterable<Share> {
  if (parts.length === 0) return [];
  return (keysHardlyRepeat(parts) ? sharesOfRows : sharesOfGroups)(parts, reducers, partitionsOf);
}
