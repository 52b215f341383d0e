import { types } from 'node:util';
import { textData } from './text-data';
import { TextList } from './text-list';

/** `any` holds whatever the other types cannot: objects, arrays, or a mixture of types. */
export type ColumnType = 'number' | 'time' | 'boolean' | 'text' | 'any';

/** Numbers, or times as milliseconds since 1970. NaN is missing. */
export interface NumericData {
  readonly type: 'number' | 'time';
  readonly values: Float64Array;
  /** The zone in which times were read, which says how long each of their days is. */
  readonly zone?: string;
}

/** 0, 1, or -1 for missing. */
export interface BooleanData {
  readonly type: 'boolean';
  readonly values: Int8Array;
}

/** Indexes into `dictionary`, or -1 for missing. The dictionary may have unused texts, and the same one twice. */
export interface TextData {
  readonly type: 'text';
  readonly values: Int32Array;
  readonly dictionary: TextList;
}

/** `null` is missing. */
export interface AnyData {
  readonly type: 'any';
  readonly values: readonly unknown[];
}

/** A column's storage, which is never changed once it is in a column. */
export type ColumnData = NumericData | BooleanData | TextData | AnyData;

export const MISSING_CODE = -1;

/** The type of column that holds this value, or `null` for a missing one. */
export function typeOfValue(value: unknown): ColumnType | null {
  if (typeof value === 'number') return Number.isNaN(value) ? null : 'number';
  if (typeof value === 'string') return 'text';
  if (typeof value === 'boolean') return 'boolean';
  if (value === null || value === undefined) return null;
  if (types.isDate(value)) return Number.isNaN(value.getTime()) ? null : 'time';
  return 'any';
}

/** Also true of objects made in another realm, such as a test runner's sandbox. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function commonType(values: ArrayLike<unknown>): ColumnType {
  let common: ColumnType | null = null;
  for (let row = 0; row < values.length; row++) {
    const type = typeOfValue(values[row]);
    // UTF-8 cannot hold half a surrogate pair.
    if (type === 'text' && !(values[row] as string).isWellFormed()) return 'any';
    if (type === null || type === common) continue;
    if (common !== null) return 'any';
    common = type;
  }
  return common ?? 'number';
}

/** Copies JavaScript values into the narrowest storage that holds them all. */
export function dataFromValues(source: ArrayLike<unknown>): ColumnData {
  if (types.isTypedArray(source) && typeof source[0] !== 'bigint') {
    return { type: 'number', values: new Float64Array(source as Float64Array) };
  }
  const type = commonType(source);
  if (type === 'text') return textData(source);
  if (type === 'any') {
    return { type, values: Array.from(source, (value) => (typeOfValue(value) === null ? null : value)) };
  }
  const data = missingData(type, source.length) as NumericData | BooleanData;
  for (let row = 0; row < source.length; row++) {
    if (typeOfValue(source[row]) !== null) data.values[row] = Number(source[row]);
  }
  return data;
}

export function missingData(type: ColumnType, length: number): ColumnData {
  if (type === 'text') return { type, values: new Int32Array(length).fill(MISSING_CODE), dictionary: new TextList() };
  if (type === 'boolean') return { type, values: new Int8Array(length).fill(MISSING_CODE) };
  if (type === 'any') return { type, values: new Array(length).fill(null) };
  return { type, values: new Float64Array(length).fill(Number.NaN) };
}

/** Leaves any data but times as it is. */
export function inZone(data: ColumnData, zone: string | undefined): ColumnData {
  return data.type === 'time' && zone !== undefined ? { ...data, zone } : data;
}

export function valueAt(data: ColumnData, row: number): unknown {
  if (data.type === 'any') return data.values[row];
  const stored = data.values[row];
  if (data.type === 'text') return stored < 0 ? null : data.dictionary.at(stored);
  if (data.type === 'boolean') return stored < 0 ? null : stored === 1;
  if (Number.isNaN(stored)) return null;
  return data.type === 'time' ? new Date(stored) : stored;
}

export function numbersOfFlags(flags: Int8Array): Float64Array {
  const numbers = new Float64Array(flags);
  for (let row = 0; row < flags.length; row++) if (flags[row] < 0) numbers[row] = Number.NaN;
  return numbers;
}

export function valuesOf(data: ColumnData): unknown[] {
  const values = new Array(data.values.length);
  for (let row = 0; row < values.length; row++) values[row] = valueAt(data, row);
  return values;
}

export function isAllMissing(data: ColumnData): boolean {
  for (let row = 0; row < data.values.length; row++) if (valueAt(data, row) !== null) return false;
  return true;
}
