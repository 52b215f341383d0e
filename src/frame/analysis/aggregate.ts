import { TsmrError } from '../../common/errors';
import { suggest } from '../../common/suggest';
import { type Cell, Column } from '../column';
import { Frame } from '../frame';
import { type Arrangement, arrangeByGroup, groupRows } from '../group';
import { sortOrder } from '../order';
import { lookUpInPlace, NO_ROW } from '../select-rows';
import { sortReadings } from '../sort-numbers';
import { presentRows } from './flags';
import { between } from './quantiles';
import { totalsOf, varianceFrom } from './statistics';

/** `count` is of the values that are not missing and `size` of all rows. `std` and `var` divide by n - 1. */
export type AggregateName =
  'count' | 'size' | 'nunique' | 'sum' | 'mean' | 'median' | 'std' | 'var' | 'min' | 'max' | 'first' | 'last';

/** A name, or a function that turns one group's values into one value. */
export type Aggregate = AggregateName | ((values: Column) => unknown);

/** @internal The group of each row. */
export class RowGroups {
  private arrangement: Arrangement | undefined;

  constructor(
    readonly ids: Int32Array,
    readonly count: number,
  ) {}

  /** Only for what cannot be accumulated row by row. */
  each<Result>(visit: (rows: Int32Array) => Result): Result[] {
    this.arrangement ??= arrangeByGroup(this.ids, this.count);
    const { rows, offsets } = this.arrangement;
    return Array.from({ length: this.count }, (_, group) => visit(rows.subarray(offsets[group], offsets[group + 1])));
  }
}

function tally({ ids, count }: RowGroups, rows?: Int32Array): Float64Array {
  const counts = new Int32Array(count);
  if (rows && rows.length < ids.length) for (let at = 0; at < rows.length; at++) counts[ids[rows[at]]]++;
  else for (let row = 0; row < ids.length; row++) counts[ids[row]]++;
  return new Float64Array(counts);
}

/** Kahan's compensated sums, as in pandas. A group's sum and its error share a cache line. */
function groupSums(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  const totals = new Float64Array(2 * count);
  for (let row = 0; row < ids.length; row++) {
    if (Number.isNaN(values[row])) continue;
    const at = 2 * ids[row];
    const term = values[row] - totals[at + 1];
    const sum = totals[at] + term;
    totals[at + 1] = Number.isFinite(sum) ? sum - totals[at] - term : 0;
    totals[at] = sum;
  }
  for (let group = 0; group < count; group++) totals[group] = totals[2 * group];
  return totals.slice(0, count);
}

function groupMeans(values: Float64Array, groups: RowGroups): Float64Array {
  const { ids, count } = groups;
  const counts = new Int32Array(count);
  for (let row = 0; row < ids.length; row++) counts[ids[row]] += Number(!Number.isNaN(values[row]));
  const means = groupSums(values, groups);
  for (let group = 0; group < count; group++) means[group] /= counts[group];
  return means;
}

/** One pass, with deviations from each group's running mean (Welford). */
function groupVariances(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  const means = new Float64Array(count);
  const squares = new Float64Array(count);
  const counts = new Int32Array(count);
  for (let row = 0; row < ids.length; row++) {
    if (Number.isNaN(values[row])) continue;
    const group = ids[row];
    const deviation = values[row] - means[group];
    means[group] += deviation / ++counts[group];
    squares[group] += deviation * (values[row] - means[group]);
  }
  return squares.map((sum, group) => varianceFrom(sum, 0, counts[group]));
}

/** Sorts all values at once, which costs the same for few groups as for millions. */
function groupMedians(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  const { values: sorted, order } = sortReadings(values);
  const { rows, offsets } = arrangeByGroup(lookUpInPlace(order, ids), count);
  const medians = new Float64Array(count).fill(Number.NaN);
  for (let group = 0; group < count; group++) {
    const middle = (offsets[group] + offsets[group + 1] - 1) / 2;
    if (offsets[group] === offsets[group + 1]) continue;
    medians[group] = between(sorted[rows[Math.floor(middle)]], sorted[rows[Math.ceil(middle)]], 0.5);
  }
  return medians;
}

/** Of each group's rows that have a value, the first or last in the order of `rows`. */
function pick(column: Column, { ids, count }: RowGroups, rows: Int32Array, isFirst: boolean): Column {
  const chosen = new Int32Array(count).fill(NO_ROW);
  if (isFirst) for (let at = rows.length - 1; at >= 0; at--) chosen[ids[rows[at]]] = rows[at];
  else for (let at = 0; at < rows.length; at++) chosen[ids[rows[at]]] = rows[at];
  return column.take(chosen);
}

function groupExtremes(column: Column, groups: RowGroups, sign: 1 | -1): Column {
  const data = column.data;
  if (data.type !== 'number' && data.type !== 'time') {
    return pick(column, groups, sortOrder(column).subarray(0, column.count()), sign > 0);
  }
  const { values } = data;
  const { ids } = groups;
  const best = new Float64Array(groups.count).fill(Number.NaN);
  for (let row = 0; row < ids.length; row++) {
    const group = ids[row];
    if (!(sign * values[row] >= sign * best[group]) && !Number.isNaN(values[row])) best[group] = values[row];
  }
  return Column.of({ type: data.type, values: best });
}

function distinctCounts(column: Column, groups: RowGroups): Column {
  const { firstRows } = groupRows(
    new Frame(['group', 'value'], [Column.ofNumbers(new Float64Array(groups.ids)), column]),
  );
  const present = lookUpInPlace(presentRows(column.take(firstRows)), firstRows);
  return Column.ofNumbers(tally(groups, present));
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
  min: (column, groups) => groupExtremes(column, groups, 1),
  max: (column, groups) => groupExtremes(column, groups, -1),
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
  const data = column.data;
  if (data.type === 'number' || data.type === 'time')
    return cellOf(column, totalsOf(data.values)[sign > 0 ? 'min' : 'max']);
  const distinct = column.unique();
  return groupExtremes(distinct, new RowGroups(new Int32Array(distinct.length), 1), sign).get(0);
}

const cellOf = (column: Column, value: number): Cell => centre(column, Float64Array.of(value)).get(0);
