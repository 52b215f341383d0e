import type { TaskContext } from '../logic';

let current: TaskContext | null = null;

/** The task that this thread is running, for the functions that users call inside a map or reduce. */
export function currentTask(): TaskContext | null {
  return current;
}

export function setCurrentTask(task: TaskContext | null): void {
  current = task;
}
