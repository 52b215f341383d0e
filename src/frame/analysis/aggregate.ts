import { TsmrError } from '../../common/errors';
import { suggest } from '../../common/suggest';
import { type Cell, Column } from '../column';
import { groupRows } from '../group';
import { sortOrder } from '../order';
import { NO_ROW, withValues } from '../select-rows';
import { flagGaps, presentRows } from './flags';
import { groupExtremes, groupMeans, groupMedians, groupSums, groupVariances, RowGroups } from './group-statistics';

/** `count` is of the values that are not missing and `size` of all rows. `std` and `var` divide by n - 1. */
export type AggregateName =
  'count' | 'size' | 'nunique' | 'sum' | 'mean' | 'median' | 'std' | 'var' | 'min' | 'max' | 'first' | 'last';

/** A name, or a function that turns one group's values into one value. */
export type Aggregate = AggregateName | ((values: Column) => unknown);

function tally({ ids, count }: RowGroups, rows?: Int32Array): Float64Array {
  const counts = new Int32Array(count);
  if (rows && rows.length < ids.length) for (let at = 0; at < rows.length; at++) counts[ids[rows[at]]]++;
  else for (let row = 0; row < ids.length; row++) counts[ids[row]]++;
  return new Float64Array(counts);
}

/** Of each group's rows that have a value, the first or last in the order of `rows`. */
function pick(column: Column, { ids, count }: RowGroups, rows: Int32Array, isFirst: boolean): Column {
  const chosen = new Int32Array(count).fill(NO_ROW);
  if (isFirst) for (let at = rows.length - 1; at >= 0; at--) chosen[ids[rows[at]]] = rows[at];
  else for (let at = 0; at < rows.length; at++) chosen[ids[rows[at]]] = rows[at];
  return column.take(chosen);
}

function extremes(column: Column, groups: RowGroups, sign: 1 | -1): Column {
  const { data } = column;
  if (data.type !== 'number' && data.type !== 'time') {
    return pick(column, groups, sortOrder(column).subarray(0, column.count()), sign > 0);
  }
  return Column.of(withValues(data, groupExtremes(data.values, groups, sign)));
}

function distinctCounts(column: Column, groups: RowGroups): Column {
  const { ids: valueIds, firstRows } = groupRows(column);
  const { rows, offsets } = groups.arranged;
  const counts = new Float64Array(groups.count);
  // For each value, the latest group that has counted it. The missing one is past them all.
  const countedBy = new Int32Array(firstRows.length).fill(-1);
  const missing = flagGaps([column.take(firstRows)]).indexOf(1);
  if (missing >= 0) countedBy[missing] = groups.count;
  for (let group = 0; group < groups.count; group++) {
    let count = 0;
    for (let at = offsets[group]; at < offsets[group + 1]; at++) {
      const value = valueIds[rows[at]];
      if (countedBy[value] >= group) continue;
      countedBy[value] = group;
      count++;
    }
    counts[group] = count;
  }
  return Column.ofNumbers(counts);
}

/** The middle of some times is a time. */
const centre = ({ type }: Column, values: Float64Array): Column =>
  Column.of({ type: type === 'time' ? type : 'number', values });

const AGGREGATES: Record<AggregateName, (column: Column, groups: RowGroups) => Column> = {
  count: (column, groups) => Column.ofNumbers(tally(groups, presentRows(column))),
  size: (_, groups) => Column.ofNumbers(tally(groups)),
  nunique: distinctCounts,
  sum: (column, groups) => Column.ofNumbers(groupSums(column.numbers(), groups)),
  mean: (column, groups) => centre(column, groupMeans(column.numbers(), groups)),
  median: (column, groups) => centre(column, groupMedians(column.numbers(), groups)),
  std: (column, groups) => Column.ofNumbers(groupVariances(column.numbers(), groups).map(Math.sqrt)),
  var: (column, groups) => Column.ofNumbers(groupVariances(column.numbers(), groups)),
  min: (column, groups) => extremes(column, groups, 1),
  max: (column, groups) => extremes(column, groups, -1),
  first: (column, groups) => pick(column, groups, presentRows(column), true),
  last: (column, groups) => pick(column, groups, presentRows(column), false),
};

/** @internal */
export const isAggregate = (how: unknown): how is Aggregate =>
  typeof how === 'function' || Object.hasOwn(AGGREGATES, how as string);

/** @internal One value for each group. */
export function aggregate(column: Column, groups: RowGroups, how: Aggregate): Column {
  if (typeof how === 'function') return Column.from(groups.each((rows) => how(column.take(rows))));
  if (isAggregate(how)) return AGGREGATES[how](column, groups);
  throw new TsmrError('BAD_ARGUMENT', `There is no aggregate '${how}'. ${suggest(how, Object.keys(AGGREGATES))}`);
}

/** @internal In the column's own type, and `null` when it has no values. */
export function extremeCell(column: Column, sign: 1 | -1): Cell {
  const rows = column.type === 'number' || column.type === 'time' ? column : column.unique();
  return extremes(rows, new RowGroups(new Int32Array(rows.length), 1), sign).get(0);
}
