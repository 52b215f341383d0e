// Arrow files that other tools wrote, as keyless frames.
import { type DataType, type DictionaryType, type Table, Type } from '@uwdata/flechette';
import { Column } from '../../frame/column';
import type { ColumnData, ColumnType } from '../../frame/column-data';
import { textData } from '../../frame/text-data';
import type { FileStatus } from '../../storage/file-system';
import { Replan } from '../format';
import { hasLongIntegers } from '../int64';
import { plainValue } from '../plain-value';
import { type Declared, distinctNames } from '../table-schema';
import { damaged } from './arrow-input';
import { type ArrowBatch, type BatchAt, readBooleans, readNumbers, readText, readTimestamps } from './batches';
import { zoneOfType } from './zones';

const TYPES = new Map<number, ColumnType | null>([
  [Type.Null, null],
  [Type.Bool, 'boolean'],
  ...[Type.Int, Type.Float, Type.Decimal, Type.Time, Type.Duration].map((id) => [id, 'number'] as const),
  ...[Type.Date, Type.Timestamp].map((id) => [id, 'time'] as const),
  ...[Type.Utf8, Type.LargeUtf8, Type.Utf8View].map((id) => [id, 'text'] as const),
]);

function typeOf(type: DataType): ColumnType | null {
  if (type.typeId === Type.Dictionary) return typeOf((type as DictionaryType).dictionary);
  return TYPES.has(type.typeId) ? (TYPES.get(type.typeId) as ColumnType | null) : 'any';
}

/** `longIntegers` names the columns that turned out to need text. */
export function declaredColumns({ schema }: Table, longIntegers: readonly string[]): Declared {
  return distinctNames(schema.fields.map(({ name }) => name)).map((name, index) => {
    const type = typeOf(schema.fields[index].type);
    return [name, type === 'number' && longIntegers.includes(name) ? 'text' : type];
  });
}

const isInt64 = ({ type }: ArrowBatch): boolean => type.typeId === Type.Int && type.bitWidth === 64;

const LISTS: readonly number[] = [Type.List, Type.LargeList, Type.Map];

/** The library would follow a damaged offset for billions of items. */
function checkLists({ type, length, offsets, children }: ArrowBatch): void {
  if (LISTS.includes(type.typeId)) {
    for (let row = 0; row < length; row++) {
      const isInside = 0 <= offsets[row] && offsets[row] <= offsets[row + 1] && offsets[row + 1] <= children[0].length;
      if (!isInside) throw new Error('a list lies outside its column');
    }
  }
  children?.forEach(checkLists);
}

function decode(batch: ArrowBatch, type: ColumnType): ColumnData {
  const stored = batch.type;
  checkLists(batch);
  const cells = (): unknown[] => batch.slice(0, batch.length) as unknown[];
  if (stored.typeId === Type.Bool) return readBooleans(batch);
  if (stored.typeId === Type.Timestamp)
    return { type: 'time', values: readTimestamps(batch), zone: zoneOfType(stored) };
  if (stored.typeId === Type.Utf8 || stored.typeId === Type.LargeUtf8) return readText(batch);
  if (type === 'text') return textData(Array.from(cells(), (cell) => cell?.toString()));
  if (type === 'any') return { type, values: Array.from(cells(), plainValue) };
  if (type === 'boolean') return { type, values: Int8Array.from(cells(), (cell) => Number(cell ?? -1)) };
  if (stored.typeId === Type.Duration || stored.typeId === Type.Time) {
    return { type, values: readNumbers(batch).map((ticks) => ticks / 1000 ** stored.unit) };
  }
  const isDirect = stored.typeId === Type.Int || (stored.typeId === Type.Float && stored.precision > 0);
  return {
    type,
    values: isDirect ? readNumbers(batch) : Float64Array.from(cells(), (cell) => Number(cell ?? Number.NaN)),
  };
}

/** The columns of a table with one batch. */
export function foreignColumns(
  file: FileStatus,
  table: Table,
  longIntegers: readonly string[],
  batchAt: BatchAt,
): Map<string, Column | null> {
  const columns = new Map<string, Column | null>();
  const overlong: string[] = [];
  declaredColumns(table, longIntegers).forEach(([name, type], index) => {
    const batch = batchAt(index, name);
    if (batch.length !== table.numRows) throw damaged(file, 'its columns differ in length');
    if (type === 'number' && isInt64(batch) && hasLongIntegers(readNumbers(batch))) overlong.push(name);
    const load = (): ColumnData => {
      try {
        return decode(batchAt(index, name), type as ColumnType);
      } catch (error) {
        throw damaged(file, error);
      }
    };
    columns.set(name, type && Column.lazy(type, batch.length, load));
  });
  if (overlong.length > 0) throw new Replan(overlong);
  return columns;
}
