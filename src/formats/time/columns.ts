import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import type { TextData } from '../../frame/column-data';
import { addTimesOfDay } from '../../frame/row-times';
import { compactText } from '../../frame/text-data';
import { parseClock } from '../../frame/time-text';
import { zoneOf } from '../../frame/zone';
import { ambiguousDates, DateOrderEvidence } from './date-order';
import { type TimeOptions, TimeReader } from './time-reader';

/** Converts each distinct text once. */
function convertTexts(
  data: TextData,
  convert: (text: string) => number,
  refuse: (text: string) => Error,
): Float64Array {
  const converted = data.dictionary.map((text) => {
    const value = convert(text.trim());
    if (Number.isNaN(value)) throw refuse(text);
    return value;
  });
  const values = new Float64Array(data.values.length);
  for (let row = 0; row < values.length; row++) {
    const code = data.values[row];
    values[row] = code < 0 ? Number.NaN : converted[code];
  }
  return values;
}

/** A column of dates as text, or of numbers since 1970, as times. The order of day and month is decided from it alone. */
export function toTimeColumn(column: Column, name: string, options: TimeOptions = {}): Column {
  if (column.type === 'time') return column;
  const given = new TimeReader(options);
  if (column.data.type !== 'text') {
    return Column.of({ type: 'time', values: column.numbers().map((value) => given.fromNumber(value)) });
  }
  const data = compactText(column.data);
  const evidence = new DateOrderEvidence();
  if (options.timeFormat === undefined) for (const text of data.dictionary.map(String)) evidence.add(text.trim());
  if (evidence.finalOrder === undefined) throw ambiguousDates(name, evidence.doubtful);
  const reader = new TimeReader(options, evidence.finalOrder);
  const refuse = (text: string): Error =>
    new TsmrError(
      'BAD_DATA',
      `Column '${name}' holds '${text}', which is not a time. Describe it with \`timeFormat\`.`,
    );
  // Nanoseconds since 1970 are too long for a double, and so arrive as text.
  const convert = (text: string): number =>
    /^\d{16,19}$/.test(text) && !reader.pattern ? reader.fromNumber(Number(text)) : reader.fromText(text);
  return Column.of({ type: 'time', values: convertTexts(data, convert, refuse) });
}

/** Whether the text is a time of day, such as `18:00`, `18.00.00` or `6:00:00 PM`. */
export function isClockText(text: string): boolean {
  return !Number.isNaN(parseClock(text));
}

/** One time from a column of dates and a text column of times of day. `timeZone` is the one the dates were read in. */
export function joinDateAndClock(dates: Column, clocks: Column, { timeZone }: TimeOptions = {}): Column {
  const refuse = (value: unknown): Error =>
    new TsmrError('BAD_DATA', `The second time column holds '${value}', which is not a time of day such as 18:00:00.`);
  const { data } = clocks;
  if (data.type !== 'text') throw refuse(clocks.toArray().find((value) => value !== null));
  const timesOfDay = convertTexts(compactText(data), parseClock, refuse);
  return Column.of({ type: 'time', values: addTimesOfDay(dates.numbers(), timesOfDay, [zoneOf(timeZone)]) });
}
