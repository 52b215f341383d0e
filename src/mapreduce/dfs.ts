// `dfs.empty` has to read records, which storage knows nothing of, so it joins the file operations here.
import { checkOptionNames } from '../common/options';
import type { Format } from '../formats/format';
import { type FileOperations, fileOperations } from '../storage/dfs/dfs';
import type { DfsPath } from '../storage/dfs/entries';
import { Dataset } from './dataset';
import { describeInput } from './planned-input';

export interface Dfs extends FileOperations {
  /** Whether a dataset, file or folder holds no records. A header, or a part file without rows, is no record. */
  empty(path: DfsPath, options?: { inputFormat?: Format }): Promise<boolean>;
}

async function empty(userPath: DfsPath, options: { inputFormat?: Format } = {}): Promise<boolean> {
  const { inTurn, matchAnywhere, resolveDfsPath, walk } =
    require('../storage/dfs/entries') as typeof import('../storage/dfs/entries');
  checkOptionNames('dfs.empty', options, ['inputFormat']);
  const path = await resolveDfsPath(userPath);
  // A job would refuse a folder without files.
  if ((await inTurn(await matchAnywhere(path), walk)).every(({ size }) => size === 0)) return true;
  const input = await describeInput(userPath instanceof Dataset ? userPath : path, options);
  return (await input.head(1)).numRows === 0;
}

/**
 * The files of `hdfs:///`, which is the simulated HDFS unless you configure another. Paths take Hadoop's globs, and
 * `/p` is short for `hdfs:///p`.
 *
 * @example
 * await dfs.put('logs', '/logs');
 * await dfs.ls('/logs');
 */
export const dfs: Dfs = { ...fileOperations, empty };
