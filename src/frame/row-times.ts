import { TsmrError } from '../common/errors';
import { badOption } from '../common/options';
import type { Column } from './column';
import type { Frame } from './frame';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const TIME_OF_DAY = /^\s*(\d\d?)(?::|\.(?=\d\d\.))([0-5]\d)(?:[:.]([0-5]\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?\s*$/i;

function sinceMidnight(text: string): number {
  const [, hours, minutes, seconds = 0, half] = TIME_OF_DAY.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours);
  return hour > 24 ? NaN : hour * HOUR_MS + 60_000 * Number(minutes) + Math.round(1000 * Number(seconds));
}

function startsWithTimeOfDay({ data }: Column): boolean {
  return (
    data.type === 'text' &&
    !Number.isNaN(sinceMidnight(data.dictionary[data.values.find((code) => code >= 0) ?? -1] ?? ''))
  );
}

/** Whole days apart, give or take summer time. */
function isDateOnly(times: Float64Array): boolean {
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
  const ofDay = frame.columns.find((name) => frame.col(name).type === 'text' && startsWithTimeOfDay(frame.col(name)));
  return ofDay === undefined ? [date] : [date, ofDay];
}

export function rowTimes(frame: Frame, [date, ofDay]: readonly string[]): Float64Array {
  const dates = frame.col(date).numbers();
  if (ofDay === undefined) return dates;
  const column = frame.col(ofDay);
  const { data } = column;
  const offsets = data.type === 'text' ? data.dictionary.map(sinceMidnight) : [];
  return dates.map((midnight, row) => {
    const offset = offsets[data.values[row] as number] ?? NaN;
    if (!Number.isNaN(offset) || column.get(row) === null) return midnight + offset;
    throw new TsmrError(
      'BAD_DATA',
      `Column '${ofDay}' holds '${column.get(row)}', which is not a time of day such as 18:00:00. \`time\` names the columns to use.`,
    );
  });
}
