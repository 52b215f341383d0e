// Single Arrow buffers to and from column storage.
import { type Batch, batchType, type DataType, type TimestampType } from '@uwdata/flechette';
import { SECOND_MS } from '../../common/units';
import { type BooleanData, MISSING_CODE, type TextData } from '../../frame/column-data';
import { rowNumbers } from '../../frame/sort-numbers';
import { distinctText } from '../../frame/text-data';
import { TextList } from '../../frame/text-list';
import { asBuffer } from '../bytes';
import { fromInt64, ticksToTimes } from '../int64';
import { storedText } from '../stored-text';

export type ArrowBatch = Batch<unknown>;

const NO_BITS = new Uint8Array(0);

export interface Validity {
  readonly length: number;
  readonly nullCount: number;
  readonly validity: Uint8Array;
}

export function packBits(length: number, isSet: (row: number) => boolean): { bits: Uint8Array; unset: number } {
  const bits = new Uint8Array((length + 7) >> 3);
  let unset = 0;
  for (let row = 0; row < length; row++) {
    if (isSet(row)) bits[row >> 3] |= 1 << (row & 7);
    else unset++;
  }
  return { bits, unset };
}

export function validityOf(length: number, isPresent: (row: number) => boolean): Validity {
  const { bits, unset } = packBits(length, isPresent);
  return { length, nullCount: unset, validity: unset > 0 ? bits : NO_BITS };
}

export function validityOfNumbers(values: Float64Array): Validity {
  let row = 0;
  while (row < values.length && !Number.isNaN(values[row])) row++;
  return row < values.length ? validityOf(values.length, (at) => !Number.isNaN(values[at])) : allPresent(row);
}

export function validityOfCodes(codes: Int32Array | Int8Array): Validity {
  return codes.includes(MISSING_CODE) ? validityOf(codes.length, (row) => codes[row] >= 0) : allPresent(codes.length);
}

export const allPresent = (length: number): Validity => ({ length, nullCount: 0, validity: NO_BITS });

export function makeBatch(type: DataType, validity: Validity, buffers: object): ArrowBatch {
  const Kind = batchType(type) as new (parts: object) => ArrowBatch;
  return new Kind({ type, ...validity, ...buffers });
}

function markMissing(batch: ArrowBatch, values: Float64Array): Float64Array {
  if (batch.nullCount > 0) {
    for (let row = 0; row < values.length; row++) if (!batch.isValid(row)) values[row] = Number.NaN;
  }
  return values;
}

/** From floats of 32 or 64 bits, or integers of any width. */
export function readNumbers(batch: ArrowBatch): Float64Array {
  const values = batch.values as Float64Array | BigInt64Array | BigUint64Array;
  const isWide = values instanceof BigInt64Array || values instanceof BigUint64Array;
  return markMissing(batch, isWide ? fromInt64(values) : new Float64Array(values));
}

export function readTimestamps(batch: ArrowBatch): Float64Array {
  // Units count from seconds, in steps of a thousand.
  const { unit } = batch.type as TimestampType;
  if (unit === 0) return readNumbers(batch).map((seconds) => seconds * SECOND_MS);
  return markMissing(batch, ticksToTimes(batch.values as BigInt64Array, 1000 ** (unit - 1)));
}

export function readBooleans(batch: ArrowBatch): BooleanData {
  const values = new Int8Array(batch.length);
  for (let row = 0; row < values.length; row++) values[row] = Number(batch.at(row) ?? MISSING_CODE);
  return { type: 'boolean', values };
}

export function readUtf8List(batch: ArrowBatch): TextList {
  const offsets =
    batch.offsets instanceof Int32Array ? batch.offsets : new Int32Array(fromInt64(batch.offsets as BigInt64Array));
  return new TextList(asBuffer(batch.values as Uint8Array), offsets.subarray(0, batch.length + 1));
}

const SAMPLED_ROWS = 2048;

/** Texts that repeat are held once. Looking for repeats among messages would cost more than it saves. */
export function readText(batch: ArrowBatch): TextData {
  const values = rowNumbers(batch.length);
  if (batch.nullCount > 0)
    for (let row = 0; row < values.length; row++) if (!batch.isValid(row)) values[row] = MISSING_CODE;
  const data = storedText(values, readUtf8List(batch));
  const sample = values.subarray(0, SAMPLED_ROWS);
  const repeats = distinctText({ ...data, values: sample }).dictionary.length < 0.95 * sample.length;
  return repeats ? distinctText(data) : { ...data, dictionary: TextList.join([data.dictionary]) };
}
