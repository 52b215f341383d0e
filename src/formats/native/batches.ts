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

/** One field of the record batch that is being read. It refuses once the reader has moved on. */
export type BatchAt = (index: number, name: string) => ArrowBatch;

const NO_BITS = new Uint8Array(0);

export interface Validity {
  readonly length: number;
  readonly nullCount: number;
  readonly validity: Uint8Array;
}

/** A bit for each code that is at least `least`. */
export function packBits(codes: Int32Array | Int8Array, least: number): { bits: Uint8Array; unset: number } {
  const bits = new Uint8Array((codes.length + 7) >> 3);
  let unset = 0;
  for (let row = 0; row < codes.length; row++) {
    const isUnset = (codes[row] - least) >>> 31;
    bits[row >> 3] |= (1 - isUnset) << (row & 7);
    unset += isUnset;
  }
  return { bits, unset };
}

export function validityOfCodes(codes: Int32Array | Int8Array): Validity {
  if (!codes.includes(MISSING_CODE)) return allPresent(codes.length);
  const { bits, unset } = packBits(codes, 0);
  return { length: codes.length, nullCount: unset, validity: bits };
}

export function validityOfNumbers(values: Float64Array): Validity {
  let first = 0;
  while (first < values.length && !Number.isNaN(values[first])) first++;
  if (first === values.length) return allPresent(first);
  const codes = new Int8Array(values.length);
  for (let row = first; row < codes.length; row++) codes[row] = -Number(Number.isNaN(values[row]));
  return validityOfCodes(codes);
}

export const allPresent = (length: number): Validity => ({ length, nullCount: 0, validity: NO_BITS });

export function makeBatch(type: DataType, validity: Validity, buffers: object): ArrowBatch {
  const Kind = batchType(type) as new (parts: object) => ArrowBatch;
  return new Kind({ type, ...validity, ...buffers });
}

/** Few rows are missing, so it goes from one clear bit to the next. */
function markMissing<Values extends Float64Array | Int32Array | Int8Array>(
  batch: ArrowBatch,
  values: Values,
  missing: number,
): Values {
  const validity = batch.validity as Uint8Array;
  for (let first = 0; batch.nullCount > 0 && first < values.length; first += 8) {
    for (let clear = ~validity[first >> 3] & 255; clear !== 0; clear &= clear - 1) {
      const row = first + 31 - Math.clz32(clear & -clear);
      if (row < values.length) values[row] = missing;
    }
  }
  return values;
}

/** From floats of 32 or 64 bits, or integers of any width. */
export function readNumbers(batch: ArrowBatch): Float64Array {
  const values = batch.values as Float64Array | BigInt64Array | BigUint64Array;
  const isWide = values instanceof BigInt64Array || values instanceof BigUint64Array;
  return markMissing(batch, isWide ? fromInt64(values) : new Float64Array(values), Number.NaN);
}

export function readTimestamps(batch: ArrowBatch): Float64Array {
  // Units count from seconds, in steps of a thousand.
  const { unit } = batch.type as TimestampType;
  if (unit === 0) return readNumbers(batch).map((seconds) => seconds * SECOND_MS);
  return markMissing(batch, ticksToTimes(batch.values as BigInt64Array, 1000 ** (unit - 1)), Number.NaN);
}

export function readBooleans(batch: ArrowBatch): BooleanData {
  const values = new Int8Array(batch.length);
  const bits = batch.values as Uint8Array;
  for (let row = 0; row < values.length; row++) values[row] = (bits[row >> 3] >> (row & 7)) & 1;
  return { type: 'boolean', values: markMissing(batch, values, MISSING_CODE) };
}

export function readUtf8List(batch: ArrowBatch): TextList {
  const offsets =
    batch.offsets instanceof Int32Array ? batch.offsets : new Int32Array(fromInt64(batch.offsets as BigInt64Array));
  return new TextList(asBuffer(batch.values as Uint8Array), offsets.subarray(0, batch.length + 1));
}

const SAMPLED_ROWS = 2048;

/** Texts that repeat are held once. Looking for repeats among messages would cost more than it saves. */
export function readText(batch: ArrowBatch): TextData {
  const values = markMissing(batch, rowNumbers(batch.length), MISSING_CODE);
  const data = storedText(values, readUtf8List(batch));
  const sample = values.subarray(0, SAMPLED_ROWS);
  const repeats = distinctText({ ...data, values: sample }).dictionary.length < 0.95 * sample.length;
  return repeats ? distinctText(data) : { ...data, dictionary: TextList.join([data.dictionary]) };
}
