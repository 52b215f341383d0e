import { TsmrError } from '../common/errors';
import { checkInteger } from '../common/options';
import { analysis } from './analysis/load';
import type { SortOptions } from './analysis/row-choice';
import {
  type ColumnData,
  type ColumnType,
  dataFromValues,
  missingData,
  numbersOfFlags,
  valueAt,
  valuesOf,
} from './column-data';
import { Frame } from './frame';
import { groupRows } from './group';
import { repeatData, sliceData, takeData } from './select-rows';
import { distinctText, textData } from './text-data';

/** One value of a column: a number, string, boolean or `Date`, any other value that was put in, or `null`. */
// biome-ignore lint/suspicious/noExplicitAny: a column's type is known only once the file has been read
export type Cell = any;

/** One value for all rows, or a value for each. */
export type Operand = Column | ArrayLike<unknown> | number | string | boolean | Date;

/** A value to look for, or several. */
export type Matches = number | string | boolean | readonly (number | string | boolean)[] | Column;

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

  /** @internal Its storage, in which equal texts have equal codes. The column keeps it, so that this is done once. */
  get distinctData(): ColumnData {
    if (this.data.type === 'text') this.source = distinctText(this.data);
    return this.data;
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
    if (data.type === 'boolean') return numbersOfFlags(data.values);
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

  /** The first values. */
  head(count = 5): Column {
    checkInteger('count', count, 0);
    return this.slice(0, count);
  }

  /** The last values. */
  tail(count = 5): Column {
    checkInteger('count', count, 0);
    return this.slice(Math.max(0, this.length - count));
  }

  /** The number of values that are not missing. */
  count(): number {
    return this.type === 'number' ? analysis().totalsOf(this.numbers()).count : this.dropNa().length;
  }

  /** The sum, without missing values. Booleans count as 0 and 1. */
  sum(): number {
    return analysis().totalsOf(this.numbers()).sum;
  }

  /** The mean, without missing values; `NaN` when there are no others. */
  mean(): number {
    return analysis().meanOf(analysis().totalsOf(this.numbers()));
  }

  /** The sample variance, which divides by n - 1. */
  var(): number {
    return analysis().varianceOf(this.numbers());
  }

  /** The sample standard deviation, which divides by n - 1. */
  std(): number {
    return Math.sqrt(this.var());
  }

  /** The middle value, or the mean of the middle two. */
  median(): number {
    return this.quantile(0.5);
  }

  /** The value below which this fraction lies, interpolated linearly as in pandas. */
  quantile(fraction: number): number {
    return analysis().quantilesOf(this.numbers(), [fraction])[0];
  }

  /** The least value, of the column's own type; `null` when there is none. */
  min(): Cell {
    return analysis().extremeCell(this, 1);
  }

  /** The greatest value, of the column's own type; `null` when there is none. */
  max(): Cell {
    return analysis().extremeCell(this, -1);
  }

  /** Each value once, in order of first appearance. Missing counts as a value. */
  unique(): Column {
    return this.take(groupRows(this).firstRows);
  }

  /** The number of distinct values, not counting missing. */
  nUnique(): number {
    return this.unique().count();
  }

  /** A frame of each `value` and its `count`, the most frequent first. */
  valueCounts(): Frame {
    return new Frame(['value'], [this]).valueCounts();
  }

  /** The summary that `Frame.describe` gives of it. */
  describe(): Frame {
    return new Frame(['value'], [this]).describe();
  }

  /** The values in order, missing ones last. */
  sortValues(options: SortOptions = {}): Column {
    return this.take(analysis().sortedRows(this, options));
  }

  /** A column of what `change` returns for each value. Missing values stay missing, and it is not called for them. */
  map(change: (value: Cell, index: number) => unknown): Column {
    return analysis().mapColumn(this, change);
  }

  /** Whether each value is missing. */
  isNa(): Column {
    return Column.of({ type: 'boolean', values: analysis().flagGaps([this]) });
  }

  /** Without the missing values. */
  dropNa(): Column {
    return this.take(analysis().presentRows(this));
  }

  /** With this value in place of the missing ones. */
  fillNa(value: unknown): Column {
    return analysis().fillColumn(this, value);
  }

  /** With one value in place of others: `replace(-200, null)` makes a logger's code missing. */
  replace(from: Matches, to: unknown): Column {
    return analysis().replaceValues(this, from, to);
  }

  /** Each value moved down by so many rows, or up if that is negative. The rows left open are missing. */
  shift(rows = 1): Column {
    return analysis().shift(this, rows);
  }

  /** Each value minus the one so many rows above it. For times, in milliseconds. */
  diff(rows = 1): Column {
    return this.sub(this.shift(rows));
  }

  /** The sum so far. A missing value stays missing, and adds nothing. */
  cumSum(): Column {
    return analysis().runningSum(this);
  }

  /** Each value without its sign. */
  abs(): Column {
    return analysis().withoutSigns(this);
  }

  /** Whether each value is one of these, for `filter`. A missing value is not. */
  isIn(values: Matches): Column {
    return analysis().isIn(this, values);
  }

  /** Plus a number or another column. Times count in milliseconds. */
  add(other: Operand): Column {
    return analysis().calculate(this, '+', other);
  }

  /** Minus a number or another column. The difference of two times is in milliseconds. */
  sub(other: Operand): Column {
    return analysis().calculate(this, '-', other);
  }

  /** Times a number or another column. */
  mul(other: Operand): Column {
    return analysis().calculate(this, '*', other);
  }

  /** Divided by a number or another column. */
  div(other: Operand): Column {
    return analysis().calculate(this, '/', other);
  }

  /** Whether each value is equal to the other, for `filter`. Missing stays missing. */
  eq(other: Operand): Column {
    return analysis().compare(this, [0, 1, 0], other);
  }

  /** Whether each value is not equal to the other, for `filter`. Missing stays missing. */
  ne(other: Operand): Column {
    return analysis().compare(this, [1, 0, 1], other);
  }

  /** Whether each value is less than the other, for `filter`. Missing stays missing. */
  lt(other: Operand): Column {
    return analysis().compare(this, [1, 0, 0], other);
  }

  /** Whether each value is at most the other, for `filter`. Missing stays missing. */
  le(other: Operand): Column {
    return analysis().compare(this, [1, 1, 0], other);
  }

  /** Whether each value is greater than the other, for `filter`. Missing stays missing. */
  gt(other: Operand): Column {
    return analysis().compare(this, [0, 0, 1], other);
  }

  /** Whether each value is at least the other, for `filter`. Missing stays missing. */
  ge(other: Operand): Column {
    return analysis().compare(this, [0, 1, 1], other);
  }

  /** Whether both conditions hold. */
  and(other: Column): Column {
    return analysis().combine(this, 0, other);
  }

  /** Whether either condition holds. */
  or(other: Column): Column {
    return analysis().combine(this, 1, other);
  }

  /** The opposite condition. Missing stays missing. */
  not(): Column {
    return this.eq(false);
  }

  /** The same as `toArray()`, so that `JSON.stringify` gives the values. */
  toJSON(): Cell[] {
    return this.toArray();
  }

  /** @internal For `console.log`. */
  [Symbol.for('nodejs.util.inspect.custom')](): Frame {
    return new Frame(['value'], [this]);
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
