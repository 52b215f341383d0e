import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import { formatTime } from '../cell-text';
import { Column, type Matches } from '../column';
import { isAllMissing, MISSING_CODE, typeOfValue, valueAt } from '../column-data';
import { asColumn } from '../frame-source';
import { compareKeys } from '../order';
import { computeColumn, spread } from './columns';
import { rowsFlagged } from './missing';

export function mapColumn({ data, length }: Column, change: (value: never, index: number) => unknown): Column {
  const call = change as (value: unknown, index: number) => unknown;
  if (data.type !== 'number') {
    return computeColumn(length, (row) => {
      const value = valueAt(data, row);
      return value === null ? null : call(value, row);
    });
  }
  const { values } = data;
  return computeColumn(length, (row) => (Number.isNaN(values[row]) ? Number.NaN : call(values[row], row)));
}

function matchSet(matches: Matches): Set<unknown> {
  const values = matches instanceof Column ? matches.dropNa().toArray() : [matches].flat();
  if (values.every((value) => ['number', 'text', 'boolean'].includes(typeOfValue(value) as string)))
    return new Set(values);
  throw badOption('values', matches, 'numbers, strings or booleans. For missing values there are `isNa` and `fillNa`');
}

export function isIn({ data, length }: Column, matches: Matches): Column {
  if (data.type === 'time') throw new TsmrError('BAD_ARGUMENT', 'Compare times with `eq`, or with `ge` and `lt`.');
  const wanted = matchSet(matches);
  const values = new Int8Array(length);
  for (let row = 0; row < length; row++) values[row] = Number(wanted.has(valueAt(data, row)));
  return Column.of({ type: 'boolean', values });
}

export function replaceValues(column: Column, matches: Matches, replacement: unknown): Column {
  const wanted = matchSet(matches);
  if (column.type !== 'any' && ![...wanted].some((value) => typeOfValue(value) === column.type)) return column;
  const replaced = mapColumn(column, (value) => (wanted.has(value) ? replacement : value));
  return isAllMissing(replaced.data) ? Column.missing(column.type, column.length) : replaced;
}

/** A time as tables show it, in UTC. Its end may be left off. */
function shownTime(text: string): Date {
  const full = text.replace('T', ' ').replace(/(\.000)?Z$/, '');
  const time = new Date(`${(full + '0000-01-01 00:00:00'.slice(full.length)).replace(' ', 'T')}Z`);
  if (full.length >= 4 && !Number.isNaN(time.getTime()) && formatTime(time.getTime()).startsWith(full)) return time;
  throw new TsmrError(
    'BAD_ARGUMENT',
    `A time is compared with a Date, or text such as '2024-03-09 14:00', not '${text}'.`,
  );
}

/** The other operand, and the step between its rows: 0 for a single value. */
function operand(other: unknown, length: number): [Column, number] {
  return asColumn(other) ? [spread(other, length, 'The other column'), 1] : [Column.from([other]), 0];
}

export function calculate(column: Column, operator: '+' | '-' | '*' | '/', other: unknown): Column {
  const [right, step] = operand(other, column.length);
  const a = column.numbers();
  const b = right.numbers();
  const values = new Float64Array(a.length);
  if (operator === '+') for (let row = 0; row < a.length; row++) values[row] = a[row] + b[row * step];
  else if (operator === '-') for (let row = 0; row < a.length; row++) values[row] = a[row] - b[row * step];
  else if (operator === '*') for (let row = 0; row < a.length; row++) values[row] = a[row] * b[row * step];
  else for (let row = 0; row < a.length; row++) values[row] = a[row] / b[row * step];
  const isShiftedTime = column.type === 'time' && right.type !== 'time' && '+-'.includes(operator);
  return Column.of({ type: isShiftedTime ? 'time' : 'number', values });
}

/** What a comparison gives for less, equal and greater. */
export type Outcomes = readonly [less: number, equal: number, greater: number];

function compareNumbers(a: Float64Array, b: Float64Array, step: number, outcomes: Outcomes): Int8Array {
  const byOrder = Int8Array.of(MISSING_CODE, outcomes[0], outcomes[2], outcomes[1]);
  const flags = new Int8Array(a.length);
  for (let row = 0; row < a.length; row++) {
    const other = b[row * step];
    flags[row] = byOrder[Number(a[row] <= other) | (Number(a[row] >= other) << 1)];
  }
  return flags;
}

/** Missing on either side gives missing. */
export function compare(column: Column, outcomes: Outcomes, other: unknown): Column {
  const isTimeText = column.type === 'time' && typeof other === 'string';
  const [right, step] = operand(isTimeText ? shownTime(other) : other, column.length);
  const [a, b] = [column.data, right.data];
  if (a.type !== b.type && ![a, b].some((data) => data.type === 'any' || isAllMissing(data))) {
    throw new TsmrError('BAD_ARGUMENT', `A column of type ${a.type} cannot be compared with ${b.type}.`);
  }
  const outcomeOf = (x: unknown, y: unknown): number =>
    typeOfValue(x) && typeOfValue(y) ? outcomes[Math.sign(compareKeys(x, y)) + 1] : MISSING_CODE;
  let values: Int8Array = new Int8Array(column.length);
  if (a.type === 'text' && step === 0 && a.dictionary.length <= values.length) {
    const byCode = Int8Array.from([MISSING_CODE].concat(a.dictionary.map((text) => outcomeOf(text, other))));
    const codes = a.values;
    for (let row = 0; row < codes.length; row++) values[row] = byCode[codes[row] + 1];
  } else if ([a, b].some(({ type }) => type === 'text' || type === 'any')) {
    values = values.map((_, row) => outcomeOf(valueAt(a, row), valueAt(b, row * step)));
  } else values = compareNumbers(column.numbers(), right.numbers(), step, outcomes);
  return Column.of({ type: 'boolean', values });
}

function flagsOf(mask: unknown, length: number): Int8Array {
  const { data } = spread(mask, length, 'The condition');
  if (data.type === 'boolean') return data.values;
  if (isAllMissing(data)) return new Int8Array(length).fill(MISSING_CODE);
  throw new TsmrError(
    'BAD_ARGUMENT',
    `A condition is a column of booleans, such as col('x').gt(0), not one of ${data.type}.`,
  );
}

/** As in SQL: `decisive` on either side settles it, and otherwise missing gives missing. */
export function combine(column: Column, decisive: 0 | 1, other: unknown): Column {
  const a = flagsOf(column, column.length);
  const b = flagsOf(other, column.length);
  const table = new Int8Array(9).map((_, at) => {
    const pair = [Math.floor(at / 3) - 1, (at % 3) - 1];
    return pair.includes(decisive) ? decisive : Math.min(...pair);
  });
  const values = new Int8Array(a.length);
  for (let row = 0; row < a.length; row++) values[row] = table[3 * a[row] + b[row] + 4];
  return Column.of({ type: 'boolean', values });
}

export const rowsWhere = (mask: unknown, length: number): Int32Array => rowsFlagged(flagsOf(mask, length), 1);
