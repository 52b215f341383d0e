import { Column } from '../../frame/column';
import { KeyVal } from '../../frame/keyval';
import type { Program } from '../../job/logic';
import { type JobOptions, settingsOf } from '../../mapreduce/job-options';
import { tasksInput } from '../../mapreduce/planned-input';
import { type Collected, collectJob } from '../../mapreduce/submit';

const TASKS_PER_WORKER = 8;
/** Products of two doubles in the time that it takes to parse one byte. */
const PRODUCTS_PER_BYTE = 8;

/**
 * Maps the items, in order, in tasks of about equal work, which is counted in products of two doubles. The program's
 * arguments lie in this machine's shared memory, so its cores do the work whatever the backend.
 */
export async function shareOut<Item>(
  items: readonly Item[],
  workOf: (item: Item) => number,
  program: Program,
  given: JobOptions,
): Promise<Collected> {
  const options: JobOptions = { ...given, backend: 'local' };
  const total = items.reduce((sum, item) => sum + workOf(item), 0);
  const share = total / ((await settingsOf(options)).workers * TASKS_PER_WORKER);
  const tasks: Item[][] = [];
  let done = 0;
  for (const item of items) {
    if (done >= share * tasks.length) tasks.push([]);
    tasks[tasks.length - 1].push(item);
    done += workOf(item);
  }
  const batches = tasks.map((own) => KeyVal.of(null, Column.of({ type: 'any', values: own })));
  return collectJob({ name: 'search', sources: [tasksInput(batches, total / PRODUCTS_PER_BYTE)], program, options });
}
