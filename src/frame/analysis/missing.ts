import { TsmrError } from '../../common/errors';
import { badOption, checkChoice, checkOptionNames } from '../../common/options';
import { Column } from '../column';
import { type ColumnData, isAllMissing, isPlainObject, typeOfValue } from '../column-data';
import type { Frame } from '../frame';
import { NO_ROW, withValues } from '../select-rows';
import { TextList } from '../text-list';

export interface DropNaOptions {
  /** The columns to look at. By default, all. */
  readonly columns?: readonly string[];
  /** Drop a row when `'any'` (the default) or `'all'` of them are missing. */
  readonly how?: 'any' | 'all';
}

/** Sets the flag of each row that is missing, or with `present` of each that is not. */
function flagRows(data: ColumnData, flags: Int8Array, present = false): Int8Array {
  if (data.type === 'number' || data.type === 'time') {
    const numbers = data.values;
    for (let row = 0; row < flags.length; row++) if (Number.isNaN(numbers[row]) !== present) flags[row] = 1;
  } else if (data.type === 'any') {
    for (let row = 0; row < flags.length; row++) if ((data.values[row] === null) !== present) flags[row] = 1;
  } else {
    const codes = data.values;
    for (let row = 0; row < flags.length; row++) if (codes[row] < 0 !== present) flags[row] = 1;
  }
  return flags;
}

/** @internal */
export const missingFlags = ({ data, length }: Column): Int8Array => flagRows(data, new Int8Array(length));

/** @internal Without a branch, which could not be predicted. */
export function rowsFlagged(flags: Int8Array, wanted: 0 | 1): Int32Array {
  const rows = new Int32Array(flags.length);
  let count = 0;
  for (let row = 0; row < flags.length; row++) {
    rows[count] = row;
    count += Number(flags[row] === wanted);
  }
  return rows.subarray(0, count);
}

/** @internal The rows that have a value in all of these columns, or with `inAny` in at least one. */
export function presentRows(columns: readonly Column[], inAny = false): Int32Array {
  const flags = new Int8Array(columns[0].length);
  for (const { data } of columns) flagRows(data, flags, inAny);
  return rowsFlagged(flags, inAny ? 1 : 0);
}

/** @internal */
export function dropNa(frame: Frame, options: DropNaOptions): Frame {
  checkOptionNames('dropNa', options, ['columns', 'how']);
  checkChoice('how', options.how, ['any', 'all']);
  const { vectors } = options.columns ? frame.select(options.columns) : frame;
  const rows = vectors.length > 0 ? presentRows(vectors, options.how === 'all') : null;
  return rows && rows.length < frame.numRows ? frame.take(rows) : frame;
}

function filledData(data: ColumnData, value: unknown): ColumnData {
  if (data.type === 'any') return { type: 'any', values: data.values.map((cell) => cell ?? value) };
  if (data.type === 'number' || data.type === 'time') {
    const numbers = data.values.slice();
    const filler = Number(value);
    for (let row = 0; row < numbers.length; row++) if (Number.isNaN(numbers[row])) numbers[row] = filler;
    return withValues(data, numbers);
  }
  if (data.type !== 'text')
    return withValues(
      data,
      data.values.map((flag) => (flag < 0 ? Number(value) : flag)),
    );
  const dictionary = TextList.join([data.dictionary, TextList.of([value as string])]);
  const filler = data.dictionary.length;
  const codes = data.values.slice();
  for (let row = 0; row < codes.length; row++) if (codes[row] < 0) codes[row] = filler;
  return { type: 'text', values: codes, dictionary };
}

const takes = (column: Column, value: unknown): boolean => column.type === 'any' || column.type === typeOfValue(value);

function checkFiller(value: unknown): void {
  if (typeOfValue(value) === null) throw badOption('value', value, 'a value to fill with');
}

/** @internal */
export function fillColumn(column: Column, value: unknown, name = 'The column'): Column {
  checkFiller(value);
  if (takes(column, value)) return Column.lazy(column.type, column.length, () => filledData(column.data, value));
  if (isAllMissing(column.data)) return Column.from([value]).repeat(column.length);
  throw new TsmrError(
    'BAD_ARGUMENT',
    `${name} is of type ${column.type}, so it cannot be filled with ${typeOfValue(value)}.`,
  );
}

/** @internal */
export function fillNa(frame: Frame, value: unknown): Frame {
  checkFiller(value);
  if (isPlainObject(value)) frame.select(Object.keys(value));
  const vectors = frame.vectors.map((column, index) => {
    const name = frame.columns[index];
    if (!isPlainObject(value)) return takes(column, value) ? fillColumn(column, value) : column;
    return Object.hasOwn(value, name) ? fillColumn(column, value[name], `Column '${name}'`) : column;
  });
  return frame.withColumns(frame.columns, vectors);
}

/** @internal `groupOf` keeps one device's readings from filling another's gaps. */
export function fillForward(column: Column, groupOf?: { ids: Int32Array; firstRows: Int32Array }): Column {
  return Column.lazy(column.type, column.length, () => {
    const isMissing = missingFlags(column);
    const latest = new Int32Array(groupOf?.firstRows.length ?? 1).fill(NO_ROW);
    const rows = new Int32Array(column.length);
    for (let row = 0; row < rows.length; row++) {
      const group = groupOf ? groupOf.ids[row] : 0;
      if (!isMissing[row]) latest[group] = row;
      rows[row] = latest[group];
    }
    return column.take(rows).data;
  });
}
