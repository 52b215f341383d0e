import type { Column } from './column';
import { groupRows } from './group';
import { columnsIn, type Items } from './items';
import { fieldsOf, KEY_KINDS, keyKind } from './key-identity';
import { lookUpInPlace, takeNumbers } from './select-rows';
import { orderOfNumbers, rowNumbers } from './sort-numbers';
import { compareText, orderOfText } from './sort-text';
import { trimText } from './text-data';

function compareLists(a: ArrayLike<unknown>, b: ArrayLike<unknown>): number {
  for (let at = 0; at < Math.min(a.length, b.length); at++) {
    const order = compareKeys(a[at], b[at]);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

/** A total order over keys of any kind. Objects compare field by field, in name order. Missing is last. */
export function compareKeys(a: unknown, b: unknown): number {
  const kind = keyKind(a);
  if (kind !== keyKind(b)) return KEY_KINDS.indexOf(kind) - KEY_KINDS.indexOf(keyKind(b));
  if (kind === 'text') return compareText(a as string, b as string);
  if (kind === 'list') return compareLists(a as unknown[], b as unknown[]);
  if (kind === 'record') return compareLists(fieldsOf(a).flat(), fieldsOf(b).flat());
  return kind === 'missing' ? 0 : Number((a as number) > (b as number)) - Number((a as number) < (b as number));
}

/** The inverse of a permutation: where each row stands in `order`. */
export function positionsIn(order: Int32Array): Int32Array {
  const positions = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) positions[order[at]] = at;
  return positions;
}

function ranksOfCodes(codes: Int32Array, order: Int32Array): Float64Array {
  const positions = positionsIn(order);
  const ranks = new Float64Array(codes.length);
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] < 0) ranks[row] = Number.NaN;
    else ranks[row] = positions[codes[row]];
  }
  return ranks;
}

/** Numbers that sort as the column's values do. */
function sortKeys(column: Column): Float64Array {
  const data = column.distinctData;
  if (data.type === 'text') {
    const { values, dictionary } = trimText(data);
    return ranksOfCodes(values, orderOfText(dictionary));
  }
  if (data.type !== 'any') return column.numbers();
  const { ids, firstRows } = groupRows(column);
  const order = rowNumbers(firstRows.length);
  order.sort((a, b) => compareKeys(data.values[firstRows[a]], data.values[firstRows[b]]));
  return ranksOfCodes(
    ids.map((id, row) => (data.values[row] === null ? -1 : id)),
    order,
  );
}

function negated(keys: Float64Array): Float64Array {
  const opposites = new Float64Array(keys.length);
  for (let row = 0; row < keys.length; row++) opposites[row] = -keys[row];
  return opposites;
}

/** The rows in sorted order, column by column: stable, text by code point, missing last in either direction. */
export function sortOrder(items: Items, descending: readonly boolean[] = []): Int32Array {
  const order = columnsIn(items).reduceRight((rows: Int32Array | null, column, index): Int32Array => {
    const ascending = sortKeys(column);
    const keys = descending[index] ? negated(ascending) : ascending;
    if (!rows) return orderOfNumbers(keys);
    const refined = orderOfNumbers(takeNumbers(keys, rows));
    return lookUpInPlace(refined, rows);
  }, null);
  return order ?? rowNumbers(items.length);
}
