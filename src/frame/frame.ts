import { unknownColumn } from '../common/suggest';
import { type Cell, type Column, sliceBounds } from './column';
import { type DanfoFrame, toDanfo } from './danfo';
import { columnsOf, type FrameSource } from './frame-source';
import { rowCursor, rowObjects } from './rows';

/** A row, by column name. */
export type Row = Record<string, Cell>;

/** An immutable table of typed columns. */
export class Frame {
  /** @internal The names are distinct, and every column has `numRows` values. */
  constructor(names: readonly string[], vectors: readonly Column[], numRows?: number, notes: readonly string[] = []) {
    this.columns = names;
    this.vectors = vectors;
    this.numRows = numRows ?? vectors[0]?.length ?? 0;
    this.notes = notes;
  }

  /** The column names, in order. */
  readonly columns: readonly string[];
  /** @internal The columns themselves, in the same order. */
  readonly vectors: readonly Column[];
  readonly numRows: number;
  /** What was inferred, skipped or suspicious in making this frame. */
  readonly notes: readonly string[];

  /** From `{ name: values }`, from an array of row objects, or from a danfo frame. */
  static from(source: FrameSource | Frame): Frame {
    if (source instanceof Frame) return source;
    const { names, vectors, numRows } = columnsOf(source);
    return new Frame(names, vectors, numRows);
  }

  /** One column, by name. */
  col(name: string): Column {
    const index = indexOfName(this.columns, name);
    if (index < 0) throw unknownColumn(name, this.columns);
    return this.vectors[index];
  }

  /** Only these columns, in this order. */
  select(...names: (string | readonly string[])[]): Frame {
    const chosen = [...new Set(names.flat())];
    const vectors = chosen.map((name) => this.col(name));
    return new Frame(chosen, vectors, this.numRows, this.notes);
  }

  /** The rows for which `keep` is true. `row` is a view that moves on: to keep one, copy it with `{ ...row }`. */
  filter(keep: (row: Row, index: number) => unknown): Frame {
    const cursor = rowCursor(this);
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

  /** An object for each row, with `null` for missing values. */
  toObjects(): Row[] {
    return rowObjects(this);
  }

  /** The same table as a danfo `DataFrame`. Needs the `danfojs-node` package. */
  toDanfo(): DanfoFrame {
    return toDanfo(this);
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
    return new Frame(this.columns, this.vectors, this.numRows, [...new Set([...this.notes, ...notes])]);
  }

  private withEachColumn(numRows: number, change: (column: Column) => Column): Frame {
    return new Frame(this.columns, this.vectors.map(change), numRows, this.notes);
  }
}

const WIDE_FRAME_COLUMNS = 32;
const nameIndexes = new WeakMap<readonly string[], Map<string, number>>();

/** @internal The chunks of one input share their list of names, so a wide one is indexed once. */
export function indexOfName(names: readonly string[], name: string): number {
  if (names.length < WIDE_FRAME_COLUMNS) return names.indexOf(name);
  const indexes = nameIndexes.get(names) ?? new Map(names.map((each, index) => [each, index]));
  nameIndexes.set(names, indexes);
  return indexes.get(name) ?? -1;
}
