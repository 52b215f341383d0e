import { TsmrError } from '../common/errors';
import { checkChoice, checkInteger, checkOptionNames } from '../common/options';
import { formatCount } from '../common/units';
import { Column } from './column';
import { concatFrames, placeNumbers } from './concat';
import { Frame } from './frame';
import { arrangeByGroup, groupOffsets, groupRows } from './group';
import { sortOrder } from './order';
import { rowTimes, timeColumnsOf } from './row-times';
import { lookUpInPlace } from './select-rows';
import { orderOfNumbers, rowNumbers } from './sort-numbers';
import { checkGridSize, clockGrid, gridTimes, slotsOf } from './time-grid';
import { type Duration, spanOf, type TimeScale, timeColumn, timeScale } from './time-scale';
import { WINDOW_STATISTICS, type WindowStatistic } from './window-statistics';
import { lastRows, lastSpan } from './windows';

export interface OverTimeOptions {
  /** The column that times the rows, or a date and a time of day. By default, the first column of dates. */
  readonly time?: string | readonly string[];
  /** The columns that tell devices apart, so that no window mixes them. */
  readonly by?: string | readonly string[];
  /** `'mean'` by default. */
  readonly statistic?: WindowStatistic;
}

interface Layout {
  readonly time: string | undefined;
  /** Each row's time. */
  readonly times: Column;
  readonly by: readonly string[];
  readonly signals: readonly string[];
  readonly statistic: WindowStatistic;
  readonly scale: TimeScale;
  /** Each group's rows in time order, without those that have no time. */
  readonly groups: readonly Int32Array[];
  readonly notes: readonly string[];
}

/** The rows that have a time, in its order. */
function timedRows(times: Float64Array): Int32Array {
  const rows = orderOfNumbers(times);
  const isTimed = (row: number): boolean => Number.isFinite(times[row]);
  return rows.subarray(Math.max(0, rows.findIndex(isTimed)), rows.findLastIndex(isTimed) + 1);
}

function layoutOf(caller: string, frame: Frame, options: OverTimeOptions, needsTime: boolean): Layout {
  checkOptionNames(caller, options, ['time', 'by', 'statistic']);
  checkChoice('statistic', options.statistic, Object.keys(WINDOW_STATISTICS));
  const timeColumns = timeColumnsOf(frame, options.time);
  const time = timeColumns.at(0);
  if (time === undefined && needsTime) {
    throw new TsmrError('BAD_ARGUMENT', `${caller} found no column of dates. Name the time column with \`time\`.`);
  }
  const by = [options.by ?? []].flat();
  const isSignal = (name: string): boolean => ['number', 'boolean'].includes(frame.col(name).type);
  const times = time === undefined ? null : rowTimes(frame, timeColumns);
  const timed = times ? timedRows(times) : rowNumbers(frame.numRows);
  const { ids, firstRows } = groupRows(frame.select(by).take(timed));
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  const arranged = lookUpInPlace(rows, timed);
  const keyOrder = sortOrder(frame.select(by).take(lookUpInPlace(firstRows, timed)));
  const untimed = frame.numRows - timed.length;
  return {
    time,
    times: Column.ofNumbers(times ?? new Float64Array(0)),
    by,
    signals: frame.columns.filter((name) => name !== time && !by.includes(name) && isSignal(name)),
    statistic: options.statistic ?? 'mean',
    scale: timeScale(time !== undefined && frame.col(time).type === 'time', times?.[timed[timed.length >> 1]] ?? 0),
    groups: Array.from(keyOrder, (group) => arranged.subarray(offsets[group], offsets[group + 1])),
    notes: untimed > 0 ? [`Rows with no time are in no window: ${formatCount(untimed)}.`] : [],
  };
}

/** One row for each bucket of `every`, from each group's first reading to its last. */
export function resample(frame: Frame, every: Duration, options: OverTimeOptions = {}): Frame {
  const {
    time = '',
    times: column,
    by,
    signals,
    statistic,
    scale,
    groups,
    notes,
  } = layoutOf('resample', frame, options, true);
  const names = [...by, time, ...signals];
  if (groups.length === 0) return frame.select(names).slice(0, 0).withNotes(notes);
  const step = spanOf('every', every, scale);
  const times = column.numbers();
  const grids = groups.map((rows) => clockGrid(times[rows[0]], times[rows[rows.length - 1]], step, scale));
  const longest = grids.reduce((most, grid) => (grid.length > most.length ? grid : most));
  const inLongest = grids.reduce((total, { length }) => total + length, 0) / longest.length;
  checkGridSize(longest, inLongest * (signals.length + 1), frame.numRows * (signals.length + 1), scale);
  const parts = groups.map((rows, group) => {
    const part = frame.take(rows);
    const { start, length } = grids[group];
    const offsets = groupOffsets(slotsOf(column.take(rows).numbers(), start, step), length);
    const buckets = { starts: offsets.subarray(0, length), ends: offsets.subarray(1) };
    return new Frame(names, [
      ...by.map((name) => part.col(name).slice(0, 1).repeat(length)),
      timeColumn(gridTimes(grids[group]), scale),
      ...signals.map((name) => Column.ofNumbers(WINDOW_STATISTICS[statistic](part.col(name).numbers(), buckets))),
    ]);
  });
  return concatFrames(parts).withNotes([...frame.notes, ...notes]);
}

/** The same rows, with each signal replaced by a statistic of the window that ends there: so many rows, or a span. */
export function rolling(frame: Frame, window: Duration, options: OverTimeOptions = {}): Frame {
  const inRows = typeof window === 'number';
  if (inRows) checkInteger('window', window, 1);
  const { times, signals, statistic, scale, groups, notes } = layoutOf('rolling', frame, options, !inRows);
  const windows = groups.map((rows) =>
    inRows ? lastRows(rows.length, window) : lastSpan(times.take(rows).numbers(), spanOf('window', window, scale)),
  );
  const measure = WINDOW_STATISTICS[statistic];
  const isInOrder = groups[0]?.length === frame.numRows && groups[0].every((row, at) => row === at);
  const roll = (readings: Column): Float64Array => {
    if (isInOrder) return measure(readings.numbers(), windows[0]);
    const result = new Float64Array(frame.numRows).fill(NaN);
    for (const [group, rows] of groups.entries()) {
      placeNumbers(measure(readings.take(rows).numbers(), windows[group]), rows, result);
    }
    return result;
  };
  const vectors = frame.vectors.map((column, index) =>
    signals.includes(frame.columns[index])
      ? Column.lazy('number', frame.numRows, () => ({ type: 'number', values: roll(column) }))
      : column,
  );
  return new Frame(frame.columns, vectors, frame.numRows, frame.notes).withNotes(notes);
}
