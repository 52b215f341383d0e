import { TsmrError } from '../common/errors';
import { badOption } from '../common/options';
import { DAY_MS, HOUR_MS } from '../common/units';
import type { Column } from './column';
import type { NumericData } from './column-data';
import type { Frame } from './frame';
import { parseClock } from './time-text';
import { wallMidnight, type Zone, zoneOf } from './zone';

const sinceMidnight = (text: string): number => parseClock(text.trim());

/** Whether its first value is a time of day, such as `18:00` or `6:00:00 PM`. */
export function startsWithTimeOfDay({ data }: Column): boolean {
  if (data.type !== 'text') return false;
  const first = data.values.find((code) => code >= 0);
  return first !== undefined && !Number.isNaN(sinceMidnight(data.dictionary.at(first)));
}

/**
 * Midnight in a zone is no multiple of a day, so bare dates are known by lying whole days apart,
 * give or take summer time.
 */
export function isDateOnly(times: Float64Array): boolean {
  const first = times.find((time) => !Number.isNaN(time)) ?? 0;
  return !times.some((time) => Math.abs(time - first - Math.round((time - first) / DAY_MS) * DAY_MS) > HOUR_MS);
}

/** The columns that time the rows: those given, or the first of dates and a time of day that stands beside it. */
export function timeColumnsOf(frame: Frame, given: string | readonly string[] | undefined): readonly string[] {
  if (given !== undefined) {
    const names = [given].flat();
    if (names.length === 1 || (names.length === 2 && frame.col(names[0]).type === 'time')) return names;
    throw badOption('time', given, 'one column, or a date and a time of day');
  }
  const date = frame.columns.find((name) => frame.col(name).type === 'time');
  if (date === undefined || !isDateOnly(frame.col(date).numbers())) return date === undefined ? [] : [date];
  const ofDay = frame.columns.find((name) => startsWithTimeOfDay(frame.col(name)));
  return ofDay === undefined ? [date] : [date, ofDay];
}

/**
 * Goes through the wall clock of the zone in which a date is a midnight, since a day on which the clocks change is
 * not 24 hours long. To any other date the time is simply added.
 */
export function addTimesOfDay(dates: Float64Array, timesOfDay: Float64Array, zones: readonly Zone[]): Float64Array {
  const times = new Float64Array(dates.length);
  let zone: Zone | undefined;
  let midnight = Number.NaN;
  for (let row = 0; row < dates.length; row++) {
    const date = dates[row];
    if (row === 0 || date !== dates[row - 1]) {
      zone = zones.find((each) => !Number.isNaN(wallMidnight(date, each)));
      midnight = zone ? wallMidnight(date, zone) : date;
    }
    const time = midnight + timesOfDay[row];
    times[row] = zone ? zone.instantOf(time) : time;
  }
  return times;
}

/** For dates of an unknown zone. A change shows in the dates that follow it, so only the last day is in doubt. */
function mayChangeClocks(dates: Float64Array): boolean {
  const last = dates.reduce((latest, date) => (Number.isNaN(date) ? latest : Math.max(latest, date)), -Infinity);
  if (last === -Infinity || !isDateOnly(dates)) return false;
  if (dates.some((date) => (last - date) % DAY_MS > 0)) return true;
  const changesThatDay = (zone: Zone): boolean =>
    zone.offsetAt(last) !== zone.offsetAt(last + DAY_MS) && !Number.isNaN(wallMidnight(last, zone));
  return last % DAY_MS !== 0 && Intl.supportedValuesOf('timeZone').some((name) => changesThatDay(zoneOf(name)));
}

export function rowTimes(frame: Frame, [date, ofDay]: readonly string[]): Float64Array {
  const dates = frame.col(date).numbers();
  if (ofDay === undefined) return dates;
  const column = frame.col(ofDay);
  const { data } = column;
  const offsets = data.type === 'text' ? data.dictionary.map(sinceMidnight) : [];
  const timesOfDay = dates.map((_, row) => {
    const offset = offsets[data.values[row] as number] ?? NaN;
    if (!Number.isNaN(offset) || column.get(row) === null) return offset;
    throw new TsmrError(
      'BAD_DATA',
      `Column '${ofDay}' holds '${column.get(row)}', which is not a time of day such as 18:00:00. \`time\` names the columns to use.`,
    );
  });
  const { zone } = frame.col(date).data as NumericData;
  const zones = zone === undefined ? [] : [zoneOf(zone)];
  if (zones.length === 0 && mayChangeClocks(dates)) {
    throw new TsmrError(
      'BAD_DATA',
      `The clocks may change on one of the dates of column '${date}', in a zone that this frame does not know, so '${ofDay}' ` +
        'cannot be added to them. Use the dates as they come from a CSV or JSON Lines file, or read the dates without `timeZone`.',
    );
  }
  return addTimesOfDay(dates, timesOfDay, zones);
}
