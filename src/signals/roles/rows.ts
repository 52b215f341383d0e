import { joinDateAndClock, toTimeColumn } from '../../formats/time/columns';
import { Column } from '../../frame/column';
import { type Frame, indexOfName } from '../../frame/frame';
import type { Items } from '../../frame/items';
import { startsWithTimeOfDay } from '../../frame/row-times';
import { fileLabel } from './file-labels';
import type { Roles } from './roles';

/** The device of each row, or one item when all the rows have the same. It is `null` for pooled rows. */
export function devicesOf(frame: Frame, roles: Pick<Roles, 'by' | 'files' | 'naming'>, file: string | null): Items {
  if (roles.by.length > 0) return roles.by.length === 1 ? frame.col(roles.by[0]) : frame.select(roles.by);
  return Column.from([roles.files === 'devices' && file !== null ? fileLabel(file, roles.naming) : null]);
}

function firstTimes(frame: Frame, name: string, options: Pick<Roles, 'timeZone'>): Column {
  const column = frame.vectors[indexOfName(frame.columns, name)] ?? Column.missing('number', frame.numRows);
  if (column.data.type !== 'text') return column;
  // A time of day without a date stands on the first day of 1970.
  if (!startsWithTimeOfDay(column)) return toTimeColumn(column, name, options);
  return joinDateAndClock(Column.ofNumbers(new Float64Array(column.length)), column);
}

export function timesOf(frame: Frame, { time, timeZone }: Pick<Roles, 'time' | 'timeZone'>): Float64Array | null {
  if (time.length === 0) return null;
  const first = firstTimes(frame, time[0], { timeZone });
  return (time.length === 1 ? first : joinDateAndClock(first, frame.col(time[1]), { timeZone })).numbers();
}

/** A column that has turned out to be text has no readings, and `withRoles` then starts over without it. */
export function signalOf(frame: Frame, name: string): Float64Array {
  const column = frame.vectors[indexOfName(frame.columns, name)];
  return column && column.type !== 'text' ? column.numbers() : new Float64Array(frame.numRows).fill(NaN);
}
