import { checkOptionNames } from '../common/options';
import type { Items } from '../frame/items';
import { type KeyVal, keyval } from '../frame/keyval';
import type { TaskContext, TaskLogic } from '../job/logic';
import { IDENTITY } from './basic-programs';
import type { Dataset } from './dataset';
import type { Input } from './input';
import { JOB_OPTION_NAMES, type JobOptions, OUTPUT_OPTION_NAMES, type OutputOptions, settingsOf } from './job-options';
import { storeJob } from './submit';

export interface StoreOptions extends JobOptions, OutputOptions {}

export const STORE_OPTION_NAMES: readonly string[] = [...JOB_OPTION_NAMES, ...OUTPUT_OPTION_NAMES];

/** Deals the values out evenly over `reducers` part files, by default one per worker. Keys are dropped, as in rmr2. */
export async function scatter(input: Input, options: StoreOptions = {}): Promise<Dataset> {
  checkOptionNames('scatter', options, STORE_OPTION_NAMES);
  const settings = await settingsOf(options);
  const reducers = settings.reducers ?? settings.workers;
  const program = { module: __filename, name: 'scatterLogic', args: reducers };
  return storeJob({ name: 'scatter', sources: [input], program, reduces: true, options: { ...options, reducers } });
}

// Room for the blocks of one task in a key, which also holds the task's number.
const BLOCKS_PER_TASK = 2 ** 32;

/** @internal Each block of values has a key of its own, so that no key grows with the input. */
export function scatterLogic(reducers: number, { task }: TaskContext): TaskLogic {
  let blocks = 0;
  return {
    *map({ valueItems }: KeyVal): Generator<KeyVal> {
      const rows = Math.ceil(valueItems.length / reducers);
      for (let start = 0; start < valueItems.length; start += rows) {
        yield keyval(task * BLOCKS_PER_TASK + task + blocks++, valueItems.slice(start, start + rows));
      }
    },
    partition: (keys: Items) =>
      Int32Array.from(keyval(keys).values, (key: number) => (key % BLOCKS_PER_TASK) % reducers),
    reduce: (_key: unknown, values: Items) => values,
  };
}

/** Copies the input into one part file, in order. */
export async function gather(input: Input, options: StoreOptions = {}): Promise<Dataset> {
  checkOptionNames('gather', options, STORE_OPTION_NAMES);
  const oneTask = { ...options, splitSize: Number.MAX_SAFE_INTEGER };
  return storeJob({ name: 'gather', sources: [input], program: IDENTITY, options: oneTask });
}
