import { deserialize } from 'node:v8';
import { TsmrError } from '../../common/errors';
import type { TaskResult, TaskSuccess } from '../../job/spec';
import { TaskFailed } from '../../job/task-error';
import type { JobResults, JobRun } from '../backend';
import type { Report } from './remote-job';

// Stopping a job costs its warm processes, so one that is about to end anyway gets a moment to do so.
const GRACE_MS = 1000;

function clusterFailure(cluster: string, trouble: string): TsmrError {
  if (/Node process ended|subprocess failed/.test(trouble)) {
    const advice = 'Look for code that runs out of memory, calls process.exit, or throws from a timer.';
    return new TsmrError('TASK_FAILED', `A task died in each of its attempts on ${cluster}. ${advice} ${trouble}`);
  }
  const advice = 'Install Node on every worker, or ship it with the options `archives` and `node`. ';
  return new TsmrError(
    'CLUSTER',
    `The job failed on ${cluster}. ${/Cannot run program/.test(trouble) ? advice : ''}${trouble}`,
  );
}

/** Keeps the reports of a job's tasks, which come in any order and may come twice, and decides how the job ends. */
export class Ledger {
  /** Aborted when the cluster should stop the job. */
  readonly stop: AbortSignal;
  private readonly failed = new AbortController();
  /** Map tasks, then reduce tasks. */
  private readonly results: (TaskResult | undefined)[];
  /** The first task that is not known to have succeeded. */
  private first = 0;

  constructor(private readonly job: JobRun) {
    this.results = new Array(job.splits.length + job.spec.reducers);
    this.stop = AbortSignal.any([job.signal, this.failed.signal]);
  }

  receive(bytes: Uint8Array): void {
    const { phase, task, attempt, messages, end }: Report = deserialize(bytes);
    const { monitor, splits, signal } = this.job;
    const index = phase === 'map' ? task : splits.length + task;
    if (signal.aborted || this.results[index]) return;
    for (const message of messages) monitor.message(phase, task, message);
    if (!end) return;
    const { result, worker, durationMs } = end;
    const startMs = Math.max(0, monitor.elapsedMs - durationMs);
    monitor.attemptEnded({ phase, task, attempt, worker, startMs, result: 'error' in result ? null : result });
    this.results[index] = result;
    while (this.results[this.first] && !this.failure) this.first++;
    if (this.failure) setTimeout(() => this.failed.abort(), GRACE_MS).unref();
  }

  /** Once the cluster has finished. `trouble` is its own account of a failure. */
  outcome(cluster: string, trouble: string | null): JobResults {
    const { signal, splits } = this.job;
    signal.throwIfAborted();
    if (this.failure) throw this.failure;
    // With every result at hand the job is done, even if its client then lost touch with the cluster.
    if (this.first < this.results.length) throw clusterFailure(cluster, trouble ?? "A task's result never came.");
    const results = this.results as TaskSuccess[];
    return { maps: results.slice(0, splits.length), reduces: results.slice(splits.length) };
  }

  /** An error counts once all tasks before it have succeeded, so that it does not depend on timing. */
  private get failure(): TaskFailed | undefined {
    const result = this.results[this.first];
    return result && 'error' in result ? new TaskFailed(result.error) : undefined;
  }
}
