// A statistic of doubles for each group, in passes over the rows as they stand. NaN is missing and is skipped.
import { type Arrangement, arrangeByGroup } from '../group';
import { lookUpInPlace, takeNumbers } from '../select-rows';
import { sortInPassing } from '../sort-numbers';
import { between, quantilesOf } from './quantiles';
import { totalsOf, varianceFrom } from './statistics';

/** A plain sum of no more than this many values is exact enough. */
const LONGEST_RUN = 256;
const LONG_GROUP = 1024;

/** The group of each row. */
export class RowGroups {
  private arrangement: Arrangement | undefined;

  constructor(
    readonly ids: Int32Array,
    readonly count: number,
  ) {}

  /** Only for what cannot be accumulated row by row. */
  get arranged(): Arrangement {
    this.arrangement ??= arrangeByGroup(this.ids, this.count);
    return this.arrangement;
  }

  each<Result>(visit: (rows: Int32Array) => Result): Result[] {
    const { rows, offsets } = this.arranged;
    return Array.from({ length: this.count }, (_, group) => visit(rows.subarray(offsets[group], offsets[group + 1])));
  }
}

export function groupCounts(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  const counts = new Int32Array(count);
  for (let row = 0, rows = ids.length; row < rows; row++) counts[ids[row]] += Number(!Number.isNaN(values[row]));
  return new Float64Array(counts);
}

/** Kahan's compensated addition, as in pandas, to a sum that is followed by its error. */
function addExactly(totals: Float64Array, at: number, value: number): void {
  const term = value - totals[at + 1];
  const sum = totals[at] + term;
  totals[at + 1] = Number.isFinite(sum) ? sum - totals[at] - term : 0;
  totals[at] = sum;
}

export function groupSums(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  const totals = new Float64Array(2 * count);
  for (let row = 0, rows = ids.length; row < rows; row++)
    if (!Number.isNaN(values[row])) addExactly(totals, 2 * ids[row], values[row]);
  for (let group = 0; group < count; group++) totals[group] = totals[2 * group];
  return totals.slice(0, count);
}

/** Sums distances from a group's first value, or rounding would make a flat signal vary with the size of its groups. */
export function groupMeans(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  // Each group's sum, its error, count and origin.
  const totals = new Float64Array(4 * count);
  for (let row = 0, rows = ids.length; row < rows;) {
    const first = values[row];
    const group = ids[row++];
    if (Number.isNaN(first)) continue;
    const at = 4 * group;
    if (totals[at + 2] === 0 && Number.isFinite(first)) totals[at + 3] = first;
    const origin = totals[at + 3];
    let distance = first - origin;
    let found = 1;
    for (; row < rows && ids[row] === group && found < LONGEST_RUN; row++) {
      if (Number.isNaN(values[row])) continue;
      distance += values[row] - origin;
      found++;
    }
    addExactly(totals, at, distance);
    totals[at + 2] += found;
  }
  const means = new Float64Array(count);
  for (let group = 0, at = 0; group < count; group++, at += 4)
    means[group] = totals[at + 3] + totals[at] / totals[at + 2];
  return means;
}

/** One pass, with deviations from each group's running mean (Welford). */
export function groupVariances(values: Float64Array, { ids, count }: RowGroups): Float64Array {
  const means = new Float64Array(count);
  const squares = new Float64Array(count);
  const counts = new Int32Array(count);
  for (let row = 0, rows = ids.length; row < rows; row++) {
    if (Number.isNaN(values[row])) continue;
    const group = ids[row];
    const deviation = values[row] - means[group];
    means[group] += deviation / ++counts[group];
    squares[group] += deviation * (values[row] - means[group]);
  }
  for (let group = 0; group < count; group++) squares[group] = varianceFrom(squares[group], 0, counts[group]);
  return squares;
}

/** Long groups are searched for their middle. Short ones are sorted all at once, which suits millions of them. */
export function groupMedians(values: Float64Array, groups: RowGroups): Float64Array {
  const { ids, count } = groups;
  if (ids.length >= LONG_GROUP * count) {
    return Float64Array.from(groups.each((rows) => quantilesOf(takeNumbers(values, rows), [0.5])[0]));
  }
  const { values: sorted, order } = sortInPassing(values);
  const { rows, offsets } = arrangeByGroup(lookUpInPlace(order, ids), count);
  const medians = new Float64Array(count).fill(Number.NaN);
  for (let group = 0; group < count; group++) {
    const middle = (offsets[group] + offsets[group + 1] - 1) / 2;
    if (offsets[group] === offsets[group + 1]) continue;
    medians[group] = between(sorted[rows[Math.floor(middle)]], sorted[rows[Math.ceil(middle)]], 0.5);
  }
  return medians;
}

/** The least values, or with a `sign` of -1 the greatest. */
export function groupExtremes(values: Float64Array, { ids, count }: RowGroups, sign: 1 | -1): Float64Array {
  if (count === 1) return Float64Array.of(totalsOf(values)[sign > 0 ? 'min' : 'max']);
  const best = new Float64Array(count).fill(Number.NaN);
  for (let row = 0, rows = ids.length; row < rows; row++) {
    const group = ids[row];
    if (!(sign * values[row] >= sign * best[group]) && !Number.isNaN(values[row])) best[group] = values[row];
  }
  return best;
}
