import { TsmrError } from '../../common/errors';
import { isClockText } from '../../formats/time/columns';
import { looksLikeTime } from '../../formats/time/date-order';
import type { Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { isDateOnly } from '../../frame/row-times';
import { COUNTER_NAME, MAYBE_COUNTER_NAME, MAYBE_TIME_NAME, plainName, TIME_NAME, UNNAMED } from './column-names';
import { timesOf } from './rows';
import { isLikeCounter, isLikeTime, isWhole } from './sample-evidence';

function ofType(sample: Frame, type: string): string[] {
  return sample.columns.filter((_, index) => sample.vectors[index].type === type);
}

function startsWithText(column: Column, test: (text: string) => boolean): boolean {
  const first = column.type === 'text' ? column.toArray().find((text) => text !== null) : undefined;
  return first !== undefined && test(first.trim());
}

/** Such as `18:00:00`. */
export function isTimeOfDay(column: Column): boolean {
  return startsWithText(column, isClockText);
}

/** The column of dates that times the rows, and after it that of the time of day, if that stands apart. */
export function findClock(sample: Frame): string[] {
  const isNamed = (name: string): boolean => TIME_NAME.test(plainName(name));
  const texts = ofType(sample, 'text');
  const typed = ofType(sample, 'time');
  const spelled = texts.filter((name) => isNamed(name) && startsWithText(sample.col(name), looksLikeTime));
  const [first, ...others] = [...typed.filter(isNamed), ...spelled, ...typed];
  if (first === undefined) return [];
  const isBare = (name: string): boolean => isDateOnly(timesOf(sample, { time: [name] }) as Float64Array);
  if (!isBare(first)) return [first];
  const ofDay = texts.find((name) => isTimeOfDay(sample.col(name)));
  return ofDay === undefined ? [others.filter(isNamed).find((name) => !isBare(name)) ?? first] : [first, ofDay];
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
    else if ((MAYBE_COUNTER_NAME.test(plain) || UNNAMED.test(plain)) && isLikeCounter(column, devices))
      counters.push(name);
  }
  return [...times, ...counters];
}

export function checkTimeColumns(sample: Frame, names: readonly string[]): void {
  const [first] = sample.select(names).vectors;
  if (first?.type === 'boolean' || first?.type === 'any') {
    throw new TsmrError('BAD_DATA', `\`time\` names '${names[0]}', which holds neither times nor numbers.`);
  }
  timesOf(sample, { time: names });
}
