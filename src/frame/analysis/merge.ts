import { TsmrError } from '../../common/errors';
import { badOption, checkChoice, checkOptionNames } from '../../common/options';
import type { Column } from '../column';
import { isAllMissing } from '../column-data';
import { concatColumns } from '../concat';
import { Frame } from '../frame';
import { groupRows } from '../group';
import { type Outer, pairRows } from '../join';
import { lookUpInPlace, NO_ROW } from '../select-rows';
import { frameOf } from './columns';

export interface MergeOptions {
  /** The key columns. By default, those that both frames have. */
  readonly on?: string | readonly string[];
  /** With `rightOn`, for keys that are named differently on the two sides. */
  readonly leftOn?: string | readonly string[];
  readonly rightOn?: string | readonly string[];
  /** Which unmatched rows to keep: none (`'inner'`, the default), those of one side, or all (`'outer'`). */
  readonly how?: 'inner' | 'left' | 'right' | 'outer';
  /** For other columns that both frames have. `['_x', '_y']` by default. */
  readonly suffixes?: readonly [string, string];
}

const LOOKUP_RATIO = 8;
const OUTER: Record<string, Outer | undefined> = { inner: undefined, left: 'left', right: 'right', outer: 'full' };

function keyNames(left: Frame, right: Frame, { on, leftOn = on, rightOn = on }: MergeOptions): [string[], string[]] {
  const shared = left.columns.filter((name) => right.columns.includes(name));
  const isDefault = leftOn === undefined && rightOn === undefined;
  const [leftKeys, rightKeys] = [leftOn, rightOn].map((names) => (isDefault ? shared : [names ?? []].flat()));
  if (leftKeys.length > 0 && leftKeys.length === rightKeys.length) return [leftKeys, rightKeys];
  throw new TsmrError(
    'BAD_ARGUMENT',
    'merge needs key columns: name them with `on`, or as many in `leftOn` as in `rightOn`.',
  );
}

/** The number 7 never equals the text '7', so such a join would match nothing without a word. */
function checkComparable(name: string, left: Column, right: Column): void {
  if (left.type === right.type || [left, right].some(({ type, data }) => type === 'any' || isAllMissing(data))) return;
  throw new TsmrError(
    'BAD_ARGUMENT',
    `The key '${name}' is of type ${left.type} on the left and ${right.type} on the right, so no rows can match. ` +
      'Convert one with addColumn, or name its type with the `types` option when reading.',
  );
}

/** The usual join, of many rows with a short table that has each key once: only the distinct keys need pairing. */
function lookUp(left: Frame, right: Frame): Int32Array | null {
  if (right.numRows * LOOKUP_RATIO > left.numRows) return null;
  const { ids, firstRows } = groupRows(left);
  const matches = pairRows(left.take(firstRows), right, 'left').right;
  if (matches.length > firstRows.length) return null;
  return lookUpInPlace(ids, matches);
}

/** `left` is `null` when every left row occurs once, in order. */
function pairsOf(left: Frame, right: Frame, outer: Outer | undefined): { left: Int32Array | null; right: Int32Array } {
  const found = outer === undefined || outer === 'left' ? lookUp(left, right) : null;
  if (found && (outer === 'left' || !found.includes(NO_ROW))) return { left: null, right: found };
  if (outer !== 'right') return pairRows(left, right, outer);
  const swapped = pairRows(right, left, 'left');
  return { left: swapped.right, right: swapped.left };
}

/** @internal */
export function merge(left: Frame, right: Frame, options: MergeOptions): Frame {
  checkOptionNames('merge', options, ['on', 'leftOn', 'rightOn', 'how', 'suffixes']);
  checkChoice('how', options.how, Object.keys(OUTER));
  const { how = 'inner', suffixes = ['_x', '_y'] } = options;
  if (!Array.isArray(suffixes) || suffixes.length !== 2) throw badOption('suffixes', suffixes, 'two strings');
  const [leftKeys, rightKeys] = keyNames(left, right, options);
  for (const [at, name] of leftKeys.entries()) checkComparable(name, left.col(name), right.col(rightKeys[at]));
  const keysOf = (frame: Frame, names: string[]): Frame =>
    new Frame(
      Object.keys(names),
      names.map((name) => frame.col(name)),
    );
  const pairs = pairsOf(keysOf(left, leftKeys), keysOf(right, rightKeys), OUTER[how]);

  const joint = leftKeys.filter((name, at) => name === rightKeys[at]);
  const rest = right.drop(joint);
  const eitherRow =
    how === 'right' || how === 'outer'
      ? pairs.left?.map((row, at) => (row < 0 ? left.numRows + pairs.right[at] : row))
      : null;
  const leftVectors = left.vectors.map((column, index) => {
    const name = left.columns[index];
    if (eitherRow && joint.includes(name)) return concatColumns([column, right.col(name)]).take(eitherRow);
    return pairs.left ? column.take(pairs.left) : column;
  });
  const apart = (frame: Frame, other: Frame, suffix: string): string[] =>
    frame.columns.map((name) => (other.columns.includes(name) ? name + suffix : name));
  return frameOf(
    [...apart(left, rest, suffixes[0]), ...apart(rest, left, suffixes[1])],
    [...leftVectors, ...rest.take(pairs.right).vectors],
    pairs.right.length,
    [...new Set([...left.notes, ...right.notes])],
  );
}
