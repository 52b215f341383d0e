import { TsmrError } from '../common/errors';
import { Column } from './column';
import { type ColumnData, type ColumnType, isAllMissing, missingData, type TextData, valuesOf } from './column-data';
import { Frame, indexOfName } from './frame';
import { asCompoundKeys, type Items, itemsToArray } from './items';
import { KeyVal } from './keyval';
import { positionsIn } from './order';
import { takeData, withValues } from './select-rows';
import { concatText } from './text-data';

export function totalLength(parts: readonly { length: number }[]): number {
  return parts.reduce((total, part) => total + part.length, 0);
}

// A part with nothing but missing values says nothing about the type, least of all `number`, which is the default.
function commonType(parts: readonly Column[]): ColumnType {
  if (parts.every((part) => part.type === parts[0].type)) return parts[0].type;
  const types = new Set(parts.filter((part) => !isAllMissing(part.data)).map((part) => part.type));
  return types.size > 1 ? 'any' : ([...types][0] ?? (parts.find((part) => part.type !== 'number') as Column).type);
}

/** Where each row goes, when the rows are to be rearranged in the same pass that joins them. */
type Positions = Int32Array | undefined;

// Doubles have a loop of their own because a loop that sees every kind of array runs several times slower.
// The length is read once, since V8's middle tier would call for it on every turn.
export function placeNumbers(from: Float64Array, positions: Int32Array, into: Float64Array): void {
  for (let row = 0, rows = from.length; row < rows; row++) into[positions[row]] = from[row];
}

function placeCodes(from: Int32Array, positions: Int32Array, into: Int32Array): void {
  for (let row = 0, rows = from.length; row < rows; row++) into[positions[row]] = from[row];
}

function joinStorage(parts: readonly ColumnData[], length: number, positions: Positions): ColumnData {
  const values = new (parts[0].values.constructor as new (length: number) => Float64Array)(length);
  const place = (values instanceof Float64Array ? placeNumbers : placeCodes) as typeof placeNumbers;
  let at = 0;
  for (const part of parts) {
    if (positions) place(part.values as Float64Array, positions.subarray(at), values);
    else values.set(part.values as Float64Array, at);
    at += part.values.length;
  }
  return withValues(parts.find((part) => part.type === 'time' && part.zone) ?? parts[0], values);
}

function concatData(columns: readonly Column[], type: ColumnType, length: number, positions: Positions): ColumnData {
  if (type === 'any') {
    const joined: ColumnData = { type, values: columns.flatMap((column) => valuesOf(column.data)) };
    return positions ? takeData(joined, positionsIn(positions)) : joined;
  }
  const parts = columns.map((column) => (column.type === type ? column.data : missingData(type, column.length)));
  const [first] = parts;
  if (first.type === 'text' && parts.some((part) => (part as TextData).dictionary !== first.dictionary)) {
    const joined = concatText(parts as TextData[], length);
    return positions ? joinStorage([joined], length, positions) : joined;
  }
  return joinStorage(parts, length, positions);
}

/** Values are never coerced: columns of different types give one of type `any`. */
export function concatColumns(parts: readonly Column[], positions?: Int32Array): Column {
  if (parts.length === 0 || (parts.length === 1 && !positions)) return parts[0] ?? Column.from([]);
  const type = commonType(parts);
  const length = totalLength(parts);
  return Column.lazy(type, length, () => concatData(parts, type, length, positions));
}

/** Columns are matched by name, and one that a frame lacks is missing there. */
export function concatFrames(parts: readonly Frame[], positions?: Int32Array): Frame {
  if (parts.length === 1 && !positions) return parts[0];
  const layouts = [...new Set(parts.map((part) => part.columns))];
  const names = layouts.length === 1 ? layouts[0] : [...new Set(layouts.flat())];
  const vectors = names.map((name) =>
    concatColumns(
      parts.map((part) => part.vectors[indexOfName(part.columns, name)] ?? Column.missing('number', part.numRows)),
      positions,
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
export function concatItems(allParts: readonly Items[], positions?: Int32Array): Items {
  const parts = withoutEmpty(allParts);
  if (parts.every((part) => part instanceof Frame) && parts.length > 0) return concatFrames(parts, positions);
  return concatColumns(parts.every((part) => part instanceof Column) ? parts : [concatAsObjects(parts)], positions);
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
