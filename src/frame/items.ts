import { type Cell, Column } from './column';
import { isPlainObject, typeOfValue, valueAt } from './column-data';
import { isDanfoFrame } from './danfo';
import { Frame } from './frame';
import { asColumn, isColumnLike } from './frame-source';

/** One side of a batch of pairs: an item is a value of a column, or a row of a frame. */
export type Items = Column | Frame;

export function isMany(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return value instanceof Frame || isColumnLike(value) || isDanfoFrame(value);
}

/** The items in `value`, or `null` when it is one item and not many. */
export function asItems(value: unknown): Items | null {
  if (value instanceof Frame) return value;
  return isDanfoFrame(value) ? Frame.from(value) : asColumn(value);
}

export function columnsIn(items: Items): readonly Column[] {
  return items instanceof Frame ? items.vectors : [items];
}

/** A plain value, or for a frame a plain object. */
export function itemAt(items: Items, row: number): Cell {
  if (items instanceof Column) return valueAt(items.data, row);
  return Object.fromEntries(items.columns.map((name, index) => [name, valueAt(items.vectors[index].data, row)]));
}

export function itemsToArray(items: Items): Cell[] {
  return items instanceof Frame ? items.toObjects() : items.toArray();
}

/** What a map or reduce receives: a frame, a typed array of numbers, or a plain array. */
export function toContainer(items: Items): Frame | Float64Array | Cell[] {
  if (items instanceof Frame) return items;
  // The values of one key may all be numbers although their batch was mixed, and that must not show.
  const isMixed = items.type === 'any' && items.length > 0 && typeOfValue(items.get(0)) !== 'any';
  return (isMixed ? Column.from(items.toArray()) : items).toContainer();
}

/** Plain objects that all have the same fields are the rows of a compound key. */
export function asCompoundKeys(keys: Items): Items {
  if (keys instanceof Frame || keys.type !== 'any' || keys.length === 0) return keys;
  const rows = keys.data.values as readonly unknown[];
  if (!isPlainObject(rows[0])) return keys;
  const names = Object.keys(rows[0]);
  const fits = (row: unknown): boolean =>
    isPlainObject(row) && Object.keys(row).length === names.length && names.every((name) => Object.hasOwn(row, name));
  return rows.every(fits) ? Frame.from(rows as object[]) : keys;
}
