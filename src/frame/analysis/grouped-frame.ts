import { TsmrError } from '../../common/errors';
import { badOption } from '../../common/options';
import { printable } from '../../common/printable';
import { counted } from '../../common/units';
import { Column } from '../column';
import { isPlainObject } from '../column-data';
import { concatFrames } from '../concat';
import { Frame, type Row } from '../frame';
import { groupRows } from '../group';
import { itemAt } from '../items';
import { sortOrder } from '../order';
import { type Aggregate, type AggregateName, aggregate, isAggregate } from './aggregate';
import { frameOf } from './columns';
import { RowGroups } from './group-statistics';

/**
 * `{ temp: 'mean' }` or `{ temp: ['min', 'max'] }` makes columns named `temp_mean`, `temp_min` and `temp_max`.
 * `{ peak: ['temp', 'max'] }` makes one named `peak`.
 */
export type Aggregations = Readonly<Record<string, Aggregate | readonly Aggregate[] | readonly [string, Aggregate]>>;

/** A frame's rows in groups. Results have a row for each group, in key order, with the missing key last. */
export class GroupedFrame {
  private readonly groups: RowGroups;
  private readonly order: Int32Array;
  private readonly keys: Frame;

  /** @internal */
  constructor(
    private readonly frame: Frame,
    by: readonly string[],
  ) {
    if (by.length === 0) throw badOption('by', by, 'one column name or more');
    const { ids, firstRows } = groupRows(frame.select(by));
    const keys = frame.select(by).take(firstRows);
    this.groups = new RowGroups(ids, firstRows.length);
    this.order = sortOrder(keys);
    this.keys = keys.take(this.order);
  }

  /** Summaries by column: `agg({ temp: ['mean', 'max'], readings: ['temp', 'count'] })`. `agg('mean')` is `mean()`. */
  agg(aggregations: Aggregations | AggregateName): Frame {
    if (aggregations === 'count' || aggregations === 'size') return this[aggregations]();
    if (typeof aggregations === 'string') return this.eachColumn(aggregations, []);
    if (!isPlainObject(aggregations))
      throw badOption('aggregations', aggregations, "an object such as { temp: 'mean' }");
    const outputs = Object.entries(aggregations).flatMap(([name, asked]): [string, Column][] => {
      const hows = [asked].flat() as Aggregate[];
      const isNamed =
        hows.length === 2 &&
        this.frame.columns.includes(hows[0] as string) &&
        !(this.frame.columns.includes(name) && isAggregate(hows[0]));
      if (isNamed) return [[name, this.summarise(hows[0] as string, hows[1])]];
      return hows.map((how) => [typeof how === 'string' ? `${name}_${how}` : name, this.summarise(name, how)]);
    });
    return this.withKeys(outputs);
  }

  /** The number of rows in each group, as the column `size`. */
  size(): Frame {
    return this.withKeys([['size', this.summarise(this.keys.columns[0], 'size')]]);
  }

  /** The number of values that are not missing, for these columns or all. */
  count(...columns: string[]): Frame {
    return this.eachColumn('count', columns.length > 0 ? columns : this.otherColumns());
  }

  /** Sums of these columns, or of all numeric ones. */
  sum(...columns: string[]): Frame {
    return this.eachColumn('sum', columns);
  }

  /** Means of these columns, or of all numeric ones. */
  mean(...columns: string[]): Frame {
    return this.eachColumn('mean', columns);
  }

  /** Medians of these columns, or of all numeric ones. */
  median(...columns: string[]): Frame {
    return this.eachColumn('median', columns);
  }

  /** Sample standard deviations of these columns, or of all numeric ones. */
  std(...columns: string[]): Frame {
    return this.eachColumn('std', columns);
  }

  /** The least values of these columns, or of all numeric ones. */
  min(...columns: string[]): Frame {
    return this.eachColumn('min', columns);
  }

  /** The greatest values of these columns, or of all numeric ones. */
  max(...columns: string[]): Frame {
    return this.eachColumn('max', columns);
  }

  /** Calls `compute` with each group's rows and key. It returns a frame, one row as an object, or `null` for none. */
  apply(compute: (rows: Frame, key: Row) => Frame | Row | null): Frame {
    const members = this.groups.each((rows) => rows);
    const parts = Array.from(this.order).flatMap((group, at) => {
      const result = compute(this.frame.take(members[group]), itemAt(this.keys, at));
      if (result === null || result === undefined) return [];
      const rows = result instanceof Frame ? result : Frame.from([result]);
      const key = this.keys.drop(this.keys.columns.filter((name) => rows.columns.includes(name)));
      const { columns, vectors } = key.slice(at, at + 1).repeat(rows.numRows);
      return new Frame([...columns, ...rows.columns], [...vectors, ...rows.vectors], rows.numRows);
    });
    return parts.length > 0 ? concatFrames(parts) : this.keys.slice(0, 0);
  }

  /** @internal For `console.log` and the notebook. */
  [Symbol.for('nodejs.util.inspect.custom')](): string {
    const groups = counted(this.keys.numRows, 'group');
    return printable(`${groups} by ${this.keys.columns.join(', ')}. Summarise with size(), mean() or agg(...).`);
  }

  private otherColumns(): string[] {
    return this.frame.columns.filter((name) => !this.keys.columns.includes(name));
  }

  private eachColumn(how: AggregateName, asked: readonly string[]): Frame {
    const isNumeric = (name: string): boolean => ['number', 'boolean'].includes(this.frame.col(name).type);
    const names = asked.length > 0 ? asked : this.otherColumns().filter(isNumeric);
    return this.withKeys(names.map((name) => [`${name}_${how}`, this.summarise(name, how)]));
  }

  private summarise(name: string, how: Aggregate): Column {
    const column = this.frame.col(name);
    if (column.type === 'text' && ['sum', 'mean', 'median', 'std', 'var'].includes(how as string)) {
      throw new TsmrError(
        'BAD_ARGUMENT',
        `Column '${name}' holds text, which has no ${how}. Try count, first or nunique.`,
      );
    }
    return aggregate(column, this.groups, how).take(this.order);
  }

  private withKeys(outputs: readonly [string, Column][]): Frame {
    const { columns, vectors, numRows } = this.keys;
    const names = [...columns, ...outputs.map(([name]) => name)];
    return frameOf(names, [...vectors, ...outputs.map(([, column]) => column)], numRows, this.frame.notes);
  }
}

/** @internal The distinct rows of `keys` with the column `count`, the most frequent first. */
export function valueCounts(keys: Frame): Frame {
  const { ids, firstRows } = groupRows(keys);
  const counts = aggregate(Column.from([]), new RowGroups(ids, firstRows.length), 'size');
  const name = keys.columns.includes('count') ? 'count_rows' : 'count';
  const distinct = keys.take(firstRows);
  return frameOf([...keys.columns, name], [...distinct.vectors, counts], counts.length, keys.notes).take(
    sortOrder(counts, [true]),
  );
}
