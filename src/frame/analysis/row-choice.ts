import { TsmrError } from '../../common/errors';
import { badOption, checkInteger, checkOptionNames } from '../../common/options';
import type { Items } from '../items';
import { columnsIn } from '../items';
import { sortOrder } from '../order';
import { rowNumbers } from '../sort-numbers';

export interface SortOptions {
  /** `true` by default. An array gives a direction for each column. */
  readonly ascending?: boolean | readonly boolean[];
}

export interface SampleOptions {
  /** The same seed picks the same rows. By default, each call differs. */
  readonly seed?: number;
  /** Whether a row may be picked more than once. */
  readonly replace?: boolean;
}

/** @internal */
export function sortedRows(keys: Items, options: SortOptions): Int32Array {
  checkOptionNames('sortValues', options, ['ascending']);
  const { length } = columnsIn(keys);
  const { ascending = true } = options;
  const directions = Array.isArray(ascending) ? ascending : Array(length).fill(ascending);
  if (directions.length !== length || directions.some((direction) => typeof direction !== 'boolean')) {
    throw badOption('ascending', ascending, `true, false, or one of them for each of the ${length} columns`);
  }
  return sortOrder(
    keys,
    directions.map((isAscending) => !isAscending),
  );
}

/** @internal In random order, by the first steps of a Fisher-Yates shuffle. */
export function sampledRows(length: number, count: number, options: SampleOptions): Int32Array {
  checkOptionNames('sample', options, ['seed', 'replace']);
  checkInteger('count', count ?? null, 0);
  checkInteger('seed', options.seed, 0, 2 ** 32 - 1);
  if (count > length && (!options.replace || length === 0)) {
    throw new TsmrError('BAD_ARGUMENT', `Cannot sample ${count} of ${length} rows. Ask for fewer, or set \`replace\`.`);
  }
  const { uniformInt } =
    require('pure-rand/distribution/uniformInt') as typeof import('pure-rand/distribution/uniformInt');
  const { mersenne } = require('pure-rand/generator/mersenne') as typeof import('pure-rand/generator/mersenne');
  const random = mersenne(options.seed ?? Math.floor(Math.random() * 2 ** 32));
  if (options.replace) return new Int32Array(count).map(() => uniformInt(random, 0, length - 1));
  // Fresh zeroed memory costs nothing until it is touched, so a small sample of many rows stays cheap.
  const movedAfter = new Int32Array(length);
  return rowNumbers(count).map((at) => {
    const other = uniformInt(random, at, length - 1);
    const picked = (movedAfter[other] || other + 1) - 1;
    movedAfter[other] = movedAfter[at] || at + 1;
    return picked;
  });
}
