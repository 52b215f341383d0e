import { Column } from './column';
import type { ColumnData } from './column-data';
import { Frame } from './frame';
import type { Items } from './items';
import { KeyVal } from './keyval';
import { compactText, withValues } from './select-rows';

/** A `Column`, `Frame` or `KeyVal` as plain data, which structured cloning can copy. */
export type Portable = PortableItems | { kind: 'keyval'; keys: PortableItems | null; values: PortableItems };

export type PortableItems =
  | { kind: 'column'; data: ColumnData }
  | { kind: 'frame'; names: readonly string[]; data: ColumnData[]; numRows: number; notes: readonly string[] };

/** Without what the column only shares: the rest of a dictionary, or of the buffer that it is a view on. */
function ownData({ data }: Column): ColumnData {
  if (data.type === 'text') return compactText(data);
  if (data.type === 'any' || data.values.byteLength === data.values.buffer.byteLength) return data;
  return withValues(data, data.values.slice());
}

export function itemsToPortable(items: Items, dataOf: (column: Column) => ColumnData = ownData): PortableItems {
  if (items instanceof Column) return { kind: 'column', data: dataOf(items) };
  const { columns: names, numRows, notes } = items;
  return { kind: 'frame', names, data: items.vectors.map(dataOf), numRows, notes };
}

export function itemsFromPortable(portable: PortableItems): Items {
  if (portable.kind === 'column') return Column.of(portable.data);
  return new Frame(portable.names, portable.data.map(Column.of), portable.numRows, portable.notes);
}

export function toPortable(value: Items | KeyVal): Portable {
  if (!(value instanceof KeyVal)) return itemsToPortable(value);
  const keys = value.keyItems;
  return { kind: 'keyval', keys: keys && itemsToPortable(keys), values: itemsToPortable(value.valueItems) };
}

export function fromPortable(portable: Portable): Items | KeyVal {
  if (portable.kind !== 'keyval') return itemsFromPortable(portable);
  return KeyVal.of(portable.keys && itemsFromPortable(portable.keys), itemsFromPortable(portable.values));
}
