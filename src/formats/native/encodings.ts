import { types } from 'node:util';
import { binary, bool, type DataType, float64, list, TimeUnit, timestamp, utf8 } from '@uwdata/flechette';
import {
  type ColumnData,
  type ColumnType,
  isPlainObject,
  MISSING_CODE,
  type TextData,
  valuesOf,
} from '../../frame/column-data';
import { TextList } from '../../frame/text-list';
import { ticksToTimes, timesToTicks } from '../int64';
import * as arrow from './batches';
import { deserializeCell, serializeCell } from './serialized-cell';

/** One way to store a column as an Arrow field. */
export interface Encoding {
  readonly arrowType: DataType;
  /** The type of column that it is meant for. */
  readonly type: ColumnType;
  /** Whether these values come back exactly. */
  holds(data: ColumnData): boolean;
  encode(data: ColumnData): [arrow.Validity, buffers: object];
  decode(batch: arrow.ArrowBatch): ColumnData;
}

const NANOSECONDS = 1e6;
const DEEPEST_JSON = 32;

function doubles(type: 'number' | 'time'): Encoding {
  return {
    arrowType: float64(),
    type,
    holds: (data) => data.type === type,
    encode: ({ values }) => [arrow.validityOfNumbers(values as Float64Array), { values }],
    decode: (batch) => ({ type, values: arrow.readNumbers(batch) }),
  };
}

function timestamps(unit: 1 | 3, perMillisecond: number, areExact: (times: Float64Array) => boolean): Encoding {
  return {
    arrowType: timestamp(unit, 'UTC'),
    type: 'time',
    holds: (data) => data.type === 'time' && areExact(data.values),
    encode: ({ values }) => [
      arrow.validityOfNumbers(values as Float64Array),
      { values: timesToTicks(values as Float64Array, perMillisecond) },
    ],
    decode: (batch) => ({ type: 'time', values: arrow.readTimestamps(batch) }),
  };
}

function areWhole(times: Float64Array): boolean {
  for (let row = 0; row < times.length; row++) {
    if (!Number.isSafeInteger(times[row]) && !Number.isNaN(times[row])) return false;
  }
  return true;
}

function fitNanoseconds(times: Float64Array): boolean {
  const back = ticksToTimes(timesToTicks(times, NANOSECONDS), NANOSECONDS);
  return times.every((time, row) => time === back[row] || Number.isNaN(time));
}

/** For values of any type, stored one by one. */
function cellwise(
  arrowType: DataType,
  isExact: (value: unknown) => boolean,
  store: (values: readonly unknown[]) => object,
  load: (batch: arrow.ArrowBatch) => (row: number) => unknown,
): Encoding {
  const cellsOf = (data: ColumnData): readonly unknown[] => (data.type === 'any' ? data.values : valuesOf(data));
  return {
    arrowType,
    type: 'any',
    holds: (data) => cellsOf(data).every((value) => value === null || isExact(value)),
    encode(data: ColumnData): [arrow.Validity, object] {
      const cells = cellsOf(data);
      return [arrow.validityOfCodes(Int8Array.from(cells, (cell) => (cell === null ? MISSING_CODE : 0))), store(cells)];
    },
    decode(batch: arrow.ArrowBatch): ColumnData {
      const cellAt = load(batch);
      const values = new Array(batch.length);
      for (let row = 0; row < values.length; row++) {
        values[row] = batch.nullCount === 0 || batch.isValid(row) ? cellAt(row) : null;
      }
      return { type: 'any', values };
    },
  };
}

function offsetsOf(cells: readonly (ArrayLike<unknown> | null)[]): Int32Array {
  const offsets = new Int32Array(cells.length + 1);
  for (let row = 0; row < cells.length; row++) offsets[row + 1] = offsets[row] + (cells[row]?.length ?? 0);
  return offsets;
}

function numberLists(isExact: (value: unknown) => boolean, copy: (numbers: Float64Array) => unknown): Encoding {
  const store = (cells: readonly unknown[]): object => {
    const lists = cells as readonly (ArrayLike<number> | null)[];
    const offsets = offsetsOf(lists);
    const values = new Float64Array(offsets[lists.length]);
    for (let row = 0; row < lists.length; row++) values.set(lists[row] ?? [], offsets[row]);
    return { offsets, children: [arrow.makeBatch(float64(), arrow.allPresent(values.length), { values })] };
  };
  return cellwise(list(float64()), isExact, store, (batch) => {
    const offsets = batch.offsets as Int32Array;
    const numbers = batch.children[0].values as Float64Array;
    return (row) => copy(numbers.subarray(offsets[row], offsets[row + 1]));
  });
}

/** Also false of an array with holes or named properties. */
function isArrayOf(value: unknown, test: (item: unknown) => boolean): boolean {
  if (!Array.isArray(value)) return false;
  for (const item of value) if (!test(item)) return false;
  return Object.keys(value).length === value.length;
}

function survivesJson(value: unknown, depth = 0): boolean {
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return true;
  const survives = (item: unknown): boolean => survivesJson(item, depth + 1);
  if (depth > DEEPEST_JSON) return false;
  return isPlainObject(value) ? Object.values(value).every(survives) : isArrayOf(value, survives);
}

/** In order of preference: the earlier ones are faster, and mean more to other tools. The last holds anything. */
export const ENCODINGS: Record<string, Encoding> = {
  number: doubles('number'),
  milliseconds: timestamps(TimeUnit.MILLISECOND, 1, areWhole),
  nanoseconds: timestamps(TimeUnit.NANOSECOND, NANOSECONDS, fitNanoseconds),
  instants: doubles('time'),
  boolean: {
    arrowType: bool(),
    type: 'boolean',
    holds: (data) => data.type === 'boolean',
    encode: ({ values }) => [
      arrow.validityOfCodes(values as Int8Array),
      { values: arrow.packBits(values as Int8Array, 1).bits },
    ],
    decode: arrow.readBooleans,
  },
  text: {
    arrowType: utf8(),
    type: 'text',
    holds: (data) => data.type === 'text',
    encode(data: ColumnData): [arrow.Validity, object] {
      const { values, dictionary } = data as TextData;
      const { bytes, offsets } = dictionary.pick(values);
      return [arrow.validityOfCodes(values), { values: bytes, offsets }];
    },
    decode: arrow.readText,
  },
  vector: numberLists(types.isFloat64Array, (numbers) => numbers.slice()),
  array: numberLists(
    (value) => isArrayOf(value, (item) => typeof item === 'number'),
    (numbers) => Array.from(numbers),
  ),
  json: cellwise(
    utf8(),
    survivesJson,
    (cells) => {
      const { bytes, offsets } = TextList.of(cells.map((cell) => (cell === null ? '' : JSON.stringify(cell))));
      return { values: bytes, offsets };
    },
    (batch) => {
      const { bytes, offsets } = arrow.readUtf8List(batch);
      return (row) => JSON.parse(bytes.toString('utf8', offsets[row], offsets[row + 1]));
    },
  ),
  serialized: cellwise(
    binary(),
    () => true,
    (cells) => {
      const parts = cells.map((cell) => (cell === null ? Buffer.alloc(0) : serializeCell(cell)));
      return { values: Buffer.concat(parts), offsets: offsetsOf(parts) };
    },
    (batch) => (row) => deserializeCell(batch.value(row) as Uint8Array),
  ),
};
