import { Column } from '../../frame/column';
import { type Frame, indexOfName } from '../../frame/frame';
import type { Items } from '../../frame/items';
import { fileLabel } from './file-labels';
import type { Roles } from './roles';

/** The device of each row, or one item when all the rows have the same. It is `null` for pooled rows. */
export function devicesOf(frame: Frame, roles: Roles, file: string | null): Items {
  if (roles.by.length > 0) return roles.by.length === 1 ? frame.col(roles.by[0]) : frame.select(roles.by);
  return Column.from([roles.files === 'devices' && file !== null ? fileLabel(file, roles.naming) : null]);
}

/** A date and a time of day are added up. */
export function timesOf(frame: Frame, roles: Pick<Roles, 'time'>): Float64Array | null {
  const [times = null, ofDay] = roles.time.map((name) => signalOf(frame, name));
  return times && ofDay ? times.map((date, row) => date + ofDay[row]) : times;
}

/** A column that has turned out to be text has no readings, and `withRoles` then starts over without it. */
export function signalOf(frame: Frame, name: string): Float64Array {
  const column = frame.vectors[indexOfName(frame.columns, name)];
  return column && column.type !== 'text' ? column.numbers() : new Float64Array(frame.numRows).fill(NaN);
}
