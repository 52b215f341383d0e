import { TsmrError } from '../../common/errors';
import { Column } from '../../frame/column';
import { type ColumnData, type ColumnType, inZone } from '../../frame/column-data';
import { Frame } from '../../frame/frame';
import { columnsIn, type Items } from '../../frame/items';
import { KeyVal } from '../../frame/keyval';
import { columnsOfBatch } from '../batch-size';

export const METADATA_KEY = 'tsmr';
export const VERSION = 1;

/** How one side of a batch is put together from Arrow fields. */
interface Side {
  /** `null` for plain items. */
  readonly names: readonly string[] | null;
  readonly fields: readonly string[];
  readonly types: readonly ColumnType[];
  /** Of the times that were read in one. An Arrow field cannot hold them all: Polars refuses an offset of +05:30. */
  readonly zones?: readonly (string | null)[];
}

export interface Layout {
  readonly keys: Side | null;
  readonly values: Side;
}

/** Stored as JSON in the schema. A batch that is not laid out like the first carries a `Layout` of its own. */
export interface Header {
  readonly version: number;
  readonly sortedByKey: boolean;
  /** One for each field. */
  readonly encodings: readonly string[];
  readonly layout: Layout;
}

function sideOf(items: Items, plainName: string, taken: Set<string>): Side {
  const names = items instanceof Frame ? items.columns : null;
  const fields = (names ?? [plainName]).map((name) => {
    let field = name;
    while (taken.has(field)) field = `key.${field}`;
    taken.add(field);
    return field;
  });
  const columns = columnsIn(items);
  const zones = columns.map(({ data }) => (data.type === 'time' && data.zone) || null);
  return { names, fields, types: columns.map(({ type }) => type), zones: zones.some(Boolean) ? zones : undefined };
}

export function layoutOf({ keyItems, valueItems }: KeyVal): Layout {
  const taken = new Set<string>();
  const values = sideOf(valueItems, 'value', taken);
  return { keys: keyItems && sideOf(keyItems, 'key', taken), values };
}

export function columnsByField(batch: KeyVal, { keys, values }: Layout): Map<string, Column> {
  const columns = columnsOfBatch(batch);
  return new Map([...(keys?.fields ?? []), ...values.fields].map((field, index) => [field, columns[index]]));
}

export function assemble(
  layout: Layout,
  length: number,
  dataOf: (field: string, type: ColumnType) => ColumnData,
): KeyVal {
  const itemsOf = ({ names, fields, types, zones }: Side): Items => {
    const columns = types.map((type, index) =>
      Column.lazy(type, length, () => inZone(dataOf(fields[index], type), zones?.[index] ?? undefined)),
    );
    return names ? new Frame(names, columns, length) : columns[0];
  };
  return KeyVal.of(layout.keys && itemsOf(layout.keys), itemsOf(layout.values));
}

/** `null` for a file that another tool wrote. */
export function parseHeader(json: string | undefined, path: string): Header | null {
  const header: Header | null = json === undefined ? null : JSON.parse(json);
  if (header === null || header.version === VERSION) return header;
  throw new TsmrError(
    'BAD_DATA',
    `${path} is in version ${header.version} of the native format, and this tsmr reads version ${VERSION}. Update tsmr.`,
  );
}
