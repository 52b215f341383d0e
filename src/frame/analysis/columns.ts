import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import { Column } from '../column';
import { isPlainObject } from '../column-data';
import { Frame, type NewNames, type Row } from '../frame';
import { asColumn } from '../frame-source';
import { userRows } from './user-rows';

/** A frame from names that the user had a say in, which may therefore clash. */
export function frameOf(names: string[], vectors: readonly Column[], numRows: number, notes: readonly string[]): Frame {
  if (new Set(names).size === names.length) return new Frame(names, vectors, numRows, notes);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  throw new TsmrError('BAD_ARGUMENT', `The result would have two columns named '${twice}'. Rename one of them.`);
}

/** Collects what a function returns for each row. Numbers, the usual case, never pass through a plain array. */
export function computeColumn(length: number, compute: (row: number) => unknown): Column {
  const numbers = new Float64Array(length);
  for (let row = 0; row < length; row++) {
    const value = compute(row);
    if (typeof value === 'number') numbers[row] = value;
    else if (value === null || value === undefined) numbers[row] = Number.NaN;
    else {
      const values: unknown[] = Array.from(numbers.subarray(0, row));
      values.push(value);
      while (values.length < length) values.push(compute(values.length));
      return Column.from(values);
    }
  }
  return Column.ofNumbers(numbers);
}

/** Many values, which must be as many as `length`, or one value, which is repeated. */
export function spread(values: unknown, length: number, what: string): Column {
  const column = asColumn(values) ?? Column.from([values]).repeat(length);
  if (column.length === length) return column;
  throw new TsmrError('BAD_ARGUMENT', `${what} has ${column.length} values, but there are ${length} rows.`);
}

export function addColumn(frame: Frame, name: string, source: unknown): Frame {
  if (typeof name !== 'string') throw badOption('name', name, 'a column name');
  const cursor = userRows(frame);
  const column =
    typeof source === 'function'
      ? computeColumn(frame.numRows, (row) => (source as (row: Row, index: number) => unknown)(cursor.moveTo(row), row))
      : spread(source, frame.numRows, `Column '${name}'`);
  const index = frame.columns.indexOf(name);
  if (index >= 0) return frame.withColumns(frame.columns, frame.vectors.with(index, column));
  return frame.withColumns([...frame.columns, name], [...frame.vectors, column]);
}

export function rename(frame: Frame, names: NewNames): Frame {
  if (typeof names !== 'function' && !isPlainObject(names))
    throw badOption('names', names, "an object such as { old: 'new' }");
  if (typeof names !== 'function') frame.select(Object.keys(names));
  const renamed = frame.columns.map((name) => {
    const fresh = typeof names === 'function' ? names(name) : Object.hasOwn(names, name) ? names[name] : name;
    if (typeof fresh !== 'string') throw badOption(name, fresh, 'a new column name');
    return fresh;
  });
  const { columns, vectors } = frameOf(renamed, frame.vectors, frame.numRows, frame.notes);
  return frame.withColumns(columns, vectors);
}
