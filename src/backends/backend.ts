import type { JobMonitor } from '../job/monitor';
import type { JobSpec, Split, TaskSuccess } from '../job/spec';

/** One run of a planned job. */
export interface JobRun {
  readonly spec: JobSpec;
  /** At least one. */
  readonly splits: readonly Split[];
  readonly workers: number;
  /** The tasks are so light that the calling thread may run them sooner than workers would start. */
  readonly isLight: boolean;
  readonly monitor: JobMonitor;
  readonly signal: AbortSignal;
}

/** One result for each task, in task order. */
export interface JobResults {
  readonly maps: readonly TaskSuccess[];
  readonly reduces: readonly TaskSuccess[];
}

/** Where tasks run. A backend schedules `runMapTask` and `runReduceTask` and moves bytes between them, no more. */
export interface Backend {
  readonly name: string;
  /** @internal How many tasks it runs at once, unless the job says otherwise. */
  parallelism(): number | Promise<number>;
  /** @internal The number of reducers for this much input, unless the job says otherwise. */
  reducersFor(inputBytes: number, workers: number): number;
  /** @internal A path on the file system that is to hold a result without a name. */
  temporaryHome(inputPaths: readonly string[]): string | Promise<string>;
  /** @internal Throws if tasks could not reach one of these input or output paths. */
  checkReach?(paths: readonly string[]): void | Promise<void>;
  /**
   * @internal Rejects with `TaskFailed` for the earliest task that returned an error, and with `cancelled` once the
   * signal is aborted. No task is running any more when it settles.
   */
  run(job: JobRun): Promise<JobResults>;
}

/** As in Hadoop. Only a task that is lost is tried again; one that throws would throw again. */
export const MAX_ATTEMPTS = 4;
