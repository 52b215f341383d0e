import { types } from 'node:util';
import type { Column } from './column';
import { columnsIn, type Items } from './items';
import type { KeyVal } from './keyval';
import type { TextList } from './text-list';

const POINTER_BYTES = 8;
const HEADER_BYTES = 24;
const SAMPLES = 16;
const NARROW = 64;
const LEAST_COLUMN_BYTES = 4096;
const DEEPEST = 6;

function sampledTotal(length: number, sizeAt: (index: number) => number): number {
  const samples = Math.min(length, SAMPLES);
  let total = 0;
  for (let sample = 0; sample < samples; sample++) total += sizeAt(Math.floor((sample * length) / samples));
  return samples === 0 ? 0 : Math.ceil((total * length) / samples);
}

/** Roughly the memory that a value takes in an array. */
export function valueBytes(value: unknown, depth = 0): number {
  if (typeof value === 'string') return POINTER_BYTES + HEADER_BYTES + value.length;
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return POINTER_BYTES;
  return objectBytes(value, depth);
}

// Apart from `valueBytes`, which is called for every pair and must not allocate a closure.
function objectBytes(value: object, depth: number): number {
  if (ArrayBuffer.isView(value)) return 8 * HEADER_BYTES + value.byteLength;
  const isCollection = types.isMap(value) || types.isSet(value);
  const members = Array.isArray(value) ? value : isCollection ? [...value] : Object.values(value);
  return 2 * HEADER_BYTES + sampledTotal(members.length, (index) => valueBytes(members[index], depth + 1));
}

/** How many strings of each dictionary have been counted, for batches that share their dictionaries. */
export type CountedStrings = Map<TextList, number>;

function columnBytes({ data }: Column, counted?: CountedStrings): number {
  const { length } = data.values;
  if (data.type === 'any') return sampledTotal(length, (row) => valueBytes(data.values[row]));
  if (data.type !== 'text') return data.values.byteLength;
  const before = counted?.get(data.dictionary) ?? 0;
  const distinct = Math.min(length, data.dictionary.length - before);
  counted?.set(data.dictionary, before + distinct);
  if (distinct === 0) return data.values.byteLength;
  const { offsets } = data.dictionary;
  const entryBytes = (code: number): number => (code < 0 ? 0 : POINTER_BYTES + offsets[code + 1] - offsets[code]);
  const textBytes = sampledTotal(length, (row) => entryBytes(data.values[row]));
  return data.values.byteLength + Math.ceil((textBytes * distinct) / length);
}

/** An estimate from a sample, cheap enough to take of every batch. It computes columns that are still deferred. */
export function itemsBytes(items: Items, counted?: CountedStrings): number {
  return columnsIn(items).reduce((total, column) => total + columnBytes(column, counted), 0);
}

export function batchBytes(batch: KeyVal, counted?: CountedStrings): number {
  const keys = batch.keyItems;
  return (keys ? itemsBytes(keys, counted) : 0) + itemsBytes(batch.valueItems, counted);
}

/** The fewest bytes worth a batch of a wide frame, since each column of each batch has a fixed cost. */
export function leastBatchBytes(items: Items): number {
  return Math.max(0, columnsIn(items).length - NARROW) * LEAST_COLUMN_BYTES;
}

/** Consecutive slices of about `bytes` each, or more if they are very wide; none for an empty batch. */
export function* slicesOf(batch: KeyVal, bytes: number): Generator<KeyVal> {
  const size = Math.max(bytes, leastBatchBytes(batch.valueItems));
  const rows = Math.max(1, Math.floor((batch.length * size) / Math.max(1, batchBytes(batch))));
  for (let start = 0; start < batch.length; start += rows) yield batch.slice(start, start + rows);
}
