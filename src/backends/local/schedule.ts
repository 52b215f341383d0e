// Stopping a task costs its warm thread, so one that is about to finish anyway gets a moment to do so.
const GRACE_MS = 250;

/**
 * Runs tasks 0 to `count - 1`, `concurrency` at a time. When some fail, it throws the error of the earliest once the
 * tasks before it have finished, so the error does not depend on timing. Later tasks are stopped.
 */
export async function runInOrder<Result>(
  count: number,
  concurrency: number,
  signal: AbortSignal,
  run: (task: number, signal: AbortSignal) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = new Array(count);
  const running = new Map<number, AbortController>();
  let next = 0;
  let failure: { task: number; error: unknown } | undefined;
  const stopAfter = (last: number): void => {
    for (const [task, controller] of running) if (task > last) controller.abort();
  };
  const stopAll = (): void => stopAfter(-1);
  const fail = (task: number, error: unknown): void => {
    if (!failure || task < failure.task) failure = { task, error };
    setTimeout(stopAfter, GRACE_MS, task).unref();
  };

  const lane = async (): Promise<void> => {
    while (next < count && !failure && !signal.aborted) {
      const task = next++;
      const controller = new AbortController();
      running.set(task, controller);
      try {
        results[task] = await run(task, controller.signal);
      } catch (error) {
        fail(task, error);
      }
      running.delete(task);
    }
  };
  signal.addEventListener('abort', stopAll);
  await Promise.all(Array.from({ length: Math.min(count, concurrency) }, lane));
  signal.removeEventListener('abort', stopAll);
  signal.throwIfAborted();
  if (failure) throw failure.error;
  return results;
}
