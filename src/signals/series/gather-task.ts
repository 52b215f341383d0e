import { type Cell, Column } from '../../frame/column';
import type { Frame } from '../../frame/frame';
import { groupRows } from '../../frame/group';
import { type Items, itemAt } from '../../frame/items';
import { KeyVal } from '../../frame/keyval';
import { rowNumbers } from '../../frame/sort-numbers';
import { loadModule } from '../../job/closure/modules';
import type { Program, TaskContext, TaskLogic } from '../../job/logic';
import type { Roles } from '../roles/roles';
import { devicesOf } from '../roles/rows';
import { type Codes, type Extremes, SentinelWatch } from '../sentinels/watch';
import { deviceName, readingsIn, seriesOf } from './device-series';
import type { Alignment, Series } from './series';

/** What an analysis's `Program` names. Its results are plain data, and `null` is none. */
export type Analysis<Args, Result> = (args: Args, context: TaskContext) => (series: Series) => Result | null;

export interface GatherArgs {
  readonly roles: Roles;
  readonly align: Alignment;
  readonly codes: Codes;
  /** Left out, the series themselves are the results. */
  readonly analysis?: Program;
  /** Only these devices. */
  readonly groups?: readonly Cell[];
}

/** What the reducers emit. */
export type Gathered<Result> = { readonly group: Cell; readonly result: Result } | { readonly extremes: Extremes };

export function gatherProgram(args: GatherArgs): Program<GatherArgs> {
  return { module: __filename, name: gatherLogic.name, args, imports: args.analysis ? [args.analysis.module] : [] };
}

function rowsOfGroups(devices: Items, wanted: ReadonlySet<string>): Int32Array {
  const { ids, firstRows } = groupRows(devices);
  const isWanted = Array.from(firstRows, (row) => wanted.has(deviceName(itemAt(devices, row))));
  return rowNumbers(ids.length).filter((row) => isWanted[ids[row]]);
}

function emitted<Result>(gathered: Gathered<Result>): KeyVal {
  return KeyVal.of(null, Column.from([[gathered]]));
}

export function gatherLogic(args: GatherArgs, context: TaskContext): TaskLogic {
  const { roles, align, analysis } = args;
  const watch = new SentinelWatch(args.codes);
  const wanted = args.groups && new Set(args.groups.map(deviceName));
  const analyse = analysis
    ? (loadModule(analysis.module)[analysis.name] as Analysis<unknown, unknown>)(analysis.args, context)
    : (series: Series): Series => series;
  return {
    map(chunk) {
      const frame = chunk.toFrame();
      const devices = devicesOf(frame, roles, context.file).repeat(frame.numRows);
      const batch = KeyVal.of(devices, readingsIn(frame, roles, context.file));
      return wanted ? batch.take(rowsOfGroups(devices, wanted)) : batch;
    },
    reduce(group, readings) {
      const result = analyse(seriesOf(group, readings as Frame, { roles, align, watch }, (text) => context.note(text)));
      return result === null ? null : emitted({ group, result });
    },
    finishReduce: () => emitted({ extremes: watch.extremes() }),
  };
}
