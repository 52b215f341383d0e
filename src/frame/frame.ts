import { checkInteger } from '../common/options';
import { unknownColumn } from '../common/suggest';
import type { GroupedFrame } from './analysis/grouped-frame';
import { analysis } from './analysis/load';
import type { MergeOptions } from './analysis/merge';
import type { DropNaOptions } from './analysis/missing';
import type { OverTimeOptions } from './analysis/over-time';
import type { SampleOptions, SortOptions } from './analysis/row-choice';
import { userRows } from './analysis/user-rows';
import { type Cell, type Column, type Matches, sliceBounds } from './column';
import type { ColumnType } from './column-data';
import { concatFrames } from './concat';
import { type DanfoFrame, toDanfo } from './danfo';
import { columnsOf, type FrameSource } from './frame-source';
import { groupRows } from './group';
import { frameOutput, type WriteOptions } from './output';
import { rowObjects } from './rows';
import type { Duration } from './time-scale';

/** A row, by column name. */
export type Row = Record<string, Cell>;

/** One column name, or several. */
export type ColumnNames = string | readonly string[];

/** New column names by old ones, or a function that gives each. */
export type NewNames = Readonly<Record<string, string>> | ((name: string) => string);

/** An immutable table of typed columns. */
export class Frame {
  /** @internal The names are distinct, and every column has `numRows` values. */
  constructor(
    names: readonly string[],
    vectors: readonly Column[],
    numRows?: number,
    notes: readonly string[] = [],
    origin?: unknown,
  ) {
    this.columns = names;
    this.vectors = vectors;
    this.numRows = numRows ?? vectors[0]?.length ?? 0;
    this.notes = notes;
    // Not enumerable, so that it is never copied, compared or shipped to a task.
    if (origin !== undefined) Object.defineProperty(this, 'origin', { value: origin });
  }

  /** The column names, in order. */
  readonly columns: readonly string[];
  /** @internal The columns themselves, in the same order. */
  readonly vectors: readonly Column[];
  readonly numRows: number;
  /** What was inferred, skipped or suspicious in making this frame. */
  readonly notes: readonly string[];
  /** @internal How findings lead back to their data. It stays through choices of rows and changes of columns. */
  declare readonly origin: unknown;

  /** From `{ name: values }`, from an array of row objects, or from a danfo frame. */
  static from(source: FrameSource | Frame): Frame {
    if (source instanceof Frame) return source;
    const { names, vectors, numRows } = columnsOf(source);
    return new Frame(names, vectors, numRows);
  }

  /** The rows of several frames in order. Columns are matched by name, and what a frame lacks is missing. */
  static concat(...frames: (Frame | readonly Frame[])[]): Frame {
    return concatFrames(frames.flat().map(Frame.from));
  }

  /** `[rows, columns]`. */
  get shape(): [number, number] {
    return [this.numRows, this.columns.length];
  }

  /** The type of each column, by name. */
  get dtypes(): Record<string, ColumnType> {
    return Object.fromEntries(this.columns.map((name, index) => [name, this.vectors[index].type]));
  }

  /** One column, by name. */
  col(name: string): Column {
    const index = indexOfName(this.columns, name);
    if (index < 0) throw unknownColumn(name, this.columns);
    return this.vectors[index];
  }

  /** Only these columns, in this order. */
  select(...names: ColumnNames[]): Frame {
    const chosen = [...new Set(names.flat())];
    const vectors = chosen.map((name) => this.col(name));
    return this.withColumns(chosen, vectors);
  }

  /**
   * The rows for which `keep` is true. `row` is a view that moves on: to keep one, copy it with `{ ...row }`.
   * A column of booleans, such as `frame.col('temp').gt(80)`, is faster than a function.
   */
  filter(keep: ((row: Row, index: number) => unknown) | Column | readonly boolean[]): Frame {
    if (typeof keep !== 'function') return analysis().where(this, keep);
    const cursor = userRows(this);
    const kept = new Int32Array(this.numRows);
    let count = 0;
    for (let index = 0; index < this.numRows; index++) {
      if (keep(cursor.moveTo(index), index)) kept[count++] = index;
    }
    return count === this.numRows ? this : this.take(kept.subarray(0, count));
  }

  /** The rows from `start` up to `end`, as `Array.prototype.slice` counts them. */
  slice(start?: number, end?: number): Frame {
    const [from, to] = sliceBounds(this.numRows, start, end);
    return this.withEachColumn(to - from, (column) => column.slice(from, to));
  }

  /** The first rows. */
  head(count = 5): Frame {
    checkInteger('count', count, 0);
    return this.slice(0, count);
  }

  /** The last rows. */
  tail(count = 5): Frame {
    checkInteger('count', count, 0);
    return this.slice(Math.max(0, this.numRows - count));
  }

  /** Rows picked at random, in random order. */
  sample(count: number, options: SampleOptions = {}): Frame {
    return this.take(analysis().sampledRows(this.numRows, count, options));
  }

  /** Sorted by one column or several. Ties keep their order, text sorts by code point, and missing comes last. */
  sortValues(by: ColumnNames, options: SortOptions = {}): Frame {
    return this.take(analysis().sortedRows(this.select(by), options));
  }

  /** The first of each set of rows that agree in these columns, or in all. */
  dropDuplicates(...columns: ColumnNames[]): Frame {
    return this.take(groupRows(this.chosenOrAll(columns)).firstRows);
  }

  /** Without the rows that have a missing value. */
  dropNa(options: DropNaOptions = {}): Frame {
    return analysis().dropNa(this, options);
  }

  /** Fills the gaps in every column of the value's type, or by name: `fillNa({ temp: 0, site: 'unknown' })`. */
  fillNa(value: number | string | boolean | Date | Readonly<Record<string, unknown>>): Frame {
    return analysis().fillNa(this, value);
  }

  /** With one value in place of others, in every column: `replace(-200, null)` makes a logger's code missing. */
  replace(from: Matches, to: unknown): Frame {
    return this.withEachColumn(this.numRows, (column) => column.replace(from, to));
  }

  /** Fills each gap with the last value above it, among the rows that agree in the `by` columns. */
  ffill(...by: ColumnNames[]): Frame {
    const groups = groupRows(this.select(...by));
    return this.withEachColumn(this.numRows, (column) => analysis().fillForward(column, groups));
  }

  /** Adds or replaces a column, from a function of the row: `addColumn('power', (row) => row.volts * row.amps)`. */
  addColumn(name: string, compute: (row: Row, index: number) => unknown): Frame;
  /** Adds or replaces a column, from a value for each row or one for all. */
  addColumn(name: string, values: Column | ArrayLike<unknown> | number | boolean | Date | null): Frame;
  addColumn(name: string, source: unknown): Frame {
    return analysis().addColumn(this, name, source);
  }

  /** Renames columns: `rename({ T: 'temp' })`, as in pandas `rename({ columns: { T: 'temp' } })`, or by a function. */
  rename(names: NewNames | { readonly columns: NewNames }): Frame {
    const { columns } = Object(names);
    return analysis().rename(this, columns === undefined || typeof columns === 'string' ? names : columns);
  }

  /** Without these columns: `drop('a', 'b')`, or as in danfo `drop({ columns: ['a', 'b'] })`. */
  drop(...names: (ColumnNames | { readonly columns: ColumnNames })[]): Frame {
    const dropped = new Set(this.select(names.flatMap((name) => Object(name).columns ?? name)).columns);
    return this.select(this.columns.filter((name) => !dropped.has(name)));
  }

  /** Count, missing, mean, std, min, quartiles and max of each numeric column. With none, it counts the others' values. */
  describe(): Frame {
    return analysis().describe(this);
  }

  /** The distinct values of these columns, or of all, with their `count`. The most frequent come first. */
  valueCounts(...columns: ColumnNames[]): Frame {
    return analysis().valueCounts(this.chosenOrAll(columns));
  }

  /** Groups the rows that agree in these columns: `groupby('device').agg({ temp: ['mean', 'max'] })`. */
  groupby(...columns: ColumnNames[]): GroupedFrame {
    return new (analysis().GroupedFrame)(this, columns.flat());
  }

  /** Joins on equal keys: `readings.merge(devices, { on: 'device', how: 'left' })`. Rows keep their order. */
  merge(right: Frame | FrameSource, options: MergeOptions = {}): Frame {
    return analysis().merge(this, Frame.from(right), options);
  }

  /** These rows, and then those of the others. Columns are matched by name, and what a frame lacks is missing. */
  concat(...others: (Frame | readonly Frame[])[]): Frame {
    return Frame.concat(this, ...others);
  }

  /** Means (or another statistic) over buckets that start on the clock, such as `'10m'`. An empty bucket keeps its row. */
  resample(every: Duration, options?: OverTimeOptions): Frame {
    return analysis().resample(this, every, options);
  }

  /**
   * The same rows, each numeric column replaced by its mean (or another statistic) over the window that ends there:
   * a number of rows, or a span such as `'1h'`.
   */
  rolling(window: Duration, options?: OverTimeOptions): Frame {
    return analysis().rolling(this, window, options);
  }

  /** Saves the frame as one file, in the format that its name ends in: .csv, .tsv, .jsonl, .parquet or .arrow. */
  write(path: string, options: WriteOptions = {}): Promise<void> {
    return frameOutput.write(this, path, options);
  }

  /** The frame as CSV text. To save it, use `write`. */
  toCSV(
    options: { readonly separator?: string; readonly decimal?: '.' | ','; readonly header?: boolean } = {},
  ): string {
    return frameOutput.toCSV(this, options);
  }

  /** The same as `toObjects()`, so that `JSON.stringify` gives the rows. */
  toJSON(): Row[] {
    return this.toObjects();
  }

  /** An object for each row, with `null` for missing values. */
  toObjects(): Row[] {
    return rowObjects(this);
  }

  /** The same table as a danfo `DataFrame`. Needs the `danfojs-node` package. */
  toDanfo(): DanfoFrame {
    return toDanfo(this);
  }

  /** @internal For `console.log`. */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return (require('./text-table') as typeof import('./text-table')).textTable(this);
  }

  /** @internal The number of rows, under the name that a `Column` has for it. */
  get length(): number {
    return this.numRows;
  }

  /** @internal These rows, in this order. `NO_ROW` gives a row of missing values. */
  take(rows: Int32Array): Frame {
    return this.withEachColumn(rows.length, (column) => column.take(rows));
  }

  /** @internal */
  repeat(length: number): Frame {
    return this.withEachColumn(length, (column) => column.repeat(length));
  }

  /** @internal Computes every column now, so that the frame no longer depends on what it was made from. */
  materialize(): this {
    for (const column of this.vectors) column.materialize();
    return this;
  }

  /** @internal */
  withNotes(notes: readonly string[]): Frame {
    return new Frame(this.columns, this.vectors, this.numRows, [...new Set([...this.notes, ...notes])], this.origin);
  }

  /** @internal */
  withOrigin(origin: unknown): Frame {
    return new Frame(this.columns, this.vectors, this.numRows, this.notes, origin);
  }

  /** @internal The same rows under other columns. */
  withColumns(names: readonly string[], vectors: readonly Column[]): Frame {
    return new Frame(names, vectors, this.numRows, this.notes, this.origin);
  }

  private chosenOrAll(columns: ColumnNames[]): Frame {
    return columns.length > 0 ? this.select(...columns) : this;
  }

  /** @internal */
  withEachColumn(numRows: number, change: (column: Column) => Column): Frame {
    return new Frame(this.columns, this.vectors.map(change), numRows, this.notes, this.origin);
  }
}

const WIDE_FRAME_COLUMNS = 32;
const nameIndexes = new WeakMap<readonly string[], Map<string, number>>();

/** @internal The chunks of one input share their list of names, so a wide one is indexed once. */
export function indexOfName(names: readonly string[], name: string): number {
  if (names.length < WIDE_FRAME_COLUMNS) return names.indexOf(name);
  const indexes = nameIndexes.getOrInsertComputed(names, () => new Map(names.map((each, index) => [each, index])));
  return indexes.get(name) ?? -1;
}
