import { TsmrError } from '../common/errors';
import { chosenFileSystem } from './choice';
import type { FileSystem } from './file-system';
import type { HadoopFileSystem } from './hadoop-file-system';
import { localDisk } from './local/local-disk';
import { partsOf, splitUri } from './paths';
import { jobOrigin } from './settings';

export { configureStorage, type StorageSettings, storageSettings } from './settings';

/** `path` is one that `resolvePath` returned. */
export function fileSystemOf(path: string): FileSystem {
  return splitUri(path) ? hadoopFileSystemOf(path) : localDisk;
}

/** Refuses a path on the local disk. */
export function inHdfs(path: string): string {
  if (splitUri(path)) return path;
  throw new TsmrError('BAD_ARGUMENT', `${path} is on the local disk. This works on hdfs:/// paths only.`);
}

export function hadoopFileSystemOf(path: string): HadoopFileSystem {
  const { origin } = partsOf(inHdfs(path));
  const chosen = chosenFileSystem();
  if (origin !== 'hdfs://') {
    const { url: _, ...settings } = 'url' in chosen && chosen.url === origin ? chosen : { url: origin };
    return (require('./webhdfs') as typeof import('./webhdfs')).webHdfs(origin, settings);
  }
  const { SimulatedHdfs } = require('./simulated/simulated-hdfs') as typeof import('./simulated/simulated-hdfs');
  const { home, thread } = jobOrigin();
  return new SimulatedHdfs('url' in chosen ? { kind: 'simulated' } : chosen, home, thread);
}
