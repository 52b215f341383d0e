import { Column } from '../column';
import { Frame } from '../frame';
import { groupRows } from '../group';
import { sortOrder } from '../order';
import { bucketOf, checkGridSize, clockGrid, type Grid, gridTimes } from '../time-grid';
import { type Duration, spanOf, timeColumn } from '../time-scale';
import { groupCounts, groupExtremes, groupMeans, groupSums, groupVariances, RowGroups } from './group-statistics';
import { layoutOf, type OverTimeOptions, type Timing } from './over-time';
import type { WindowStatistic } from './window-statistics';

/** An empty bucket has a count, and nothing else. */
const BUCKET_STATISTICS: Record<WindowStatistic, (values: Float64Array, buckets: RowGroups) => Float64Array> = {
  mean: groupMeans,
  sum(values, buckets) {
    const counts = groupCounts(values, buckets);
    return groupSums(values, buckets).map((sum, bucket) => (counts[bucket] > 0 ? sum : Number.NaN));
  },
  min: (values, buckets) => groupExtremes(values, buckets, 1),
  max: (values, buckets) => groupExtremes(values, buckets, -1),
  sd: (values, buckets) => groupVariances(values, buckets).map(Math.sqrt),
  count: groupCounts,
};

/** Replaces each row's device by its bucket, where a device's buckets are numbered from `firstBuckets[device]` on. */
function fillBuckets(ids: Int32Array, times: Float64Array, grids: readonly Grid[], firstBuckets: Int32Array): void {
  const starts = Float64Array.from(grids, (grid) => grid.start);
  const { step } = grids[0];
  for (let row = 0; row < ids.length; row++) {
    ids[row] = firstBuckets[ids[row]] + bucketOf(times[row], starts[ids[row]], step);
  }
}

/** One row for each bucket of `every`, from each group's first reading to its last. */
export function resample(given: Frame, every: Duration, options: OverTimeOptions = {}): Frame {
  const { timing, by, signals, statistic, notes } = layoutOf('resample', given, options, true);
  const { name, times: allTimes, timed, scale } = timing as Timing;
  const frame = timed ? given.take(timed) : given;
  const names = [...by, name, ...signals];
  if (frame.numRows === 0) return frame.select(names).withNotes(notes);
  const times = timed ? Column.ofNumbers(allTimes).take(timed).numbers() : allTimes;
  const step = spanOf('every', every, scale);
  const { ids, firstRows } = groupRows(frame.select(by));
  const devices = new RowGroups(ids, firstRows.length);
  const lasts = groupExtremes(times, devices, -1);
  const grids = Array.from(groupExtremes(times, devices, 1), (first, id) => clockGrid(first, lasts[id], step, scale));
  const longest = grids.reduce((most, grid) => (grid.length > most.length ? grid : most));
  const total = grids.reduce((sum, { length }) => sum + length, 0);
  checkGridSize(longest, (total / longest.length) * (signals.length + 1), given.numRows * (signals.length + 1), scale);

  const firstBuckets = new Int32Array(grids.length);
  const [keyRows, bucketTimes] = [new Int32Array(total), new Float64Array(total)];
  let bucket = 0;
  for (const id of sortOrder(frame.select(by).take(firstRows))) {
    firstBuckets[id] = bucket;
    keyRows.fill(firstRows[id], bucket, bucket + grids[id].length);
    bucketTimes.set(gridTimes(grids[id]), bucket);
    bucket += grids[id].length;
  }
  fillBuckets(ids, times, grids, firstBuckets);
  const buckets = new RowGroups(ids, total);
  const summaries = signals.map((signal) => BUCKET_STATISTICS[statistic](frame.col(signal).numbers(), buckets));
  const keys = by.map((key) => frame.col(key).take(keyRows));
  const vectors = [...keys, timeColumn(bucketTimes, scale), ...summaries.map(Column.ofNumbers)];
  return new Frame(names, vectors, total, given.notes).withNotes(notes);
}
