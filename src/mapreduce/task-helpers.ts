import { inspect } from 'node:util';
import { badOption } from '../common/options';
import { currentTask } from '../job/task/current';

// For use inside a map or reduce. Outside a task they report to nobody, so such a function can be tried by itself.

/** Shows a line of text in the job's progress bar. */
export function status(text: string): void {
  currentTask()?.status(String(text));
}

/** Adds to `counters[group][name]` of the job's `Dataset`. A task that is run again counts once. */
export function incrementCounter(group: string, name: string, amount = 1): void {
  if (!Number.isFinite(amount)) throw badOption('amount', amount, 'a finite number');
  currentTask()?.count(String(group), String(name), amount);
}

/** The path of the file that the map's chunk is from; `null` for data from memory, and in a reduce. */
export function inputFile(): string | null {
  return currentTask()?.file ?? null;
}

/** Prints a value and the place of the call to standard error, and returns the value. For debugging a task. */
export function rmrStr<Value>(value: Value): Value {
  const task = currentTask();
  const place = task ? `task ${task.task}${task.file ? ` on ${task.file}` : ''}` : 'outside a task';
  console.error('%s', `[${place}] ${inspect(value, { depth: 3, maxArrayLength: 20 })}`);
  return value;
}
