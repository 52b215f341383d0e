// Streaming gives a task files and takes back only an exit code. Reports therefore go through a folder on HDFS.
import { chunksOf, gather } from '../../storage/dfs/bytes';
import { fileSystemOf } from '../../storage/registry';

export const JOB_FILE = 'tsmr-job';
export const SPLITS_FILE = 'tsmr-splits';

export interface JobFile {
  /** A packed `RemoteJob`. */
  readonly job: Uint8Array;
  /** The folder for reports. */
  readonly mailbox: string;
  /** Where each task's split lies in the file of splits. */
  readonly splitOffsets: readonly number[];
}

export const REPORT_EXTENSION = '.report';

/** Reads and removes the finished reports, in the order of their names. */
export async function* takeReports(mailbox: string): AsyncGenerator<Uint8Array> {
  const fileSystem = fileSystemOf(mailbox);
  for (const file of await fileSystem.list(mailbox)) {
    if (!file.path.endsWith(REPORT_EXTENSION)) continue;
    yield await gather(chunksOf(file));
    await fileSystem.remove(file.path);
  }
}
