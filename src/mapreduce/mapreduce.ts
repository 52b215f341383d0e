import { TsmrError } from '../common/errors';
import { checkChoice, checkOptionNames } from '../common/options';
import type { Cell } from '../frame/column';
import { type Items, toContainer } from '../frame/items';
import type { Groups, TaskLogic } from '../job/logic';
import { ungroup } from '../job/shuffle/groups';
import type { Dataset } from './dataset';
import type { Input } from './input';
import { JOB_OPTION_NAMES, type JobOptions, OUTPUT_OPTION_NAMES, type OutputOptions } from './job-options';
import { storeJob } from './submit';
import {
  callMap,
  type MapFunction,
  type ReduceFunction,
  restoreFunctions,
  type UserFunctions,
  userProgram,
  type Values,
} from './user-functions';

export interface MapReduceOptions extends JobOptions, OutputOptions {
  /**
   * Shrinks map output in memory before the shuffle; `true` uses the reduce. It may run any number of times, so what
   * it emits must be valid input for itself and for the reduce.
   */
  readonly combine?: ReduceFunction<Cell> | boolean | null;
  /** The reduce and the combiner get parallel keys and values of many whole groups at once, equal keys adjacent. */
  readonly vectorizedReduce?: boolean;
}

const OPTION_NAMES = [...JOB_OPTION_NAMES, ...OUTPUT_OPTION_NAMES, 'combine', 'vectorizedReduce'];

/**
 * Runs `map` on each chunk of the input and `reduce` on each key that it emits, on all cores. The variables,
 * functions and imports that they refer to travel with them.
 *
 * @example
 * const out = await mapreduce(
 *   'logs/*.csv',
 *   (_, log) => keyval(log.col('id'), log.select('y', 'v')),
 *   (id, log) => keyval(id, cor(log.col('y'), log.col('v'))),
 * );
 * await fromDfs(out);
 */
export async function mapreduce<MapIn = Values, ReduceIn = Values>(
  input: Input,
  map?: MapFunction<MapIn> | null,
  reduce?: ReduceFunction<ReduceIn> | null,
  options: MapReduceOptions = {},
): Promise<Dataset> {
  checkOptionNames('mapreduce', options, OPTION_NAMES);
  checkChoice('vectorizedReduce', options.vectorizedReduce, [true, false]);
  if (options.combine && !reduce) {
    throw new TsmrError('BAD_ARGUMENT', 'A combiner sees only part of each key, so `combine` needs a reduce as well.');
  }
  const combine = options.combine === true ? reduce : options.combine || null;
  const vectorized = options.vectorizedReduce ?? false;
  const program = userProgram(__filename, 'mapreduceLogic', { map, reduce, combine }, { vectorized });
  return storeJob({ name: 'mapreduce', sources: [input], program, reduces: Boolean(reduce), options });
}

/** @internal The task side: calls the user's functions with plain containers. */
export async function mapreduceLogic(args: UserFunctions & { vectorized: boolean }): Promise<TaskLogic> {
  const { functions, verify } = await restoreFunctions(args);
  const logic: TaskLogic = { verify };
  const { map } = functions;
  if (map) logic.map = (chunk) => callMap(map, chunk);
  for (const stage of ['combine', 'reduce'] as const) {
    const call = functions[stage];
    if (!call) continue;
    if (args.vectorized) logic[`${stage}Groups`] = (groups: Groups): unknown => callMap(call, ungroup(groups));
    else logic[stage] = (key: unknown, values: Items): unknown => call(key, toContainer(values));
  }
  return logic;
}
