// Columns of numbers, times and booleans, from their pages straight into typed arrays.
import type { SchemaElement } from 'hyparquet';
import { DAY_MS } from '../../common/units';
import { type BooleanData, MISSING_CODE } from '../../frame/column-data';
import { viewOf } from '../../frame/text-list';
import { fromInt64, ticksToTimes } from '../int64';
import { annotationOf, ticksPerSecond } from './fields';
import { type PageDecoder, readPages, type StoredColumn, type Values } from './pages';
import { unpackFlags, unpackNumbers } from './unpacking';

const JULIAN_DAY_OF_1970 = 2_440_588;
const INT96_BYTES = 12;
const ARRAYS = { INT32: Int32Array, INT64: BigInt64Array, FLOAT: Float32Array, DOUBLE: Float64Array };

type StoredNumbers = Int32Array | BigInt64Array | Float32Array | Float64Array;

/** The rarer encodings are left to the library. */
function storedNumbers({ bytes, encoding, count }: Values, type: keyof typeof ARRAYS): StoredNumbers {
  const reader = { view: viewOf(bytes), offset: 0 };
  if (encoding === 'BYTE_STREAM_SPLIT')
    return require('hyparquet/src/encoding.js').byteStreamSplit(reader, count, type);
  if (encoding === 'ALP') return require('hyparquet/src/alp.js').alpDecode(reader, count, type);
  const numbers = new ARRAYS[type](count);
  if (encoding === 'PLAIN') copyPlain(bytes, numbers);
  else if (encoding === 'DELTA_BINARY_PACKED')
    require('hyparquet/src/delta.js').deltaBinaryUnpack(reader, count, numbers);
  else throw new Error(`it has numbers in the encoding ${encoding}`);
  return numbers;
}

function copyPlain(bytes: Uint8Array, into: StoredNumbers): void {
  if (bytes.length < into.byteLength) throw new Error('a page is cut short');
  new Uint8Array(into.buffer, into.byteOffset).set(bytes.subarray(0, into.byteLength));
}

/** Spark's and Hive's times: nanoseconds since midnight, and then the day. */
function int96Times({ bytes, count }: Values): Float64Array {
  const view = viewOf(bytes);
  const times = new Float64Array(count);
  for (let row = 0, at = 0; row < count; row++, at += INT96_BYTES) {
    const nanoseconds = view.getUint32(at, true) + 2 ** 32 * view.getInt32(at + 4, true);
    times[row] = (view.getInt32(at + 8, true) - JULIAN_DAY_OF_1970) * DAY_MS + nanoseconds / 1e6;
  }
  return times;
}

function numbersOf(values: Values, element: SchemaElement): Float64Array {
  if (element.type === 'INT96') return int96Times(values);
  const stored = storedNumbers(values, element.type as keyof typeof ARRAYS);
  const { logical_type: logical, converted_type: converted } = element;
  const annotation = annotationOf(element);
  if (annotation.startsWith('TIMESTAMP')) return ticksToTimes(stored as BigInt64Array, ticksPerSecond(element) / 1000);
  const isUnsigned = logical?.type === 'INTEGER' ? !logical.isSigned : converted?.startsWith('UINT');
  const numbers =
    stored instanceof BigInt64Array
      ? fromInt64(isUnsigned ? new BigUint64Array(stored.buffer) : stored)
      : new Float64Array(isUnsigned ? new Uint32Array(stored.buffer) : stored);
  if (annotation === 'DATE') for (let row = 0; row < numbers.length; row++) numbers[row] *= DAY_MS;
  const scale = logical?.type === 'DECIMAL' ? logical.scale : element.scale;
  const divisor = annotation === 'DECIMAL' ? 10 ** (scale ?? 0) : ticksPerSecond(element);
  if (divisor !== 1) for (let row = 0; row < numbers.length; row++) numbers[row] /= divisor;
  return numbers;
}

export function flatNumbers(column: StoredColumn, element: SchemaElement): Float64Array {
  let dictionary: Float64Array = new Float64Array(0);
  const decoder: PageDecoder<Float64Array> = {
    takeDictionary(values: Values): void {
      dictionary = numbersOf(values, element);
    },
    decode(values: Values, into: Float64Array): void {
      if (values.encoding.endsWith('DICTIONARY')) into.set(unpackNumbers(values.bytes, values.count, dictionary));
      else if (values.encoding === 'PLAIN' && element.type === 'DOUBLE') copyPlain(values.bytes, into);
      else into.set(numbersOf(values, element));
    },
  };
  return readPages(column, decoder, new Float64Array(column.rows), Number.NaN);
}

const BOOLEANS: PageDecoder<Int32Array> = {
  takeDictionary(): void {
    throw new Error('it has a dictionary of booleans');
  },
  decode({ bytes, encoding }: Values, into: Int32Array): void {
    into.set(unpackFlags(bytes, into.length, encoding === 'RLE'));
  },
};

export function flatBooleans(column: StoredColumn): BooleanData {
  return {
    type: 'boolean',
    values: new Int8Array(readPages(column, BOOLEANS, new Int32Array(column.rows), MISSING_CODE)),
  };
}
