import { availableParallelism } from 'node:os';
import { localDisk } from '../../storage/local/local-disk';
import { splitUri } from '../../storage/paths';
import type { Backend, JobResults, JobRun } from '../backend';
import { LocalRun } from './local-run';

const MB = 2 ** 20;
const MOST_REDUCERS = 256;

/** Worker threads on this machine. */
export const localBackend: Backend = {
  name: 'local',
  parallelism: availableParallelism,

  // Not by `workers`, so that the part files and the order of keyless results are the same for any number of them.
  reducersFor(inputBytes: number): number {
    const enough = Math.max(8, availableParallelism(), Math.ceil(inputBytes / (64 * MB)));
    return Math.max(1, Math.min(Math.ceil(inputBytes / (2 * MB)), enough, MOST_REDUCERS));
  },

  temporaryHome(inputPaths: readonly string[]): string {
    return inputPaths.some((path) => splitUri(path)?.origin === 'hdfs://') ? 'hdfs:///' : process.cwd();
  },

  async run(job: JobRun): Promise<JobResults> {
    if (job.spec.reducers === 0) return new LocalRun(job, '').run();
    const scratchFolder = await localDisk.temporaryFolder();
    try {
      return await new LocalRun(job, scratchFolder).run();
    } finally {
      await localDisk.remove(scratchFolder);
    }
  },
};
