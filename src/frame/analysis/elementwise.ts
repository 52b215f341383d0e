import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import { formatTime } from '../cell-text';
import { Column, type Matches } from '../column';
import { type ColumnData, isAllMissing, MISSING_CODE, type TextData, typeOfValue, valueAt } from '../column-data';
import { concatColumns } from '../concat';
import type { Frame } from '../frame';
import { asColumn } from '../frame-source';
import { compareKeys } from '../order';
import { trimText } from '../text-data';
import { flags as block, changed, eachBlock, kernels, others } from './blocks';
import { computeColumn, spread } from './columns';
import { frameFlagged, rowsFlagged } from './flags';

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

/** Asks about each entry of the dictionary, and not about each row. */
function flagTexts(data: TextData, flagOf: (text: string) => number, missingFlag: number): Int8Array {
  const { values: codes, dictionary } = trimText(data);
  const byCode = Int8Array.from([missingFlag].concat(dictionary.map(flagOf)));
  const flags = new Int8Array(codes.length);
  for (let row = 0; row < codes.length; row++) flags[row] = byCode[codes[row] + 1];
  return flags;
}

function matchSet(matches: Matches): Set<unknown> {
  const values = matches instanceof Column ? matches.dropNa().toArray() : [matches].flat();
  if (values.every((value) => ['number', 'text', 'boolean'].includes(typeOfValue(value) as string)))
    return new Set(values);
  throw badOption('values', matches, 'numbers, strings or booleans. For missing values there are `isNa` and `fillNa`');
}

/** 1 for each row whose value is wanted, and otherwise 0. */
function flagMatches(data: ColumnData, wanted: Set<unknown>): Int8Array {
  if (data.type === 'text') return flagTexts(data, (text) => Number(wanted.has(text)), 0);
  const [first] = wanted;
  if (data.type === 'number' && wanted.size === 1 && typeof first === 'number') {
    return compareNumbers(data.values, Float64Array.of(first), 0, [0, 1, 0], 0);
  }
  const flags = new Int8Array(data.values.length);
  for (let row = 0; row < flags.length; row++) flags[row] = Number(wanted.has(valueAt(data, row)));
  return flags;
}

export function isIn({ data }: Column, matches: Matches): Column {
  if (data.type === 'time') throw new TsmrError('BAD_ARGUMENT', 'Compare times with `eq`, or with `ge` and `lt`.');
  return Column.of({ type: 'boolean', values: flagMatches(data, matchSet(matches)) });
}

export function replaceValues(column: Column, matches: Matches, replacement: unknown): Column {
  const wanted = matchSet(matches);
  if (column.type !== 'any' && ![...wanted].some((value) => typeOfValue(value) === column.type)) return column;
  const matching = rowsFlagged(flagMatches(column.data, wanted), 1);
  if (matching.length === 0) return column;
  const filler = typeOfValue(replacement) === null ? Column.missing(column.type, 1) : Column.from([replacement]);
  // Joining copies the values, and gives the filler a place in their storage.
  const { data } = concatColumns([column, filler]);
  const values = data.values as unknown[];
  for (let at = 0; at < matching.length; at++) values[matching[at]] = values[column.length];
  const replaced = Column.of(data).slice(0, column.length);
  return replaced.type === 'any' ? Column.from(replaced.toArray()) : replaced;
}

export function withoutSigns(column: Column): Column {
  const values = column.numbers().slice();
  for (let row = 0; row < values.length; row++) values[row] = Math.abs(values[row]);
  return Column.ofNumbers(values);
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

function putOthers(values: Float64Array, step: number, count: number, start: number): void {
  if (step === 0) others.fill(values[0], 0, count);
  else others.set(values.subarray(start, start + count));
}

export function calculate(column: Column, operator: '+' | '-' | '*' | '/', other: unknown): Column {
  const [right, step] = operand(other, column.length);
  const b = right.numbers();
  const values = changed(column.numbers(), (count, start) => {
    putOthers(b, step, count, start);
    kernels.calculate(count, operator.charCodeAt(0));
  });
  const isShiftedTime = column.type === 'time' && right.type !== 'time' && '+-'.includes(operator);
  return Column.of({ type: isShiftedTime ? 'time' : 'number', values });
}

/** What a comparison gives for less, equal and greater. */
export type Outcomes = readonly [less: number, equal: number, greater: number];

function compareNumbers(
  a: Float64Array,
  b: Float64Array,
  step: number,
  outcomes: Outcomes,
  ifMissing = MISSING_CODE,
): Int8Array {
  const flags = new Int8Array(a.length);
  eachBlock(a, (count, start) => {
    // This kernel leaves the others as they are.
    if (step !== 0 || start === 0) putOthers(b, step, count, start);
    kernels.compare(count, ...outcomes, ifMissing);
    flags.set(block.subarray(0, count), start);
  });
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
  let values: Int8Array;
  if (a.type === 'text' && step === 0) values = flagTexts(a, (text) => outcomeOf(text, other), MISSING_CODE);
  else if ([a, b].some(({ type }) => type === 'text' || type === 'any')) {
    values = new Int8Array(column.length).map((_, row) => outcomeOf(valueAt(a, row), valueAt(b, row * step)));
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

export const where = (frame: Frame, mask: unknown): Frame => frameFlagged(frame, flagsOf(mask, frame.numRows), 1);
