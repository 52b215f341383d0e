import { inspect, types } from 'node:util';
import { TsmrError } from '../common/errors';
import { Column } from './column';
import { isPlainObject } from './column-data';
import { type DanfoFrame, danfoColumns, isDanfoFrame, isDanfoSeries } from './danfo';

/** Columns by name, row objects, or a danfo frame. */
export type FrameSource = Readonly<Record<string, ArrayLike<unknown> | Column>> | readonly object[] | DanfoFrame;

interface NamedColumns {
  names: string[];
  vectors: Column[];
  numRows: number;
}

export function isColumnLike(value: unknown): boolean {
  return value instanceof Column || Array.isArray(value) || types.isTypedArray(value) || isDanfoSeries(value);
}

/** A column of the values, or `null` when this is one value and not many. */
export function asColumn(values: unknown): Column | null {
  if (!isColumnLike(values)) return null;
  return Column.from(isDanfoSeries(values) ? values.values : (values as ArrayLike<unknown>));
}

function fromColumns(entries: [string, unknown][]): NamedColumns {
  const vectors = entries.map(([name, values]) => {
    const column = asColumn(values);
    if (column) return column;
    throw new TsmrError(
      'BAD_ARGUMENT',
      `Column '${name}' must be an array or a Column, not ${inspect(values, { depth: 0 })}. ` +
        'For a frame of one row, pass an array of one object.',
    );
  });
  const numRows = vectors[0]?.length ?? 0;
  const odd = vectors.findIndex((column) => column.length !== numRows);
  if (odd >= 0) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      `Columns must be equally long, but '${entries[0][0]}' has ${numRows} values ` +
        `and '${entries[odd][0]}' has ${vectors[odd].length}.`,
    );
  }
  return { names: entries.map(([name]) => name), vectors, numRows };
}

function fromRows(rows: readonly unknown[]): NamedColumns {
  const columns = new Map<string, unknown[]>();
  rows.forEach((row, index) => {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) {
      throw new TsmrError('BAD_ARGUMENT', `Row ${index} must be an object, not ${inspect(row, { depth: 0 })}.`);
    }
    for (const name of Object.keys(row)) {
      let values = columns.get(name);
      if (!values) {
        values = new Array(rows.length).fill(null);
        columns.set(name, values);
      }
      values[index] = (row as Record<string, unknown>)[name];
    }
  });
  return { ...fromColumns([...columns]), numRows: rows.length };
}

export function columnsOf(source: FrameSource): NamedColumns {
  if (Array.isArray(source)) return fromRows(source);
  if (isDanfoFrame(source)) return fromColumns(danfoColumns(source));
  if (isPlainObject(source)) return fromColumns(Object.entries(source));
  throw new TsmrError(
    'BAD_ARGUMENT',
    `A frame is made from { name: values } or an array of row objects, not ${inspect(source, { depth: 0 })}.`,
  );
}
