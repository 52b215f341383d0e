import { type ColumnData, MISSING_CODE } from './column-data';

/** Stands in a list of rows for a row of missing values, as on the absent side of an outer join. */
export const NO_ROW = -1;

/** The same kind of storage around other values. */
export function withValues(data: ColumnData, values: ColumnData['values']): ColumnData {
  if (data.type === 'text') return { type: 'text', values: values as Int32Array, dictionary: data.dictionary };
  if (data.type === 'time') return { type: 'time', values: values as Float64Array, zone: data.zone };
  return { type: data.type, values } as ColumnData;
}

/** Shares the storage. */
export function sliceData(data: ColumnData, start: number, end: number): ColumnData {
  return withValues(data, data.type === 'any' ? data.values.slice(start, end) : data.values.subarray(start, end));
}

// Doubles have a loop of their own because a loop that sees every kind of array runs several times slower.
export function takeNumbers(source: Float64Array, rows: Int32Array): Float64Array {
  const values = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    // V8 takes three times as long over a `?:` between NaN and an element.
    if (rows[at] < 0) values[at] = Number.NaN;
    else values[at] = source[rows[at]];
  }
  return values;
}

export function takeData(data: ColumnData, rows: Int32Array): ColumnData {
  if (data.type === 'any') return { type: 'any', values: Array.from(rows, (row) => data.values[row] ?? null) };
  if (data.type !== 'text' && data.type !== 'boolean') return withValues(data, takeNumbers(data.values, rows));
  const source = data.values;
  const codes = data.type === 'text' ? new Int32Array(rows.length) : new Int8Array(rows.length);
  for (let at = 0; at < rows.length; at++) codes[at] = rows[at] < 0 ? MISSING_CODE : source[rows[at]];
  return withValues(data, codes);
}

/** Replaces each index by what `table` holds there. */
export function lookUpInPlace(indexes: Int32Array, table: Int32Array): Int32Array {
  for (let at = 0; at < indexes.length; at++) indexes[at] = table[indexes[at]];
  return indexes;
}

/** Repeats all the values until there are `length`, a multiple of their number. */
export function repeatData(data: ColumnData, length: number): ColumnData {
  const period = data.values.length;
  if (data.type === 'any') return { type: 'any', values: Array.from({ length }, (_, at) => data.values[at % period]) };
  const values = new (data.values.constructor as new (length: number) => Float64Array)(length);
  if (length > 0) values.set(data.values);
  for (let filled = period; filled < length; filled *= 2) values.copyWithin(filled, 0, filled);
  return withValues(data, values);
}
