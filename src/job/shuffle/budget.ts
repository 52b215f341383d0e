import type { JobSpec } from '../spec';

const MB = 2 ** 20;

/** How a job's `memoryLimit` is spent. Grouping a buffer takes several times its size, hence the divisors. */
export interface Budget {
  /** One task's share. */
  readonly task: number;
  /** Map output that is gathered before it is combined and partitioned. */
  readonly mapBuffer: number;
  /** Reduce input that is sorted at once. More is spilled in sorted runs, and merged. */
  readonly sortBuffer: number;
  /** Output that is gathered before it is written. */
  readonly outputBuffer: number;
  /** Map output that may wait for its reducers in memory, for the whole job. */
  readonly waiting: number;
  /** The values of one key. It does not depend on the number of workers, so neither does success. */
  readonly oneKey: number;
}

export function budgetOf({ memoryLimit, tasksPerMachine }: Pick<JobSpec, 'memoryLimit' | 'tasksPerMachine'>): Budget {
  const task = Math.floor(memoryLimit / tasksPerMachine);
  return {
    task,
    mapBuffer: Math.min(task / 12, 32 * MB),
    sortBuffer: Math.min(task / 12, 128 * MB),
    outputBuffer: Math.min(task / 32, 4 * MB),
    waiting: Math.min(memoryLimit / 8, 512 * MB),
    oneKey: Math.max(memoryLimit / 2, MB),
  };
}
