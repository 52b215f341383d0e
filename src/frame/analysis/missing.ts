import { TsmrError } from '../../common/errors';
import { badOption, checkChoice, checkOptionNames } from '../../common/options';
import { Column } from '../column';
import { type ColumnData, isAllMissing, isPlainObject, typeOfValue } from '../column-data';
import type { Frame } from '../frame';
import type { Grouping } from '../group';
import { NO_ROW, withValues } from '../select-rows';
import { TextList } from '../text-list';
import { changed, kernels } from './blocks';
import { flagGaps, frameFlagged } from './flags';

export interface DropNaOptions {
  /** The columns to look at. By default, all. */
  readonly columns?: readonly string[];
  /** Drop a row when `'any'` (the default) or `'all'` of them are missing. */
  readonly how?: 'any' | 'all';
}

/** @internal */
export function dropNa(frame: Frame, options: DropNaOptions): Frame {
  checkOptionNames('dropNa', options, ['columns', 'how']);
  checkChoice('how', options.how, ['any', 'all']);
  const { vectors } = options.columns ? frame.select(options.columns) : frame;
  const inAll = options.how === 'all';
  return vectors.length > 0 ? frameFlagged(frame, flagGaps(vectors, inAll), inAll ? 1 : 0) : frame;
}

function filledData(data: ColumnData, value: unknown): ColumnData {
  if (data.type === 'any') return { type: 'any', values: data.values.map((cell) => cell ?? value) };
  if (data.type === 'number' || data.type === 'time') {
    return withValues(
      data,
      changed(data.values, (count) => kernels.fillGaps(count, Number(value))),
    );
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

function latestPresentRows(isMissing: Int8Array, { ids, firstRows }: Grouping): Int32Array {
  const latest = new Int32Array(firstRows.length).fill(NO_ROW);
  const rows = new Int32Array(ids.length);
  for (let row = 0; row < rows.length; row++) {
    if (isMissing[row] === 0) latest[ids[row]] = row;
    rows[row] = latest[ids[row]];
  }
  return rows;
}

/** @internal `groups` keeps one device's readings from filling another's gaps. */
export function fillForward(column: Column, groups: Grouping): Column {
  return Column.lazy(column.type, column.length, () => {
    const isMissing = flagGaps([column]);
    return (isMissing.includes(1) ? column.take(latestPresentRows(isMissing, groups)) : column).data;
  });
}
