import { Column } from './column';
import type { ColumnData, TextData } from './column-data';
import { Frame } from './frame';
import type { Items } from './items';
import { KeyVal } from './keyval';
import { withValues } from './select-rows';
import { compactText } from './text-data';
import { TextList } from './text-list';

/** A `Column`, `Frame` or `KeyVal` as plain data, which structured cloning can copy. */
export type Portable = PortableItems | { kind: 'keyval'; keys: PortableItems | null; values: PortableItems };

type PortableData = Exclude<ColumnData, TextData> | { type: 'text'; values: Int32Array; dictionary: string[] };

type PortableItems =
  | { kind: 'column'; data: PortableData }
  | { kind: 'frame'; names: readonly string[]; data: PortableData[]; numRows: number; notes: readonly string[] };

/** Without what the column only shares: the rest of a dictionary, or of the buffer that it is a view on. */
function ownData({ data }: Column): PortableData {
  if (data.type === 'text') {
    const { values, dictionary } = compactText(data);
    return { type: 'text', values, dictionary: dictionary.map(String) };
  }
  if (data.type === 'any' || data.values.byteLength === data.values.buffer.byteLength) return data;
  return withValues(data, data.values.slice()) as PortableData;
}

function columnOf(data: PortableData): Column {
  return Column.of(data.type === 'text' ? { ...data, dictionary: TextList.of(data.dictionary) } : data);
}

function itemsToPortable(items: Items): PortableItems {
  if (items instanceof Column) return { kind: 'column', data: ownData(items) };
  const { columns: names, numRows, notes } = items;
  return { kind: 'frame', names, data: items.vectors.map(ownData), numRows, notes };
}

function itemsFromPortable(portable: PortableItems): Items {
  if (portable.kind === 'column') return columnOf(portable.data);
  return new Frame(portable.names, portable.data.map(columnOf), portable.numRows, portable.notes);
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
