import { checkInteger } from '../../common/options';
import { Column } from '../column';
import { placeNumbers } from '../concat';
import { Frame } from '../frame';
import { arrangeByGroup, groupRows } from '../group';
import { lookUpInPlace, takeNumbers } from '../select-rows';
import { isAscending, orderOfNumbers, rowNumbers } from '../sort-numbers';
import { type Duration, spanOf } from '../time-scale';
import { lastRows, lastSpan, type Windows } from '../windows';
import { type Layout, layoutOf, type OverTimeOptions, type Timing } from './over-time';
import { WINDOW_STATISTICS } from './window-statistics';

/** The rows that windows move over, one device after another, and where each device starts. */
interface Course {
  /** `null` for all rows as they stand. */
  readonly rows: Int32Array | null;
  readonly offsets: Int32Array;
}

/** `null` when the rows are in order already. */
function rowsInTimeOrder(timing: Timing | null): Int32Array | null {
  if (timing?.timed) return lookUpInPlace(orderOfNumbers(takeNumbers(timing.times, timing.timed)), timing.timed);
  return timing && !isAscending(timing.times) ? orderOfNumbers(timing.times) : null;
}

function courseOf(frame: Frame, { timing, by }: Layout): Course {
  const timed = rowsInTimeOrder(timing);
  if (by.length === 0) return { rows: timed, offsets: Int32Array.of(0, timed?.length ?? frame.numRows) };
  const ordered = timed ?? rowNumbers(frame.numRows);
  const { ids, firstRows } = groupRows(frame.select(by).take(ordered));
  const { rows, offsets } = arrangeByGroup(ids, firstRows.length);
  return { rows: lookUpInPlace(rows, ordered), offsets };
}

/** The same rows, with each signal replaced by a statistic of the window that ends there: so many rows, or a span. */
export function rolling(frame: Frame, window: Duration, options: OverTimeOptions = {}): Frame {
  const inRows = typeof window === 'number';
  if (inRows) checkInteger('window', window, 1);
  const layout = layoutOf('rolling', frame, options, !inRows);
  const { rows, offsets } = courseOf(frame, layout);
  const alongCourse = (values: Float64Array): Float64Array => (rows ? takeNumbers(values, rows) : values);
  const windowsOfSpan = ({ times, scale }: Timing): Windows =>
    lastSpan(alongCourse(times), spanOf('window', window, scale), offsets);
  const windows = inRows
    ? lastRows(rows?.length ?? frame.numRows, window, offsets)
    : windowsOfSpan(layout.timing as Timing);
  const roll = (readings: Column): Float64Array => {
    const results = WINDOW_STATISTICS[layout.statistic](alongCourse(readings.numbers()), windows);
    if (!rows) return results;
    const placed = new Float64Array(frame.numRows).fill(Number.NaN);
    placeNumbers(results, rows, placed);
    return placed;
  };
  const vectors = frame.vectors.map((column, index) =>
    layout.signals.includes(frame.columns[index])
      ? Column.lazy('number', frame.numRows, () => ({ type: 'number', values: roll(column) }))
      : column,
  );
  return new Frame(frame.columns, vectors, frame.numRows, frame.notes).withNotes(layout.notes);
}
