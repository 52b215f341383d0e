import { Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { KeyVal } from '../../frame/keyval';
import type { Program, TaskContext, TaskLogic } from '../../job/logic';
import type { Roles } from '../roles/roles';
import { devicesOf, signalOf, timesOf } from '../roles/rows';
import { type Codes, SentinelWatch } from '../sentinels/watch';
import { Accumulator, type Shape } from './accumulator';
import { GroupIndex } from './group-index';
import { pack } from './task-moments';

export interface MomentsArgs {
  readonly roles: Roles;
  readonly shape: Shape;
  readonly codes: Codes;
  /**
   * Set for a second run that sketches along the rows. For each task that is needed, and each of its groups in
   * order of appearance, the number of rows that the group had in earlier tasks.
   */
  readonly positions?: readonly (readonly number[] | null)[];
}

const TASK_BYTES = { least: 2 ** 26, most: 2 ** 30 };
/** Memory is checked this often, so that one large chunk of new groups cannot exhaust it. */
const ROWS_AT_ONCE = 4096;

export function momentsProgram(args: MomentsArgs): Program<MomentsArgs> {
  return { module: __filename, name: momentsLogic.name, args };
}

/** Emits its `TaskMoments`, packed. */
export function momentsLogic({ roles, shape, codes, positions }: MomentsArgs, context: TaskContext): TaskLogic {
  const before = positions?.[context.task];
  if (positions && !before) return { map: () => null };
  const isTimed = roles.time.length > 0 && !positions;
  const accumulator = new Accumulator(shape, isTimed ? 'time' : 'rows');
  const mostBytes = Math.min(TASK_BYTES.most, Math.max(TASK_BYTES.least, context.memoryLimit));
  const index = new GroupIndex((group) => accumulator.newGroup(before?.[group]));
  const watch = new SentinelWatch(codes);
  let fits = true;
  return {
    map(chunk: KeyVal): null {
      const all = chunk.toFrame();
      for (let start = 0; start < all.numRows && fits; start += ROWS_AT_ONCE) {
        const frame: Frame = all.slice(start, start + ROWS_AT_ONCE);
        const columns = roles.signals.map((name, signal) => watch.clean(signal, signalOf(frame, name)));
        accumulator.add(
          columns,
          isTimed ? timesOf(frame, roles) : null,
          index.groupsOf(devicesOf(frame, roles, context.file)),
        );
        fits = accumulator.bytesInUse <= mostBytes;
      }
      return null;
    },
    finishMap(): KeyVal {
      const trailer = { task: context.task, keys: Column.from(index.keys), extremes: watch.extremes() };
      const packed = fits ? pack(accumulator, index.groups, trailer) : pack(accumulator, [], null);
      return KeyVal.of(null, Column.ofNumbers(packed));
    },
    keepsNoChunk: true,
    dispose: () => accumulator.release(),
  };
}
