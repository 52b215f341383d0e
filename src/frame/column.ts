import { TsmrError } from '../common/errors';
import {
  type ColumnData,
  type ColumnType,
  dataFromValues,
  missingData,
  textData,
  valueAt,
  valuesOf,
} from './column-data';
import { repeatData, sliceData, takeData } from './select-rows';

/** One value of a column: a number, string, boolean or `Date`, any other value that was put in, or `null`. */
// biome-ignore lint/suspicious/noExplicitAny: a column's type is known only once the file has been read
export type Cell = any;

/** An immutable list of values of one type, any of which may be missing. */
export class Column {
  /** Set while the column is only the strings that it was made of. */
  private strings: string[] | undefined;

  private constructor(
    readonly type: ColumnType,
    readonly length: number,
    private source: ColumnData | (() => ColumnData),
  ) {}

  /** Copies the values. `null`, `undefined` and `NaN` are missing. */
  static from(values: ArrayLike<unknown> | Column): Column {
    return values instanceof Column ? values : Column.of(dataFromValues(values));
  }

  /** @internal Takes the storage over without a copy. */
  static of(data: ColumnData): Column {
    return new Column(data.type, data.values.length, data);
  }

  /** @internal Takes the array over without a copy. */
  static ofNumbers(values: Float64Array): Column {
    return Column.of({ type: 'number', values });
  }

  /** @internal Lines of text, which a map usually wants as they are, so they are coded only if needed. */
  static ofStrings(strings: string[]): Column {
    const column = Column.lazy('text', strings.length, () => textData(strings));
    column.strings = strings;
    return column;
  }

  /** @internal `load` runs when the values are first touched, and must give this type and length. */
  static lazy(type: ColumnType, length: number, load: () => ColumnData): Column {
    return new Column(type, length, load);
  }

  /** @internal */
  static missing(type: ColumnType, length: number): Column {
    return Column.lazy(type, length, () => missingData(type, length));
  }

  /** @internal */
  get data(): ColumnData {
    if (typeof this.source === 'function') this.source = this.source();
    return this.source;
  }

  /** The value in a row, counted from 0; `null` where it is missing. */
  get(row: number): Cell {
    if (row >>> 0 !== row || row >= this.length) {
      throw new TsmrError('BAD_ARGUMENT', `There is no row ${row} among ${this.length}. Rows count from 0.`);
    }
    return valueAt(this.data, row);
  }

  /** The values as a plain array, with `null` for missing ones. */
  toArray(): Cell[] {
    return valuesOf(this.data);
  }

  /**
   * The values as doubles, with `NaN` for missing ones: times in milliseconds since 1970, booleans as 0 and 1.
   * This is the fast way to loop over a column. The array is the column's own, so do not change it.
   */
  numbers(): Float64Array {
    const data = this.data;
    if (data.type === 'number' || data.type === 'time') return data.values;
    if (data.type === 'boolean') return Float64Array.from(data.values, (flag) => (flag < 0 ? Number.NaN : flag));
    const values = this.toArray();
    const stranger = values.find((value) => value !== null && typeof value !== 'number');
    if (stranger === undefined) return Float64Array.from(values, (value) => value ?? Number.NaN);
    throw new TsmrError(
      'BAD_DATA',
      `Numbers are needed, but the column holds values such as '${String(stranger)}'. ` +
        'If it was read from a file, name its type with the `types` option, or its markers with `missing`.',
    );
  }

  [Symbol.iterator](): Iterator<Cell> {
    return this.toArray()[Symbol.iterator]();
  }

  /** The rows from `start` up to `end`, as `Array.prototype.slice` counts them. */
  slice(start?: number, end?: number): Column {
    const [from, to] = sliceBounds(this.length, start, end);
    if (from === 0 && to === this.length) return this;
    return this.derive(to - from, (data) => sliceData(data, from, to));
  }

  /** @internal These rows, in this order. `NO_ROW` gives a missing value. */
  take(rows: Int32Array): Column {
    return this.derive(rows.length, (data) => takeData(data, rows));
  }

  /** @internal */
  repeat(length: number): Column {
    return length === this.length ? this : this.derive(length, (data) => repeatData(data, length));
  }

  /** @internal Computes the values now, so that the column no longer depends on what it was made from. */
  materialize(): this {
    this.data;
    return this;
  }

  /** @internal What a map or reduce receives: a typed array for numbers, and otherwise a plain one. */
  toContainer(): Float64Array | Cell[] {
    if (this.type === 'number') return this.numbers();
    const strings = this.strings;
    return strings ? strings.slice() : this.toArray();
  }

  // Deferred, so that filtering a wide frame costs only the columns that are used afterwards.
  private derive(length: number, transform: (data: ColumnData) => ColumnData): Column {
    return Column.lazy(this.type, length, () => transform(this.data));
  }
}

/** @internal */
export function sliceBounds(length: number, start = 0, end = length): [number, number] {
  const clamp = (at: number): number => Math.trunc(at < 0 ? Math.max(0, length + at) : Math.min(length, at));
  const from = clamp(start);
  return [from, Math.max(from, clamp(end))];
}
