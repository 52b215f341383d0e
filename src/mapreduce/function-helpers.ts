import { types } from 'node:util';
import { badOption } from '../common/options';
import type { Cell } from '../frame/column';
import { toContainer } from '../frame/items';
import { type KeyVal, keyval } from '../frame/keyval';
import { byFirstAppearance, regroup } from '../job/shuffle/groups';

type Step = (input: Cell) => unknown;

/**
 * Makes a map or reduce of two functions, one for the keys and one for the values. A single function gets the whole
 * batch, as in rmr2.
 */
export function toMap(first: Step, second?: Step): (keys: Cell, values: Cell) => unknown {
  if (second) return (keys, values) => keyval(first(keys), second(values));
  return (keys, values) => first(keyval(keys, values));
}

/** The same as `toMap`. */
export function toReduce(first: Step, second?: Step): (key: Cell, values: Cell) => unknown {
  return toMap(first, second);
}

/** The distinct keys, in order of first appearance, each with all its values as one item. For a vectorized reduce. */
export function splitByKey(keys: unknown, values: unknown): KeyVal {
  const batch = keyval(keys, values);
  if (!batch.keyItems) throw badOption('keys', keys, 'an array, a Column or a frame');
  const groups = regroup([{ keys: batch.keyItems, offsets: null, values: batch.valueItems }], byFirstAppearance);
  const { offsets } = groups;
  const lists = Array.from({ length: groups.keys.length }, (_, at) =>
    toContainer(groups.values.slice(offsets[at], offsets[at + 1])),
  );
  return keyval(groups.keys, lists);
}

function sumOf(vector: unknown): number {
  if (!Array.isArray(vector) && !types.isTypedArray(vector)) throw badOption('vsum', vector, 'given arrays of numbers');
  let sum = 0;
  for (const value of vector as Iterable<unknown>) {
    if (value !== null && typeof value !== 'number') throw badOption('vsum', value, 'given numbers');
    sum += value ?? Number.NaN;
  }
  return sum;
}

/** The sum of each vector. An empty one gives 0, and one with a missing value gives `NaN`. */
export function vsum(vectors: readonly ArrayLike<number | null>[]): number[] {
  if (!Array.isArray(vectors)) throw badOption('vsum', vectors, 'given an array of vectors');
  return vectors.map(sumOf);
}
