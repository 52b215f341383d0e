import { types } from 'node:util';
import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import type { Format } from '../../formats/format';
import { Column } from '../../frame/column';
import type { Roles } from '../roles/roles';
import type { Stretch } from './moves';

/** A `Date`, text such as `'2024-03-09 14:00'`, or a number: a value of a numeric time column, or epoch milliseconds. */
export type Moment = Date | string | number;

/** `[from, to]`: from one moment up to, but not including, another. `null` leaves that end open. */
export type TimeWindow = readonly (Moment | null)[];

/** In the units of the time column. An open end is infinite. */
export type Bounds = readonly [number, number];

const SHAPE = "[from, to], such as ['2024-03-09 14:00', '2024-03-09 18:00'], with null for an open end";

function timeOf(name: string, moment: Moment, { clock }: Roles, format: Format | undefined): number {
  if (typeof moment === 'number') return moment;
  if (!clock) {
    if (typeof moment === 'string' && moment.trim() !== '' && !Number.isNaN(Number(moment))) return Number(moment);
    throw badOption(name, moment, 'given in numbers, since the rows are timed by numbers and not by dates');
  }
  if (typeof moment !== 'string') return types.isDate(moment) ? moment.getTime() : NaN;
  // Text without a zone means what it would mean in the file.
  const { timeZone } = (format?.options ?? {}) as { timeZone?: string };
  const { toTimeColumn } = require('../../formats/time/columns') as typeof import('../../formats/time/columns');
  try {
    return toTimeColumn(Column.from([moment]), name, { timeZone }).numbers()[0];
  } catch (error) {
    if (error instanceof TsmrError) return NaN;
    throw error;
  }
}

export function boundsOf(name: string, window: TimeWindow, roles: Roles, format: Format | undefined): Bounds {
  if (!Array.isArray(window) || window.length !== 2) throw badOption(name, window, SHAPE);
  const [from, to] = window.map((moment, end) =>
    moment === null ? (end === 0 ? -Infinity : Infinity) : timeOf(name, moment, roles, format),
  );
  if (Number.isNaN(from) || Number.isNaN(to)) throw badOption(name, window, SHAPE);
  if (from >= to) throw badOption(name, window, 'a window that starts before it ends');
  return [from, to];
}

/** The samples within the bounds, of rising times. */
export function stretchOf(time: Float64Array, bounds: Bounds): Stretch {
  const [from, to] = bounds.map((bound) => time.findLastIndex((at) => at < bound) + 1);
  return [from, to];
}
