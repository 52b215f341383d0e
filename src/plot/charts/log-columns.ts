import { Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { groupRows } from '../../frame/group';
import { COUNTER_NAME, DEVICE_NAMES, plainName } from '../../signals/roles/column-names';
import { timesOf } from '../../signals/roles/rows';
import { isWhole } from '../../signals/roles/sample-evidence';
import { findClock, findNumericTimes } from '../../signals/roles/time-columns';
import { MOST_GROUPS, namesOf } from './columns';

// The parts that a log's columns play when the caller names none.

const SAMPLE_ROWS = 1000;

/** The log's clock, which may stand in a column of dates and one of times of day. */
export function clockOf(frame: Frame): { name: string; column: Column } | null {
  const time = findClock(frame.slice(0, SAMPLE_ROWS));
  const values = timesOf(frame, { time });
  return values && { name: time.join(' '), column: Column.of({ type: 'time', values }) };
}

/** In a log without dates, the numbers that time or count its rows, as long as that leaves a signal to draw. */
export function counterOf(
  frame: Frame,
  signals: readonly string[],
  by: string | readonly string[] | undefined,
): { name: string; column: Column } | null {
  const devices = by === undefined ? deviceColumnOf(frame, signals) : namesOf(by);
  const sample = frame.slice(0, SAMPLE_ROWS);
  const others = sample.drop(signals, devices);
  const [name] = findNumericTimes(others, sample.select(devices), false);
  const leavesSignal = signals.length > 0 || others.vectors.filter(({ type }) => type === 'number').length > 1;
  return name !== undefined && leavesSignal ? { name, column: frame.col(name) } : null;
}

/** A column that evidently tells several devices apart, since one line through them all would mislead. */
export function deviceColumnOf(frame: Frame, taken: readonly (string | undefined)[]): string[] {
  const separatesDevices = (name: string): boolean => {
    const column = frame.col(name);
    if (column.type !== 'text' && !(column.type === 'number' && isWhole(column.slice(0, SAMPLE_ROWS)))) return false;
    const devices = groupRows(column).firstRows.length;
    return devices > 1 && devices <= Math.min(MOST_GROUPS, frame.numRows / 2);
  };
  const named = DEVICE_NAMES.flatMap((pattern) => frame.columns.filter((name) => pattern.test(plainName(name))));
  const device = named.find((name) => !taken.includes(name) && separatesDevices(name));
  return device === undefined ? [] : [device];
}

export const rowCounters = ({ columns }: Frame): string[] =>
  columns.filter((name) => COUNTER_NAME.test(plainName(name)));
