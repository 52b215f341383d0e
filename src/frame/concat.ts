import { TsmrError } from '../common/errors';
import { Column } from './column';
import { type ColumnData, type ColumnType, isAllMissing, missingData, type TextData, valuesOf } from './column-data';
import { DictionaryBuilder } from './dictionary';
import { Frame, indexOfName } from './frame';
import { asCompoundKeys, type Items, itemsToArray } from './items';
import { KeyVal } from './keyval';
import { Recoder, withValues } from './select-rows';

export function totalLength(parts: readonly { length: number }[]): number {
  return parts.reduce((total, part) => total + part.length, 0);
}

// A part with nothing but missing values says nothing about the type, least of all `number`, which is the default.
function commonType(parts: readonly Column[]): ColumnType {
  if (parts.every((part) => part.type === parts[0].type)) return parts[0].type;
  const types = new Set(parts.filter((part) => !isAllMissing(part.data)).map((part) => part.type));
  return types.size > 1 ? 'any' : ([...types][0] ?? (parts.find((part) => part.type !== 'number') as Column).type);
}

function concatText(parts: readonly TextData[], length: number): TextData {
  const builder = new DictionaryBuilder();
  const values = new Int32Array(length);
  const rows = new Map<readonly string[], number>();
  for (const { dictionary, values } of parts) rows.set(dictionary, (rows.get(dictionary) ?? 0) + values.length);
  const recode = (text: string): number => builder.codeOf(text);
  const recoders = new Map(
    [...rows].map(([dictionary, count]) => [dictionary, new Recoder(dictionary, count, recode)]),
  );
  let at = 0;
  for (const part of parts) {
    recoders.get(part.dictionary)?.write(part.values, values, at);
    at += part.values.length;
  }
  return { type: 'text', values, dictionary: builder.dictionary };
}

function concatData(columns: readonly Column[], type: ColumnType, length: number): ColumnData {
  if (type === 'any') return { type, values: columns.flatMap((column) => valuesOf(column.data)) };
  const parts = columns.map((column) => (column.type === type ? column.data : missingData(type, column.length)));
  const [first] = parts;
  if (first.type === 'text' && parts.some((part) => (part as TextData).dictionary !== first.dictionary)) {
    return concatText(parts as TextData[], length);
  }
  const values = new (first.values.constructor as new (length: number) => Float64Array)(length);
  let at = 0;
  for (const part of parts) {
    values.set(part.values as Float64Array, at);
    at += part.values.length;
  }
  return withValues(first, values);
}

/** Values are never coerced: columns of different types give one of type `any`. */
export function concatColumns(parts: readonly Column[]): Column {
  if (parts.length <= 1) return parts[0] ?? Column.from([]);
  const type = commonType(parts);
  const length = totalLength(parts);
  return Column.lazy(type, length, () => concatData(parts, type, length));
}

/** Columns are matched by name, and one that a frame lacks is missing there. */
export function concatFrames(parts: readonly Frame[]): Frame {
  if (parts.length === 1) return parts[0];
  const layouts = [...new Set(parts.map((part) => part.columns))];
  const names = layouts.length === 1 ? layouts[0] : [...new Set(layouts.flat())];
  const vectors = names.map((name) =>
    concatColumns(
      parts.map((part) => part.vectors[indexOfName(part.columns, name)] ?? Column.missing('number', part.numRows)),
    ),
  );
  return new Frame(names, vectors, totalLength(parts), [...new Set(parts.flatMap((part) => part.notes))]);
}

function withoutEmpty<Part extends { length: number }>(parts: readonly Part[]): readonly Part[] {
  const filled = parts.filter((part) => part.length > 0);
  return filled.length > 0 ? filled : parts.slice(0, 1);
}

function concatAsObjects(parts: readonly Items[]): Column {
  return Column.from(parts.flatMap(itemsToArray));
}

/** Frames among columns become objects, a row each. */
export function concatItems(allParts: readonly Items[]): Items {
  const parts = withoutEmpty(allParts);
  if (parts.every((part) => part instanceof Column)) return concatColumns(parts);
  return parts.every((part) => part instanceof Frame) ? concatFrames(parts) : concatAsObjects(parts);
}

/** Unlike values, keys with different fields are not filled up to match, which could make distinct keys equal. */
export function concatKeys(allParts: readonly Items[]): Items {
  const parts = withoutEmpty(allParts);
  const keys = concatItems(parts);
  const filledUp = keys instanceof Frame && parts.some((part) => (part as Frame).columns.length < keys.columns.length);
  return asCompoundKeys(filledUp ? concatAsObjects(parts) : keys);
}

/** Joins batches in order, like rmr2's `c.keyval`. `null` is an empty batch. Values keep their types. */
export function concatKeyvals(...batches: (KeyVal | null | readonly (KeyVal | null)[])[]): KeyVal {
  const given = batches.flat().filter((batch) => batch !== null && batch !== undefined);
  if (!given.every((batch) => batch instanceof KeyVal)) {
    throw new TsmrError('BAD_ARGUMENT', 'concatKeyvals joins batches. Make each one with keyval(keys, values).');
  }
  const parts = withoutEmpty(given);
  if (parts.length <= 1) return parts[0] ?? KeyVal.empty();
  const values = concatItems(parts.map((part) => part.valueItems));
  const keyed = parts.map((part) => part.keyItems);
  if (keyed.every((keys) => keys === null)) {
    return parts.every((part) => part.hasNullKey) ? KeyVal.underNullKey(values) : KeyVal.of(null, values);
  }
  if (parts.some((part, index) => !keyed[index] && !part.hasNullKey)) {
    throw new TsmrError(
      'BAD_ARGUMENT',
      'Pairs with keys cannot be mixed with values without. Give all a key, or none.',
    );
  }
  return KeyVal.of(
    concatKeys(parts.map((part, index) => keyed[index] ?? Column.missing('number', part.length))),
    values,
  );
}
