import { TsmrError } from '../../common/errors';
import type { Frame } from '../../frame/frame';
import { COUNTER_NAME, MAYBE_COUNTER_NAME, MAYBE_TIME_NAME, plainName, TIME_NAME } from './column-names';
import { isLikeCounter, isLikeTime, isWhole } from './sample-evidence';

const DAY_MS = 86_400_000;

function ofType(sample: Frame, type: string): string[] {
  return sample.columns.filter((_, index) => sample.vectors[index].type === type);
}

/** The column of dates that times the rows, and after it that of the time of day, if that stands apart. */
export function findClock(sample: Frame): string[] {
  const names = ofType(sample, 'time').sort(
    (a, b) => Number(TIME_NAME.test(plainName(b))) - Number(TIME_NAME.test(plainName(a))),
  );
  const holdsOnly = (name: string, test: (time: number) => boolean): boolean =>
    sample
      .col(name)
      .numbers()
      .every((time) => Number.isNaN(time) || test(time));
  const isTimeOfDay = (name: string): boolean => holdsOnly(name, (time) => time >= 0 && time <= DAY_MS);
  const date = names.find((name) => !isTimeOfDay(name));
  if (date === undefined) return names.slice(0, 1);
  // Midnight in a time zone is not a multiple of a day, so dates are known by their spacing, give or take summer time.
  const first =
    sample
      .col(date)
      .numbers()
      .find((time) => !Number.isNaN(time)) ?? 0;
  if (!holdsOnly(date, (time) => Math.abs(time - first - Math.round((time - first) / DAY_MS) * DAY_MS) <= DAY_MS / 24))
    return [date];
  const other = names.find((name) => name !== date && TIME_NAME.test(plainName(name)));
  if (other !== undefined && !isTimeOfDay(other)) return plainName(date) === 'date' ? [other] : [date];
  return [date, ...names.filter(isTimeOfDay).slice(0, 1)];
}

/** The columns of numbers that say when a row was written and not what was measured, the best clock first. */
export function findNumericTimes(sample: Frame, devices: Frame, hasClock: boolean): string[] {
  const times: string[] = [];
  const counters: string[] = [];
  for (const name of ofType(sample, 'number')) {
    const plain = plainName(name);
    const column = sample.col(name);
    // A capital T is a temperature.
    if (name === 'T') continue;
    if (TIME_NAME.test(plain) && !(hasClock && /^(time|elapsed)(_|$)(?!stamp)/.test(plain))) times.unshift(name);
    else if ((TIME_NAME.test(plain) || MAYBE_TIME_NAME.test(plain)) && isLikeTime(column, devices)) times.push(name);
    else if (COUNTER_NAME.test(plain) && isWhole(column)) counters.push(name);
    else if (MAYBE_COUNTER_NAME.test(plain) && isLikeCounter(column, devices)) counters.push(name);
  }
  return [...times, ...counters];
}

export function checkTimeColumns(sample: Frame, names: readonly string[]): void {
  for (const name of names) {
    const column = sample.col(name);
    if (column.type === 'time' || column.type === 'number') continue;
    throw new TsmrError(
      'BAD_DATA',
      `\`time\` names '${name}', which holds neither times nor numbers but values such as ` +
        `'${column.toArray().find((value) => value !== null)}'. For a file, give their layout as \`timeFormat\`.`,
    );
  }
}
