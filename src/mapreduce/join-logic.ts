import { TsmrError } from '../common/errors';
import { Column } from '../frame/column';
import { concatFrames } from '../frame/concat';
import { Frame, indexOfName } from '../frame/frame';
import { type Items, toContainer } from '../frame/items';
import { keepsUnmatched, type Outer, pairGroups } from '../frame/join';
import { KeyVal } from '../frame/keyval';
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

/** The rows of one side, and their groups. */
function rowsOfSide(isRight: Int8Array, ids: Int32Array, side: Side): { rows: Int32Array; ids: Int32Array } {
  const wanted = SIDES.indexOf(side);
  const [rows, sideIds] = [new Int32Array(ids.length), new Int32Array(ids.length)];
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    if (isRight[row] !== wanted) continue;
    rows[count] = row;
    sideIds[count++] = ids[row];
  }
  return { rows: rows.subarray(0, count), ids: sideIds.subarray(0, count) };
}

interface JoinGroups extends Groups {
  readonly isRight: Int8Array;
  readonly left: Items;
  readonly right: Items;
}

function* everyCombination(groups: JoinGroups, outer: Outer | undefined): Generator<KeyVal> {
  const ids = groupIds(groups);
  const [left, right] = SIDES.map((side) => rowsOfSide(groups.isRight, ids, side));
  const pairs = pairGroups(left.ids, right.ids, groups.keys.length, outer);
  const [leftValues, rightValues] = [
    suffixed(groups.left.take(left.rows), 'l'),
    suffixed(groups.right.take(right.rows), 'r'),
  ];
  const names = [...leftValues.columns, ...rightValues.columns];
  for (let start = 0; start < pairs.left.length; start += ROWS_PER_BATCH) {
    const leftRows = pairs.left.subarray(start, start + ROWS_PER_BATCH);
    const rightRows = pairs.right.subarray(start, start + ROWS_PER_BATCH);
    const keyRows = new Int32Array(leftRows.length);
    for (let at = 0; at < keyRows.length; at++) {
      keyRows[at] = leftRows[at] < 0 ? right.ids[rightRows[at]] : left.ids[leftRows[at]];
    }
    const vectors = [...leftValues.take(leftRows).vectors, ...rightValues.take(rightRows).vectors];
    yield KeyVal.of(groups.keys.take(keyRows), new Frame(names, vectors, keyRows.length));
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
