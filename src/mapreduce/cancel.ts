import { cancelled } from '../job/task-error';

const running = new Set<AbortController>();

/** Stops every job that is running, as an interrupt in a notebook must. */
export function cancelAllJobs(): void {
  for (const controller of running) controller.abort();
}

/** Gives `work` a signal that follows both the user's and `cancelAllJobs`. Once it is aborted, `work` is cancelled. */
export async function cancellable<Result>(
  userSignal: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort(userSignal?.reason);
  const listens = userSignal instanceof AbortSignal;
  running.add(controller);
  if (listens) userSignal.addEventListener('abort', abort);
  try {
    if (userSignal?.aborted) abort();
    controller.signal.throwIfAborted();
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? cancelled(controller.signal.reason) : error;
  } finally {
    running.delete(controller);
    if (listens) userSignal.removeEventListener('abort', abort);
  }
}
