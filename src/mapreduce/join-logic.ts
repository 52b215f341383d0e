import { TsmrError } from '../common/errors';
import { rowsFlagged } from '../frame/analysis/flags';
import { Column } from '../frame/column';
import { concatFrames } from '../frame/concat';
import { Frame, indexOfName } from '../frame/frame';
import { type Items, toContainer } from '../frame/items';
import { keepsUnmatched, type Outer, pairGroups } from '../frame/join';
import { KeyVal } from '../frame/keyval';
import { lookUpInPlace } from '../frame/select-rows';
import type { Groups, TaskContext, TaskLogic } from '../job/logic';
import { groupIds } from '../job/shuffle/groups';
import { Collector } from '../job/task/collector';
import { callMap, restoreFunctions, type UserFunctions } from './user-functions';

// Both sides cross the shuffle in one frame. A column is named for its side: `l.temp` for the left's `temp`, and
// `l` alone when the left's values are plain. Sources are mapped in order, so a key's left rows come first.

const SIDES = ['l', 'r'] as const;
type Side = (typeof SIDES)[number];
const IS_RIGHT = 'isRight';
const ROWS_PER_BATCH = 2 ** 17;

function tagged(values: Items, side: Side): Frame {
  const flag = Column.from([side === 'r']).repeat(values.length);
  if (values instanceof Column) return new Frame([IS_RIGHT, side], [flag, values]);
  return new Frame([IS_RIGHT, ...values.columns.map((name) => `${side}.${name}`)], [flag, ...values.vectors]);
}

/** One side's values under their own names, with all the columns that any task has seen on that side. */
function sideOf(values: Frame, layout: Frame, side: Side): Items {
  const names = layout.columns.filter((name) => name === side || name.startsWith(`${side}.`));
  const vectors = names.map(
    (name) =>
      values.vectors[indexOfName(values.columns, name)] ?? Column.missing(layout.col(name).type, values.numRows),
  );
  if (names.length === 1 && names[0] === side) return vectors[0];
  return new Frame(
    names.map((name) => (name === side ? 'value' : name.slice(2))),
    vectors,
    values.numRows,
  );
}

function suffixed(values: Items, side: Side): Frame {
  const frame = KeyVal.of(null, values).toFrame();
  return new Frame(
    frame.columns.map((name) => `${name}.${side}`),
    frame.vectors,
    frame.numRows,
  );
}

interface JoinGroups extends Groups {
  readonly isRight: Int8Array;
  readonly left: Items;
  readonly right: Items;
}

/** A side's rows in the result, as rows of the whole. */
function composeRows(pairs: Int32Array, rows: Int32Array): Int32Array {
  for (let at = 0; at < pairs.length; at++) if (pairs[at] >= 0) pairs[at] = rows[pairs[at]];
  return pairs;
}

function groupsOfPairs(left: Int32Array, right: Int32Array, ids: Int32Array): Int32Array {
  const groups = new Int32Array(left.length);
  for (let at = 0; at < groups.length; at++) groups[at] = ids[Math.max(left[at], right[at])];
  return groups;
}

function* everyCombination(groups: JoinGroups, outer: Outer | undefined): Generator<KeyVal> {
  const ids = groupIds(groups);
  const [leftRows, rightRows] = [rowsFlagged(groups.isRight, 0), rowsFlagged(groups.isRight, 1)];
  const [leftIds, rightIds] = [leftRows, rightRows].map((rows) => lookUpInPlace(rows.slice(), ids));
  const pairs = pairGroups(leftIds, rightIds, groups.keys.length, outer);
  const [leftValues, rightValues] = [suffixed(groups.left, 'l'), suffixed(groups.right, 'r')];
  const names = [...leftValues.columns, ...rightValues.columns];
  for (let start = 0; start < pairs.left.length; start += ROWS_PER_BATCH) {
    const left = composeRows(pairs.left.subarray(start, start + ROWS_PER_BATCH), leftRows);
    const right = composeRows(pairs.right.subarray(start, start + ROWS_PER_BATCH), rightRows);
    const vectors = [...leftValues.take(left).vectors, ...rightValues.take(right).vectors];
    yield KeyVal.of(groups.keys.take(groupsOfPairs(left, right, ids)), new Frame(names, vectors, left.length));
  }
}

/** The task side of `equijoin`. */
export async function joinLogic(args: UserFunctions & { outer?: Outer }, context: TaskContext): Promise<TaskLogic> {
  const { functions, verify } = await restoreFunctions(args);
  const { outer } = args;
  let layout = new Frame([], []);
  const widenLayout = (values: Items): void => {
    layout = concatFrames([layout, (values as Frame).take(new Int32Array(0))]).materialize();
  };
  const withSides = (groups: Groups): JoinGroups => {
    const values = groups.values as Frame;
    const [left, right] = SIDES.map((side) => sideOf(values, layout, side));
    return { ...groups, left, right, isRight: values.col(IS_RIGHT).data.values as Int8Array };
  };

  const logic: TaskLogic = {
    verify,
    layout: () => layout,
    expectLayout: widenLayout,
    async *map(chunk: KeyVal): AsyncGenerator<KeyVal> {
      const side = SIDES[context.source];
      const option = side === 'l' ? 'mapLeft' : 'mapRight';
      const map = functions[option];
      const emitted = new Collector(Infinity, async () => undefined);
      await emitted.emit(map ? callMap(map, chunk) : chunk);
      for (const { keyItems, valueItems } of emitted.take()) {
        if (!keyItems && valueItems.length === 0) continue;
        if (!keyItems) {
          throw new TsmrError(
            'BAD_ARGUMENT',
            `A join needs keys, and one side has none. Give it some, as in \`${option}: (_, rows) => keyval(rows.col('id'), rows)\`.`,
          );
        }
        const values = tagged(valueItems, side);
        widenLayout(values);
        yield KeyVal.of(keyItems, values);
      }
    },
  };

  const { reduce } = functions;
  if (!reduce) return { ...logic, reduceGroups: (groups) => everyCombination(withSides(groups), outer) };
  return {
    ...logic,
    reduce(key: unknown, values: Items): unknown {
      const isRight = (values as Frame).col(IS_RIGHT).data.values as Int8Array;
      const leftCount = isRight.includes(1) ? isRight.indexOf(1) : values.length;
      const parts = [values.slice(0, leftCount), values.slice(leftCount)] as Frame[];
      const [left, right] = parts.map((part, index) =>
        part.numRows > 0 ? toContainer(sideOf(part, layout, SIDES[index])) : null,
      );
      const isKept = (left && right) || keepsUnmatched(outer, left ? 'left' : 'right');
      return isKept ? reduce(key, left, right) : null;
    },
  };
}
